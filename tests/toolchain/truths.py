"""The layout that the compiler recorded with inputs/truths.h, and what libctf says."""

from pathlib import Path

import harness
from elf_symbols import ElfFile
from linker import Linker

INPUTS = Path(__file__).resolve().parent / "inputs"

# All that CTF cannot record about inputs/layouts.c. Sizes and offsets are still checked;
# the alignment must be that of the second type, which is all that the CTF shows.
UNRECORDED_ALIGNMENT = {
    "aligned_typedef": "an_int",
    "packed_without_trace": "an_int",
}
# The layout of each shows that more than one alignment is possible.
DOUBTFUL_ALIGNMENT = ["alignas_member", "aligned_struct", "packed_like_pack2"]
REFUSED = "Type not representable in CTF."


def _set_bits(data, byte_order):
    """The positions of set bits, counted in the order that bit-fields are allocated."""
    digits = f"{int.from_bytes(data, byte_order):0{8 * len(data)}b}"
    ordered = digits if byte_order == "big" else digits[::-1]
    return [position for position, digit in enumerate(ordered) if digit == "1"]


def recorded_facts(path):
    """Maps "size T", "align T" (bytes), "offset T M" and "width T M" (bits) to numbers."""
    elf = ElfFile(path)
    facts = {}
    for name, symbol in elf.symbols().items():
        kind, _, subject = name.replace("__", " ").partition(" ")
        if kind in ("size", "align"):
            facts[f"{kind} {subject}"] = int.from_bytes(symbol.data, elf.byte_order)
        elif kind == "offset":
            facts[f"offset {subject}"] = 8 * int.from_bytes(symbol.data, elf.byte_order)
        elif kind == "bits":
            positions = _set_bits(symbol.data, elf.byte_order)
            facts[f"offset {subject}"] = positions[0]
            facts[f"width {subject}"] = len(positions)
    return facts


def expected_facts(path):
    """The recorded facts of inputs/layouts.c, with the alignments that CTF can show."""
    facts = recorded_facts(path) | {f"align {name}": REFUSED for name in DOUBTFUL_ALIGNMENT}
    for name, stand_in in UNRECORDED_ALIGNMENT.items():
        facts[f"align {name}"] = facts[f"align {stand_in}"]
    return facts


def reported_facts(library, facts_program, path):
    """Maps the subjects that facts.c prints to their values, as text."""
    lines = library.output([facts_program, path]).splitlines()
    return dict(line.split("\t") for line in lines)


def build_files(compiler, directory, source, build):
    """Returns an object, a shared library of one dict and one that holds an archive.

    ld runs on our library, or on GNU's if ours is sanitized and so cannot be loaded.
    """
    linker = compiler if build == "sanitized" else Linker(compiler, harness.our_library())
    main = compiler.compile(INPUTS / source, directory)
    names = {"symbols.c", "symbols_conflict.c"} - {source}
    others = [compiler.compile(INPUTS / name, directory) for name in sorted(names)]
    return (
        main,
        linker.link_shared([main], directory / "dict.so"),
        linker.link_shared([main, *others], directory / "archive.so"),
    )
