"""A merge of the kernel corpus gives the same bytes on any number of threads.

Usage: test_merge_threads.py CTFTOOL
"""

import dataclasses
import sys
import tempfile
from pathlib import Path

import harness


def merged(ctftool, corpus, threads):
    names = sorted(path.relative_to(corpus) for path in corpus.rglob("*.ctf"))
    library = dataclasses.replace(harness.our_library(), variables={"LIBCTF_THREADS": threads})
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "merged.ctf"
        library.output([ctftool, "convert", "--format", "gnu", "-o", output, *names], cwd=corpus)
        return output.read_bytes()


def main(ctftool):
    ctftool, corpus = Path(ctftool).resolve(), harness.kernel_corpus()
    checks = harness.Checks()
    alone, together = (merged(ctftool, corpus, threads) for threads in ("1", "5"))
    checks.expect(alone and alone == together, "the bytes differ")
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
