"""show: valid C, owners, IDs, expansion, cache lines, colour and JSON."""

import json
import re
from pathlib import Path

from btf import sample
from tool import built, call, checks, compiles, fails, has, named, on_terminal, only_dict, text

built("one", """
struct inner { char c; long l; };
typedef struct inner inner_t;
struct outer { char head[60]; inner_t first; struct inner *pointer; char mark[0]; int end; } outer;
struct twice { enum { E1, E2 } p, q; struct { enum { E3 } r; } s, t; } twice;
struct flexible { int count; char rest[]; } flexible;
struct gappy { char c; int : 0; char d; int : 13; int bits : 3; } gappy;
struct __attribute__((packed)) tight { char c; int i; } tight;
int (*handler)(int);
""")
for name in "twice", "flexible", "gappy", "tight":
    compiles(text("show", "one.o", f"struct {name}"))
compiles(text("show", "one.o", "int", "int (*)(int)", "handler"))
compiles(text("show", "one.o", "struct inner", "inner_t", "struct outer"))
has("open array", text("show", "one.o", "struct flexible"), "char rest[];")
has("packed", text("show", "one.o", "struct tight"), "} __attribute__((packed));")

expanded = text("show", "--expand", "one.o", "struct outer")
compiles(expanded + '_Static_assert(__builtin_offsetof(struct outer, first.l) == 72, "");')
has("expanded", expanded, "struct /* inner_t */ {", "    long int l; /* offset 72,",
    "struct inner *pointer;")
has("expanded typedef", text("show", "--expand", "one.o", "inner_t"), "struct inner {",
    "typedef struct inner")
has("cache line", text("show", "one.o", "struct outer"),
    "cache line 1, from offset 64 */\n  inner_t first;")
has("short lines", text("show", "--cache-line", "40", "one.o", "struct outer"),
    "cache line 2, from offset 80 */\n  struct inner *pointer;")
checks.expect("cache" not in text("show", "--cache-line", "0", "one.o", "struct outer"), "no lines")

inner = named(only_dict("one.o")["types"])["inner"]["id"]
for spelling in hex(inner), str(inner):
    checks.equal(f"ID {spelling}", text("show", "one.o", spelling),
                 text("show", "one.o", "struct inner"))
checks.equal("one type by several names", text("show", "one.o", "E1", "E2").count("E1 = 0"), 1)
for absent in "0x7000", "0x80000001":
    fails(["show", "one.o", absent], f"no type has the ID {absent}")
module = [sample("pahole131-split.btf"), "-p", sample("pahole131.btf")]
own = next(each for each in only_dict(*module)["types"] if each["kind"] == "struct")
has("file ID", text("show", *module, str(own["file_id"])), f"struct {own['name']} {{")

(found,) = json.loads(text("show", "--json", "one.o", "struct inner"))["definitions"]
checks.equal("JSON", {key: found[key] for key in ("name", "kind", "type", "size", "align", "c")},
             {"name": "inner", "kind": "struct", "type": inner, "size": 16, "align": 8,
              "c": text("show", "one.o", "struct inner")})
checks.equal("members",
             [(each["name"], each["bit_offset"], each["hole_bits"]) for each in found["members"]],
             [("c", 0, 0), ("l", 64, 56)])
with open("one.o", "rb") as given:
    has("standard input", call("show", "-", "inner", stdin=given).stdout.decode(), "struct inner {")

units = [built(f"a{at}", f"struct s {{ int x; }} a{at};") for at in range(3)]
units += [
    built(f"b{at}", f"struct s {{ long y; }} b{at}; struct only_b {{ int z; }} o{at};")
    for at in range(4)]
call("link", "-o", "all.ctfa", *units)
shown = text("show", "all.ctfa", "struct s")
checks.equal("identical definitions", shown.count("struct s {"), 2)
checks.equal("their owners", sorted(re.findall(r"a\d\.c", shown)), ["a0.c", "a1.c", "a2.c"])
has("true owner", text("show", "-m", str(Path("a0.c").resolve()), "all.ctfa", "only_b"),
    "/* in .ctf */")
call("link", "-o", "named.ctfa", "--map", "a0.o=*/ x /*", *units)
compiles(text("show", "-m", "*/ x /*", "named.ctfa", "struct s"))

call("convert", "--uniquify", "a0.o", "-o", "child.ctf", "one.o")
for command in (["show", "child.ctf", "struct flexible"], ["dump", "child.ctf"],
                ["header", "child.ctf"]):
    result = call(*command)
    has(command, result.stdout.decode(),
        "unsigned char count[4]; /* offset 0, of a type in the parent */")
    has(command, result.stderr.decode(), "warning: this is a child of 'a0.o'", "--parent")
has("an orphan's bit-field", text("show", "child.ctf", "struct gappy"),
    "bits : 3; /* offset 6, bit 5, width 3, of a type in the parent")
compiles(text("header", "child.ctf") + '_Static_assert(sizeof(struct outer) == 96, "");')
has("an orphan's JSON", named(only_dict("child.ctf")["types"]), "outer")
fails(["check", "child.ctf"], "this is a child of 'a0.o'")

for command, status in (["show", "one.o", "inner"], 0), (["diff", "a0.o", "b0.o"], 1):
    checks.expect(b"\033[3" in on_terminal("stdout", *command, status=status),
                  f"colour of {command}")
    for shown in (call(*command, status=status).stdout,
                  on_terminal("stdout", *command, "--json", status=status),
                  on_terminal("stdout", *command, status=status, variables={"NO_COLOR": "1"}),
                  on_terminal("stdout", *command, status=status, variables={"TERM": "dumb"})):
        checks.expect(b"\033" not in shown, f"colour in {shown}")

verdict = json.loads(call("check", "--json", "one.o", "absent", status=1).stdout)
checks.equal("check", (verdict["ok"], [each["ok"] for each in verdict["files"]]),
             (False, [True, False]))
checks.equal("messages", verdict["messages"],
             [{"severity": "error", "place": "absent", "text": "No such file or directory"}])
for command in "link", "convert":
    verdict = json.loads(text(command, "--json", "-o", "out.ctf", "one.o"))
    checks.equal(command, verdict, {"ok": True, "output": "out.ctf", "format": "gnu",
                                    "size": Path("out.ctf").stat().st_size, "messages": []})
    checks.equal(f"failed {command}",
                 json.loads(call(command, "--json", "-o", "x", "absent", status=1).stdout)["ok"],
                 False)
call("convert", "--format", "sun", "--into", built("f", "long f(int i, ...) { return i; }"), "-o",
     "sun.o", "f.o")
dumped = only_dict("sun.o")
spelt = {each["id"]: each["c"] for each in dumped["types"]}
(function,) = dumped["functions"]
checks.equal("a Sun function",
             [spelt[each] for each in (function["returns"], *function["arguments"])],
             ["long", "int"])
checks.equal("its last argument", function["variadic"], True)
checks.finish()
