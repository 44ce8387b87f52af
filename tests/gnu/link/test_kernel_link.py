"""Links the kernel corpus and compares the bytes with GNU 2.46.1's.

Usage: test_kernel_link.py LINK_DRIVER plain|share-duplicated|mapped
"""

import dataclasses
import sys
import tempfile
from pathlib import Path

import harness
import kernel_archive

VARIANTS = {"plain": {}, "share-duplicated": {"flags": "0x11"}, "mapped": {"mapped": True}}


def main(driver, variant):
    driver, how = Path(driver).resolve(), VARIANTS[variant]
    expected = kernel_archive.SHA256
    if how:
        expected = kernel_archive.sha256(
            kernel_archive.linked_by_gnu(driver, f"kernel-{variant}", **how)
        )
    checks = harness.Checks()
    ours = harness.our_library(compat="gnu")
    for threads in ({}, {"LIBCTF_THREADS": "1"}):
        library = dataclasses.replace(ours, variables=ours.variables | threads)
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch) / "kernel.ctfa"
            kernel_archive.link(driver, library, output, **how)
            checks.equal(f"sha256 with {threads}", kernel_archive.sha256(output), expected)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
