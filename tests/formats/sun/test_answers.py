"""Our answers about Sun files agree with ctfdump's, the test decoder's and the known facts.

Usage: test_answers.py TOOL fixtures|samples
"""

import re
import struct
import sys

import harness
import sun_decoder
import sun_files
from known_facts import FACTS
from sun_files import same_items

CONCATENATED = ("freebsd3-unmerged.so", "netbsd-hello")
MISCOUNTED_OBJECTS = "freebsd11-armv6-ng_etf.ko"
# ctfdump skips two symbols that have slots here. These are the types in the source.
OPENBSD_OBJECTS = {"hidden": 20, "table": 2, "last_obj": 5, "root": 6, "the_flags": 16,
                   "the_value": 21, "the_mixed": 25, "wave": 44}
LONG_BITS = 8 * struct.calcsize("l")


def tagged(text, tag):
    return re.findall(rf"^# {tag} (.*)$", text, re.M)


def dump_sections(path):
    parts = re.split(r"^- (.*?) -+$", path.read_text(), flags=re.M)
    return {
        title: [line.strip() for line in body.splitlines() if line.strip()]
        for title, body in zip(parts[1::2], parts[2::2])
    }


def compare_symbols(checks, path, text, dump, names):
    rows = [line.split(" ", 2) for line in tagged(text, "symbol")]
    objects = [(names[int(row[0])], int(row[0]), int(row[1])) for row in rows if len(row) == 2]
    functions = [f"({names[int(row[0])]}) {row[2]}" for row in rows if len(row) == 3]
    dumped = re.findall(r"\] (\d+) +(\S+) \((\d+)\)", "\n".join(dump["Data Objects"]))
    wanted = [(name, int(index), int(type_id)) for type_id, name, index in dumped if type_id != "0"]
    signatures = [line.partition("FUNC ")[2] for line in dump["Functions"]]
    if path.name in CONCATENATED:
        wanted, signatures = [], []
    elif path.name == MISCOUNTED_OBJECTS:
        wanted = []
    elif path.name == "openbsd-core.so":
        wanted = [(name, names.index(name), type_id) for name, type_id in OPENBSD_OBJECTS.items()]
    same_items(checks, f"{path.name}: objects", objects, wanted)
    same_items(checks, f"{path.name}: functions", functions, signatures)


def compare_with_dump(checks, path, text, dump, names):
    header = dict(re.split(r" += ", line) for line in dump["CTF Header"])
    checks.equal(f"{path.name}: parent", tagged(text, "parent"),
                 [f"{header['cth_parname']} {header['cth_parlabel']}"])
    checks.equal(f"{path.name}: labels", tagged(text, "label"), dump["Label Table"])
    same_items(checks, f"{path.name}: types",
               [line for line in text.splitlines() if not line.startswith("#")], dump["Types"])
    compare_symbols(checks, path, text, dump, names)


def compare_names_with_indexes(checks, path, text, names):
    by_index = [(names[int(index)], type_id)
                for index, type_id, *_ in map(str.split, tagged(text, "symbol"))]
    named = [line.split() for line in tagged(text, "named")]
    same_items(checks, f"{path.name}: symbols iterated",
               sorted((name, type_id) for name, type_id, _ in named), sorted(by_index))
    known = set(by_index)
    checks.equal(f"{path.name}: wrong by name",
                 [name for name, _, found in named if (name, found) not in known], [])


def check_file(checks, tool, path):
    result = harness.our_library().run([tool, "answers", path, *sun_files.parent_of(path)])
    text = result.stdout
    checks.equal(f"{path.name}: status", result.returncode, 0)
    warns = path.name in (*CONCATENATED, MISCOUNTED_OBJECTS)
    checks.expect("no types" in result.stderr if warns else not result.stderr,
                  f"{path.name}: the messages are {result.stderr!r}")

    elf, container = sun_decoder.elf_of(path), sun_decoder.decode(path)
    bits = elf.bits if elf else LONG_BITS
    checks.equal(f"{path.name}: dialect", tagged(text, "file"),
                 [f"2 {container.version} {sun_files.ORDERS[container.order]} {bits}"])
    names = elf.symbol_names() if elf else []
    compare_names_with_indexes(checks, path, text, names)

    count, roots, facts = FACTS[path.name]
    checks.equal(f"{path.name}: types", len(tagged(text, "type")), count)
    if roots is not None:
        checks.equal(f"{path.name}: root types", len(re.findall("^<", text, re.M)), roots)
    # A 32-bit long cannot carry these files' sizes and offsets.
    if "-big" in path.name and LONG_BITS == 32:
        return
    for fact in facts:
        checks.expect(re.search(f"^{fact}$", text, re.M), f"{path.name}: nothing matches {fact}")
    if (dump := path.with_name(path.name + ".ctfdump")).exists():
        compare_with_dump(checks, path, text, dump_sections(dump), names)


def main(tool, group):
    checks = harness.Checks()
    for path in sun_files.find(group):
        check_file(checks, tool, path)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
