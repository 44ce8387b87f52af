"""Copies every type that a compiler emits, and compares it with its source.

Usage: test_compiled.py COPIES_PROGRAM COMPILER
"""

import sys
import tempfile
from pathlib import Path

import harness

TESTS = Path(__file__).resolve().parent.parent


def main(program, compiler_name):
    compiler = harness.find_compiler(compiler_name)
    sources = [*TESTS.glob("property/inputs/*.c"), *TESTS.glob("gnu/differential/inputs/*.c")]
    with tempfile.TemporaryDirectory() as scratch:
        objects = [compiler.compile(source, scratch) for source in sorted(sources)]
        print(harness.our_library().output([program, "0", *objects]), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
