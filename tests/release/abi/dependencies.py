"""Checks the sonames, and that the libraries need only what they are meant to at run time."""

import elf_facts
from build_facts import LIBRARY_DIR, SANITIZED, SONAMES
from harness import Checks

COMMON = ("libc.so", "libm.so", "libpthread.so", "ld-", "ld64.", "libgcc_s.so")
COMPRESSION = ("libz.so", "libdeflate.so")
# The sanitizers' C++ checks bring the shared libstdc++ with them.
SANITIZERS = ("libasan.so", "libubsan.so", "libtsan.so", "liblsan.so", "libstdc++.so")

checks = Checks()
for soname in SONAMES:
    library = LIBRARY_DIR / soname
    checks.equal("soname", elf_facts.dynamic_strings(library, "SONAME"), [soname])

    allowed = COMMON + COMPRESSION
    if "nobfd" not in soname:
        allowed += ("libelf.so",)
    if SANITIZED:
        allowed += SANITIZERS
    needed = elf_facts.dynamic_strings(library, "NEEDED")
    checks.expect("libc.so.6" in needed, f"{soname}: the C library is not among {needed}")
    for name in needed:
        checks.expect(name.startswith(allowed), f"{soname} needs {name}")

    from_bfd = [name for name in elf_facts.required_symbols(library) if name.startswith("bfd_")]
    checks.equal(f"{soname}: references to libbfd that are not weak", from_bfd, [])
checks.finish()
