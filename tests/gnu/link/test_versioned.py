"""By default, the objects of a library with symbol versions read back as they were declared.

GNU's links do not: the symbols that name the versions shift its table of objects.

Usage: test_versioned.py plain|sanitized
"""

import re
import sys
import tempfile
from pathlib import Path

import harness

DECLARED = {"a": "int", "b": "long int", "c": "char", "d": "short int", "e": "float", "f": "double"}
VERSIONS = "V1 { global: a; b; c; local: *; }; V2 { global: d; e; f; } V1;"


def main(build):
    harness.require_unsanitized(build)
    gnu = harness.gnu_library("system")
    ld, objdump = harness.require_program("ld"), harness.require_program("objdump")
    with tempfile.TemporaryDirectory() as scratch:
        source, script, library = (Path(scratch) / name for name in ("v.c", "versions", "v.so"))
        source.write_text("".join(f"{kind} {name};\n" for name, kind in DECLARED.items()))
        script.write_text(VERSIONS)
        compiled = harness.find_compiler("gcc").compile(source, scratch)
        harness.our_library().output(
            [ld, "-shared", f"--version-script={script}", compiled, "-o", library]
        )
        dump = gnu.output([objdump, "--ctf", library])
    found = dict(re.findall(r"(\w+) -> 0x\w+: \(kind \d+\) ([\w ]+) \(", dump))
    checks = harness.Checks()
    checks.equal("types of the objects", found, DECLARED)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
