"""convert to BTF, raw and into ELF files, as bpftool reads it."""

from pathlib import Path

import harness
from btf import called, compiled, records, sample
from tool import call, checks, fails, gnu_dump, gnu_tool, has, objects, section_bytes, sections

gcc = harness.find_compiler("gcc")
units = objects("first", "second", "main")
gcc.run(*units, "-o", "program")
size, *offsets = map(int, harness.run(["./program"]).split()[2:5])
TO_BTF = ("convert", "--format", "btf")


def sizes(path, name):
    return sorted(r["size"] for r in called(records(path), "STRUCT", name))


def check_layout(what, path):
    (padded,) = called(records(path), "STRUCT", "padded")
    at = {member["name"]: member["bits_offset"] // 8 for member in padded["members"]}
    checks.equal(what, [padded["size"], at["count"], at["callback"]], [size, *offsets])


for name in "gnu", "sun", "freebsd":
    for order in "little", "big":
        call("convert", "--format", name, "--compress", "--byte-order", order, "-o", "x", "first.o")
        call(*TO_BTF, "-o", "x", "x")
        check_layout(f"from {name}, {order}", "x")
        checks.equal("byte order", Path("x").read_bytes()[:2], (0xEB9F).to_bytes(2, order))
for inputs in units, ["program"], ["first.o", compiled("second")]:
    call(*TO_BTF, "--no-compress", "-o", "x", *inputs)
    checks.equal(f"merge of {inputs}", sizes("x", "clash"), [4, 24])

joined = sample("gcc16-joined.so")
call("convert", "-o", "x", joined)
checks.equal("joined", sizes("x", "bits"), [8, 16])
result = call("convert", "--format", "gnu", "--into", "first.o", "-o", "x", joined)
has("joined, as CTF", gnu_dump("x"), "different", "after")
checks.equal("a loss", result.stderr.count(b"parameter names are dropped"), 1)

bpf = sample("clang23-bpfel.o")
call("convert", "-o", "raw.btf", bpf)
checks.equal("from BTF", records("raw.btf"), records(bpf))


def unloadable(*arguments):
    """Counts two things that a kernel refuses: extern functions, and parameters without names."""
    call(*TO_BTF, "-o", "x", *arguments)
    found = {r["id"]: r for r in records("x")}
    functions = [r for r in found.values() if r["kind"] == "FUNC"]
    checks.expect(functions, f"{arguments} keeps functions")
    return sum(f["linkage"] == "extern" or any(p["name"] == "(anon)" and p["type_id"]
                                               for p in found[f["type_id"]]["params"])
               for f in functions)


checks.equal("BTF by default", unloadable(bpf), 1)
checks.equal("BTF for a kernel", unloadable("--for-kernel", bpf), 0)
checks.equal("CTF by default", unloadable("first.o"), 0)
checks.equal("CTF as it is", unloadable("--no-for-kernel", "first.o"), 1)

for option in "--compress", "--label=l", "--parent-name=p", "--parent-label=l":
    complaint = f"{option.split('=')[0]} does not apply to BTF"
    fails([*TO_BTF, option, "-o", "y", "first.o"], complaint, status=2)
    fails(["convert", option, "-o", "y", bpf], complaint)
for option in "--for-kernel", "--no-for-kernel":
    complaint = f"{option} applies only to BTF"
    fails(["convert", "--format", "sun", option, "-o", "y", bpf], complaint, status=2)
    fails(["convert", option, "-o", "y", "first.o"], complaint)

# CTF and BTF stand side by side, and each replaces only its like.
call(*TO_BTF, "--into", "first.o", "-o", "both.o", "first.o")
check_layout("--into", "both.o")
checks.equal("CTF stays", section_bytes("both.o"), section_bytes("first.o"))
call(*TO_BTF, "--into", "both.o", "-o", "both.o", "second.o")
checks.equal("replaced", sizes("both.o", "clash"), [24])
checks.equal("one section", gnu_tool("readelf", "-SW", "both.o").count(".BTF"), 1)
for command in ["link"], ["convert", "--format", "sun"]:
    call(*command, "--into", "both.o", "-o", "x", "main.o")
    checks.equal(f"after {command}", section_bytes("x", ".BTF"), section_bytes("both.o", ".BTF"))
gcc.run("both.o", "second.o", "main.o", "-o", "relinked")
call(*TO_BTF, "--into", "relinked", "-o", "relinked", "program")
check_layout("in a program", "relinked")
checks.equal("it runs", harness.run(["./relinked"]), harness.run(["./program"]))

# A raw Sun dict has no names for its symbols but those of the target.
call("convert", "--format", "sun", "--into", "first.o", "-o", "sun.o", "first.o")
Path("sun.ctf").write_bytes(section_bytes("sun.o", ".SUNW_ctf"))
call(*TO_BTF, "--into", "sun.o", "-o", "x", "sun.ctf")
checks.equal("Sun's symbols", len(called(records("x"), "FUNC", "first_area")), 1)


def renamed(path, old, new):
    """objcopy does not know BPF objects."""
    Path("renamed.o").write_bytes(Path(path).read_bytes().replace(old + b"\0", new + b"\0"))
    return "renamed.o"


def refused(target, *fragments):
    fails(["convert", "--into", target, "-o", "y", "raw.btf", "second.btf.o"], *fragments)
    call("convert", "--from", "btf", "--into", target, "-o", "x", target)
    checks.equal(f"sections of {target}", [(n, s["index"]) for n, s in sections("x").items()],
                 [(n, s["index"]) for n, s in sections(target).items()])
    checks.equal(f"BTF of {target}", section_bytes("x", ".BTF"), section_bytes(target, ".BTF"))


refused(bpf, "section .BTF.ext")
refused(renamed(bpf, b".BTF.ext", b".any.ext"), "section .rel.BTF relocates")
gnu_tool("objcopy", "--add-section", ".BTF_ids=raw.btf", "both.o", "ids.o")
refused("ids.o", "section .BTF_ids")
gnu_tool("objcopy", "--set-section-flags", ".BTF=alloc,load,readonly", "both.o", "loaded.o")
gcc.run("loaded.o", "second.o", "main.o", "-o", "loaded")
refused("loaded", "it is loaded")
call("convert", "--into", "ids.o", "-o", "x", "second.o")
has("CTF beside .BTF_ids", gnu_dump("x"), "only_second")
gnu_tool("objcopy", "-R", ".BTF", "ids.o")
has("first BTF", call(*TO_BTF, "--into", "ids.o", "-o", "x", "first.o").stderr.decode(),
    "warning: section .BTF_ids")
check_layout("first BTF", "x")

big = renamed(renamed(sample("clang23-bpfeb.o"), b".BTF.ext", b".any.ext"), b".BTF", b".any")
call(*TO_BTF, "--into", big, "-o", "x", "first.o")
checks.equal("the target's byte order", section_bytes("x", ".BTF")[:2], b"\xeb\x9f")
checks.finish()
