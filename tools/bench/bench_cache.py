"""The files in which prepared inputs are kept between runs."""

import hashlib
import os
from pathlib import Path
from typing import Sequence

from bench_process import BenchError


def write_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def write_list(listing: Path, paths: Sequence[Path]) -> None:
    for path in paths:
        if "\n" in str(path):
            raise BenchError(f"{str(path)!r} has a newline in it")
    write_whole(listing, b"".join(os.fsencode(path) + b"\n" for path in paths))


def cache_folder(cache: Path, sources: Sequence[Path]) -> Path:
    """Where to keep what is made from those files, as they are now."""
    digest = hashlib.sha256()
    for path in sources:
        status = path.stat()
        digest.update(os.fsencode(f"{path}\0{status.st_size}\0{status.st_mtime_ns}\0"))
    folder = cache / digest.hexdigest()[:12]
    folder.mkdir(exist_ok=True)
    return folder
