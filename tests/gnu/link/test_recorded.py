"""Repeats the links that GNU 2.46.1 made for tests/data/gnu-links, and compares the bytes.

Usage: test_recorded.py LINK_DRIVER ENDIAN-BITS ours|reference stored|compressed

"ours" is our library in GNU mode. "reference" is GNU's, which checks the files themselves.
"""

import sys
import tempfile
import zlib
from pathlib import Path

import harness
import recorded
from link_flags import NEVER_COMPRESS
from recorded import DATA

HEADER_SIZE = 52


def require_same_deflater():
    """zlib-ng and others are correct, but choose other bytes than zlib does."""
    stream = (DATA / "outputs/one-unit-compressed.ctf").read_bytes()[HEADER_SIZE:]
    if zlib.compress(zlib.decompress(stream)) != stream:
        harness.skip("this machine's zlib deflates otherwise than the one that GNU used")


def main(driver, host, which, group):
    if host != "little-64":
        harness.skip("a link records its host, and these ran on a 64-bit little-endian one")
    if group == "compressed":
        require_same_deflater()
    driver = Path(driver).resolve()
    library = harness.our_library(compat="gnu") if which == "ours" else harness.gnu_library(which)
    library.prove_loaded_by(driver)

    checks = harness.Checks()
    links = list(recorded.links())
    checks.equal(
        "recorded links",
        sorted(path.stem for path in DATA.glob("outputs/*.ctf")),
        sorted(link.name for link in links),
    )
    with tempfile.TemporaryDirectory() as scratch:
        for link in links:
            if (link.threshold == NEVER_COMPRESS) != (group == "stored"):
                continue
            written, printed = link.run(driver, library, Path(scratch))
            checks.expect(written == (DATA / link.output).read_bytes(), f"{link.output} differs")
            transcript = DATA / link.transcript
            expected = transcript.read_bytes() if transcript.exists() else b""
            checks.equal(link.transcript, printed, expected)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
