"""Converts a kernel's DWARF to BTF with ctftool and with pahole, and checks what they write."""

import shlex
import shutil
import tempfile
import time
from functools import cached_property
from pathlib import Path

from bench_formats import Layout, btf_layouts
from bench_process import WORKER_TIME_LIMIT, BenchError, Sample, Unavailable, progress, run
from bench_report import OURS, PAHOLE, Outcome

MANY_THREADS = 7
# pahole leaves out a few structs that we keep. With less than this part, it did not finish.
LEAST_PAHOLE_SHARE = 0.9


def measured(command: list[str]) -> tuple[Sample, bytes]:
    """Runs a command whose last word is to be its output file, and returns that file too."""
    if not shutil.which("time"):
        raise Unavailable("peak memory is read with GNU time, which is not installed")
    with tempfile.TemporaryDirectory() as scratch:
        output, peak = Path(scratch, "out.btf"), Path(scratch, "peak")
        start = time.perf_counter()
        # Peak memory survives exec, so wait4 would charge Python's to the command.
        run(["timeout", "--foreground", WORKER_TIME_LIMIT, "time", "--format=%M", "--output", peak,
             *command, output])
        seconds = time.perf_counter() - start
        data = output.read_bytes() if output.exists() else b""
        if not data:
            raise BenchError("it reported success, but wrote nothing")
        return Sample(seconds, int(peak.read_text("ascii")), len(data), checksum=""), data


class Converters:
    def __init__(self, file: Path | None, ctftool: Path, pahole: Path | None) -> None:
        self.source = file
        self.ctftool = ctftool
        self.pahole = pahole
        self.layouts: dict[str, set[Layout]] = {}

    @property
    def file(self) -> Path:
        if not self.source:
            raise Unavailable("name a vmlinux that has DWARF with --dwarf")
        return self.source

    def our_command(self, threads: int) -> list[str]:
        return ["env", f"LIBCTF_THREADS={threads}", str(self.ctftool), "convert", "--from", "dwarf",
                "--format", "btf", str(self.file), "-o"]

    def pahole_command(self, threads: int) -> list[str]:
        return [str(self.pahole), f"--jobs={threads}", str(self.file), "--btf_encode_detached"]

    def announce(self, threads: int) -> None:
        progress(shlex.join([*self.our_command(threads), "OUT"]))
        if self.pahole:
            progress(shlex.join([*self.pahole_command(threads), "OUT"]))

    @cached_property
    def our_bytes(self) -> bytes:
        """These untimed runs also bring the input into the page cache."""
        one, many = (measured(self.our_command(threads))[1] for threads in (1, MANY_THREADS))
        if one != many:
            raise BenchError(f"it writes other bytes on {MANY_THREADS} threads than on one")
        return one

    def run_ours(self, threads: int) -> Sample:
        expected = self.our_bytes
        sample, data = measured(self.our_command(threads))
        if data != expected:
            raise BenchError(f"with LIBCTF_THREADS={threads}, it writes other bytes than before")
        self.layouts[OURS] = btf_layouts(data)
        return sample

    def run_pahole(self, threads: int) -> Sample:
        if not self.pahole:
            raise Unavailable("it is not installed: name one with --pahole")
        sample, data = measured(self.pahole_command(threads))
        self.layouts[PAHOLE] = btf_layouts(data)
        return sample

    def check_agreement(self, outcome: Outcome) -> None:
        """Fails whichever converter did less than the other in its last run."""
        if outcome.dropped(OURS) or outcome.dropped(PAHOLE):
            return
        ours, theirs = self.layouts[OURS], self.layouts[PAHOLE]
        if missing := theirs - ours:
            outcome.drop(OURS, BenchError(f"it lacks {len(missing)} of pahole's {len(theirs)} "
                                          f"structs and unions, such as {min(missing).name}"))
        elif len(theirs) < LEAST_PAHOLE_SHARE * len(ours):
            outcome.drop(PAHOLE, BenchError(f"it wrote only {len(theirs)} of our {len(ours)} "
                                            "structs and unions"))
