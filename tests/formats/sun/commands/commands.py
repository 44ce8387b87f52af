"""Runs ctfconvert, ctfmerge and ctfdump in a scratch directory.

The first argument of every test here is the directory that has a folder for each system.
"""

import atexit
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

PROGRAMS = Path(sys.argv[1]).resolve()
ROOT = Path(__file__).resolve().parents[4]
SYSTEMS = ("illumos", "freebsd", "netbsd")
CLASSIC = SYSTEMS[1:]
checks = harness.Checks()

_library = harness.our_library()
_library.prove_loaded_by(PROGRAMS / "illumos/ctfconvert")
ENVIRONMENT = {name: value for name, value in _library.environment().items()
               if not name.startswith(("CTF", "STRIPSTABS"))} | {"VERSION": "release 1"}
_scratch = tempfile.TemporaryDirectory()
atexit.register(_scratch.cleanup)
os.chdir(_scratch.name)


def words(system, line):
    name, *arguments = shlex.split(line)
    return [PROGRAMS / system / name, *arguments]


def call(system, line, status=0, says=(), variables=None, **options):
    """Returns the output. The messages must have each of `says`, and be empty without any."""
    result = subprocess.run(words(system, line), env=ENVIRONMENT | (variables or {}),
                            capture_output=True, text=True, errors="replace", **options)
    what = f"{system}: {line[:200]}"
    checks.expect(result.returncode == status,
                  f"{what}: status {result.returncode}, not {status}: {result.stderr}")
    fragments = [says] if isinstance(says, str) else says
    has(what, result.stderr, *fragments)
    if not fragments:
        checks.equal(f"{what}: messages", result.stderr, "")
    return result.stdout


def has(what, text, *fragments):
    for fragment in fragments:
        checks.expect(fragment in text, f"{what}: no {fragment!r} in {text[:2000]!r}")


def run(line):
    """Runs one of the machine's own programs."""
    name, *arguments = shlex.split(line)
    return harness.run([harness.require_program(name), *arguments],
                       env=harness.plain_environment())


def compiled(name, source, flags="-g", compiler="gcc"):
    """Saves the source under that name, and returns the name of its object."""
    Path(name).write_text(source + "\n")
    output = Path(name).with_suffix(".o")
    run(f"{compiler} {flags} -w -fPIC -c {name} -o {output}")
    return str(output)


def converted(system, name, source, flags="-g", compiler="gcc"):
    output = compiled(name, source, flags, compiler)
    call(system, f"ctfconvert -l object {output}")
    return output


def linked(output, *objects, flags=""):
    run(f"gcc -shared -nostdlib {flags} -o {output} {' '.join(objects)}")
    return output


def section_names(path):
    rows = run(f"readelf -SW {path}").partition("[ 1]")[2].partition("Key to Flags")[0]
    return [row.rpartition("]")[2].split()[0] for row in rows.strip().splitlines()]


def has_ctf(path):
    return ".SUNW_ctf" in section_names(path)


def has_dwarf(path):
    return any(name.startswith(".debug") for name in section_names(path))


def exists(what, path, expected):
    checks.equal(f"{what}: {path} exists", os.path.lexists(path), expected)
