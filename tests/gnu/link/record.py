"""Remakes the files of tests/data/gnu-links. Run it through scripts/record-gnu-links.

Usage: record.py LINK_DRIVER inputs|outputs|kernel...
"""

import shutil
import sys
import tempfile
from pathlib import Path

import comparison
import harness
import kernel_archive
import random_program
import recorded
from recorded import DATA

STT_OBJECT, STT_FUNC = 1, 2
# gcc names a unit after $PWD. This one is valid anywhere, and tells nothing of the machine.
NEUTRAL_DIRECTORY = {"PWD": "/proc/self/cwd"}


def emptied(directory):
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    return directory


def compile_unit(compiler, source, output):
    """Writes the bare dict of a source file, and returns the types of its global symbols."""
    environment = harness.plain_environment() | NEUTRAL_DIRECTORY
    there = {"cwd": source.parent, "env": environment}
    flags = ["-std=gnu11", "-gctf", "-fPIC", "-w", "-c", source.name, "-o", "unit.o"]
    harness.run([*compiler.command, *flags], **there)
    form = ["-I", "elf64-big"] if compiler.name == "powerpc64" else []
    harness.run(["objcopy", *form, f"--dump-section=.ctf={output}", "unit.o", "unused"], **there)
    listing = harness.run(["nm", "-gP", "--defined-only", "unit.o"], **there)
    # powerpc64 keeps a function's symbol among the data, so the source decides.
    names = [line.split()[0] for line in listing.splitlines()]
    return {name: STT_FUNC if f" {name}(" in source.read_text() else STT_OBJECT for name in names}


def record_inputs(_driver, scratch):
    inputs = emptied(DATA / "inputs")
    for program, (seed, compilers) in recorded.PROGRAMS.items():
        symbols = {}
        sources = random_program.generate(seed, local_types=False).sources
        for at, (name, text) in enumerate(sources.items()):
            source = scratch / f"{program}-{name}"
            source.write_text(text)
            compiler = harness.find_compiler(compilers[at % len(compilers)])
            symbols |= compile_unit(compiler, source, inputs / f"{source.stem}.ctf")
        lines = [f"{kind}{name}\n" for name, kind in symbols.items()]
        (inputs / f"{program}.symbols").write_text("".join(lines))


def record_outputs(driver, scratch):
    gnu = harness.gnu_library("reference")
    gnu.prove_loaded_by(driver)
    emptied(DATA / "outputs")
    for link in recorded.links():
        written, printed = link.run(driver, gnu, scratch)
        if comparison.GNU_LOSES_DATA.encode() in printed:
            sys.exit(f"{link.name}: GNU drops entries, so its bytes are no model for ours")
        (DATA / link.output).write_bytes(written)
        if printed:
            (DATA / link.transcript).write_bytes(printed)


def record_kernel(driver, scratch):
    lines = []
    for variant in kernel_archive.VARIANTS:
        kernel_archive.link(driver, harness.gnu_library("reference"), scratch / variant, variant)
        lines.append(f"{kernel_archive.sha256(scratch / variant)}  {variant}\n")
    kernel_archive.DIGESTS.write_text("".join(lines))


PARTS = {"inputs": record_inputs, "outputs": record_outputs, "kernel": record_kernel}


def main(driver, *parts):
    if not set(parts) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}.")
    # Nothing is removed unless GNU is there to make it again.
    harness.gnu_library("reference")
    for part, record in PARTS.items():
        if part in parts:
            with tempfile.TemporaryDirectory() as scratch:
                record(Path(driver).resolve(), Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
