"""link: its options and lists, with GNU's ld and objdump as the reference."""

import re
from pathlib import Path

import harness
from tool import INPUTS, call, checks, dicts, fails, gnu_dump, gnu_symbols, gnu_tool, has, named
from tool import objects, on_terminal, only_dict, sections, text

units = objects("first", "second")
gcc = harness.find_compiler("gcc")


def gnu_types(path):
    return re.findall(r"Types:(.*?)Strings:", gnu_dump(path), re.S)


def linked(*arguments):
    return call("link", "-o", "-", *arguments).stdout


for mode in ("unconflicted", "duplicated"):
    gcc.link_shared(units, "ld.so", f"-Wl,--ctf-share-types=share-{mode}")
    gnu_tool("objcopy", "-R", ".ctf", "ld.so", "bare.so")
    call("link", "--share", mode, "--into", "bare.so", "-o", "ours.so", *units)
    has(mode, "".join(gnu_types("ours.so")), "only_second")
    checks.equal(f"types, {mode}", gnu_types("ours.so"), gnu_types("ld.so"))
    checks.equal(f"symbols, {mode}", gnu_symbols("ours.so"), gnu_symbols("ld.so"))

call("link", "-o", "raw", *units)
parent = dicts("raw")[".ctf"]
checks.equal("symbols", set(named(parent["functions"])), {"first_area", "second_sum"})
has("variables", named(parent["variables"]), "first_point")
call("link", "--no-variables", "-o", "lean", *units)
checks.equal("no variables", dicts("lean")[".ctf"]["variables"], [])
checks.equal("compressed", linked("--compress", "first.o")[3] & 1, 1)
checks.equal("uncompressed", linked("--no-compress", "first.o")[3] & 1, 0)

for listing in (b"first.o\nsecond.o", b"\xef\xbb\xbffirst.o\r\n\r\n second.o \r\n \r\n"):
    Path("list").write_bytes(listing)
    checks.equal(f"list {listing}", linked("@list"), Path("raw").read_bytes())
Path("list").write_text("first.o\n", encoding="utf-16")
fails(["link", "-o", "x", "@list"], "list: ", "UTF-8")
fails(["link", "-o", "x", "@absent"], "absent: No such file")

Path("maps").write_bytes(b"second.o=two\r\n")
call("link", "--map", "first.o=one", "--map", "@maps", "-o", "mapped", *units)
checks.equal("mapped members", set(dicts("mapped")), {".ctf", "one", "two"})
has("mapped type", text("show", "-m", "two", "mapped", "clash"), "large")
fails(["link", "--map", "third.o=x", "-o", "x", *units], "third.o=x")

gcc.run("-c", INPUTS / "main.c", "-o", "plain.o")
has("no CTF", call("link", "-o", "y", "plain.o", *units).stderr.decode(), "plain.o: warning")
fails(["link", "-o", "x", "plain.o"], "no input has any CTF")

gnu_tool("ar", "rc", "both.a", *units)
call("link", "-o", "library", "both.a")
has("static library", text("show", "library", "clash"), "small", "large")

call("convert", "--uniquify", "first.o", "-o", "child", "second.o")
fails(["link", "-o", "x", "child"], "child", "--parent")
call("link", "--parent", "first.o", "-o", "whole", "child")
has("child with its parent", text("show", "whole", "only_second", "point"), "initial", "int x")

# An object keeps its symbols' types, and still links.
call("link", "--into", "first.o", "-o", "again.o", "first.o")
checks.equal("object's symbols", gnu_symbols("again.o"), gnu_symbols("first.o"))
checks.equal("object's sections", list(sections("again.o")), list(sections("first.o")))
gcc.run("again.o", "second.o", "plain.o", "-o", "program")
checks.equal("program", harness.run(["./program"]).split()[:2], ["42", "13"])
has("functions", named(only_dict("again.o")["functions"]), "first_area")

Path("many").write_text("first.o\n" * 120)
shown = on_terminal("stderr", "link", "-o", "y", "@many")
has("progress", shown, b"of 120", b"deduplicating", b"writing")
checks.expect(shown.endswith(b"\r\x1b[K"), "the progress line is cleared")
checks.equal("progress of a short link", on_terminal("stderr", "link", "-o", "y", *units), b"")
checks.equal("progress on a pipe", call("link", "-o", "y", "@many").stderr, b"")
checks.finish()
