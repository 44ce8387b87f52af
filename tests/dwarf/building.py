"""What the tests build their files with: the system's programs, a directory and seeds."""

import contextlib
import os
import tempfile
from pathlib import Path

import harness


def command(program, *arguments, **options):
    """Runs one of the system's programs. Skips the test if it is missing."""
    return harness.run([harness.require_program(program), *arguments],
                       env=harness.plain_environment(), **options)


def find_compiler(name):
    """A gcc of harness.py, "clang", or "clang:TRIPLE"."""
    program, _, triple = name.partition(":")
    if program != "clang":
        return harness.find_compiler(name)
    return harness.Compiler(name, (harness.require_program("clang"),
                                   *[f"--target={triple}"] * bool(triple)))


def compiled(name, text, *flags, compiler="gcc"):
    Path(name).write_text(f"{text}\n")
    command(compiler, "-w", "-fPIC", *flags, "-c", name, "-o", f"{name}.o")
    return f"{name}.o"


@contextlib.contextmanager
def scratch_directory():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        yield


def seeds(first):
    """One seed, or as many as a long run asks for."""
    return range(int(first), int(first) + int(os.environ.get("LIBCTF_DWARF_SEEDS", 1)))


def is_long_run():
    return "LIBCTF_DWARF_SEEDS" in os.environ
