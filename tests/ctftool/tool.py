"""Runs ctftool, the first argument of every test here, in a scratch directory."""

import atexit
import json
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

PROGRAM = Path(sys.argv[1]).resolve()
INPUTS = Path(__file__).resolve().parent / "inputs"
checks = harness.Checks()

_library = harness.our_library()
_library.prove_loaded_by(PROGRAM)
_environment = _library.environment() | {"TERM": "xterm"}
_environment.pop("NO_COLOR", None)
_gnu = harness.gnu_library("system")
_scratch = tempfile.TemporaryDirectory()
atexit.register(_scratch.cleanup)
os.chdir(_scratch.name)


def call(*arguments, status=0, locale="C", variables=None, **options):
    """Checks the exit status, if given, and returns the CompletedProcess with its bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    environment = _environment | {"LC_ALL": locale} | (variables or {})
    result = subprocess.run([PROGRAM, *arguments], env=environment, **options)
    checks.expect(result.returncode in ((0, 1) if status is None else (status,)),
                  f"status of {arguments}: {result.returncode}, {result.stderr}")
    return result


def text(*arguments):
    return call(*arguments).stdout.decode()


def has(what, output, *fragments):
    for fragment in fragments:
        checks.expect(fragment in output, f"{what}: no {fragment!r} in {output!r}")


def fails(arguments, *fragments, status=1, **options):
    """Expects an error with these words, and no new file."""
    before = sorted(os.listdir())
    has(arguments, call(*arguments, status=status, **options).stderr.decode(), *fragments)
    checks.equal(f"files after {arguments}", sorted(os.listdir()), before)


def on_terminal(stream, *arguments, **options):
    """Returns what reaches a terminal on "stdout" or "stderr", which must be little."""
    reader, writer = pty.openpty()
    call(*arguments, **options, **{stream: writer})
    os.write(writer, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(reader, 4096)
    os.close(writer)
    os.close(reader)
    return shown[:-1]


def dicts(path, *options):
    return {d["name"]: d for d in json.loads(text("dump", "--json", path, *options))["dicts"]}


def only_dict(path, *options):
    (found,) = dicts(path, *options).values()
    return found


def named(entries):
    return {entry["name"]: entry for entry in entries}


def spelled_for(format_name, shown):
    return shown if format_name == "gnu" else re.sub(r"(long|short) int", r"\1", shown)


def objects(*names, compiler="gcc"):
    gcc = harness.find_compiler(compiler)
    return [gcc.compile(INPUTS / f"{name}.c", ".").name for name in names]


def built(name, source, *flags):
    """Compiles C to NAME.o, with CTF unless the flags say otherwise."""
    Path(f"{name}.c").write_text(source)
    harness.find_compiler("gcc").run(*(flags or ["-gctf"]), "-w", "-fPIC", "-c", f"{name}.c")
    return f"{name}.o"


def compiles(source, *flags):
    """gcc and clang must take it without a warning."""
    for compiler in "gcc", "clang":
        result = subprocess.run(
            [harness.require_program(compiler), "-Werror", "-fsyntax-only", *flags, "-xc", "-"],
            input=source, capture_output=True, text=True, env=harness.plain_environment())
        checks.expect(result.returncode == 0, f"{compiler}: {result.stderr} for {source}")


def gnu_tool(name, *arguments):
    """The output of a binutils program running on GNU's library."""
    return harness.run([harness.require_program(name), *arguments], env=_gnu.environment())


def gnu_dump(path):
    return gnu_tool("objdump", "--ctf", path)


def gnu_symbols(path):
    """Maps each symbol to its type's name, as GNU's objdump reads them."""
    tables = re.findall(r"Data objects:(.*?)Variables:", gnu_dump(path), re.S)
    pattern = r"^ +(\w+) -> 0x\w+: \(kind \d+\) (.*?)(?: \((?:size|aligned|format)|$)"
    return dict(re.findall(pattern, "".join(tables), re.M))


def sections(path):
    """Maps each section's name to its index, offset, size and link, as readelf gives them."""
    pattern = r"\[ *(\d+)\] (\.\S+) +\S+ +\w+ (\w+) (\w+) \w+ +[A-Za-z]* +(\d+)"
    return {
        name: {"index": int(index), "at": int(at, 16), "size": int(size, 16), "link": int(link)}
        for index, name, at, size, link in re.findall(pattern, gnu_tool("readelf", "-SW", path))
    }


def section_bytes(path, name=".ctf"):
    section = sections(path)[name]
    return Path(path).read_bytes()[section["at"]:][:section["size"]]


def installed_libc():
    """The path of the C library, if its debug package is installed. Otherwise skips the test."""
    libc = harness.find_compiler("gcc").run("-print-file-name=libc.so.6").strip()
    build = re.search(r"Build ID: (\w\w)(\w+)", gnu_tool("readelf", "-n", libc))
    if not build or not Path(f"/usr/lib/debug/.build-id/{build[1]}/{build[2]}.debug").exists():
        harness.skip("the C library's debug package is not installed")
    return libc
