"""diff finds nothing between the files that compilers, linkers and converters make of a program."""

import itertools
import os
import shutil
import sys
from pathlib import Path

import harness
from layouts import clang
from programs import Program
from tool import INPUTS, call, checks, gnu_tool, section_bytes

gcc = harness.find_compiler(sys.argv[2])
linker = harness.find_compiler("gcc")
# pahole refuses those.
has_complex = gcc.name != "gcc"


def make_files():
    """Of whole.c, and of the same as left.c and right.c."""
    files = []
    for compiler, flag in ((gcc, "-gctf"), (gcc, "-gbtf"), (gcc, "-gdwarf-5"),
                           (clang(), "-gdwarf-4")):
        name = compiler.name + flag
        for unit in "whole", "left", "right":
            compiler.run(flag, "-w", "-fPIC", "-c", f"{unit}.c", "-o", f"{unit}-{name}.o")
        files.append(f"whole-{name}.o")
        if flag != "-gbtf":
            files.append(linker.link_shared([f"left-{name}.o", f"right-{name}.o"], f"{name}.so"))
    # GNU's linker gives a struct that ends in a packed enum a wrong size.
    units = [f"{unit}-{gcc.name}-gctf.o" for unit in ("left", "right")]
    call("link", "--into", files[1], "-o", files[1], *units)
    ctf, dwarf = f"whole-{gcc.name}-gctf.o", f"{gcc.name}-gdwarf-5.so"
    gnu_tool("objcopy", "-R", ".ctf", ctf, "bare.o")
    for format_name in "gnu", "sun", "freebsd", "btf":
        files += [f"{format_name}.o", f"{format_name}.so", f"{format_name}.raw"]
        call("convert", "--format", format_name, "--into", "bare.o", "-o", files[-3],
             ctf if format_name == "btf" else f"whole-{gcc.name}-gdwarf-5.o")
        call("convert", "--format", format_name, "--into", dwarf, "-o", files[-2], dwarf)
        call("convert", "--format", format_name, "-o", files[-1], dwarf)
    call("link", "-o", "linked.raw", *(unit.replace("ctf", "dwarf-5") for unit in units))
    if has_complex:
        return [*files, "linked.raw"]
    shutil.copy(dwarf, "pahole.so")
    harness.run([harness.require_program("pahole"), "-J", "pahole.so"])
    Path("pahole.raw").write_bytes(section_bytes("pahole.so", ".BTF"))
    return [*files, "linked.raw", "pahole.so", "pahole.raw"]


def check_pairs(what):
    files = make_files()
    for number, pair in enumerate(itertools.combinations(files, 2)):
        result = call("diff", *pair[::-1 if number % 2 and "gnu.so" not in pair else 1],
                      status=None)
        # We wrote both, and nothing tells that one is of a compiler's CTF, which lacks HIGHEST.
        if pair == (files[1], "gnu.so") and result.returncode == 1:
            checks.equal(what, result.stdout.decode().splitlines()[1::3],
                         ["  enumerator added: HIGHEST = -1", "1 addition"])
            continue
        checks.equal(f"{what}: {pair}", (result.returncode, result.stdout.decode()[:600]), (0, ""))
    print(f"{what}: {len(files)} files")


for seed in range(10 if os.environ.get("LIBCTF_THOROUGH") else 1):
    program = Program(f"formats {seed}", 20)
    names = list(program.symbols)
    awkward = "#define WITH_COMPLEX\n" * has_complex + (INPUTS / "awkward.c").read_text()
    Path("whole.c").write_text(program.source() + awkward)
    Path("left.c").write_text(program.source(names[::2]))
    Path("right.c").write_text(program.source(names[1::2]) + awkward)
    check_pairs(f"seed {seed}")
checks.finish()
