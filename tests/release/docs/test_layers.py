"""The folders of libctf/ keep the rules of docs/architecture.md: each includes only those above
it, and none but formats/ knows a format by name."""

import re
import sys
from pathlib import Path

from harness import Checks

root = Path(sys.argv[1]).resolve()
library = root / "libctf"
formats = library / "formats"
order = re.findall(r"^\| `(\w+)/` \|", (root / "docs/architecture.md").read_text(), re.M)
core = order[: order.index("formats")]

# "GNU" alone names the library that we replace, and a mode that follows it.
OWN_FOLDERS = {"ctf", "gnu"}
families = sorted(p.name for p in formats.iterdir() if p.is_dir() and p.name not in OWN_FOLDERS)
FORMAT_WORDS = {*families, "sunw", "solaris", "illumos", "freebsd", "netbsd", "openbsd", "btf",
                "dwarf", "v1", "v2", "v3"}
FORMAT_CODE = r"\bgnu::\w+|CTF_(?:EXT_FORMAT_|EXT_DIALECT_|F_|MAGIC|VERSION_)\w*"
# These tell formats apart without naming one, which only the folders below formats/ may do.
FORMAT_QUESTIONS = r"\.format_number|\bDialect\b|\bis_gnu\b|\.version\b"


def format_names(text, is_core):
    """Words count within identifiers too, as in is_sun and SunHeader."""
    text = re.sub(r"\[\[.*?\]\]", "", text)  # Attributes, such as gnu::cold.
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


checks = Checks()
for sample in ("is_sun", "SunHeader", "from_OpenBSD", "gnu::v3", "CTF_F_DYNSTR", "a.format_number"):
    checks.expect(format_names(sample, True), f"the search misses {sample}")

checks.equal("folders", sorted(order), sorted(p.name for p in library.iterdir() if p.is_dir()))
for folder in order:
    for source in sorted((library / folder).rglob("*.[ch]*")):
        name = source.relative_to(library)
        text = source.read_text()
        if folder != "formats":
            checks.equal(f"formats named in {name}", format_names(text, folder in core), [])
        for included in re.findall(r'^\s*#\s*include ["<](.*)[">]', text, re.M):
            for target in source.parent / included, library / included:
                if target.is_file():
                    allowed = may_include(source, target.resolve())
                    checks.expect(allowed, f"{name} includes {included}")
checks.finish()
