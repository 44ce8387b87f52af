"""A module as a child of its kernel, which is given as DWARF or as a converted file."""

import lzma
import shutil
from pathlib import Path

import btf
import dwarf
import harness
from tool import call, checks, fails, has, named, only_dict, section_bytes, text

gcc = dwarf.compiler("gcc")
gcc.link_shared([dwarf.compiled(gcc, name) for name in ("first", "main")], "kernel")
module = Path(dwarf.compiled(gcc, "second")).read_bytes()
Path("module.ko.xz").write_bytes(lzma.compress(module, preset=0))


def child(name, parent, *options):
    naming = [] if name == "btf" else ["--parent-name", "kernel"]
    return call("convert", *options, "--format", name, "--uniquify", parent, *naming, "-o", "-",
                "module.ko.xz")


for name in ("gnu", "sun", "freebsd", "btf"):
    call("convert", "--format", name, "-o", f"kernel.{name}", "kernel")
    expected = child(name, f"kernel.{name}", "--from", "dwarf").stdout
    for options in ([], ["--from", "dwarf"]):
        checks.equal(f"{name} {options}", child(name, "kernel", *options).stdout, expected)
    Path(f"module.{name}").write_bytes(expected)
    for parent in ("kernel", f"kernel.{name}"):
        own = named(only_dict(f"module.{name}", "-p", parent)["types"])
        checks.expect("padded" not in own and "only_second" in own, f"{name} child has {[*own]}")
        has(f"{name} on {parent}", text("show", "-p", parent, f"module.{name}", "only_second"),
            "point *where;")
        has("check", text("check", "-p", parent, f"module.{name}", f"module.{name}"), "OK")

base = btf.records("kernel.btf")
(only_second,) = btf.called(btf.records("module.btf", "kernel.btf"), "STRUCT", "only_second")
pointer = base[only_second["members"][0]["type_id"] - 1]
checks.equal("split BTF", (pointer["kind"], base[pointer["type_id"] - 1]["name"]), ("PTR", "point"))
has("a base to be made", child("btf", "kernel").stderr.decode(), "what convert makes of that")
fails(["convert", "--format", "btf", "--uniquify", "kernel", "-o", "kernel", "second.o"],
      "would replace the base")
shutil.copy("kernel", "vmlinux")
has("the base beside it", text("show", "module.btf", "only_second"), "point *where;")

# Names that are invented for a function's parameters must not set the kernel's structs apart.
for name, more in (("core", "void release(void*) {}"), ("driver", "")):
    gcc.run("-g", "-std=c2x", "-c", "-xc", "-", "-o", f"{name}.o",
            input=f"struct operations {{ void (*release)(void*); }} {name}; {more}")
call("convert", "--format", "btf", "-o", "core.btf", "core.o")
call("convert", "--format", "btf", "--uniquify", "core.btf", "-o", "driver.btf", "driver.o")
checks.equal("repeated", btf.called(btf.records("driver.btf", "core.btf"), "STRUCT", "operations"),
             [])

# pahole flattens arrays. Its structs serve the module all the same, whose own keep their rows.
for name, more in (("flat", ""), ("rows", "struct own { int cells[2][3]; } own;")):
    gcc.run("-g", "-c", "-xc", "-", "-o", f"{name}.o",
            input=f"struct grid {{ int cells[2][3]; }} {name}; {more}")
harness.run([harness.require_program("pahole"), "--btf_encode_detached", "flat.btf", "flat.o"],
            env=harness.plain_environment())
has("pahole's struct", text("show", "flat.btf", "struct grid"), "cells[6]")
call("convert", "--format", "btf", "--uniquify", "flat.btf", "-o", "rows.btf", "rows.o")
checks.equal("repeated", btf.called(btf.records("rows.btf", "flat.btf"), "STRUCT", "grid"), [])
has("the module's struct", text("show", "-p", "flat.btf", "rows.btf", "struct own"), "cells[2][3]")

# A kernel's own BTF is the base of BTF. For CTF, --from dwarf passes over it.
Path("other.btf").write_bytes(section_bytes(btf.compiled("main"), ".BTF"))
call("convert", "--into", "kernel", "-o", "both", "other.btf")
checks.equal("own BTF", *(child("btf", parent, "--from", "dwarf").stdout
                          for parent in ("both", "other.btf")))
checks.equal("past BTF", child("gnu", "both", "--from", "dwarf").stdout,
             Path("module.gnu").read_bytes())
checks.equal("raw BTF", *(child("gnu", "other.btf", *options).stdout
                          for options in ([], ["--from", "dwarf"])))
fails(["dump", "-p", "both", "module.gnu"], "must be CTF too")
checks.finish()
