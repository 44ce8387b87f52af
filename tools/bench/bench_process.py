"""Runs the worker and other programs."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

EXIT_UNAVAILABLE = 77
EXIT_TIMED_OUT = 124
WORKER_TIME_LIMIT = "30m"


class BenchError(Exception):
    """A failure that is reported without a traceback."""


class Unavailable(BenchError):
    """A library, a function or an input that the workload needs is missing."""


@dataclass(frozen=True)
class Library:
    label: str
    path: Path


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_kib: int
    output_size: int
    checksum: str


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(command: Sequence[str | Path], cwd: Path | None = None) -> str:
    """Returns the command's output, which becomes the error's text if it fails."""
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} failed:\n{done.stdout.rstrip()}")
    return done.stdout


def run_worker(worker: Path, library: Library, arguments: Sequence[str]) -> Sample:
    # Peak memory survives exec. With timeout in between, Python's is not charged to the worker.
    command = ["timeout", "--foreground", WORKER_TIME_LIMIT, str(worker), str(library.path)]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True,
                          errors="replace", check=False)
    if done.returncode == EXIT_UNAVAILABLE:
        raise Unavailable(done.stderr.strip())
    if done.returncode == EXIT_TIMED_OUT:
        raise BenchError(f"not finished after {WORKER_TIME_LIMIT}")
    if done.returncode != 0:
        raise BenchError(done.stderr.strip() or f"the worker ended with status {done.returncode}")
    return Sample(**json.loads(done.stdout))
