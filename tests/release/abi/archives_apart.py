"""Checks that libctf.a and libctf-dwarf.a, the arguments, define none of the same names.

They compile some of the same sources. A shared name would clash in a static link, or, if it is
weak, give one library the other's state.
"""

import re
import sys

from harness import Checks, run


def defined(archive):
    listing = run(["nm", "--defined-only", "--extern-only", "--demangle", archive])
    return set(re.findall(r"^[0-9a-f]+ (\w) (.*)", listing, re.M))


checks = Checks()
main, dwarf = map(defined, sys.argv[1:])
checks.expect(("T", "ctf_dwarf_open") in dwarf, "libctf-dwarf.a does not define ctf_dwarf_open")
# Both have the standard library's inline functions, which are weak.
shared = [name for kind, name in main & dwarf if kind in "TDBR" or "ctf::" in name]
checks.equal("names in both", sorted(shared), [])
checks.finish()
