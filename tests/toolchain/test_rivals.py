"""GNU's own readers find each file's types in a default link, though the files disagree on them.

Usage: test_rivals.py objdump|abidw|gdb plain|sanitized

ld runs on our library, and the reader on GNU's. The compiler says what the answers are.
"""

import re
import sys
import tempfile
from pathlib import Path

import gnu_readers
import harness
import linker
from elf_symbols import ElfFile
from truths import INPUTS

UNITS = (1, 2, 3)
# gdb finds the types of variables only at fixed addresses. The others read the dynamic symbols.
LINK_FLAGS = {
    "objdump": ["-shared"],
    "abidw": ["-shared"],
    "gdb": ["-no-pie", "-Wl,-e0,--ctf-variables"],
}
# C expressions, in which # stands for the unit's number.
EVERYWHERE = """
    count# slots# slots#[0] holder# holder#.slot holder#.cells holder#.cells[0] holder#.count
    holder#.last chain# chain#.slot[0] chain#.count[0] chain#.next[0].next[0].slot[0] shared#.tail
""".split()
NARROW = "holder#.slot.narrow holder#.cells[0].byte chain#.next[0].slot[0].narrow".split()
WIDE = "holder#.slot.wide holder#.cells[0].real chain#.next[0].slot[0].wide slots#[0].flag".split()
# Unit 3 has only forwards for these, and the link gives it the definitions that unit 1 has.
COMPLETED = "shared#.mode[0] shared#.secret[0] shared#.secret[0].salt".split()


def expressions(unit):
    templates = EVERYWHERE + (WIDE if unit == 2 else NARROW) + COMPLETED
    return [template.replace("#", str(unit)) for template in templates]


def measure(compiler, directory, unit):
    """Maps each expression to its size and, if it ends in a member, that member's offset."""
    lines = [f"#define UNIT {unit}", "#define SEES_ALL", f'#include "{INPUTS / "rivals.c"}"']
    for at, expression in enumerate(expressions(unit)):
        holder, member = re.fullmatch(r"(.*?)(?:\.(\w+))?", expression).groups()
        offset = f"__builtin_offsetof(__typeof__({holder}), {member})" if member else "0"
        lines.append(f"const unsigned size{at} = sizeof({expression}), offset{at} = {offset};")
    source = directory / "truths.c"
    source.write_text("\n".join(lines))
    elf = ElfFile(compiler.compile(source, directory))
    symbols = elf.symbols()
    return {
        expression: {
            fact: int.from_bytes(symbols[f"{fact}{at}"].data, elf.byte_order)
            for fact in ("size", "offset")
        }
        for at, expression in enumerate(expressions(unit))
    }


def compile_unit(compiler, directory, unit):
    source = directory / f"unit{unit}.c"
    source.write_text(f'#define UNIT {unit}\n#include "{INPUTS / "rivals.c"}"\n')
    return compiler.compile(source, directory)


def main(tool, build):
    harness.require_unsanitized(build)
    read = gnu_readers.READERS[tool]
    harness.require_program(tool)
    # gdb 13 gives an eighth of each member's offset, whichever library linked the file.
    facts = ["size"] if tool == "gdb" else ["size", "offset"]
    gcc = harness.find_compiler("gcc")
    ld = linker.Linker(gcc, harness.our_library())
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        objects = [compile_unit(gcc, directory, unit) for unit in UNITS]
        truths = {unit: measure(gcc, directory, unit) for unit in UNITS}
        for sharing in ("share-unconflicted", "share-duplicated"):
            flags = [*LINK_FLAGS[tool], f"-Wl,--ctf-share-types={sharing}"]
            path = ld.link_quietly(objects, directory / "rivals", *flags)
            for unit in UNITS:
                for expression, answer in zip(truths[unit], read(path, list(truths[unit]))):
                    for fact in facts:
                        truth = truths[unit][expression][fact]
                        checks.equal(f"{sharing}: {fact} of {expression}", answer.get(fact), truth)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
