"""The tool as it is built without libctf-dwarf."""

import dwarf
from tool import call, checks, fails, has, objects, text

CAUSE = "built without libctf-dwarf"
unit = dwarf.compiled(dwarf.compiler("gcc"), "second")
objects("first")
has("CTF", text("show", "first.o", "padded"), "char tag;")
fails(["convert", "--from", "dwarf", "-o", "x", unit], CAUSE, status=2)
fails(["dump", unit], "File does not contain CTF data, nor BTF.", CAUSE)
has("link", call("link", "-o", "x", "first.o", unit).stderr.decode(), "warning: skipped", CAUSE)
checks.finish()
