"""Turns a directory of objects or dicts into the worker's inputs, and caches them."""

import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Sequence

from bench_cache import cache_folder, write_list, write_whole
from bench_formats import ELF_MAGIC, ctf_section, is_ctf, parent_forms, read_magic
from bench_generate import generate_corpus
from bench_process import BenchError, Library, Unavailable, progress, run_worker


class Corpus:
    """Prepares each input when a row first asks for it."""

    def __init__(self, directory: Path | None, fraction: float, cache: Path, worker: Path,
                 linkers: Sequence[Library]) -> None:
        self.directory = directory or cache / "generated"
        self.generated = directory is None
        self.fraction = fraction
        self.cache = cache
        self.worker = worker
        self.linkers = linkers

    @cached_property
    def files(self) -> list[Path]:
        """The chosen fraction of the objects and dicts, spread evenly over them."""
        if self.generated and not self.directory.exists():
            generate_corpus(self.directory)
        paths = sorted(filter(Path.is_file, self.directory.rglob("*")), key=os.fsencode)
        found = [path for path in paths
                 if is_ctf(magic := read_magic(path)) or magic.startswith(ELF_MAGIC)]
        count = min(len(found), max(1, round(len(found) * self.fraction)))
        return [found[index * len(found) // count] for index in range(count)]

    @cached_property
    def folder(self) -> Path:
        return cache_folder(self.cache, self.files)

    def raw_dict(self, index: int, path: Path) -> Path | None:
        if is_ctf(read_magic(path)):
            return path
        try:
            section = ctf_section(path.read_bytes())
        except BenchError as error:
            raise BenchError(f"{path}: {error}") from error
        if section is None:
            progress(f"skipping {path}: not a relocatable object with CTF")
            return None
        extracted = self.folder / f"{index:05}.ctf"
        write_whole(extracted, section)
        return extracted

    @cached_property
    def link_list(self) -> Path:
        listing = self.folder / "inputs.list"
        if not listing.exists():
            dicts = [raw for index, path in enumerate(self.files)
                     if (raw := self.raw_dict(index, path))]
            if not dicts:
                raise BenchError(f"{self.directory} holds no objects with CTF and no dicts")
            write_list(listing, dicts)
        return listing

    def link(self) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            archive = Path(scratch, "linked.ctfa")
            arguments = ["link", str(self.link_list), "--output", str(archive)]
            for library in self.linkers:
                progress(f"linking the corpus with {library.path} for the reading rows")
                try:
                    run_worker(self.worker, library, arguments)
                except Unavailable as error:
                    progress(str(error))
                else:
                    return archive.read_bytes()
        raise BenchError("none of the libraries can link the corpus")

    def parent(self, compressed: bool) -> Path:
        """The parent dict of the archive that the corpus links into."""
        forms = self.folder / "parent-compressed.ctf", self.folder / "parent.ctf"
        if not all(path.exists() for path in forms):
            for path, data in zip(forms, parent_forms(self.link())):
                write_whole(path, data)
        return forms[0] if compressed else forms[1]
