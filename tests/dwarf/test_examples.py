"""A program that clang built gets CTF which GNU's objdump and the program itself read, and the
example that uses libctf-dwarf works.

Usage: test_examples.py CTFTOOL LIBCTF_DWARF SANITIZERS
"""

import re
import subprocess
import sys
from pathlib import Path

import harness
import layouts
from building import command, scratch_directory

ROOT = Path(__file__).resolve().parents[2]
checks = harness.Checks()
library = harness.our_library()


def build(compiler, name, sanitizers, *libraries):
    """Only gcc, which links, has the run-time libraries of the sanitizers."""
    command(compiler, "-g", "-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include",
            "-c", ROOT / "examples" / f"{name}.c")
    command("gcc", f"{name}.o", *libraries, library.directory / "libctf.so.0", "-o", name,
            *(f"-Wl,-rpath,{each.parent}" for each in libraries),
            *[f"-fsanitize={sanitizers}"] * (sanitizers != "none"))
    return Path(name).resolve()


def try_own_types(ctftool, sanitizers):
    plain = build("clang", "own_types", sanitizers)
    checks.equal("the status without CTF", library.run([plain]).returncode, 1)
    typed = Path("typed").resolve()
    library.output([ctftool, "convert", "--from", "dwarf", "--format", "gnu", "--into", plain,
                    "-o", typed, plain])
    objdump = harness.require_program("objdump")
    dump = harness.gnu_library("system").output([objdump, "--ctf", typed])
    for pattern in (r"struct packet \(size 0xc\)", r"\[0x20\] length: .* int ",
                    r"\[0x40\] ports: .* short int \[2\]", r"last_packet -> .* struct packet"):
        checks.expect(re.search(pattern, dump), f"objdump shows nothing like {pattern}")
    expected = "size: CTF 12, compiler 12\nports: CTF 8, compiler 8\n"
    checks.equal("what the program says", library.output([typed]), expected)
    command("strip", typed)
    checks.equal("what it says when stripped", library.output([typed]), expected)


def try_converter(dwarf_library, sanitizers):
    converter = build("gcc", "dwarf_to_btf", sanitizers, dwarf_library)
    with open("own_types.btf", "wb") as output:
        subprocess.run([converter, "own_types.o"], env=library.environment(), stdout=output,
                       check=True)
    members = (("kind", 0, 8), ("length", 32, 32), ("ports", 64, 32))
    checks.expect(("struct", "packet", 12, members) in layouts.Btf("own_types.btf").layouts(),
                  "bpftool does not find struct packet")
    command("strip", "-g", "own_types.o")
    result = library.run([converter, "own_types.o"])
    checks.expect(result.returncode == 1 and "DWARF" in result.stderr and not result.stdout,
                  f"without DWARF: {result}")


def main(ctftool, dwarf_library, sanitizers):
    ctftool, dwarf_library = Path(ctftool).resolve(), Path(dwarf_library).resolve()
    with scratch_directory():
        try_own_types(ctftool, sanitizers)
        try_converter(dwarf_library, sanitizers)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
