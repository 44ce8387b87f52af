"""Turns a kernel's BTF and its modules' into the worker's inputs, and caches them."""

import os
import tempfile
from functools import cached_property
from pathlib import Path

from bench_cache import cache_folder, write_list, write_whole
from bench_formats import is_btf, read_magic
from bench_process import BenchError, Unavailable, progress, run

RUNNING_KERNEL = Path("/sys/kernel/btf/vmlinux")


class Kernel:
    """Prepares each input when a row first asks for it. With no file, it is the running kernel."""

    def __init__(self, file: Path | None, modules: Path | None, cache: Path) -> None:
        self.source = file or RUNNING_KERNEL
        self.modules = modules or (None if file else RUNNING_KERNEL.parent)
        self.cache = cache

    def stored(self, path: Path) -> Path:
        """Files in sysfs are read a page at a time, which would be most of what is measured."""
        if path.parent != RUNNING_KERNEL.parent:
            return path
        copy = self.cache / "running-kernel" / path.name
        copy.parent.mkdir(exist_ok=True)
        write_whole(copy, path.read_bytes())
        return copy

    @cached_property
    def file(self) -> Path:
        if not self.source.exists():
            raise Unavailable(f"there is no {self.source}: name a kernel's BTF with --btf")
        if not is_btf(read_magic(self.source)):
            raise BenchError(f"{self.source} is not raw BTF in this machine's byte order")
        return self.stored(self.source)

    def unpacked(self, tarball: Path) -> Path:
        folder = cache_folder(self.cache, [tarball]) / "modules"
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                partial = Path(scratch, "modules")
                partial.mkdir()
                run(["tar", "--extract", "--force-local", "--file", tarball], cwd=partial)
                partial.rename(folder)
        return folder

    def module_files(self, given: Path) -> list[Path]:
        if given.is_file() and is_btf(read_magic(given)):
            return [given]
        directory = given if given.is_dir() else self.unpacked(given)
        found = []
        for path in sorted(filter(Path.is_file, directory.rglob("*")), key=os.fsencode):
            if not is_btf(read_magic(path)):
                progress(f"skipping {path}: not raw BTF")
            elif not path.samefile(self.source) and path.name != RUNNING_KERNEL.name:
                found.append(path)
        return found

    @cached_property
    def merge_list(self) -> Path:
        """The kernel, and then its modules."""
        kernel = self.file
        modules = self.module_files(self.modules) if self.modules else []
        if not modules:
            if self.modules in (None, RUNNING_KERNEL.parent):
                raise Unavailable("the kernel has no modules: name some with --modules")
            raise BenchError(f"{self.modules} holds no modules as raw BTF")
        listing = cache_folder(self.cache, [self.source, *modules]) / "merge.list"
        write_list(listing, [kernel, *map(self.stored, modules)])
        return listing
