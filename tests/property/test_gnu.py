"""Compares seeded call sequences on our library and on GNU's.

Usage: test_gnu.py REPLAY_PROGRAM build|rollback|copy|copy-from|open-system|open-reference
"""

import itertools
import sys
import tempfile
from pathlib import Path

import harness

SEEDS = ["1", "500"]
INPUTS = Path(__file__).resolve().parent / "inputs"


def cases(output):
    return [case.splitlines() for case in ("\n" + output).split("\n== ")[1:]]


def compare(ours, gnu):
    checks = harness.Checks()
    checks.equal("cases", len(cases(ours)), len(cases(gnu)))
    for our_lines, gnu_lines in zip(cases(ours), cases(gnu)):
        pairs = itertools.zip_longest(our_lines, gnu_lines)
        got, expected = next((pair for pair in pairs if pair[0] != pair[1]), (None, None))
        checks.equal(our_lines[0], got, expected)
    checks.finish()


def main(program, mode):
    program = Path(program).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if mode.startswith("open-"):
            ours, gnu = harness.our_library(), harness.gnu_library(mode.removeprefix("open-"))
            our_arguments, gnu_arguments = ["save", *SEEDS], ["load", *SEEDS]
        else:
            gnu = harness.gnu_library("reference")
            ours = harness.ours_imitating(gnu)
            inputs = SEEDS
            if mode == "copy-from":
                gcc = harness.find_compiler("gcc")
                inputs = [gcc.compile(INPUTS / "cycles.c", scratch)]
                # The program fails if a copy is refused, as one of these is by GNU.
                ours.output([program, mode, gcc.compile(INPUTS / "packed.c", scratch)])
            our_arguments = gnu_arguments = [mode, *inputs]
        our_output = ours.output([program, *our_arguments], cwd=scratch)
        compare(our_output, gnu.output([program, *gnu_arguments], cwd=scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
