"""When a name is missing the tool says why, and doing as it says brings the name back."""

from pathlib import Path

import harness
from tool import call, checks, fails, gnu_tool, has, text

gcc = harness.find_compiler("gcc")
Path("prog.c").write_text("""
struct unused { int i; };
struct point { int x; } origin;
static struct point hidden_point __attribute__((used));
int puts(const char *);
int area(struct point *p) { return p->x; }
long other_area(struct point *p);
int main(void) { return area(&origin) + puts(""); }
""")
Path("plain.c").write_text("int untyped = 1;")
gcc.run("-c", "plain.c")


def build(*flags):
    gcc.run("-gctf", *flags, "prog.c", "plain.o", "-o", "prog")


for name, advice in (("origin", "-rdynamic"), ("origin", "-Wl,--ctf-variables"),
                     ("hidden_point", "-Wl,--ctf-variables"),
                     ("struct unused", "-fno-eliminate-unused-debug-types")):
    build()
    for command in "show", "header":
        fails([command, "prog", name], f"is called '{name}'", advice)
    build(advice)
    has(f"{name} with {advice}", text("show", "prog", name), name)
    gnu_tool("strip", "prog")
    has(f"{name} with {advice}, stripped", text("show", "prog", name), name)

build()
fails(["header", "prog", "area"], "link with -rdynamic")
gnu_tool("strip", "prog")
fails(["show", "prog", "origin"], "stripped", "-rdynamic")
build("-rdynamic")
fails(["show", "prog", "untyped"], "it is a symbol", "without -g or -gctf")
fails(["show", "prog", "__libc_start_main"], "only imports")
for typed, meant in ("orgin", "origin"), ("Point", "struct point"), ("union point", "struct point"):
    fails(["show", "prog", typed], f"did you mean '{meant}'")

call("convert", "--format", "sun", "--into", "prog", "-o", "sun", "prog")
has("Sun's symbols", text("show", "sun", "origin"), "struct point origin;")
gnu_tool("strip", "sun")
fails(["show", "sun", "origin"], "strip has removed the symbol table")
checks.finish()
