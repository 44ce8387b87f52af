"""Replaces the CTF of programs from the linker named by the second argument."""

import os
import re
import sys
from pathlib import Path

import harness
from tool import call, checks, gnu_dump, gnu_symbols, gnu_tool, has, objects, sections, text

linker = sys.argv[2]
harness.require_program(f"ld.{linker}")
gcc = harness.find_compiler("gcc")
units = objects("first", "second", "main")
gcc.run(*units, "-fuse-ld=bfd", "-rdynamic", "-o", "reference")
expected = gnu_symbols("reference")
has("reference", expected, "second_only", "first_area")
ELF_HEADER_SIZE = 64


def segments(path):
    loads = re.findall(r"LOAD +(\w+) \w+ \w+ (\w+)", gnu_tool("readelf", "-lW", path))
    image = bytes(ELF_HEADER_SIZE) + Path(path).read_bytes()[ELF_HEADER_SIZE:]
    return [image[int(offset, 16):][:int(size, 16)] for offset, size in loads]


for flag in ("-rdynamic", "-no-pie", "-static"):
    gcc.run(*units, f"-fuse-ld={linker}", flag, "-o", "before")
    os.chmod("before", 0o751)
    call("link", "--into", "before", "-o", "after", "before")
    checks.equal("output", harness.run(["./after"]), harness.run(["./before"]))
    checks.equal("mode", os.stat("after").st_mode & 0o7777, 0o751)
    checks.expect(segments("after") and segments("after") == segments("before"), "segments")
    checks.equal("sections", list(sections("after")), list(sections("before")))
    checks.equal("ELF symbols", *(gnu_tool("readelf", "-sW", path) for path in ("after", "before")))
    has(f"GNU's objdump, {flag}", gnu_dump("after"), "struct only_second", "large", "small")
    has("check", text("check", "after"), "OK")
    if flag == "-rdynamic":
        checks.equal("symbols for GNU's objdump", gnu_symbols("after"), expected)
    if linker != "bfd":
        checks.expect(os.path.getsize("after") < os.path.getsize("before"), f"{flag}: not smaller")
        has("function", text("show", "after", "second_sum"), "int second_sum(point *);")
    call("link", "--into", "before", "-o", "before", "before")
    checks.expect(Path("before").read_bytes() == Path("after").read_bytes(), "in place")
checks.finish()
