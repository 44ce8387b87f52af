"""Joins the C++ sources of each target into a few units for clang-tidy, and prints their paths.

Usage: lint_units.py BUILD_DIR UNITS_DIR SOURCE...

Nearly all of a C++ file's time goes on the standard headers, which a unit reads only once.
"""

import collections
import json
import shlex
import sys
from pathlib import Path

# The analyser follows includes of source files only from a file of this name.
UNIT_NAME = "UnifiedSource.cc"
KEPT_FLAGS = ("-D", "-U", "-I", "-isystem", "-std=")
# Few enough to leave work for several cores.
MOST_SOURCES = 60


def main(build: Path, units: Path, *sources: Path) -> None:
    # A source that libctf-dwarf borrows is checked with libctf, which comes first.
    entries = {
        Path(entry["directory"], entry["file"]).resolve(): entry
        for entry in reversed(json.loads((build / "compile_commands.json").read_text()))
    }
    targets = collections.defaultdict(list)
    for source in (source.resolve() for source in sources):
        if source not in entries:
            sys.exit(f"{build} does not compile {source}.")
        targets[Path(entries[source]["output"]).parent].append(source)

    database = []
    # The long ones start first, and so overlap with the rest.
    for target, members in sorted(targets.items(), key=lambda item: -len(item[1])):
        command = shlex.split(entries[members[0]]["command"])
        flags = [flag for flag in command if flag.startswith(KEPT_FLAGS)]
        for start in range(0, len(members), MOST_SOURCES):
            unit = units / target / str(start) / UNIT_NAME
            unit.parent.mkdir(parents=True, exist_ok=True)
            joined = members[start:start + MOST_SOURCES]
            unit.write_text("".join(f'#include "{member}" // NOLINT\n' for member in joined))
            arguments = ["c++", *flags, "-c", str(unit)]
            database.append({"directory": str(build), "file": str(unit), "arguments": arguments})
            print(unit)
    (units / "compile_commands.json").write_text(json.dumps(database))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
