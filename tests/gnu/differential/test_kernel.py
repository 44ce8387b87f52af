"""Compares the dump and every query of every member of the linked kernel with GNU 2.46.1's.

Usage: test_kernel.py TRANSCRIPT_PROGRAM LINK_DRIVER
"""

import sys
from pathlib import Path

import harness
import intended
import kernel_archive
import transcripts


def main(program, driver):
    gnu = harness.gnu_library("reference")
    ours = harness.ours_imitating(gnu)
    archive = kernel_archive.linked_by_gnu(Path(driver).resolve())
    checks = harness.Checks()
    members = transcripts.compare(checks, program, archive, ours, gnu, intended.EVERY_RELEASE)
    checks.equal("members compared", members, kernel_archive.MEMBERS)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
