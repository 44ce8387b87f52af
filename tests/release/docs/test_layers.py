"""The folders of the libraries keep the rules of docs/architecture.md: each includes only those
above it in its table, and none of libctf's but formats/ knows a format by name."""

import re
import sys
from pathlib import Path

from harness import Checks

root = Path(sys.argv[1]).resolve()
library = root / "libctf"
formats = library / "formats"
dwarf_library = root / "libctf-dwarf"
tables = [
    re.findall(r"^\| `(?:libctf-dwarf/)?(\w+)/` \|", paragraph, re.M)
    for paragraph in (root / "docs/architecture.md").read_text().split("\n\n")
]
order, dwarf_order = filter(None, tables)
core = order[: order.index("formats")]

# "GNU" alone names the library that we replace, and a mode that follows it.
OWN_FOLDERS = {"ctf", "gnu"}
families = sorted(p.name for p in formats.iterdir() if p.is_dir() and p.name not in OWN_FOLDERS)
FORMAT_WORDS = {*families, "sunw", "solaris", "illumos", "freebsd", "netbsd", "openbsd", "btf",
                "dwarf", "v1", "v2", "v3"}
FORMAT_CODE = r"\bgnu::\w+|CTF_(?:EXT_FORMAT_|EXT_DIALECT_|F_|MAGIC|VERSION_)\w*"
# These tell formats apart without naming one, which only the folders below formats/ may do.
FORMAT_QUESTIONS = r"\.format_number|\bDialect\b|\bis_gnu\b|\.version\b"
# libctf-dwarf makes its dicts through the public calls. It borrows only what knows nothing of them.
BORROWED_FOLDERS = ("support", "container", "model")
NOT_BORROWED = {"model/dict.h", "container/archive.h"}


def format_names(text, is_core):
    """Words count within identifiers too, as in is_sun and SunHeader."""
    text = re.sub(r"\[\[.*?\]\]", "", text)  # Attributes, such as gnu::cold.
    text = text.replace("__FreeBSD__", "")  # The system, not its format.
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+\d?|[A-Z]+\d?(?![a-z])", text)}
    words |= set(re.findall(r"[a-z]+", text.lower()))
    pattern = FORMAT_CODE + ("|" + FORMAT_QUESTIONS if is_core else "")
    return sorted(words & FORMAT_WORDS | set(re.findall(pattern, text)))


def may_include(source, target):
    source_folder, target_folder = (path.relative_to(library).parts[0] for path in (source, target))
    if order.index(target_folder) > order.index(source_folder):
        return False
    if target_folder != "formats":
        return True
    if source_folder != "formats":
        return target == formats / "table.h"
    return source == formats / "table.cc" or target.parent in (source.parent, formats / "ctf")


def dwarf_may_include(source, target):
    if target.is_relative_to(library):
        name = target.relative_to(library)
        return name.parts[0] in BORROWED_FOLDERS and str(name) not in NOT_BORROWED
    # The files outside any folder come last.
    ranks = {dwarf_library / name: rank for rank, name in enumerate([*dwarf_order, "."])}
    return ranks[target.parent] <= ranks[source.parent]


def includes(source):
    return re.findall(r'^\s*#\s*include ["<](.*)[">]', source.read_text(), re.M)


def check_includes(source, search_path, is_allowed):
    for included in includes(source):
        for target in (folder / included for folder in (source.parent, *search_path)):
            if target.is_file():
                allowed = is_allowed(source, target.resolve())
                checks.expect(allowed, f"{source.relative_to(root)} includes {included}")


def folders_of(directory):
    return sorted(path.name for path in directory.iterdir() if path.is_dir())


checks = Checks()
for sample in ("is_sun", "SunHeader", "from_OpenBSD", "gnu::v3", "CTF_F_DYNSTR", "a.format_number"):
    checks.expect(format_names(sample, True), f"the search misses {sample}")

checks.equal("folders", sorted(order), folders_of(library))
for folder in order:
    for source in sorted((library / folder).rglob("*.[ch]*")):
        name = source.relative_to(library)
        text = source.read_text()
        if folder != "formats":
            checks.equal(f"formats named in {name}", format_names(text, folder in core), [])
        foreign = [each for each in includes(source) if re.search("dwarf|elfutils|libelf", each)]
        checks.equal(f"DWARF's headers in {name}", foreign, [])
        check_includes(source, [library], may_include)

checks.equal("folders of libctf-dwarf", sorted(dwarf_order), folders_of(dwarf_library))
for source in sorted(dwarf_library.rglob("*.[ch]*")):
    check_includes(source, [dwarf_library, library], dwarf_may_include)
checks.finish()
