"""Headers of random programs, in every format, against the layouts of their sources."""

import os
import sys
from pathlib import Path

import harness
from layouts import check_header, clang, compiled_layouts
from programs import Program, leaves
from tool import call, checks, text

TARGETS = {"i686": "i686-linux-gnu", "powerpc64": "powerpc64-linux-gnu"}
gcc = harness.find_compiler(sys.argv[2])
judges = [gcc, clang(*(["-target", TARGETS[gcc.name]] if gcc.name in TARGETS else []))]

for seed in range(30 if os.environ.get("LIBCTF_THOROUGH") else 1):
    program = Program(f"header {gcc.name} {seed}", 40)
    Path("random.c").write_text(program.source())
    layouts = compiled_layouts(gcc, program.definitions(), {
        each.declare("").strip(): [(leaf.path()[1:], bool(leaf.width)) for leaf in leaves(each)]
        for each in program.aggregates})
    for form in "ctf", "dwarf":
        gcc.run(f"-g{form}", "-w", "-c", "random.c", "-o", f"{form}.o")
    for name in "sun", "btf":
        call("convert", "--format", name, "--into", "dwarf.o", "-o", f"{name}.o", "ctf.o")
    for form in "ctf", "dwarf", "sun", "btf":
        check_header(f"seed {seed}, {form}", text("header", f"{form}.o"), layouts, judges)

    # By itself a type has what it needs, and what show prints of them all is as good.
    last = layouts[-1]
    check_header(f"seed {seed}, one", text("header", "ctf.o", last.spelling), [last], judges)
    shown = text("show", "ctf.o", *(each.declare("").strip() for each in program.types))
    check_header(f"seed {seed}, show", shown, layouts, judges)
checks.finish()
