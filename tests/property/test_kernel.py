"""Opens, writes and reopens every dict of the kernel corpus.

Usage: test_kernel.py REWRITE_PROGRAM
"""

import sys
from pathlib import Path

import harness

TRANSCRIPT_STRIDE = "10"


def main(program):
    corpus = harness.kernel_corpus()
    names = sorted(path.relative_to(corpus) for path in corpus.rglob("*.ctf"))
    command = [Path(program).resolve(), TRANSCRIPT_STRIDE, *names]
    print(harness.our_library().output(command, cwd=corpus), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
