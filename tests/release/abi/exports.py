"""Checks the exports against the version script or, given "system" or "reference", GNU's."""

import re
import sys

import elf_facts
from build_facts import DWARF_LIBRARY, LIBRARY_DIR, SONAMES, SOURCE_DIR
from harness import Checks, gnu_library

FILE_OPENERS = {"ctf_open", "ctf_fdopen", "ctf_arc_open", "ctf_bfdopen", "ctf_bfdopen_ctfsect",
                "ctf_ext_open", "ctf_ext_fdopen", "ctf_ext_open_image"}
GNU_FUNCTION_COUNTS = {"libctf.so.0": 147, "libctf-nobfd.so.0": 142}


def version_script(library):
    """Maps each name in the script to its node."""
    text = (SOURCE_DIR / "abi" / f"{library}.map").read_text()
    text = re.sub(r"/\*.*?\*/|#[^\n]*|local:[^}]*", "", text, flags=re.DOTALL)
    nodes = re.findall(r"(\S+)\s*\{(.*?)\}", text, re.DOTALL)
    return {name: node for node, body in nodes for name in re.findall(r"([^\s;:]+)\s*;", body)}


def is_extension(name):
    # GNU declares ctf_label_next but does not define it.
    return name.startswith("ctf_ext_") or name == "ctf_label_next"


def check_against_script(checks, soname, ours):
    listed = version_script("libctf")
    if "nobfd" in soname:
        listed = {name: node for name, node in listed.items() if name not in FILE_OPENERS}
    for name in sorted(ours.keys() | listed.keys()):
        checks.equal(f"{soname}: node of {name}", ours.get(name), listed.get(name))
    for name, node in ours.items():
        allowed = r"LIBCTF_EXT_1\.\d+" if is_extension(name) else r"LIBCTF_1\.[0-3]"
        checks.expect(re.fullmatch(allowed, node), f"{soname}: {name} may not be in {node!r}")
    count = sum(not is_extension(name) for name in ours)
    checks.equal(f"{soname}: number of GNU's functions", count, GNU_FUNCTION_COUNTS[soname])


def check_dwarf(checks):
    ours = elf_facts.exports(DWARF_LIBRARY)
    checks.equal("exports of libctf-dwarf", ours, version_script("libctf-dwarf"))
    for name, node in ours.items():
        allowed = name.startswith("ctf_dwarf_") and re.fullmatch(r"LIBCTF_DWARF_1\.\d+", node)
        checks.expect(allowed, f"libctf-dwarf: {name} may not be in {node!r}")


def check_against_gnu(checks, soname, ours, gnu):
    # The reference may be one file under both sonames.
    for name in sorted(gnu.keys() - (FILE_OPENERS if "nobfd" in soname else set())):
        checks.expect(name in ours, f"{soname}: {name} is missing")
    for name, node in ours.items():
        # An older GNU release says nothing about the nodes that came after it.
        if name in gnu or node in gnu.values():
            checks.equal(f"{soname}: node of {name}", node, gnu.get(name))


def main(which=None):
    checks = Checks()
    for soname in SONAMES:
        ours = elf_facts.exports(LIBRARY_DIR / soname)
        if which:
            gnu = elf_facts.exports(gnu_library(which).directory / soname)
            check_against_gnu(checks, soname, ours, gnu)
        else:
            check_against_script(checks, soname, ours)
    if DWARF_LIBRARY and not which:
        check_dwarf(checks)
    checks.finish()


main(*sys.argv[1:])
