"""print: records, limits, unusual numbers, and data that does not suit."""

import json
import struct
from pathlib import Path

import harness
from btf import INT, record, write
from layouts import object_bytes, probe
from tool import built, call, checks, fails, has, text

TYPES = """
enum colour { RED, GREEN };
struct point { short x, y; };
struct shape { char name[8]; enum colour colour, other; struct point corners[2]; _Bool is_open;
               void *next; unsigned char raw[2]; };
struct numbers { __int128 least; unsigned __int128 most; long long lowest; long double third;
                 _Float128 quad; _Complex float both; float tenth; double zero, infinite, none; };
struct grid { short cells[2][3]; int count; int rest[]; };
struct vague { int before; int vector __attribute__((vector_size(4))); };
"""
VALUES = {
    "shape": '{"a\\"\\n\\303\\251", GREEN, 7, {{1, -2}, {3, 4}}, 1, (void *)0x1234, {0, 255}}',
    "numbers": "{(__int128)1 << 127, -1, -__LONG_LONG_MAX__ - 1, 1.0L / 3, -0x1.8p-16000L, "
               "__builtin_complex(1.5f, -2.0f), 0.1f, -0.0, -__builtin_inf(), __builtin_nan(\"\")}",
    "grid": "{{{1, 2, 3}, {4, 5, 6}}, 2}",
    "vague": "{1, {0x04030201}}",
}
if harness.find_compiler("gcc").macro("__x86_64__") != "1":
    harness.skip("the expected text is that of x86-64")
source = TYPES + "".join(
    probe(f"struct {name}", f"v_{name}", value) for name, value in VALUES.items())
data = object_bytes(built("types", source))
for name in VALUES:
    Path(name).write_bytes(data[f"v_{name}"])


def as_json(*arguments):
    return json.loads(text("print", "--json", "types.o", *arguments))


shape = {
    "name": 'a"\né', "colour": "GREEN", "other": 7,
    "corners": [{"x": 1, "y": -2}, {"x": 3, "y": 4}],
    "is_open": True, "next": 0x1234, "raw": [0, 255]}
checks.equal("JSON", as_json("struct shape", "shape"), shape)
checks.equal("by a variable", as_json("v_shape", "shape"), shape)
checks.equal("numbers", as_json("numbers", "numbers"), {
    "least": -2**127, "most": 2**128 - 1, "lowest": -2**63, "third": 1 / 3, "quad": -0.0,
    "both": [1.5, -2], "tenth": 0.1, "zero": 0, "infinite": "-inf", "none": "nan"})
checks.equal("bounds", as_json("grid", "grid"),
             {"cells": [[1, 2, 3], [4, 5, 6]], "count": 2, "rest": []})
checks.equal("undescribed", as_json("vague", "vague"), {"before": 1, "vector": None})
has("undescribed", text("print", "types.o", "vague", "vague"), "not decoded: 01 02 03 04 */")
for options in [], ["--hex"]:
    again = TYPES + "".join(
        probe(f"struct {name}", f"v_{name}", text("print", *options, "types.o", name, name))
        for name in ("shape", "numbers", "grid"))
    for name, made in object_bytes(built("again", again, "-g0")).items():
        checks.equal(f"{name} from its initialiser {options}", made, data[name])

for path, expected in {
        "corners[1].x": 3, ".corners[0]": {"x": 1, "y": -2}, " name [ 0x1 ]": ord('"')}.items():
    checks.equal(path, as_json("--path", path, "shape", "shape"), expected)
checks.equal("a row", as_json("--path", "cells[1]", "grid", "grid"), [4, 5, 6])
Path("longer").write_bytes(data["v_grid"] + struct.pack("=2i", 8, 9))
checks.equal("beyond an open array", as_json("--path", "rest[1]", "grid", "longer"), 9)
for path, complaint in {
        "nothing": "struct shape has no member 'nothing'", "corners[2]": "has 2 elements",
        "colour.x": "is no struct", "colour[0]": "is no array", "raw[-1]": "no number",
        "next->x": "pointers are never followed", "corners[0]x": "is no path"}.items():
    fails(["print", "--path", path, "types.o", "shape", "shape"], complaint)

limited = as_json("--depth", "2", "--length", "1", "shape", "shape")
checks.equal("limits", [limited[name] for name in ("name", "corners", "raw")],
             ["a...", ["...", "..."], [0, "..."]])
built(
    "limited",
    TYPES + probe("struct shape", "v",
                  text("print", "--depth", "2", "--length", "1", "types.o", "shape", "shape")))

# It starts as gzip's data does.
Path("points").write_bytes(b"\x1f\x8b\x08\x00" + struct.pack("<4h", 1, 2, 3, 4))
points = [{"x": 0x8b1f - 2**16, "y": 8}, {"x": 1, "y": 2}, {"x": 3, "y": 4}]
checks.equal("all records", as_json("--count", "all", "point", "points"), points)
checks.equal("some records", as_json("--offset", "4", "--count", "1", "point", "points"),
             points[1:2])
checks.equal("no records", as_json("--count", "0", "point", "points"), [])
checks.equal("a part of each", as_json("--count", "all", "--path", "y", "point", "points"),
             [8, 2, 4])
checks.equal("other order", as_json("--byte-order", "big", "--offset", "0x8", "point", "points"),
             {"x": 768, "y": 1024})
checks.equal("records in C",
             text("print", "--count", "2", "--offset", "4", "types.o", "point", "points"),
             "{\n  {.x = 1, .y = 2},\n  {.x = 3, .y = 4}\n}\n")
piped = call("print", "--json", "--offset", "8", "types.o", "point", "-",
             input=Path("points").read_bytes())
checks.equal("a pipe", json.loads(piped.stdout), points[2])
for options, place in (
    (["--offset", "10"], "10, and the data has 2"),
    (["--offset", "99"], "99, and the data has 0"),
    (["--count", "4"], "12, and the data has 0"),
    (["--offset", "1", "--count", "all"], "9, and the data has 3"),
):
    fails(["print", *options, "types.o", "point", "points"],
          f"points: 'point' needs 4 bytes at offset {place}")
fails(["print", "types.o", "point", "absent"], "absent: No such file")
fails(["print", "types.o", "point", "."], "Is a directory")
fails(["print", "types.o", "pointt", "points"], "did you mean 'struct point'?")

call("link", "-o", "both.ctfa", "types.o", built("other", "struct point { int z; } other;"))
fails(["print", "both.ctfa", "struct point", "points"], "may be type 0x", "by its ID and --member")
fails(["print", built("both", "struct conf { int a; } c; double conf;"), "conf", "points"],
      "keyword")

write("narrow.btf", INT, record("PTR", "", 1),
      record("STRUCT", "s", 12, "p", 2, 0, "n", 1, 32, count=2))
result = call("print", "--json", "--pointer-size", "8", "narrow.btf", "s", "points")
checks.equal("an overlap", json.loads(result.stdout), {"p": None, "n": 0x20001})
has("an overlap", result.stderr.decode(), "member 'p' is not decoded", "pointers have another size")
fails(["print", "--path", "p", "--pointer-size", "8", "narrow.btf", "s", "points"], "not decoded")

# This is how pahole writes floats by default.
write("floats.btf", record("INT", "float", 4, 32), record("INT", "double", 8, 64),
      record("STRUCT", "s", 16, "f", 1, 0, "d", 2, 64, count=2))
Path("floats").write_bytes(struct.pack("=f4xd", 1.5, -2))
checks.equal("floats", json.loads(text("print", "--json", "floats.btf", "s", "floats")),
             {"f": 1.5, "d": -2})
has("floats", text("header", "floats.btf"), "float f;", "double d;")
checks.finish()
