"""show, dump and check on DWARF, and the choice between it and other types."""

import gzip
import lzma
import os
import sys
from pathlib import Path

import dwarf
from tool import call, checks, fails, gnu_tool, has, named, only_dict, text

cc = dwarf.compiler(sys.argv[2])
units, layout = dwarf.program(cc)

shown = call("show", "prog", "struct padded", "first_area", "first_point", "GREEN")
checks.equal("messages", shown.stderr, b"")
has("show", shown.stdout.decode(), "unsigned int high : 7;", f"size {layout[0]}",
    "int first_area(point *corner);", "point first_point ", "GREEN = 5")
has("namesakes", text("show", "prog", "clash"), "int small;", "char large[24];")
has("check", text("check", "prog", *units), "prog: OK", "second.o: OK")

dump = text("dump", "prog")
has("dump", dump, f"Format: DWARF, {sys.byteorder}-endian, ", "int second_sum(point *corner);")
checks.expect("file ID" not in dump, "dump gives IDs that the file lacks")
dumped = only_dict("prog")
checks.equal("JSON header", (dumped["dialect"], dumped["version"]), ("dwarf", None))
checks.equal("layout", dwarf.padded_layout(dumped), layout)
checks.equal("linkage", named(dumped["annotations"])["first_area"]["linkage"], "global")
checks.expect(not any("file_id" in entry for entry in dumped["types"] + dumped["annotations"]),
              "JSON gives IDs that the file lacks")
if cc.name == "clang":
    tagged = only_dict(dwarf.compiled(cc, "tagged"))
    checks.equal("tags", [tag["name"] for tag in named(tagged["types"])["word"]["tags"]],
                 ["on typedef"])

# Every way to give the file.
data = Path("prog").read_bytes()
Path("prog.xz").write_bytes(lzma.compress(data, preset=0))
gnu_tool("objcopy", "--only-keep-debug", "prog", "prog.debug")
gnu_tool("objcopy", "--strip-all", "--add-gnu-debuglink=prog.debug", "prog", "stripped")
for source in ([], ["--from", "dwarf"]):
    for name, piped in (("prog.xz", None), ("prog.debug", None), ("stripped", None), ("-", data),
                        ("-", gzip.compress(data))):
        checks.equal(f"{name} {source}", call("dump", *source, name, input=piped).stdout.decode(),
                     dump)
gnu_tool("ar", "rc", "all.a", *units)
checks.equal("static library", dwarf.padded_layout(only_dict("all.a")), layout)

# CTF and BTF come first, and --from takes nothing else.
for name in ("ctf", "btf"):
    both = dwarf.compiled(dwarf.compiler("gcc"), "first", f"-g{name}", output="both.o")
    checks.equal(f"beside {name}", only_dict(both)["dialect"], {"ctf": "gnu", "btf": "btf"}[name])
    checks.equal(f"past {name}", only_dict(both, "--from", "dwarf")["dialect"], "dwarf")
    fails(["dump", "--from", name, "prog"], f"File does not contain {name.upper()} data")

os.unlink("prog.debug")
dwarf.compiled(cc, "first", "-g0", output="bare.o")
dwarf.compiled(cc, "first", "-g1", output="lines.o")
for name, advice in (("bare.o", "-g"), ("lines.o", "-g1"), ("stripped", "debug")):
    fails(["dump", name], f"{name}: File does not contain CTF data, nor BTF.", "DWARF", advice)
    fails(["convert", "--from", "dwarf", "-o", "x", name], "DWARF", advice)
    fails(["link", "-o", "x", name], f"{name}: warning: skipped", advice, "no input has any")
call("convert", "-o", "raw.ctf", "prog")
fails(["dump", "--from", "dwarf", "raw.ctf"], "raw.ctf: ", "ELF")
Path("junk").write_bytes(b"\xf0" * 64)
gnu_tool("objcopy", "--update-section", ".debug_info=junk", "prog", "damaged")
fails(["convert", "--from", "dwarf", "-o", "x", "damaged", "first.o"],
      "ctftool: damaged: .debug_info")
fails(["convert", "-o", "x", "damaged"], "ctftool: damaged: .debug_info")
# DWARF that was not asked for stops no run that would skip a file without it.
for command in ("convert", "link"):
    has(command, call(command, "-o", "x", "damaged", "first.o").stderr.decode(),
        "damaged: warning: skipped", "overruns")
checks.finish()
