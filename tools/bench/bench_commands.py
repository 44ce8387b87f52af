"""Times whole commands on a kernel's BTF: a header beside bpftool's, and a diff beside a merge."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from bench_kernel import Kernel
from bench_process import WORKER_TIME_LIMIT, BenchError, Sample, Unavailable, progress


def timed(command: list[str], status: int = 0) -> tuple[float, bytes]:
    """Returns the seconds, and what it has written to standard output, which is a file."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        result = subprocess.run(["timeout", "--foreground", WORKER_TIME_LIMIT, *command],
                                stdout=output, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - start
        if result.returncode != status:
            raise BenchError(
                f"status {result.returncode}: {result.stderr.decode('ascii', 'replace')}")
        output.seek(0)
        return seconds, output.read()


def header_sample(command: list[str]) -> Sample:
    """The checksum counts the structs and unions with tags that it defines."""
    seconds, text = timed(command)
    count = len(re.findall(rb"^(?:struct|union) \w+ \{", text, re.M))
    return Sample(seconds, 0, len(text), checksum=str(count))


class Commands:
    def __init__(self, ctftool: Path, kernel: Kernel, other: Kernel) -> None:
        self.ctftool = str(ctftool)
        self.kernel = kernel
        self.other = other
        self.bpftool = shutil.which("bpftool", path=os.environ.get("PATH", "") + ":/usr/sbin")

    def our_header(self) -> list[str]:
        if not Path(self.ctftool).exists():
            raise Unavailable("ctftool has not been built")
        return [self.ctftool, "header", str(self.kernel.file)]

    def their_header(self) -> Sample:
        if not self.bpftool:
            raise Unavailable("it is not installed")
        return header_sample([
            self.bpftool, "btf", "dump", "file",
            str(self.kernel.file), "format", "c"])

    def on_both(self, *words: str) -> list[str]:
        if self.kernel.file.read_bytes() == self.other.file.read_bytes():
            raise Unavailable("name a second kernel's BTF with --other-btf")
        command = [self.our_header()[0], *words, str(self.other.file), str(self.kernel.file)]
        progress(shlex.join(command))
        return command


def plain_sample(command: list[str], status: int) -> Sample:
    seconds, text = timed(command, status)
    if not text:
        raise BenchError("it wrote nothing")
    return Sample(seconds, 0, len(text), checksum="")
