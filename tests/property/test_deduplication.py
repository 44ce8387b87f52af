"""Runs the checker of links or of merges on what compilers wrote.

Usage: test_deduplication.py CHECKER kernel|COMPILER
"""

import sys
import tempfile
from pathlib import Path

import harness
import random_program

SEEDS = range(1, 11)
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


def check_random_programs(checker, compiler):
    checks = harness.Checks()
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as scratch:
            program = random_program.generate(seed)
            names = random_program.compile_program(program, [compiler], Path(scratch))
            run = harness.our_library().run([checker, "files", *(Path(scratch, n) for n in names)])
            checks.expect(run.returncode == 0, f"seed {seed}: {run.stdout}{run.stderr}")
    checks.finish()


def main(checker, source):
    if source == "kernel":
        check_kernel(Path(checker).resolve())
    else:
        check_random_programs(Path(checker).resolve(), harness.find_compiler(source))


if __name__ == "__main__":
    main(*sys.argv[1:])
