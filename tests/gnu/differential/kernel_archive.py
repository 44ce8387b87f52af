"""Links the kernel corpus into one archive."""

import hashlib
import tempfile

import harness

LINK_FLAGS = "0x10"  # CTF_LINK_NO_FILTER_REPORTED_SYMS
COMPRESSION_THRESHOLD = "4096"

# What GNU libctf 2.46.1 writes.
SHA256 = "667fb840ff0e54ce6e98cea4c30f495345e2c926b26a614f88a658dd60d9ab13"
MEMBERS = 1376


def link(driver, library, output, flags=LINK_FLAGS, mapped=False):
    """Links the corpus with the link driver running on a library.

    If mapped, two inputs of every three get a CU name of their own through a mapping.
    """
    corpus = harness.kernel_corpus()
    names = sorted(str(path.relative_to(corpus)) for path in corpus.rglob("*.ctf"))
    if mapped:
        names = [f"{name}\tunit{at}" if at % 3 else name for at, name in enumerate(names)]
    with tempfile.NamedTemporaryFile("w") as listing:
        print(*names, sep="\n", file=listing, flush=True)
        command = [driver, flags, COMPRESSION_THRESHOLD, output, listing.name]
        library.output(command, cwd=corpus)


def linked_by_gnu(driver, name="kernel", **how):
    """Returns the path of the archive that GNU 2.46.1 links, or skips the test."""
    gnu = harness.gnu_library("reference")
    harness.kernel_corpus()
    return harness.cached(f"{name}.ctfa", lambda output: link(driver, gnu, output, **how))


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
