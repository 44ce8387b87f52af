"""Usage: test_inputs.py LIBRARY seeds|findings|all REPLAY
   or: test_inputs.py LIBRARY damage DAMAGE COUNT

LIBRARY is libctf or libctf-dwarf, and chooses the targets.
"""

import sys
import tempfile
from pathlib import Path

import harness
import seeds


def main(library, what, program, count=None):
    wants_dwarf = library == "libctf-dwarf"
    if what in ("findings", "all"):
        for path in sorted((seeds.HERE / "findings").iterdir()):
            if path.name.startswith(("dies-", "dwarf-")) == wants_dwarf:
                harness.run([program, path])
    if what == "findings":
        return
    with tempfile.TemporaryDirectory() as directory:
        chosen = seeds.dwarf_seeds() if wants_dwarf else seeds.libctf_seeds()
        paths = seeds.write_seeds(Path(directory), chosen)
        if what == "damage":
            files = [path for path in paths if not path.name.startswith(("name-", "calls-"))]
            print(harness.run([program, "0", count, *files]))
            return
        for path in paths:
            output = harness.run([program, path])
            if output.endswith("refused\n") != (path.name in seeds.REFUSED):
                sys.exit(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
