"""--into on objects with section groups and several CTF sections. Argument 2 names a linker."""

import re
import sys
from pathlib import Path

import harness
from tool import INPUTS, call, checks, gnu_dump, gnu_tool, has, objects

LINKER = f"ld.{sys.argv[2]}"
harness.require_program(LINKER)
gcc = harness.find_compiler("gcc")
objects("first", "second")
assembly = gcc.run("-gctf", "-fPIC", "-w", "-S", INPUTS / "first.c", "-o", "-")


def in_group(name, section=".ctf"):
    return f'.section {section},"G",@progbits,{name},comdat\n'


def groups(path):
    """Maps each group to the indexes of its members."""
    parts = gnu_tool("readelf", "-gW", path).split("COMDAT group")[1:]
    return {re.search(r"\[(\w+)\] contains", part)[1]: re.findall(r"^ +\[ *(\d+)\]", part, re.M)
            for part in parts}


grouped = re.sub(r"\.section\s+\.ctf.*\n", in_group("one"), assembly)
companion = in_group("one", ".companion") + ".byte 1\n"
for source, warnings in [
    (grouped, 0),
    (grouped + companion, 0),
    (grouped + in_group("two") + ".byte 0\n", 1),
    (grouped + companion + '.section .ctf,"",@progbits\n', 0),
    (assembly + in_group("one", ".SUNW_ctf") + ".byte 0\n" + companion, 1),
]:
    Path("grouped.s").write_text(source)
    gcc.run("-c", "grouped.s")
    said = call("link", "--into", "grouped.o", "-o", "copy.o", "first.o", "second.o").stderr
    checks.equal("warnings", said.count(b"also holds CTF"), warnings)
    checks.expect(groups("grouped.o"), "the input has no group")
    checks.equal("groups", groups("copy.o"), groups("grouped.o"))
    has("the copy", gnu_dump("copy.o"), "struct only_second")
    gnu_tool("objcopy", "copy.o", "again.o")
    for mode in ("-r", "-shared"):
        gnu_tool(LINKER, mode, "--fatal-warnings", "copy.o", "-o", "linked")
        has(f"after {mode}", call("show", "linked", "only_second").stdout.decode(), "initial")

# GNU's ld -r leaves an empty second section.
gnu_tool(LINKER, "-r", "first.o", "second.o", "-o", "partial.o")
said = call("link", "--into", "partial.o", "-o", "x", "partial.o").stderr
checks.equal("warnings after a partial link", said, b"")
gnu_tool(LINKER, "-shared", "--fatal-warnings", "x", "-o", "linked")
checks.finish()
