"""Links the kernel corpus and looks for every input type, variable and symbol in the result.

Usage: test_kernel_link.py LINKS_PROGRAM
"""

import sys
from pathlib import Path

import harness

# One page, as the kernel asserts when it is built. GNU's link makes it 4563 bytes.
LANDMARK = ["struct topa_page", "4096"]


def main(program):
    corpus = harness.kernel_corpus()
    names = sorted(path.relative_to(corpus) for path in corpus.rglob("*.ctf"))
    command = [Path(program).resolve(), "files", *LANDMARK, *names]
    print(harness.our_library().output(command, cwd=corpus), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
