"""convert with several inputs, or with an archive for a format that has none."""

import re
from pathlib import Path

import harness
from tool import call, checks, fails, gnu_dump, gnu_tool, has, objects, only_dict, spelled_for, text

units = objects("first", "second", "main")
gcc = harness.find_compiler("gcc")
gcc.run(*units, "-o", "program")


def sizes(path, name, *options):
    types = only_dict(path, *options)["types"]
    return sorted((t["size"], t["root"]) for t in types if t["name"] == name and "members" in t)


small, large = (sizes(unit, "clash")[0][0] for unit in units[:2])
for name in "gnu", "sun", "freebsd":
    call("convert", "--format", name, "-o", name, *units)
    checks.equal(f"rivals in {name}", sizes(name, "clash"), [(small, True), (large, False)])
    checks.equal(f"{name} padded", text("show", name, "padded"),
                 spelled_for(name, text("show", units[0], "padded")))
    has("check", text("check", name), "OK")
    call("convert", "-o", "again", name, name)
    checks.equal("the first input's format", Path("again").read_bytes()[:3],
                 Path(name).read_bytes()[:3])
    if name != "gnu":
        call("convert", "--format", name, "-o", "x", "program")
        checks.equal(f"archive as {name}", [n for n, _ in sizes("x", "clash")], [small, large])
fails(["convert", "--format", "gnu", "-o", "y", "program"], "archive of 3 dicts", "--member")

call("convert", "--into", "first.o", "-o", "merged.o", *units)
found = re.findall(r"^ +\{?0x\w+: \(kind 6\) struct clash \(size (\w+)", gnu_dump("merged.o"), re.M)
checks.equal("rivals for GNU", [int(size, 16) for size in found], [small, large])

# Symbols of one name, of one type and of several, in a table that is ordered by position.
Path("other").mkdir()
kinds = {"a": "int", "b": "static char", "c": "static long", "other/c": "static char"}
for unit, kind in kinds.items():
    Path(f"{unit}.c").write_text(f"static short same = 1; {kind} varies = 1;\n")
    gcc.run("-gctf", "-c", f"{unit}.c", "-o", f"{unit}.o")
# Two files are called c.c, and only sizes tell their symbols apart.
for inputs in ["a.o", "c.o", "b.o"], ["a.o", "c.o", "b.o", "other/c.o"]:
    gcc.run("-r", *sorted(inputs), "-o", "all.o")
    call("convert", "--format", "sun", "--into", "all.o", "-o", "sun.o", *inputs)
    merged = only_dict("sun.o")
    size_of = {t["id"]: t.get("size") for t in merged["types"]}
    symbols = re.findall(r"(\d+) OBJECT .* (\w+)$", gnu_tool("readelf", "-sW", "all.o"), re.M)
    checks.equal("symbols", [(str(size_of[o["type"]]), o["name"]) for o in merged["objects"]],
                 symbols)

Path("list").write_bytes(b"\xef\xbb\xbf" + "".join(f"{unit}\r\n" for unit in units).encode())
expected = Path("gnu").read_bytes()
checks.equal("from a list", call("convert", "-o", "-", "@list").stdout, expected)
Path("@list").write_bytes(Path("sun").read_bytes())
checks.equal("a file called @list", call("convert", "-o", "-", "@list").stdout[:2],
             Path("sun").read_bytes()[:2])

gnu_tool("objcopy", "-R", ".ctf", "first.o", "bare.o")
result = call("convert", "-o", "-", "bare.o", *units)
checks.equal("past an input without CTF", result.stdout, expected)
has("skipped", result.stderr.decode(), "bare.o: warning: skipped")
fails(["convert", "-o", "y", "bare.o", "bare.o"], "no input has any CTF")
fails(["convert", "-o", "y", "first.o", "absent", "list"], "absent: ", "list: ")

call("convert", "--uniquify", "first.o", "-o", "child", "second.o", "main.o")
checks.equal("merged child", sizes("child", "clash", "-p", "first.o"), [(large, True)])
checks.equal("left to the parent", sizes("child", "padded", "-p", "first.o"), [])
call("convert", "-p", "first.o", "-o", "x", "child", "child")
checks.equal("children with their parent", len(sizes("x", "clash")), 2)
fails(["convert", "-o", "y", "child", "main.o"], "child: this is a child", "--parent")
checks.finish()
