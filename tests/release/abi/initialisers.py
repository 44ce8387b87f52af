"""Checks that loading the libraries runs no code of ours. The arguments are the static archives."""

import sys
import tempfile
from pathlib import Path

import elf_facts
from build_facts import CXX, DWARF_LIBRARY, LIBRARY_DIR, SANITIZED, SONAMES
from harness import Checks, run, skip

BASELINE = """
#include <mutex>
int* f(std::mutex& mutex, int count) {
  mutex.lock();
  return count > 0 ? new int[count] : throw count;
}
"""


def toolchain_initialiser_bytes():
    """What the static libstdc++ adds to any library that allocates, throws and locks."""
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch) / "baseline.so"
        command = [*CXX, "-shared", "-fPIC", "-static-libstdc++", "-xc++", "-", "-o", library]
        run(command, input=BASELINE)
        return elf_facts.initialiser_bytes(library)


if SANITIZED:
    skip("the sanitizers add an initialiser to every object")

checks = Checks()
for archive in sys.argv[1:]:
    checks.equal(f"{archive}: bytes of initialisers", elf_facts.initialiser_bytes(archive), 0)

limit = toolchain_initialiser_bytes()
checks.expect(limit > 0, "found not even the toolchain's initialisers")
for library in filter(None, [*(LIBRARY_DIR / soname for soname in SONAMES), DWARF_LIBRARY]):
    size = elf_facts.initialiser_bytes(library)
    checks.expect(size <= limit, f"{library}: {size} bytes of initialisers, the toolchain {limit}")
checks.finish()
