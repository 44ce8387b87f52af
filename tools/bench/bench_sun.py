"""Gives objects Sun's CTF as FreeBSD's build does: a process for each, and then a merge."""

import os
import re
import shutil
import tempfile
from functools import cached_property
from pathlib import Path

from bench_generate import generate_corpus
from bench_process import BenchError, Sample, Unavailable, run
from bench_startup import time_once

OBJECTS = 300
PROGRAMS = "tools/sun/freebsd"


class SunBuild:
    def __init__(self, build_dir: Path, cache: Path, fraction: float) -> None:
        self.programs = build_dir / PROGRAMS
        self.count = max(1, round(OBJECTS * fraction))
        self.directory = cache / f"dwarf-objects-{self.count}"

    @cached_property
    def objects(self) -> list[Path]:
        if not (self.programs / "ctfconvert").exists():
            raise Unavailable("ctfconvert has not been built")
        if not self.directory.exists():
            generate_corpus(self.directory, self.count, "-g")
        return sorted(self.directory.glob("*.o"))

    def time_command(self, name: str, *words: str | Path) -> float:
        return time_once([str(self.programs / name), *map(str, words)], dict(os.environ))

    def build(self) -> Sample:
        """The copies and the link are not timed."""
        with tempfile.TemporaryDirectory(dir=self.objects[0].parents[1]) as scratch:
            copies = [shutil.copy(path, scratch) for path in self.objects]
            seconds = sum(self.time_command("ctfconvert", "-g", "-l", "1", path) for path in copies)
            kernel = Path(scratch, "kernel")
            run(["ld", "-e", "0", "-o", kernel, *copies])
            seconds += self.time_command("ctfmerge", "-g", "-l", "1", "-o", kernel, *copies)
            typed = re.findall(r"FUNC \(start_", run([self.programs / "ctfdump", "-f", kernel]))
        if len(typed) != self.count:
            raise BenchError(f"{len(typed)} of {self.count} functions have types")
        return Sample(seconds, 0, 0, checksum="")

    def start_up(self) -> Sample:
        """As many processes, each of which ends as soon as it has looked at its input."""
        with tempfile.TemporaryDirectory() as scratch:
            empty = Path(scratch, "empty.o")
            run(["as", "-o", empty, os.devnull])
            seconds = sum(
                self.time_command("ctfconvert", "-i", "-l", "1", empty) for _ in self.objects)
            seconds += self.time_command("ctfmerge", "-t", "-l", "1", "-o", empty, empty)
        return Sample(seconds, 0, 0, checksum="")
