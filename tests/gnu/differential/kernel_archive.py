"""Links the kernel corpus into one archive."""

import hashlib
import os
import sys
import tempfile
from pathlib import Path

import harness

# The flags of each: CTF_LINK_NO_FILTER_REPORTED_SYMS, and for one CTF_LINK_SHARE_DUPLICATED.
VARIANTS = {"plain": "0x10", "share-duplicated": "0x11", "mapped": "0x10"}
COMPRESSION_THRESHOLD = "4096"

# What GNU libctf 2.46.1 writes.
DIGESTS = Path(__file__).resolve().parents[2] / "data" / "gnu-links" / "kernel.sha256"
MEMBERS = 1376


def link(driver, library, output, variant="plain"):
    """Links the corpus with the link driver running on a library.

    In "mapped", two inputs of every three get a CU name of their own through a mapping.
    """
    corpus = harness.kernel_corpus()
    names = sorted(str(path.relative_to(corpus)) for path in corpus.rglob("*.ctf"))
    if variant == "mapped":
        names = [f"{name}\tunit{at}" if at % 3 else name for at, name in enumerate(names)]
    with tempfile.NamedTemporaryFile("w") as listing:
        print(*names, sep="\n", file=listing, flush=True)
        command = [driver, VARIANTS[variant], COMPRESSION_THRESHOLD, output, listing.name]
        library.output(command, cwd=corpus)


def linked_by_gnu(driver):
    """Returns the path of the archive that GNU 2.46.1 links, or skips the test.

    GNU takes most of a minute, so unless LIBCTF_THOROUGH is set, our library makes the same bytes.
    """
    if os.environ.get("LIBCTF_THOROUGH"):
        name, library = "kernel-by-gnu.ctfa", harness.gnu_library("reference")
    else:
        name, library = "kernel.ctfa", harness.our_library(compat="gnu")
    harness.kernel_corpus()

    def make(output):
        link(driver, library, output)
        if sha256(output) != recorded_sha256():
            sys.exit(f"the kernel as linked by {library.name} lacks the digest in {DIGESTS}")

    return harness.cached(name, make)


def recorded_sha256(variant="plain"):
    return dict(reversed(line.split()) for line in DIGESTS.read_text().splitlines())[variant]


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
