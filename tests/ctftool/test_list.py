"""list, on types whose answers can be read off their source."""

import json
import re

from tool import built, call, checks, has, text

SOURCE = """
struct node { struct node *next; long value; };
typedef struct node node_t;
typedef node_t *link_t;
struct holey { char a; long b; char c; };
struct tight { int a, b; };
typedef struct { char flag; int value; } option_t;
struct holder { node_t nodes[2]; union { struct tight inside; struct { link_t deep; } wrapped; }; };
struct deeper { struct holder holder; };
union either { int number; struct node **table; };
enum colour { RED, GREEN = 5 };
enum { LIMIT = -3 };
struct opaque *opaque;
struct holey holey; option_t option; struct deeper deeper; union either either; enum colour colour;
int limit = LIMIT;
static int hidden __attribute__((used));
int visit(struct node *from, struct tight pair) { return 0; }
"""
built("ctf", SOURCE, "-gctf", "-fno-eliminate-unused-debug-types")
call("convert", "--format", "btf", "--into", "ctf.o", "-o", "both.o", "ctf.o")

for file in ["ctf.o"], ["--from", "btf", "both.o"]:
    def items(*arguments):
        return json.loads(text("list", "--json", *file, *arguments))["items"]

    def expect(arguments, *names):
        checks.equal(f"{file} {arguments}", [each["name"] for each in items(*arguments)],
                     list(names))

    expect(["ho*"], "holder", "holey", "holey")
    expect(["struct ho*", "?ED"], "RED", "holder", "holey")
    expect(["--kind", "union,enum"], "colour", "either")
    expect(["--kind", "forward"], "opaque")
    expect(["--kind", "enumerator"], "GREEN", "LIMIT", "RED")
    expect(["--kind", "function"], "visit")
    expect(["--kind", "type", "int signed long"], "long int")
    expect(["--kind", "struct", "--sort", "padding", "--limit", "2"], "holey", "option_t")
    expect(["--kind", "struct", "--sort", "size", "--reverse", "--limit", "3"], "tight", "option_t",
           "node")
    expect(["--kind", "type", "--holds", "struct node"], "holder", "node_t")
    expect(["--holds", "tight"], "holder", "visit")
    expect(["--points-to", "node"], "either", "holder", "link_t", "node", "visit")
    expect(["--points-to", "link_t"])
    expect(["--points-to", "struct opaque"], "opaque")
    expect(["--kind", "type", "--has-member", "value"], "node", "option_t")
    expect(["--kind", "type", "--has-member", "val*", "--holds", "long"], "node")
    expect(["--kind", "variable", "hidden", "limit"], "hidden", "limit")
    expect(["--exported", "hidden", "limit"], "limit")
    expect(["--conflicts"])
    checks.equal("members", items("--points-to", "node", "holder")[0]["members"], ["deep"])
    checks.equal("sizes", [(each["c"], each.get("size"), each["padding_bits"])
                           for each in items("struct holey", "visit", "LIMIT")],
                 [("LIMIT = -3", 4, 0), ("struct holey", 24, 14 * 8),
                  ("int visit(struct node *, struct tight)", None, 0)])
checks.equal("a line",
             text("list", "ctf.o", "struct holey").split(),
             ["struct", "24", "14", "struct", "holey"])

units = [
    built(name, f"struct s {{ {type_} x; }} {name}; struct same {{ int y; }} y{name};")
    for name, type_ in (("a", "int"), ("b", "long"), ("c", "long"), ("d", "char"), ("e", "char"),
                        ("f", "char"))]
call("link", "--share", "duplicated", "-o", "all.ctfa", *units)
found = json.loads(text("list", "--json", "--conflicts", "all.ctfa"))["items"]
checks.equal(
    "conflicts",
    sorted((each["name"], each["size"], "".join(sorted(path[-3] for path in each["files"])))
           for each in found), [("s", 1, "def"), ("s", 4, "a"), ("s", 8, "bc")])
has("their files", re.sub(r"/\S*/", "", text("list", "--conflicts", "all.ctfa")),
    "struct s  in: a.c\n")
checks.finish()
