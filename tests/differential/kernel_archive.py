"""Links the kernel corpus into one archive."""

import hashlib
import tempfile

import harness

LINK_FLAGS = "0x10"  # CTF_LINK_NO_FILTER_REPORTED_SYMS
COMPRESSION_THRESHOLD = "4096"

# What GNU libctf 2.46.1 writes.
SHA256 = "667fb840ff0e54ce6e98cea4c30f495345e2c926b26a614f88a658dd60d9ab13"
MEMBERS = 1376


def link(driver, library, output):
    """Links the corpus with the link driver running on a library."""
    corpus = harness.kernel_corpus()
    names = sorted(str(path.relative_to(corpus)) for path in corpus.rglob("*.ctf"))
    with tempfile.NamedTemporaryFile("w") as listing:
        print(*names, sep="\n", file=listing, flush=True)
        command = [driver, LINK_FLAGS, COMPRESSION_THRESHOLD, output, listing.name]
        library.output(command, cwd=corpus)


def linked_by_gnu(driver):
    """Returns the path of the archive that GNU 2.46.1 links, or skips the test."""
    gnu = harness.gnu_library("reference")
    harness.kernel_corpus()
    return harness.cached("kernel.ctfa", lambda output: link(driver, gnu, output))


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
