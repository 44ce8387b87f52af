"""show of BTF, and --from."""

from pathlib import Path

import harness
from btf import INT, compiled, record, sample, write
from tool import call, checks, fails, gnu_dump, gnu_tool, has, objects, only_dict, section_bytes
from tool import text

# The values are those of the sample's source, kinds.c.
linked = sample("clang23-linked.o")
for name, expected in {
    "helper": "static int helper(int step);\n",
    "imported": "extern int imported(int);\n",
    "outside": "extern int outside; /* size 4, align 4 */\n",
    "placed": 'int placed __attribute__((section("mine"))); /* size 4, align 4 */\n',
    "LOW": "enum wide_sign {\n  LOW = -4294967296,\n}; /* size 8, align 8 */\n",
}.items():
    checks.equal(name, text("show", linked, name), expected)
has("section", text("show", linked, "mine"), '"placed": offset 0', '"placed_too": offset 8, size 8')
has("type 0", text("show", linked, "complex_number"), "struct __undescribed complex_number ")
checks.equal("variable, then struct", text("show", linked, "bits").count("struct bits"), 2)
checks.equal("as from CTF", text("show", sample("gcc16.o"), "struct bits", "colour"),
             text("show", sample("gcc16-ctf.o"), "struct bits", "colour"))
has("gcc 12's arrays", text("show", sample("gcc12.o"), "struct node"), "int grid[3][5];")
fails(["show", "gcc12.o", ""], "is called ''")

joined = sample("gcc16-joined.so")
has("joined", text("show", joined, "struct bits", "imported"), "/* in .ctf */", "char after;",
    "/* in .ctf#1 */", "long int different;", "extern int imported(int);",
    "int imported(int value);")
checks.expect("after" not in text("show", "-m", ".ctf#1", joined, "bits"), "--member")

write("odd.btf", INT, record("FUNC_PROTO", "", 1, "a", 1, count=1), record("FUNC_PROTO", "", 0),
      record("FUNC", "twin", 2), record("FUNC", "twin", 3, count=1),
      record("ENUM64", "e", 8, "LEAST", 0, 1 << 31, count=1, flag=True),
      record("TYPEDEF", "t", 1), record("DECL_TAG", "aligned(4)", 7, -1, flag=True))
checks.equal("twins", text("show", "odd.btf", "twin"),
             "static int twin(int a);\n\nvoid twin(void);\n")
shown = text("show", "odd.btf", "LEAST", "t")
has("attribute", shown, "typedef int t __attribute__((aligned(4)));")
Path("odd.c").write_text(shown + '_Static_assert(LEAST + __LONG_LONG_MAX__ == -1, "");')
harness.find_compiler("gcc").run("-Werror", "-fsyntax-only", "odd.c")

# Work that grew with the square of this number would pass the time limit.
many = 100_000
write("many.btf", INT, record("FUNC_PROTO", "", 1), *[record("FUNC", "f", 2, count=2)] * many,
      record("DATASEC", "s", 0, *(w for at in range(many) for w in (at + 3, 0, 0)), count=many))
expected = 'extern int f(void) __attribute__((section("s")));'
checks.equal("many in show", text("show", "many.btf", "f").count(expected), 1)
checks.equal("many in dump", text("dump", "many.btf").count(expected), many)
has("many in check", text("check", "many.btf"), f"{many + 1} annotations")

# One file, with the CTF of one unit and the BTF of another.
objects("first")
second = compiled("second")
Path("second.btf").write_bytes(section_bytes(second, ".BTF"))
gnu_tool("objcopy", "--add-section", ".BTF=second.btf", "first.o", "both.o")
for options, dialect, member in (([], "gnu", "small"), (["--from", "ctf"], "gnu", "small"),
                                 (["--from", "btf"], "btf", "large")):
    has(f"show {options}", text("show", *options, "both.o", "clash"), member)
    checks.equal(f"dump {options}", only_dict("both.o", *options)["dialect"], dialect)
    checks.equal(f"check {options}", "annotations" in text("check", *options, "both.o"),
                 dialect == "btf")
    to_gnu = ["convert", "--format", "gnu"]
    for command in ["link"], to_gnu, [*to_gnu, "both.o"]:
        call(*command, *options, "--into", "first.o", "-o", "out.o", "both.o")
        has(f"{command} {options}", gnu_dump("out.o"), member)

gnu_tool("objcopy", "-R", ".ctf", "first.o", "bare.o")
fails(["dump", "bare.o"], "bare.o: File does not contain CTF data, nor BTF")
fails(["dump", "--from", "btf", "first.o"], "first.o: File does not contain BTF")
fails(["dump", "--from", "ctf", "second.btf"], "second.btf: File does not contain CTF")
for command in "link", "convert":
    fails([command, "--from", "btf", "-o", "x", "first.o", "bare.o"],
          "first.o: warning: skipped, since it has no BTF", "no input has any BTF")
checks.finish()
