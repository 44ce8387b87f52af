"""Split BTF: finding its base, refusing a wrong one, and never losing it."""

import os
from pathlib import Path

from btf import INT, called, records, sample, write
from tool import call, checks, fails, gnu_dump, gnu_tool, has, objects, only_dict, section_bytes
from tool import sections, text

base = sample("pahole131.btf", "kernel/vmlinux")
module = sample("pahole131-split.btf", "kernel/module")
lone = sample("pahole131-split.btf", "lone.btf")
wrong = sample("pahole124.btf", "other/vmlinux")
own, inherited = records(module, base), records(base)
names = ("extra_count", "struct extra", "struct node", "entry", "TOP")


def shows_all(what, *arguments, **options):
    shown = call("show", *arguments, *names, **options).stdout.decode()
    for line in ("int extra_count(struct extra *self);", "struct bits embedded;", "grid[15];",
                 "int entry(struct node *n", "TOP = 18446744073709551615"):
        checks.equal(f"{what}: {line}", shown.count(line), 1)


def errors_of(*arguments):
    return call(*arguments).stderr.decode()


shows_all("-p", "-p", base, lone)
shows_all("beside", module)
shows_all("in this directory", "module", cwd="kernel")
shows_all("absolute", Path(module).resolve())
os.symlink("../kernel/module", "other/link")
shows_all("beside a link's target", "other/link")
Path("links").mkdir()
os.symlink("../lone.btf", "links/module")
os.symlink("../kernel/vmlinux", "links/vmlinux")
shows_all("beside a link", "links/module")
data = Path(lone).read_bytes()
shows_all("piped", "-p", base, "-", input=data)
fails(["dump", "-"], "split BTF", "--parent", input=data, cwd="kernel")

# A base that has CTF too gives its BTF, whatever --from says of the inputs.
objects("first", "second")
gnu_tool("objcopy", "--add-section", f".BTF={base}", "first.o", "both.o")
shows_all("base with CTF", "-p", "both.o", lone)
call("convert", "--uniquify", "both.o", "-o", "child.ctf", "second.o")
has("CTF child", text("show", "-p", "both.o", "child.ctf", "second_padded"), "struct padded")
fails(["dump", "-p", base, "child.ctf"], f"must be CTF too, and {base} has none")

stray = sample("pahole131-split.btf", "other/module")
for command in (["show", lone], ["dump"], ["check"], ["convert", "-o", "x"], ["link", "-o", "x"],
                ["convert", "-o", "x", base], ["link", "-o", "x", "first.o"]):
    is_show = command[0] == "show"
    for path, options, complaint in ((lone, [], "split BTF"),
                                     (module, ["-p", wrong], f"{wrong} is the wrong base"),
                                     (stray, [], f"{wrong} is the wrong base")):
        fails(["show", path, "extra", *options] if is_show else [*command, path, *options],
              complaint, "--parent")
fails(["dump", "-p", "first.o", lone], "must be BTF too, and first.o has none")
fails(["dump", "-p", module, lone], "cannot be a parent")
result = call("check", module, stray, "links/module", base, status=1)
checks.equal("each with its own base", result.stdout.count(b"OK"), 3)

call("link", "--into", "first.o", "-o", "linked.o", "second.o", module)
has("link", gnu_dump("linked.o"), "struct extra", "struct node")


def named_records(found):
    return sorted((r["kind"], r["name"]) for r in found if r["name"] != "(anon)")


for inputs in ([module, base], [base, module, "links/module"], ["-p", base, base, lone],
               [module, module]):
    checks.equal(f"warnings for {inputs}", errors_of("convert", "-o", "all.btf", *inputs), "")
    checks.equal(f"merge of {inputs}", named_records(records("all.btf")),
                 named_records(own + inherited))

checks.equal("with -p", errors_of("convert", "-p", base, "-o", "x", lone), "")
checks.equal("still split", records("x", base), own)
checks.equal("beside its base", errors_of("convert", "-o", "kernel/copy", module), "")
has("away from its base", errors_of("convert", "-o", "x", module), f"cannot be read without {base}")
for options in ["--byte-order", "big"], ["--format", "gnu"]:
    has(options, errors_of("convert", *options, "-o", "x", module), f"its parent is not {base}")
    call("convert", *options, "-o", "parent", base)
    has(options, text("show", "-p", "parent", "x", "struct extra"), "struct node *pointed;")
fails(["convert", "-o", base, module], "would replace the base")
fails(["convert", "--format", "btf", "--uniquify", base, "-o", base, "first.o"], "would replace")
checks.equal("the base", records(base), inherited)
fails(["convert", "--uniquify", wrong, "-o", "y", module], "split BTF already")

for options in [base], ["both.o", "--from", "ctf"]:
    call("convert", "--format", "btf", "--uniquify", *options, "-o", "x", sample("gcc16-ctf.o"))
    split = records("x", base)
    checks.equal("first ID", split[0]["id"], len(inherited) + 1)
    checks.equal("left to the base", called(split, "ENUM", "sign"), [])
    checks.equal("its own", len(called(split, "VAR", "complex_number")), 1)
fails(["convert", "--uniquify", base, "-o", "y", sample("gcc16-i386.o")], "pointers differ")
said = errors_of("convert", "--format", "btf", "--uniquify", "first.o", "-o", "x", "second.o")
has("a base without BTF", said, "its parent is not first.o")
call("convert", "--format", "btf", "-o", "parent", "first.o")
checks.equal("against that as BTF", len(called(records("x", "parent"), "STRUCT", "only_second")), 1)

# A distilled base comes before a neighbour, and after -p.
distilled = sample("pahole131-distilled.o", "other/distilled.o")
has("alone", text("show", distilled, "struct extra"), "struct bits embedded; /* offset 0, size 16")
fails(["show", distilled, "struct node"], "--parent")
shows_all("rebased", "-p", base, distilled)
checks.expect("distilled_base" not in only_dict(distilled, "-p", base), "the base is replaced")
fails(["dump", "-p", write("small.btf", INT), distilled], "wrong base")

checks.equal("unchanged", errors_of("convert", "--into", distilled, "-o", "same.o", distilled), "")
for name in ".BTF", ".BTF.base":
    checks.equal(name, section_bytes("same.o", name), section_bytes(distilled, name))
call("convert", "-p", base, "--into", distilled, "-o", "rebased.o", distilled)
checks.expect(".BTF.base" not in sections("rebased.o"), "the stale base is gone")
(extra,) = called(records("rebased.o", base), "STRUCT", "extra")
(bits,) = called(inherited, "STRUCT", "bits")
checks.equal("rebased", extra["members"][0]["type_id"], bits["id"])
has("link", errors_of("link", "-o", "x", "first.o", distilled), "distilled base", "merged")
for options in [], ["--into", "first.o"], ["--into", distilled, "--for-kernel"]:
    has(options, errors_of("convert", *options, "-o", "x", distilled), "distilled base", "merged")
    whole = records("x")
    sizes = [r["size"] for name in ("extra", "bits") for r in called(whole, "STRUCT", name)]
    checks.equal(f"whole, with {options}", sizes, [40, 16])
checks.finish()
