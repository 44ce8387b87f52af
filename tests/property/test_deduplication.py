"""Runs the checkers of links and merges on what compilers wrote.

Usage: test_deduplication.py kernel|COMPILER CHECKER...
"""

import sys
import tempfile
from pathlib import Path

import harness
import random_program

SEEDS = {"gcc": range(1, 9), "reference-gcc": range(9, 17)}
# The kernel defines each of these once, in a header that most of its files include.
SHARED_IN_KERNEL = {
    "links": ["struct module", "struct timer_list", "struct fwnode_operations"],
    "merges": ["struct task_struct"],
}


def check_kernel(checker):
    corpus = harness.kernel_corpus()
    names = sorted(path.relative_to(corpus) for path in corpus.rglob("*.ctf"))
    command = [checker, "files", *SHARED_IN_KERNEL[checker.name], *names]
    print(harness.our_library().output(command, cwd=corpus), end="")


def check_random_programs(checkers, compiler):
    checks = harness.Checks()
    for seed in SEEDS[compiler.name]:
        with tempfile.TemporaryDirectory() as scratch:
            program = random_program.generate(seed)
            names = random_program.compile_program(program, [compiler], Path(scratch))
            objects = [Path(scratch) / name for name in names]
            for checker in checkers:
                run = harness.our_library().run([checker, "files", *objects])
                what = f"{checker.name}, seed {seed}"
                checks.expect(run.returncode == 0, f"{what}: {run.stdout}{run.stderr}")
    checks.finish()


def main(source, *programs):
    checkers = [Path(program).resolve() for program in programs]
    if source == "kernel":
        for checker in checkers:
            check_kernel(checker)
    else:
        check_random_programs(checkers, harness.find_compiler(source))


if __name__ == "__main__":
    main(*sys.argv[1:])
