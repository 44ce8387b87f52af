"""GNU dicts keep every size, offset and signature in Sun's formats, back again, and as children.

Usage: test_round_trip.py TOOL COMPILER
       test_round_trip.py TOOL kernel LINK_DRIVER
"""

import re
import sys
import tempfile
from pathlib import Path

import harness
import sun_decoder
from sun_decoder import ARRAY, FORWARD
from sun_files import FREEBSD_V3, GNU_V3, SUN_V2

TESTS = Path(__file__).resolve().parents[2]
sys.path.append(str(TESTS / "gnu/differential"))
import kernel_archive  # noqa: E402

SOURCES = ["toolchain/inputs/layouts.c", "gnu/differential/inputs/declarators.c",
           "gnu/differential/inputs/scalars.c", "property/inputs/cycles.c"]


def in_one_spelling(line):
    """GCC writes "long unsigned int", and Sun "unsigned long"."""
    line = line.replace("__int128 unsigned", "unsigned __int128")
    return re.sub(r"\b((?:long |short )+)(unsigned )?int\b",
                  lambda match: (match[2] or "") + match[1].rstrip(), line)


class Trips:
    def __init__(self, tool, directory):
        self.tool, self.directory = tool, directory
        self.checks = harness.Checks()
        self.library = harness.our_library()

    def write(self, path, name, target, *parent):
        output = self.directory / name
        self.library.output([self.tool, "write", path, output, target, "0", "0", *parent])
        return output

    def layouts(self, *paths):
        """Returns the lines of all types, and those of the types that their names find."""
        lines = self.library.output([self.tool, "layouts", *paths]).splitlines()
        rows = [in_one_spelling(line).split(" ", 1) for line in lines]
        return ({rest for tag, rest in rows if tag != "symbol"},
                {rest for tag, rest in rows if tag == "found"})

    def nothing_in(self, what, lines):
        self.checks.expect(not lines, f"{what}: {len(lines)}, such as {sorted(lines)[:2]}")

    def there_and_back(self, path, target, inside_out=False):
        types, found = self.layouts(path)
        self.checks.expect(len(types) > 5, f"{path.name} has hardly any types")
        there = self.write(path, "there", target)
        for copy in (there, self.write(there, "back", GNU_V3)):
            what = f"{path.name}, format {target}, {copy.name}"
            copied, still_found = self.layouts(copy)
            self.nothing_in(f"{what}: lost", types - copied)
            rows = {line for line in copied if inside_out and line.startswith(f"{ARRAY} ")}
            self.nothing_in(f"{what}: gained", copied - types - rows)
            self.nothing_in(f"{what}: no longer found", found - still_found)

    def as_child(self, path, parent, target):
        types, found = self.layouts(path)
        base = self.write(parent, "parent", target)
        child = self.write(path, "child", target, base)
        own, inherited = self.layouts(child, base), self.layouts(base)
        # A forward may give way to the parent's definition.
        forwards = {line for line in types if line.startswith(f"{FORWARD} ")}
        what = f"{path.name} under {parent.name}, format {target}"
        self.nothing_in(f"{what}: lost", types - forwards - own[0] - inherited[0])
        self.nothing_in(f"{what}: no longer found", found - forwards - own[1] - inherited[1])
        if path == parent:
            self.nothing_in(f"{what}: repeated", own[0])


def try_compiled(trips, compiler):
    objects = [compiler.compile(TESTS / source, trips.directory) for source in SOURCES]
    for path in objects:
        # Raw dicts take the host's data model, so the original must be raw too.
        raw = trips.write(path, path.stem, GNU_V3)
        for target in (FREEBSD_V3, SUN_V2):
            trips.there_and_back(raw, target)
        for target in (GNU_V3, FREEBSD_V3, SUN_V2):
            for parent in (raw, trips.directory / objects[0].stem):
                trips.as_child(raw, parent, target)
        if compiler.name in ("gcc", "reference-gcc"):
            # Only the ELF file tells that an old gcc nested its arrays inside out. Turning them
            # takes new rows.
            trips.there_and_back(path, FREEBSD_V3, int(compiler.macro("__GNUC__")) < 14)


def try_kernel(trips, archive):
    trips.there_and_back(archive, FREEBSD_V3)
    count = len(sun_decoder.decode(trips.directory / "there").types)
    trips.checks.expect(count > 32767, f"only {count} types were written")
    output = trips.directory / "refused"
    result = trips.library.run([trips.tool, "write", archive, output, SUN_V2, "0", "0"])
    trips.checks.equal("version 2", (result.returncode, output.exists()), (1, False))
    trips.checks.expect("type 0x8000 (" in result.stderr and "32767" in result.stderr,
                        f"the type and the limit are not in {result.stderr!r}")


def main(tool, subject, driver=None):
    with tempfile.TemporaryDirectory() as scratch:
        trips = Trips(tool, Path(scratch))
        if subject == "kernel":
            try_kernel(trips, kernel_archive.linked_by_gnu(Path(driver).resolve()))
        else:
            try_compiled(trips, harness.find_compiler(subject))
    trips.checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
