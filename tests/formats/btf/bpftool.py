"""BTF as libbpf reads it, through bpftool."""

import json
import os
import shutil
import struct
import subprocess

import harness
import sun_decoder

QUALIFIERS = ("CONST", "VOLATILE", "RESTRICT")
ENUMS = ("ENUM", "ENUM64")


def _command(path, base, *options):
    search = os.environ["PATH"] + ":/usr/sbin"
    program = shutil.which("bpftool", path=search) or harness.skip("bpftool is not installed")
    return [program, *options, *["-B", base] * bool(base), "btf", "dump", "file", path]


def _dump(path, base, *options):
    return harness.run(_command(path, base, *options))


def refuses_foreign_header(path, base=None):
    """Older releases read the long header only in the host's byte order."""
    result = subprocess.run(_command(path, base), capture_output=True, text=True)
    return "non-native endianness due to unsupported header length" in result.stderr


def text(path, base=None):
    return _dump(path, base).splitlines()


def records(path, base=None):
    """A file's own records by ID. What has no name has an empty one."""
    dumped = _dump(path, base, "--json").replace('"name":"(anon)"', '"name":""')
    return {record["id"]: record for record in json.loads(dumped)["types"]}


def value_of(enumerator, enum, is_signed):
    """The JSON has the right bits, but extends some signs that it should not."""
    span = 2**64 if enum["kind"] == "ENUM64" else 2**32
    value = enumerator["val"] % span
    return value - span if is_signed and value >= span // 2 else value


def cut_out(path, section, directory):
    """Makes a raw file of each piece of a section, as bpftool shows only the first."""
    elf = sun_decoder.elf_of(path)
    rest, pieces = elf.sections[section], []
    while rest:
        length = sum(struct.unpack_from(elf.order + "4xI8xII", rest))
        pieces.append(directory / f"{path.stem}{section}{len(pieces)}")
        pieces[-1].write_bytes(rest[:length])
        rest = rest[length:].lstrip(b"\0")
    return pieces
