"""Between BTF and CTF the layouts are kept, and each kind of loss is one warning.

Usage: test_losses.py TOOL
"""

import re
import sys

import bpftool
import btf_files
import harness
import layouts
import sun_decoder
import sun_files
import truths
from btf_files import (FOR_KERNEL, LITTLE, NOT_FOR_KERNEL, SAMPLES, TO_FREEBSD, TO_GNU, TO_SUN,
                       nothing_in)

PLAIN = "struct point { int x, y; } origin;"


def expect_warnings(checks, what, written, phrases):
    """Each phrase is in one warning, and there is no other."""
    found = [next((phrase for phrase in phrases if phrase in line), line)
             for line in written.warnings]
    checks.equal(f"{what}: warnings", sorted(found), sorted(phrases))


def beyond_ctf(path):
    """Phrases for what bpftool shows in the file and CTF cannot hold."""
    records = bpftool.records(path).values()
    kinds = {record["kind"] for record in records}
    values = [(record["kind"], bpftool.value_of(each, record, record["encoding"] == "SIGNED"))
              for record in records for each in record.get("values", ())]
    has_signs = "ENUM64" in kinds
    present = {
        "enumerators that do not fit": any(
            kind == "ENUM64" and 2**31 <= value % 2**64 < 2**64 - 2**31 for kind, value in values),
        "signs of enums": has_signs and any(value >= 2**31 for _, value in values),
        "parameter names": any(each["name"] for record in records
                               for each in record.get("params", ())),
        "type tags": "TYPE_TAG" in kinds,
        "declaration tags": "DECL_TAG" in kinds,
        "linkages": kinds & {"FUNC", "VAR"},
        "data sections": "DATASEC" in kinds,
    }
    return [phrase for phrase, is_present in present.items() if is_present]


def objdump_sizes(tool, raw):
    """The named structs and unions as GNU's own library reads them."""
    holder = tool.directory / "holder.o"
    harness.find_compiler("gcc").run("-c", "-xc", "-", "-o", holder, input="")
    harness.run([harness.require_program("objcopy"), "--add-section", f".ctf={raw}", holder])
    dumped = harness.run([harness.require_program("objdump"), "--ctf", holder],
                         env=harness.plain_environment())
    found = re.findall(r"^    0x\w+: \(kind [67]\) (\w+) (\w+) \(size (\w+)\)", dumped, re.M)
    return {(keyword, name, int(size, 16)) for keyword, name, size in found}


def try_to_ctf(tool, checks, path):
    expected = layouts.Btf(path).layouts()
    kinds = {record["kind"] for record in bpftool.records(path).values()}
    written = tool.write("gnu", *TO_GNU, *LITTLE, path)
    expect_warnings(checks, f"{path.name} to GNU", written, beyond_ctf(path))
    checks.equal(f"{path.name} to GNU", layouts.of_gnu(written.path), expected)
    checks.equal(f"{path.name} in objdump", objdump_sizes(tool, written.path),
                 {layout[:3] for layout in expected if layout.name})

    # These have no variables, and no symbols without a symbol table.
    more = ["variables are dropped, but"] * ("VAR" in kinds)
    more += ["types of symbols"] * (sun_decoder.elf_of(path) is None)
    for target in (TO_SUN, TO_FREEBSD):
        written = tool.write("sun", *target, path)
        expect_warnings(checks, f"{path.name} to {target}", written, beyond_ctf(path) + more)
        checks.equal(f"{path.name} to {target}", layouts.of_sun(written.path), expected)


def compiled(tool, name, text, flag="-gctf"):
    path = tool.directory / name
    harness.find_compiler("gcc").run(flag, "-w", f"-I{truths.INPUTS}", "-c", "-xc", "-", "-o", path,
                                     input=text)
    return path


def try_to_btf(tool, checks):
    def converts(what, arguments, *phrases):
        written = tool.write("btf", *arguments)
        expect_warnings(checks, what, written, phrases)
        return layouts.Btf(written.path).layouts()

    plain = compiled(tool, "plain.o", PLAIN)
    converts("plain types", [plain], "CU name")
    rivals = [plain, compiled(tool, "rival.o", "struct point { long z; } far;")]
    nothing_in(checks, "rivals: lost", set().union(*map(layouts.of_gnu, rivals))
               - converts("rivals", rivals, "hidden types become visible"))

    awkward = compiled(tool, "awkward.o", (btf_files.INPUTS / "awkward.c").read_text())
    converts("awkward types", [*NOT_FOR_KERNEL, awkward], "CU name", "could not describe")
    converts("awkward types for a kernel", [awkward], "CU name", "could not describe",
             "numbers of unusual sizes", "names that a kernel", "parameter names are invented",
             "arrays and function types", "members that a kernel", "floating-point members",
             "enum bit-fields of more than 32", "functions and variables whose", "extern functions")

    sun = {path.name: path for path in sun_files.find("fixtures")}
    converts("FreeBSD's", [sun["freebsd3-core.so"]], "labels are dropped",
             "without a recorded width", "parameter names are invented")
    converts("raw illumos", [*NOT_FOR_KERNEL, sun["illumos-core.ctf"]], "labels are dropped",
             "without their symbol table")
    converts("gcc's BTF for a kernel", [*FOR_KERNEL, SAMPLES / "gcc16.o"], "extern functions",
             "data sections")
    converts("pahole's BTF for a kernel", [*FOR_KERNEL, SAMPLES / "pahole131.btf"])


def main(program):
    with btf_files.testing(program) as (tool, checks):
        for path in btf_files.WHOLE:
            # A raw dict records no pointer size.
            if "i386" not in path.name:
                try_to_ctf(tool, checks, path)
        try_to_ctf(tool, checks, compiled(tool, "plain-btf.o", PLAIN, "-gbtf"))
        try_to_btf(tool, checks)


if __name__ == "__main__":
    main(*sys.argv[1:])
