"""Finds the BTF files that tests read, and runs btf-tool on them."""

import collections
import contextlib
import json
import random
import sys
import tempfile
from pathlib import Path

import bpftool
import harness

SAMPLES = Path(__file__).resolve().parents[2] / "data" / "btf"
INPUTS = Path(__file__).resolve().parent / "inputs"
BASE = SAMPLES / "pahole131.btf"
SPLIT = SAMPLES / "pahole131-split.btf"
DISTILLED = SAMPLES / "pahole131-distilled.o"
JOINED = SAMPLES / "gcc16-joined.so"
AS_CTF = SAMPLES / "gcc16-ctf.o"
# Those that bpftool reads by themselves, and in full.
WHOLE = sorted(path for path in SAMPLES.glob("*[0-9]*")
               if path not in (SPLIT, DISTILLED, JOINED, AS_CTF))
MODULE_COUNT = 1138

LITTLE, BIG = ("-e", "1"), ("-e", "2")
FOR_KERNEL, NOT_FOR_KERNEL = ("-k", "1"), ("-k", "2")
TO_GNU, TO_SUN, TO_FREEBSD = (("-f", number) for number in "012")

Written = collections.namedtuple("Written", "path warnings")


def kernel_file(name):
    """A file of Linux 6.12. May skip the test."""
    path = harness.shared_directory() / "btf" / "kernel-6.12" / name
    return path if path.exists() else harness.skip(f"{path} is missing")


def modules(count="all"):
    """The raw BTF of that many of the kernel's modules, always the same ones."""
    directory = harness.unpacked("btf-modules", kernel_file("modules.tar.zst"))
    paths = sorted(directory.rglob("*.btf"))
    if len(paths) != MODULE_COUNT:
        sys.exit(f"{directory} has {len(paths)} modules")
    return paths if count == "all" else random.Random(1).sample(paths, int(count))


class Tool:
    """btf-tool, with a directory for what it writes."""

    def __init__(self, program, directory):
        self.program, self.directory = Path(program).resolve(), directory
        self.library = harness.our_library()

    def records(self, *arguments):
        """A list of records for each dict."""
        lines = self.library.output([self.program, "records", *arguments]).splitlines()
        return map(json.loads, lines)

    def answers(self, *arguments):
        return self.library.output([self.program, "answers", *arguments]).splitlines()

    def write(self, name, *arguments):
        path = self.directory / name
        result = self.library.run([self.program, "write", "-o", path, *arguments])
        if result.returncode != 0:
            sys.exit(f"writing {name}: status {result.returncode}\n{result.stderr}")
        return Written(path, result.stderr.splitlines())

    def refusal(self, *arguments):
        """The messages of a write that must fail."""
        result = self.library.run([self.program, "write", "-o", self.directory / "no", *arguments])
        return result.stderr if result.returncode == 2 else ""

    def pieces(self, path, section=".BTF"):
        return bpftool.cut_out(path, section, self.directory)


@contextlib.contextmanager
def testing(program):
    """Gives a Tool and Checks, and ends the test afterwards."""
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        yield Tool(program, Path(scratch)), checks
    checks.finish()


def nothing_in(checks, what, found):
    checks.expect(not found, f"{what}: {len(found)}, such as {sorted(found, key=str)[:3]}")
