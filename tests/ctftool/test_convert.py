"""convert: formats, byte orders, labels and parents."""

import sys
from pathlib import Path

import harness
from tool import call, checks, dicts, fails, gnu_dump, gnu_symbols, gnu_tool, has, named, objects
from tool import only_dict, section_bytes, sections, spelled_for, text

units = objects("first", "second", "main")
gcc = harness.find_compiler("gcc")
layout = text("show", "first.o", "padded", "colour")

for name, magic, version in (("gnu", 0xDFF2, 4), ("sun", 0xCFF1, 2), ("freebsd", 0xCFF1, 3)):
    for order, compression in (("little", "--compress"), ("big", "--no-compress"), ("host", "--")):
        call("convert", "--format", name, "--byte-order", order, "-o", "x", compression, "first.o")
        data = Path("x").read_bytes()
        start = magic.to_bytes(2, sys.byteorder if order == "host" else order) + bytes([version])
        checks.equal(f"{name} {order}", (data[:3], data[3] & 1), (start, order == "little"))
        checks.equal(f"layout, {name} {order}", text("show", "x", "padded", "colour"),
                     spelled_for(name, layout))
        checks.equal("defaults", call("convert", "-o", "-", "x").stdout[:4], data[:4])

result = call("convert", "--format", "sun", "--into", "first.o", "-o", "sun.o", "first.o")
has("losses", result.stderr.decode(), "first.o: warning: ", "dropped")
found = sections("sun.o")
checks.equal("sh_link", found[".SUNW_ctf"]["link"], found[".symtab"]["index"])
checks.expect(".ctf" not in found, "the old section is gone")
Path("sun.ctf").write_bytes(section_bytes("sun.o", ".SUNW_ctf"))
gnu_tool("objcopy", "-R", ".ctf", "first.o", "bare.o")
for source, target in (("sun.o", "sun.o"), ("sun.ctf", "sun.o"), ("sun.o", "bare.o")):
    call("convert", "--format", "gnu", "--into", target, "-o", "back.o", source)
    checks.equal(f"symbols from {source}", gnu_symbols("back.o"), gnu_symbols("first.o"))
gcc.run("sun.o", "second.o", "main.o", "-o", "mixed")
checks.equal("program", harness.run(["./mixed"]).split()[:2], ["42", "13"])

call("convert", "--label", "early=2", "--label", "all", "--into", "bare.o", "-o", "base", "first.o")
has("labels for GNU", gnu_dump("base").split("Labels:")[1].split("Data")[0], "early", "all")
base = only_dict("base")
last = base["types"][-1]["id"]
checks.equal("labels", [tuple(x.values()) for x in base["labels"]], [("early", 2), ("all", last)])
call("convert", "--no-labels", "-o", "x", "base")
checks.equal("no labels", only_dict("x")["labels"], [])
call("convert", "--label", "a=010", "-o", "ten", "first.o")
call("convert", "--label", "a=0xa", "-o", "hex", "first.o")
checks.equal("a leading zero is not octal", Path("ten").read_bytes(), Path("hex").read_bytes())
fails(["convert", "--label", "a=b", "-o", "y", "first.o"], "a=b")
fails(["convert", "--label", "a=9999", "-o", "y", "first.o"], "first.o: ")

call("convert", "--uniquify", "./base", "-o", "child", "second.o")
child = only_dict("child", "--parent", "base")
checks.equal("parent", (child["parent_name"], child["parent_label"]), ("base", "all"))
own = named(child["types"])
checks.expect("only_second" in own and "padded" not in own, f"the child has {list(own)}")
shown = text("show", "-p", "base", "child", "second_padded", "padded", "first_area", "clash")
has("child", shown, "struct padded second_padded;", "callback", "first_area(", "large", "small")
checks.equal("parent's struct", shown.count("struct padded {"), 1)
has("check", text("check", "-p", "base", "child"), "OK")
fails(["check", "child"], "child: this is a child of 'base'", "--parent")
fails(["dump", "-p", "child", "child"], "cannot be a parent")
has("other parent", call("dump", "-p", "first.o", "child").stderr.decode(), "label 'all'")
call("convert", "-p", "base", "--parent-name", "p", "--parent-label", "early", "-o", "x", "child")
child = only_dict("x", "-p", "base")
checks.equal("renamed parent", (child["parent_name"], child["parent_label"]), ("p", "early"))
fails(["convert", "--parent-name", "p", "-o", "y", "first.o"], "no child")

gcc.run(*units, "-o", "program")
fails(["convert", "-o", "y", "program"], "program: this is an archive of 3 dicts", "--member")
(member,) = (name for name in dicts("program") if name.endswith("second.c"))
call("convert", "--format", "sun", "-m", ".ctf", "-o", "parent", "program")
call("convert", "--format", "sun", "-m", member, "-o", "x", "program")
has("member", text("show", "-p", "parent", "x", "clash"), "char large[24];")
checks.finish()
