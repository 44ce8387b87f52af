"""What the Python test drivers share: libraries, compilers, skipping and the kernel corpus.

The build sets LIBCTF_LIBRARY_DIR and LIBCTF_TEST_CACHE. Two variables are optional:
GNU_REFERENCE, a prefix with GNU libctf 2.46.1 or 2.47 in lib/ and a recent gcc in bin/, and
LIBCTF_SHARED, a directory with corpus/kernel-core.tar.zst, samples/ and btf/.
"""

import dataclasses
import functools
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

SKIP_STATUS = 77


def skip(reason):
    """Ends the test as skipped."""
    print(f"skipped: {reason}")
    sys.exit(SKIP_STATUS)


def run(command, **options):
    """Returns a command's output; ends the test if the command fails."""
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}: status {result.returncode}\n{result.stderr}")
    return result.stdout


def require_program(name):
    """Returns the path of a program, or skips the test."""
    return shutil.which(name) or skip(f"{name} is not installed")


def require_unsanitized(build):
    """For tests that run the system's tools on our library."""
    if build == "sanitized":
        skip("the system's tools cannot load a library built with sanitizers")


def _optional_directory(variable):
    if not os.environ.get(variable):
        skip(f"{variable} is not set")
    return Path(os.environ[variable]).resolve()


def plain_environment():
    """The environment in which programs use the system's libctf."""
    dropped = ("LD_LIBRARY_PATH", "LIBCTF_COMPAT", "LIBCTF_DEBUG")
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | {"LC_ALL": "C"}


@functools.cache
def _contents(path):
    return path.read_bytes()


def _musl_loader(program):
    with open(shutil.which(program) or program, "rb") as file:
        found = re.search(rb"/lib/ld-musl-\w+\.so\.1", file.read(4096))
    return found and found[0].decode()


def _loaded_libctf(program, environment):
    """The paths that the dynamic loader picks for a program's libctf and libctf-nobfd."""
    loader = _musl_loader(program)
    command = [loader, "--list", program] if loader else [program]
    listing = run(command, env=environment | {"LD_TRACE_LOADED_OBJECTS": "1"})
    paths = re.findall(r"libctf(?:-nobfd)?\.so\.0 => (/.*) \(0x", listing)
    return [Path(path) for path in paths]


@dataclasses.dataclass(frozen=True)
class Library:
    """A libctf that programs can be run on."""

    name: str
    directory: Path
    variables: dict

    def environment(self):
        return plain_environment() | {"LD_LIBRARY_PATH": str(self.directory)} | self.variables

    def mentions(self, text):
        """GNU's library tells its release in no other way."""
        return text in _contents(self.directory / "libctf.so.0")

    @property
    def is_before_2_46(self):
        return not self.mentions(b"LIBCTF_1.3")

    def prove_loaded_by(self, program):
        """Ends the test unless the program loads this library; an RPATH could prevent that."""
        if not _musl_loader(program) and not self.mentions(b"GLIBC_"):
            skip(f"{program} cannot load a library that is built for musl")
        loaded = _loaded_libctf(program, self.environment())
        if not loaded or not all(path.parent.samefile(self.directory) for path in loaded):
            sys.exit(f"{program} loads {loaded} instead of the library in {self.directory}")

    def run(self, command):
        """Runs a command on this library and returns its CompletedProcess."""
        self.prove_loaded_by(command[0])
        return subprocess.run(
            command, env=self.environment(), capture_output=True, text=True, errors="replace"
        )

    def output(self, command, **options):
        """Returns the output of a command that must succeed on this library."""
        self.prove_loaded_by(command[0])
        return run(command, env=self.environment(), **options)

    def start(self, command):
        """Starts a command on this library, with its output on a pipe of bytes."""
        self.prove_loaded_by(command[0])
        return subprocess.Popen(command, env=self.environment(), stdout=subprocess.PIPE)


def our_library(compat=None):
    """The library of this build, with LIBCTF_COMPAT set to compat if that is given."""
    directory = Path(os.environ["LIBCTF_LIBRARY_DIR"]).resolve()
    return Library("ours", directory, {"LIBCTF_COMPAT": compat} if compat else {})


def ours_imitating(gnu):
    """The library of this build, in the mode that is nearest to a GNU library's release."""
    return our_library("gnu-2.47" if gnu.mentions(b"(Section is indexed.)") else "gnu")


def gnu_library(which):
    """GNU's library: "system" for the installed one, "reference" for 2.46.1. May skip."""
    if which == "reference":
        directory = _optional_directory("GNU_REFERENCE") / "lib"
    else:
        loaded = _loaded_libctf(require_program("objdump"), plain_environment())
        directory = loaded[0].parent if loaded else skip("the system has no shared libctf")
    # GNU's leaks, and its reads of freed strings, are not ours to report.
    unchecked = "detect_leaks=0:intercept_strcmp=0"
    return Library(f"GNU ({which})", directory, {"ASAN_OPTIONS": unchecked})


@dataclasses.dataclass(frozen=True)
class Compiler:
    """A gcc that emits CTF. Its linker always runs on GNU's libctf."""

    name: str
    command: tuple

    def run(self, *arguments, **options):
        return run([*self.command, *arguments], env=plain_environment(), **options)

    def macro(self, name):
        """The value of a predefined macro."""
        return self.run("-E", "-P", "-xc", "-", input=name).strip()

    def compile(self, source, directory, *flags):
        """Compiles a source file into the directory and returns the object's path."""
        output = Path(directory) / f"{Path(source).stem}.o"
        self.run("-std=gnu11", "-gctf", "-fPIC", "-w", *flags, "-c", source, "-o", output)
        return output

    def link_shared(self, objects, output, *flags):
        """Links a shared library without a C library, which cross compilers may lack."""
        self.run("-shared", "-nostdlib", *flags, *objects, "-o", output)
        return output


_COMPILER_COMMANDS = {
    "gcc": ("gcc",),
    "i686": ("i686-linux-gnu-gcc", "-ffreestanding"),
    "powerpc64": ("powerpc64-linux-gnu-gcc", "-ffreestanding"),
    "powerpc": ("powerpc64-linux-gnu-gcc", "-ffreestanding", "-m32"),
}


def find_compiler(name):
    """Returns "gcc", "reference-gcc", "i686", "powerpc64" or "powerpc", or skips the test."""
    if name == "reference-gcc":
        return Compiler(name, (_optional_directory("GNU_REFERENCE") / "bin" / "gcc",))
    program, *flags = _COMPILER_COMMANDS[name]
    return Compiler(name, (require_program(program), *flags))


def gnu_dict(types, strings):
    """A dict in this machine's byte order, with these two sections and no other."""
    return struct.pack("=HBB40x2I", 0xDFF2, 4, 2, len(types), len(strings)) + types + strings


def cached(name, make):
    """Returns a path that lasts between runs, first calling make(path) if it is missing."""
    cache = Path(os.environ["LIBCTF_TEST_CACHE"]).resolve()
    if not (cache / name).exists():
        cache.mkdir(parents=True, exist_ok=True)
        # Renaming keeps half-made entries from parallel and later tests.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            make(Path(scratch) / name)
            if not (cache / name).exists():
                (Path(scratch) / name).rename(cache / name)
    return cache / name


def shared_directory():
    """Returns the directory that LIBCTF_SHARED names, or skips the test."""
    return _optional_directory("LIBCTF_SHARED")


def unpacked(name, packed):
    """Returns a directory of the cache that has the contents of a .tar.zst file."""
    decompressor = f"{require_program('zstd')} --long=27"

    def unpack(directory):
        directory.mkdir()
        run(["tar", "-x", "-I", decompressor, "-f", packed, "-C", directory])

    return cached(name, unpack)


def kernel_corpus():
    """Returns the directory of the unpacked kernel dicts, or skips the test."""
    return unpacked("kernel-corpus", shared_directory() / "corpus" / "kernel-core.tar.zst")


class Checks:
    """Collects failures, so that one run shows them all."""

    def __init__(self):
        self.count = 0
        self.failures = 0

    def expect(self, passed, message):
        self.count += 1
        if not passed:
            self.failures += 1
            print(f"FAIL {message}")

    def equal(self, what, got, expected):
        self.expect(got == expected, f"{what}: got {got!r}, expected {expected!r}")

    def finish(self):
        """Ends the test. One that checked nothing has failed."""
        print(f"{self.count} checks, {self.failures} failed")
        sys.exit(1 if self.failures or not self.count else 0)
