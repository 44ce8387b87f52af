"""Checks the sonames, and that the libraries need only what they are meant to at run time."""

import re

import elf_facts
from build_facts import DWARF_LIBRARY, LIBRARY_DIR, SANITIZED, SONAMES
from harness import Checks, our_library, require_program, run

COMMON = ("libc.so", "libm.so", "libpthread.so", "ld-", "ld64.", "libgcc_s.so")
COMPRESSION = ("libz.so", "libdeflate.so")
# The sanitizers' C++ checks bring the shared libstdc++ with them.
SANITIZERS = ("libasan.so", "libubsan.so", "libtsan.so", "liblsan.so", "libstdc++.so")
FOR_DWARF = ("libctf.so", "libdw.so", "libelf.so", "libzstd.so")


def check_library(library, soname, extra):
    checks.equal("soname", elf_facts.dynamic_strings(library, "SONAME"), [soname])
    allowed = COMMON + COMPRESSION + extra + (SANITIZERS if SANITIZED else ())
    needed = elf_facts.dynamic_strings(library, "NEEDED")
    checks.expect("libc.so.6" in needed, f"{soname}: the C library is not among {needed}")
    for name in needed:
        checks.expect(name.startswith(allowed), f"{soname} needs {name}")

    from_bfd = [name for name in elf_facts.required_symbols(library) if name.startswith("bfd_")]
    checks.equal(f"{soname}: references to libbfd that are not weak", from_bfd, [])


def check_linker():
    """ld loads our library for every link, so that must bring nothing of DWARF's with it."""
    environment = our_library().environment() | {"LD_TRACE_LOADED_OBJECTS": "1"}
    loaded = run([require_program("ld")], env=environment)
    if "libctf.so.0" in loaded:
        our_library().prove_loaded_by("ld")
    checks.equal("what ld loads for DWARF", re.findall(r"lib(?:dw|ctf-dwarf)\.so", loaded), [])


checks = Checks()
for soname in SONAMES:
    check_library(LIBRARY_DIR / soname, soname, ())
    imported = elf_facts.imported_symbols(LIBRARY_DIR / soname)
    late = sorted(name for name in imported if re.match("dlopen|dwarf_|dwfl_|ctf_dwarf_", name))
    checks.equal(f"{soname}: other ways to reach libdw", late, [])
if DWARF_LIBRARY:
    check_library(DWARF_LIBRARY, "libctf-dwarf.so.0", FOR_DWARF)
check_linker()
checks.finish()
