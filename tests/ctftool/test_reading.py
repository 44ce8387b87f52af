"""show and dump, against the layout that the compiler reports, and with hostile names."""

import json
import re
from pathlib import Path

import harness
from tool import call, checks, dicts, fails, gnu_dump, gnu_tool, has, named, objects, only_dict
from tool import compiles, section_bytes, text

units = objects("first", "second", "main")
gcc = harness.find_compiler("gcc")
gcc.run(*units, "-rdynamic", "-o", "program")
size, count, callback, wide = map(int, harness.run(["./program"]).split()[2:])

has(
    "struct",
    text("show", "first.o", "struct padded"),
    f"  char tag; /* offset 0, size 1 */\n  /* hole: {count - 1} bytes */\n",
    f"count; /* offset {count}, size {count} */",
    f"/* offset {2 * count}, bit 3, width 7 */",
    f"/* hole: {(callback - 2 * count) * 8 - 10} bits */",
    f"void (*callback)(int, ...); /* offset {callback},",
    f"    int wide; /* offset {wide}, size 4 */",
    f"}}; /* size {size},",
)
has("padding", text("show", "second.o", "only_second"), f"/* padding: {count - 1} bytes */")
has("typedef", text("show", "first.o", "point"), "typedef struct {\n  int x;", "} point;")
has("enumerator", text("show", "first.o", "GREEN"), "enum colour {", "BLUE = -1,")
has("C spelling", text("show", "first.o", "long"), f"size {count}")
checks.equal("function", text("show", "first.o", "first_area"), "int first_area(point *);\n")
has("two names", text("show", "program", "first_point", "RED"), "point first_point;", "RED = 0")
has("conflict", text("show", "program", "clash"), "int small;", "char large[24];", "second.c */")
checks.equal("shared struct", text("show", "program", "padded").count("struct padded {"), 1)
checks.equal("shared object", text("show", "program", "first_point").count("first_point"), 1)
fails(["show", "program", "point", "nothing"], "program: no type", "'nothing'")

(child,) = (name for name in dicts("program") if name.endswith("second.c"))
shown = text("show", "--member", child, "program", "clash", "point")
checks.expect("large" in shown and "small" not in shown and "int x" in shown, f"member: {shown}")
fails(["dump", "-m", "other", "program"], "program: no readable member is called 'other'")
gnu_tool("ar", "rc", "both.a", "first.o", "second.o")
has("static library", text("show", "both.a", "only_second", "first_area"), "initial", "(point *)")

first = only_dict("first.o")
listed = gnu_dump("first.o").split("Types:")[1]
ids = [int(found, 16) for found in re.findall(r"^    [\[{]?(0x\w+): \(kind", listed, re.M)]
checks.equal("types", [entry["id"] for entry in first["types"]], ids)
dumped = text("dump", "first.o")
has("dump", dumped, "first.c", "Functions:", *(f"\n/* {number:#x}" for number in ids))
padded = named(first["types"])["padded"]
members = named(padded["members"])
checks.equal("size", padded["size"], size)
checks.equal("offset", members["callback"]["bit_offset"], callback * 8)
checks.equal("width", members["high"]["bit_width"], 7)
checks.equal("object", named(first["objects"])["first_padded"]["type"], padded["id"])
values = {e["name"]: e["value"] for e in named(first["types"])["colour"]["enumerators"]}
checks.equal("enumerators", values, {"RED": 0, "GREEN": 5, "BLUE": -1})

raw = section_bytes("first.o")
for hostile, decoded, escaped in [
    (b'\x1b[2J\n"\\\x7f', '\x1b[2J\n"\\\x7f', "_x1b_2J_x0a___x7f"),
    (b"\xc2\x9b\xe2\x80\xaeabc", "\x9b\u202eabc", "_xc2_x9b_xe2_x80_xaeabc"),
    (b"\xff\xc0\x80\xed\xa0\x80a\xe2", "\ufffd" * 6 + "a\ufffd", "_xed_xa0_x80a_xe2"),
    (b"*/x;/*??", "*/x;/*??", "__x_____"),
    ("é😀ab".encode(), "é😀ab", "é😀ab"),
]:
    Path("hostile.ctf").write_bytes(raw.replace(b"callback", hostile))
    output = call("dump", "--json", "hostile.ctf").stdout.decode("ascii")
    padded = named(json.loads(output)["dicts"][0]["types"])["padded"]
    checks.equal("name in JSON", padded["members"][4]["name"], decoded)
    shown = call("show", "hostile.ctf", "padded", locale="C.UTF-8").stdout.decode()
    has("name in C", shown, escaped)
    message = call("dump", hostile, status=1).stderr
    outputs = [call("dump", "hostile.ctf").stdout, message, output.encode()]
    for command in (["show", "hostile.ctf", "padded"], ["header", "hostile.ctf"],
                    ["list", "--has-member", "*", "hostile.ctf"],
                    ["diff", "first.o", "hostile.ctf"],
                    ["print", "hostile.ctf", "padded", "first.o"]):
        outputs += (call(*command, *option, status=None).stdout for option in ([], ["--json"]))
        checks.expect(json.loads(outputs[-1]), f"JSON of {command}")
    compiles(text("header", "hostile.ctf"))
    compiles(call("header", "hostile.ctf", locale="C.UTF-8").stdout.decode())
    for output in outputs:
        checks.equal("unprintable bytes", re.findall(rb"[^\n -~]", output), [])
    checks.equal("lines in a message", message.count(b"\n"), 1)
checks.finish()
