"""Writes into files from the cross compiler named by the second argument."""

import sys

import harness
from tool import call, checks, dicts, fails, gnu_symbols, has, named, objects, only_dict, sections
from tool import section_bytes, text

name = sys.argv[2]
gcc = harness.find_compiler(name)
pointer = int(gcc.macro("__SIZEOF_POINTER__"))
order = "big" if gcc.macro("__BYTE_ORDER__") == "4321" else "little"
units = objects("first", "second", compiler=name)
where = f"point *where; /* offset 0, size {pointer} */"

for inputs in (units, ["second.o"]):
    gcc.link_shared(inputs, "ld.so")
    call("link", "--into", "ld.so", "-o", "ours.so", *inputs)
    has("GNU's objdump", gnu_symbols("ours.so"), "second_only")
    checks.equal("symbols", gnu_symbols("ours.so"), gnu_symbols("ld.so"))
    shown = text("show", "ours.so", "only_second", "second_only", "second_sum")
    has("layout", shown, where, "struct only_second second_only;", "int second_sum(point *);")

call("link", "-o", "archive", *units)
checks.equal("archive's model", dicts("archive")[".ctf"]["pointer_size"], pointer)
call("link", "-o", "lone", "second.o")
has("raw dict", text("show", "--pointer-size", str(pointer), "lone", "only_second"), where)

call("convert", "--format", "sun", "--into", "second.o", "-o", "sun.o", "second.o")
checks.equal("magic", section_bytes("sun.o", ".SUNW_ctf")[:2], (0xCFF1).to_bytes(2, order))
checks.equal("link", sections("sun.o")[".SUNW_ctf"]["link"], sections("sun.o")[".symtab"]["index"])
has("Sun symbols", named(only_dict("sun.o")["objects"]), "second_only")
has("Sun layout", text("show", "sun.o", "only_second"), where)

if pointer != int(harness.find_compiler("gcc").macro("__SIZEOF_POINTER__")):
    objects("main")
    fails(["link", "-o", "x", "first.o", "main.o"], "main.o: its pointers differ", "first.o")
    fails(["convert", "-o", "x", "first.o", "main.o"], "main.o: its pointers differ", "first.o")
    for flags, library in (("rc", "plain.a"), ("rcT", "thin.a")):
        harness.run([harness.require_program("ar"), flags, library, "first.o"])
        fails(["link", "-o", "x", "main.o", library], f"{library}: its pointers differ", "main.o")
        fails(["link", "--into", "main.o", "-o", "x", library], f"{library}: its pointers differ")
    # Neither of the last two has a symbol table to tell its data model.
    gcc.run("-r", "-s", "-nostdlib", "first.o", "-o", "stripped.o")
    for source in ("first.o", "plain.a", "stripped.o"):
        fails(["convert", "--into", "main.o", "-o", "x", source], f"{source}: its pointers differ")
checks.finish()
