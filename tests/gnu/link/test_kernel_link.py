"""Links the kernel corpus and compares the bytes with the recorded digest of GNU 2.46.1's.

Usage: test_kernel_link.py LINK_DRIVER plain|share-duplicated|mapped
"""

import dataclasses
import sys
import tempfile
from pathlib import Path

import harness
import kernel_archive


def main(driver, variant):
    driver, expected = Path(driver).resolve(), kernel_archive.recorded_sha256(variant)
    checks = harness.Checks()
    ours = harness.our_library(compat="gnu")
    for threads in ({}, {"LIBCTF_THREADS": "1"}):
        library = dataclasses.replace(ours, variables=ours.variables | threads)
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch) / "kernel.ctfa"
            kernel_archive.link(driver, library, output, variant)
            checks.equal(f"sha256 with {threads}", kernel_archive.sha256(output), expected)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
