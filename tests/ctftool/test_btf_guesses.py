"""What only an ELF file tells of its BTF survives a move to any other file."""

from pathlib import Path

import harness
from btf import sample
from tool import call, checks, gnu_tool, has, text

SOURCE = "enum n { N = -1 } n; int a[2][3]; struct s { void* p; long double d; } s;"
old, new = harness.find_compiler("gcc"), harness.find_compiler("reference-gcc")


def build(compiler, name, source, *flags):
    Path(f"{name}.c").write_text(source)
    compiler.run(*flags, "-c", f"{name}.c", "-o", name)
    return name


for compiler, other in (old, new), (new, old):
    made = build(compiler, "made", SOURCE, "-gbtf")
    target = build(other, "target", "int unrelated;")
    call("convert", "-o", "raw", made)
    call("convert", "--into", target, "-o", "moved", made)
    call("convert", "--into", target, "-o", "twice", "raw")
    gnu_tool("ar", "rc", "library.a", made)
    for path in made, "raw", "moved", "twice", "library.a":
        has(f"{compiler.name}: {path}", text("show", path, "enum n", "a"), "N = -1", "a[2][3]")

high = build(new, "high", "enum h { H = 0x80000000u } h; int a[2][3];", "-gbtf")
call("convert", "-o", "raw", high)
call("convert", "-o", "base", build(old, "plain", "int x;", "-gbtf"))
call("convert", "--uniquify", "base", "-o", "split", high)
has("raw", text("show", "raw", "enum h"), "H = 2147483648")
has("split", text("show", "-p", "base", "split", "enum h"), "H = 2147483648")

# Once cut out, the order is unknown, and an older compiler's file must not decide it.
gnu_tool("objcopy", "--dump-section", ".BTF=cut", high)
call("convert", "--into", "plain", "-o", "moved", "cut")
has("cut out", text("show", "moved", "a"), "a[2][3]")

call("convert", "-o", "raw", sample("gcc16-i386.o"))
has("i386", text("show", "raw", "struct node"), "long double ld; /* offset 24, size 12")
call("check", "raw")

complete = build(old, "complete", "enum h { H = 0x80000000u }; int f(enum h a) { return a; }",
                 "-gbtf")
has("an enum without its values", text("show", complete, "enum h"), "size 4")

# Stripping leaves BTF, which must not hide the CTF of the debug file.
build(old, "both", "struct only_ctf { int x; } v; int main(void) { return 0; }", "-gctf")
old.run("both", "-o", "program")
gnu_tool("objcopy", "--only-keep-debug", "program", "program.debug")
gnu_tool("objcopy", "-R", ".ctf", "--add-section", ".BTF=base", "--add-gnu-debuglink=program.debug",
         "program")
has("debug file", text("show", "program", "struct only_ctf"), "int x;")
has("--from btf", text("show", "--from", "btf", "program", "x"), "int x ")
checks.finish()
