"""Compares transcripts of objects and shared libraries that a compiler makes from inputs/.

Usage: test_compiled.py TRANSCRIPT_PROGRAM system|reference COMPILER
"""

import sys
import tempfile
from pathlib import Path

import harness
import intended
import transcripts

INPUTS = Path(__file__).resolve().parent / "inputs"


def make_inputs(compiler, directory):
    """Returns files that hold one dict, and files that hold archives."""
    sources = sorted(INPUTS.glob("*.c"))
    if "-ffreestanding" in compiler.command:
        sources.remove(INPUTS / "system_headers.c")
    objects = [compiler.compile(source, directory) for source in sources]
    small = [directory / "declarators.o"]
    # With variables, GNU's linker fails on those whose type CTF cannot describe.
    describable = [path for path in objects if path.name != "scalars.o"]
    variables = "-Wl,--ctf-variables"
    duplicated = "-Wl,--ctf-share-types=share-duplicated"
    dicts = objects + [compiler.link_shared(small, directory / "single.so", variables)]
    archives = [
        compiler.link_shared(objects, directory / "all.so"),
        compiler.link_shared(describable, directory / "variables.so", variables),
        compiler.link_shared(objects, directory / "duplicated.so", duplicated),
    ]
    return dicts, archives


def main(program, gnu_name, compiler_name):
    gnu = harness.gnu_library(gnu_name)
    ours = harness.ours_imitating(gnu)
    compiler = harness.find_compiler(compiler_name)
    rules = intended.EVERY_RELEASE + (intended.BEFORE_2_46 if gnu.is_before_2_46 else [])
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        dicts, archives = make_inputs(compiler, Path(scratch))
        for path in dicts + archives:
            members = transcripts.compare(checks, program, path, ours, gnu, rules)
            checks.equal(f"{path.name} has several members", members > 1, path in archives)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
