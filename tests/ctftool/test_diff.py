"""diff: its text, what it is limited to, and what is no difference."""

import json
from pathlib import Path

import harness
from tool import built, call, checks, fails, has

OLD = """
struct point { int x, y; };
typedef struct point point_t;
struct line { point_t from, to; };
struct shape { char kind; struct line edge; struct shape *next; };
struct private { char c; int i; };
enum { SMALL = 1, LARGE = 2 };
int area(struct shape *s) { return LARGE; }
int length(const struct line *l) { return 0; }
int unrelated(long n) { return 0; }
static struct private state __attribute__((used));
"""


def diff(new, *arguments, old=OLD, status=1):
    built("old", old, "-g")
    built("new", new, "-g")
    return call("diff", "old.o", "new.o", *arguments, status=status).stdout.decode()


def causes(new, *arguments, **options):
    return {
        each["name"]: each
        for each in json.loads(diff(new, "--json", *arguments, **options))["causes"]}


checks.equal("each cause once", diff(OLD.replace("int x, y;", "int w, x, y;") + "int extra;"), """\
break: struct point
  member added at offset 0: int w
  member x moved from offset 0 to offset 4, and y with it
  size changed from 8 to 12 bytes
  so the layout also changes in: struct line, struct shape
  reached by 2 exported symbols: area, length
addition: variable extra
  added: int extra

1 break, 1 addition
""")
has("limit", diff(OLD.replace("int x,", "long x,"), "--limit", "1"),
    "2 exported symbols: area and 1 more\n")
checks.equal("the same", json.loads(diff(OLD, "--json", status=0)), {
    "old": "old.o", "new": "new.o", "causes": [], "breaks": 0, "source_changes": 0, "additions": 0})

lone = OLD + "static struct lone { int l; } lone __attribute__((used));"
for what, new in {
    "spelling": OLD.replace("long n", "signed long int const other_name"),
    "a typedef for its type": OLD.replace("point_t from", "struct point from"),
    "order": "static int first(void) { return 0; } int unrelated(long);" + OLD,
    "an unnamed struct around members": OLD.replace("int x, y;", "struct { int x, y; };"),
    "a type that only one has": lone,
}.items():
    checks.equal(what, diff(new, status=0), "")
for arguments in ["--all-types"], ["struct lone"]:
    checks.equal(arguments, causes(lone, *arguments)["lone"]["effect"], "addition")

for old, new, name, effect in (
    ("char c; int i;", "char c, d; int i;", "private", "addition"),
    ("char c; int i;", "char c; int i, j;", "private", "break"),
    ("long n", "long long n", "unrelated", "source"),
    ("const struct line *l", "struct line *l", "length", "source"),
    ("int unrelated", '__attribute__((visibility("hidden"))) int unrelated', "unrelated", "break"),
    ("SMALL = 1", "SMALL = 0", "{SMALL, ...}", "break"),
    ("SMALL = 1", "LITTLE = 1", "{SMALL, ...}", "source"),
):
    checks.equal(new, {key: each["effect"] for key, each in causes(OLD.replace(old, new)).items()},
                 {name: effect})
checks.equal("struct to union", [*causes(OLD.replace("struct private", "union private"))],
             ["private"])
checks.equal("a holder's own change",
             [*causes(OLD.replace("int x,", "long x,").replace("from, to", "to, from"))],
             ["line", "point"])

changed = OLD.replace("int x,", "long x,").replace("char c;", "short c;").replace("long n", "int n")
for arguments, expected in (([], "point private unrelated"), (["--exported"], "point unrelated"),
                            (["struct line"], "point"),
                            (["priv*", "unrelated"], "private unrelated")):
    checks.equal(arguments, " ".join(causes(changed, *arguments)), expected)
checks.equal("symbols beyond the selection",
             causes(changed, "length")["point"]["symbols"], ["area", "length"])
checks.equal("an unchanged part", diff(changed, "LARGE", status=0), "")
fails(["diff", "old.o", "new.o", "struct lime"], "did you mean 'struct line'", status=2)
fails(["diff", "old.o", "old.c"], "old.c: ", status=2)
with open("new.o", "rb") as given:
    call("diff", "-", "new.o", stdin=given)
with open("/dev/full", "wb") as full:
    call("diff", "old.o", "new.o", stdout=full, status=2)

for old, new, expected in (
    ("struct i { int a; }; struct o { char c; struct i i; } v;",
     "struct i { unsigned a; }; struct __attribute__((packed)) o { char c; struct i i; } v;",
     "i o"),
    ("union u { char c[8]; }; struct o { char k; union u u; } v;",
     "union u { char c[8]; double d; }; struct o { char k; union u u; } v;", "u"),
    ("enum e { A = 0xffffffff } v;", "enum e { A = -1 } v;", "e"),
    ("enum { A, B }; int v = B;", "enum e { A, B = 4 }; int v = B;", "e"),
    ("struct s { enum e { A, B = 2 } x : 2; } v;",
     "struct s { enum e { A, B = 2, N = -1 } x : 2; } v;", "e"),
    ("double v;", "double v[1];", "v"),
    ("_Complex float v;", "char v[8];", "v"),
):
    checks.equal(new, [(name, each["effect"]) for name, each in causes(new, old=old).items()],
                 [(name, "break") for name in expected.split()])
for flag in "-gctf", "-gbtf":
    enums = "struct s { enum %s e { A } e; int x; } v;"
    call("diff", built("old", enums % "", flag),
         built("new", enums % "__attribute__((packed))", "-g"), status=1)


def local_twins(*members):
    return "void f(void) {" + "".join(f"{{ struct t {{ {each}; }} t; }}" for each in members) + "}"


for old, new, expected in (
    (["int a", "char b"], ["long a", "char b", "short c"], ["added: struct t", "from int to long"]),
    ([f"char a[{at + 1}]" for at in range(200)],
     [f"char a[{at + 1 + 900 * (at == 7)}]" for at in range(200)], ["from 8 to 908"]),
):
    has("twins", diff(local_twins(*new), "struct t", old=local_twins(*old)), *expected)

# A record of a library's exports shows each way of losing one.
gcc = harness.find_compiler("gcc")
both = "int f(int a) { return 0; } int g(int a) { return 1; }"
gcc.link_shared([built("lib", both)], "first.so")
Path("only_f").write_text("{ global: f; local: *; };")
for format_name in "gnu", "btf":
    call("convert", "--keep-exported", "--format", format_name, "-o", "record", "first.so")
    call("diff", "--exported", "record", "first.so")
    for source, flag in (both[:26], "-s"), (both, "-Wl,--version-script=only_f"):
        gcc.link_shared([built("lib", source)], "second.so", flag)
        for options in [["--exported"], []][:1 + (format_name == "btf")]:
            has(flag,
                call("diff", *options, "record", "second.so", status=1).stdout.decode(),
                "break: function g")

# Files have their own struct priv, and one of those changes.
for version, type_ in ("old", "int"), ("new", "float"):
    units = [
        built(name, f"struct priv {{ {member}; }}; int {name}(struct priv *p) {{ return 0; }}",
              "-g", "-gctf")
        for name, member in (("one", "char c"), ("two", f"{type_} n"), ("three", "long l"))]
    gcc.link_shared(units, f"gnu-{version}.so")
    call("link", "--into", f"gnu-{version}.so", "-o", f"{version}.so", *units)
    call("convert", "--format", "btf", "--from", "dwarf", "-o", f"{version}.btf", f"{version}.so")
for arguments in (["old.so", "new.so"], ["old.so", "new.btf"],
                  ["--from", "dwarf", "old.so", "new.so"]):
    (cause,) = json.loads(call("diff", "--json", *arguments, status=1).stdout)["causes"]
    checks.equal(arguments, (cause["name"], cause["symbols"], cause["changes"]),
                 ("priv", ["two"], [{
                     "what": "type", "effect": "break", "part": "n", "before": "int",
                     "after": "float", "text": "type of member n changed from int to float"}]))
# GNU's linker leaves it open which of them a pointer means.
has("any of them", call("diff", "--exported", "gnu-old.so", "gnu-new.so", status=1).stdout.decode(),
    "from int to float", "one, three, two")
listed = json.loads(call("list", "--json", "--conflicts", "--from", "dwarf",
                         "new.so").stdout)["items"]
checks.equal("their files", [(each["size"], [Path(file).name for file in each["files"]])
                             for each in sorted(listed, key=lambda each: each["size"])],
             [(1, ["one.c"]), (4, ["two.c"]), (8, ["three.c"])])

Path("base.c").write_text("long number;")
gcc.run("-g", "-c", "base.c")
call("convert", "--format", "btf", "--uniquify", "base.o", "-o", "split.btf", "old.btf")
call("diff", "old.btf", "split.btf", "--new-parent", "base.o")
fails(["diff", "old.btf", "split.btf"], "--parent", status=2)
checks.finish()
