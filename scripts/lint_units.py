"""Joins the C++ sources of each folder into one unit for clang-tidy, and prints the units' paths.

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


def main(build: Path, units: Path, *sources: Path) -> None:
    commands = {
        Path(entry["directory"], entry["file"]).resolve(): shlex.split(entry["command"])
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    folders = collections.defaultdict(list)
    for source in sources:
        folders[source.parent].append(source.resolve())

    database = []
    for folder, members in folders.items():
        if unbuilt := [str(member) for member in members if member not in commands]:
            sys.exit(f"{build} does not compile {', '.join(unbuilt)}.")
        unit = units / folder / UNIT_NAME
        unit.parent.mkdir(parents=True, exist_ok=True)
        unit.write_text("".join(f'#include "{member}" // NOLINT\n' for member in members))
        flags = [flag for flag in commands[members[0]] if flag.startswith(KEPT_FLAGS)]
        arguments = ["c++", *flags, "-c", str(unit)]
        database.append({"directory": str(build), "file": str(unit), "arguments": arguments})
        print(unit)
    (units / "compile_commands.json").write_text(json.dumps(database))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
