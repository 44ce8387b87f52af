"""Array bounds are those of the source in whatever is written. The second argument is a gcc."""

import sys
from pathlib import Path

import harness
from tool import call, checks, gnu_dump, gnu_tool, has, only_dict, section_bytes, text

gcc = harness.find_compiler(sys.argv[2])
is_old = int(gcc.macro("__GNUC__")) < 14
Path("grid.c").write_text("""
    typedef char name[5];
    struct g { short m[2][3]; name names[7][4]; int (*rows)[6][8]; } g;
    short cube[2][3][4];""")
Path("other.c").write_text("int other;")
for source in ("grid.c", "other.c"):
    gcc.compile(source, ".")


def reads_right(path):
    has(path, text("show", path, "struct g"), "m[2][3]", "names[7][4]", "(*rows)[6][8]")
    found = only_dict(path)
    types = {each["id"]: each for each in found["types"]}
    (array,) = [each for each in types.values() if (each["c"] or "").endswith("[2][3][4]")]
    lengths = []
    while array["kind"] == "array":
        lengths.append(array["length"])
        array = types[array["type"]]
    checks.equal(f"lengths in {path}", lengths, [2, 3, 4])


def with_comment(path, *lines):
    Path("comment").write_text("".join(f"{line}\0" for line in lines))
    gnu_tool("objcopy", "--update-section", ".comment=comment", path, "commented.o")
    return "commented.o"


reads_right("grid.o")
own_line = section_bytes("grid.o", ".comment").strip(b"\0").decode()
for stranger in ("clang version 17.0.6", "rustc version 1.75.0", "Linker: LLD 14.0.6"):
    reads_right(with_comment("grid.o", stranger, own_line, stranger))

rival_line = f"GCC: (GNU) {16 if is_old else 12}.1.0"
said = call("show", with_comment("grid.o", own_line, rival_line), "cube").stderr.decode()
has("with two compilers", said, "array")

for command in (["link"], *(["convert", "--format", name] for name in ("gnu", "sun", "freebsd"))):
    for inputs in (["grid.o"], ["grid.o", "other.o"]):
        call(*command, *inputs, "-o", "raw")
        reads_right("raw")
        if command[-1] in ("link", "gnu"):
            gnu_tool("objcopy", "--update-section", ".ctf=raw", "grid.o", "pasted.o")
            reads_right("pasted.o")
            has("GNU's reading", gnu_dump("pasted.o"), "struct g")
        call(*command, *inputs, "--into", "grid.o", "-o", "inside.o")
        reads_right(with_comment("inside.o", rival_line))
        reads_right("inside.o")

Path("bare").write_bytes(section_bytes("grid.o"))
said = call("convert", "--format", "sun", "bare", "-o", "x").stderr.decode()
checks.expect("array" in said or not is_old, f"no warning for a dict of unknown origin: {said}")
for command in ("link", "convert"):
    said = call(command, "bare", "--into", "other.o", "-o", "x").stderr.decode()
    has(f"{command} of unknown origin", said, "may be reversed")
gnu_tool("objcopy", "-R", ".comment", "grid.o", "stripped.o")
has("without .comment", call("show", "stripped.o", "cube").stderr.decode(), "may be reversed")
checks.finish()
