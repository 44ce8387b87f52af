"""convert and link from DWARF, as GNU's objdump and bpftool read their results."""

import re
import shutil
import sys
from pathlib import Path

import btf
import dwarf
import harness
from tool import (call, checks, dicts, gnu_dump, gnu_symbols, has, named, only_dict, section_bytes,
                  spelled_for, text)

cc = dwarf.compiler(sys.argv[2])
units, layout = dwarf.program(cc)
printed = harness.run(["./prog"])
SYMBOLS = {"first_point": "point", "second_only": "struct only_second",
           "main_padded": "struct padded", "first_clash": "struct clash"}


def convert(*arguments):
    return call("convert", "--from", "dwarf", *arguments).stderr.decode()


def judge_with_objdump(what, path):
    has(what, gnu_dump(path), f"struct padded (size {layout[0]:#x})",
        f"[{layout[1]['callback']:#x}] callback", "struct clash (size 0x18)",
        "struct clash (size 0x4)")
    found = gnu_symbols(path)
    checks.equal(f"{what}: symbols", {name: found.get(name) for name in SYMBOLS}, SYMBOLS)
    checks.equal(f"{what}: the program", harness.run([f"./{path}"]), printed)


def judge_with_bpftool(what, path):
    records = btf.records(path)
    (padded,) = btf.called(records, "STRUCT", "padded")
    checks.equal(f"{what}: layout",
                 (padded["size"], named(padded["members"])["callback"]["bits_offset"]),
                 (layout[0], layout[1]["callback"]))
    (function,) = btf.called(records, "FUNC", "second_sum")
    checks.equal(f"{what}: function",
                 (function["linkage"], records[function["type_id"] - 1]["params"][0]["name"]),
                 ("global", "corner"))


for inputs in (["prog"], units):
    checks.equal(f"{inputs}: messages", convert("--into", "prog", "-o", "gnu", *inputs), "")
    judge_with_objdump(inputs, "gnu")
    convert("--format", "btf", "-o", "raw.btf", *inputs)
    judge_with_bpftool(inputs, "raw.btf")
    for name in ("sun", "freebsd"):
        messages = convert("--format", name, "--into", "prog", "-o", name, *inputs)
        checks.expect(not re.search("parameter|data section|BTF", messages), f"{name}: {messages}")
        dumped = only_dict(name)
        checks.equal(f"{inputs} as {name}", (dumped["dialect"], dwarf.padded_layout(dumped)),
                     ("sun", layout))
        has(name, text("show", name, "second_clash", "first_area"),
            spelled_for(name, "struct clash second_clash;"), "int first_area(point *);")

    checks.equal("link's messages", call("link", "--into", "prog", "-o", "ld", *inputs).stderr, b"")
    judge_with_objdump(f"link of {inputs}", "ld")
    checks.expect(len(dicts("ld")) > 1, f"link of {inputs} has no child for struct clash")

# Into the input itself. A second run reads the DWARF again, and changes nothing.
shutil.copy("prog", "own")
for _ in range(2):
    before = Path("own").read_bytes()
    convert("--into", "own", "-o", "own", "own")
    convert("--format", "btf", "--into", "own", "-o", "own", "own")
checks.expect(Path("own").read_bytes() == before, "a second conversion changes the file")
judge_with_objdump("own", "own")
judge_with_bpftool("own", "own")
checks.equal("BTF alone", call("convert", "--format", "btf", "-o", "-", "prog").stdout,
             section_bytes("own", ".BTF"))

# The first input that has types gives the format, and DWARF is read to suit that.
gcc = dwarf.compiler("gcc")
dwarf.compiled(gcc, "first", "-g0", output="bare.o")
call("convert", "-o", "mixed.btf", "bare.o", btf.compiled("first"), "second.o")
(function,) = btf.called(records := btf.records("mixed.btf"), "FUNC", "second_sum")
checks.equal("after BTF", records[function["type_id"] - 1]["params"][0]["name"], "corner")
call("convert", "-o", "mixed.ctf", "second.o", btf.compiled("first"))
checks.equal("before BTF", only_dict("mixed.ctf")["dialect"], "gnu")
checks.finish()
