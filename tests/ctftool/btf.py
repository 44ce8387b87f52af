"""BTF for ctftool's tests: the samples, files made by hand, and bpftool as their judge."""

import json
import os
import shutil
import struct
from pathlib import Path

import harness
from tool import INPUTS

SAMPLES = INPUTS.parents[1] / "data" / "btf"
KINDS = """VOID INT PTR ARRAY STRUCT UNION ENUM FWD TYPEDEF VOLATILE CONST RESTRICT FUNC FUNC_PROTO
           VAR DATASEC FLOAT DECL_TAG TYPE_TAG ENUM64""".split()


def sample(name, copy=None):
    """Copies a sample to the scratch directory, and returns its path there."""
    Path(copy or name).parent.mkdir(exist_ok=True)
    return shutil.copyfile(SAMPLES / name, copy or name)


def bpftool():
    search = os.environ["PATH"] + ":/usr/sbin"
    return shutil.which("bpftool", path=search) or harness.skip("bpftool is not installed")


def records(path, base=None):
    """A file's own records, as bpftool reads them."""
    options = ["--base-btf", base] if base else []
    dumped = harness.run([bpftool(), "--json", *options, "btf", "dump", "file", path])
    return json.loads(dumped)["types"]


def called(found, kind, name):
    return [record for record in found if (record["kind"], record["name"]) == (kind, name)]


def record(kind, name="", third=0, *data, count=0, flag=False):
    """For write. A string among the data stands for its offset."""
    return [name, flag << 31 | KINDS.index(kind) << 24 | count, third, *data]


INT = record("INT", "int", 4, 0x01000020)


def write(path, *entries):
    strings, size, words = {"": 0}, 1, []
    for word in (word for entry in entries for word in entry):
        if isinstance(word, str) and word not in strings:
            strings[word] = size
            size += len(word.encode()) + 1
        words.append(strings[word] if isinstance(word, str) else word % 2**32)
    types = struct.pack(f"={len(words)}I", *words)
    header = struct.pack("=HBB5I", 0xEB9F, 1, 0, 24, 0, len(types), len(types), size)
    Path(path).write_bytes(header + types + "".join(f"{name}\0" for name in strings).encode())
    return path


def compiled(name, *flags):
    """An object with gcc's BTF for a file of inputs/."""
    output = f"{name}.btf.o"
    harness.find_compiler("gcc").run("-gbtf", *flags, "-c", INPUTS / f"{name}.c", "-o", output)
    return output
