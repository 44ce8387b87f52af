"""The system's objdump, readelf and abidw run on our library unchanged.

Usage: test_tools.py TOOL COMPILER system|reference|default plain|sanitized

With "system" or "reference", output under LIBCTF_COMPAT=gnu is compared with that GNU
library's. With "default", the numbers printed are compared with the compiler's.
"""

import difflib
import itertools
import re
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import harness
import truths

SHOWN_LINES = 30


def command(tool, path):
    program = harness.require_program(tool)
    if tool != "readelf":
        return [program, "--ctf", path]
    tables = ["--ctf-symbols=.symtab", "--ctf-strings=.strtab"] if path.suffix == ".o" else []
    return [program, "--ctf=.ctf", *tables, path]


def build_files(tool, compiler, directory):
    files = list(truths.build_files(compiler, directory, "layouts.c", "plain"))
    if tool == "objdump":
        files.append(directory / "static.a")
        harness.run(["ar", "rc", files[-1], *sorted(directory.glob("*.o"))])
    return files


def comparable(text, tool, path, library):
    """A tool's output without what is meant to differ."""
    if library.is_before_2_46:
        # Releases before 2.46 put no braces round hidden types, and count an unnamed
        # member's offset from the unnamed member that holds it.
        text = re.sub("[{}]", "", text)
        text = re.sub(r"layout-offset-in-bits='\d+'(?=>\s*<var-decl name='')", "", text)
    if tool == "abidw" and path.name == "archive.so":
        # The order of two types of one name varies, even between GNU releases.
        text = "\n".join(sorted(re.sub(r"type-id-\d+", "", text).splitlines()))
    return text


def compare_with_gnu(checks, tool, path, gnu_name):
    library = harness.gnu_library(gnu_name)
    gnu = library.run(command(tool, path))
    ours = harness.ours_imitating(library).run(command(tool, path))
    checks.equal(f"{path.name}: status", (ours.returncode, gnu.returncode), (0, 0))
    checks.equal(f"{path.name}: diagnostics", ours.stderr, gnu.stderr)
    checks.expect("packed_by_offset" in gnu.stdout, f"{path.name}: GNU printed no types")

    texts = [comparable(result.stdout, tool, path, library) for result in (gnu, ours)]
    lines = difflib.unified_diff(*map(str.splitlines, texts), "GNU", "ours", n=0, lineterm="")
    shown = "\n".join(itertools.islice(lines, SHOWN_LINES))
    checks.expect(texts[0] == texts[1], f"{path.name}: output differs\n{shown}")


def dumped_facts(text):
    """The sizes and alignments of typedefs in the output of objdump or readelf."""
    facts = {}
    pattern = r"^ *0x\w+: \(kind 10\) (\w+) \(size (\w+)\)(?: \(aligned at (\w+)\))?"
    for name, size, align in re.findall(pattern, text, re.MULTILINE):
        facts[f"size {name}"] = int(size, 16)
        facts[f"align {name}"] = int(align, 16) if align else truths.REFUSED
    return facts


def abidw_facts(text):
    """The sizes of structs and offsets of their named members in the output of abidw."""
    facts = {}
    for struct in ElementTree.fromstring(text).iter("class-decl"):
        name = struct.get("name")
        facts[f"size {name}"] = int(struct.get("size-in-bits", "0")) // 8
        for member in struct.findall("data-member"):
            subject = f"offset {name} {member.find('var-decl').get('name')}"
            facts[subject] = int(member.get("layout-offset-in-bits"))
    return facts


def matrix_name(tool, compiler, path):
    """How double[3][5] prints. GCC before 14 nests bounds inside out. Only the file's .comment
    or our linker's remark tells, and readelf passes the library nothing but CTF and symbols."""
    inside_out = tool == "readelf" and path.suffix == ".o" and int(compiler.macro("__GNUC__")) < 14
    return "double [5][3]" if inside_out else "double [3][5]"


def check_numbers(checks, tool, path, expected, matrix):
    result = harness.our_library().run(command(tool, path))
    checks.equal(f"{path.name}: status", result.returncode, 0)
    checks.equal(f"{path.name}: diagnostics", result.stderr, "")
    if tool == "abidw":
        printed = abidw_facts(result.stdout)
        subjects = (printed.keys() & expected.keys()) | {"size ascending", "offset bit_run c"}
    else:
        printed = dumped_facts(result.stdout)
        subjects = [subject for subject in expected if subject.startswith(("size ", "align "))]
        checks.expect(matrix in result.stdout, f"{path.name}: no {matrix}")
    for subject in sorted(subjects):
        checks.equal(f"{path.name}: {subject}", printed.get(subject), expected[subject])


def main(tool, compiler_name, oracle, build):
    harness.require_unsanitized(build)
    compiler = harness.find_compiler(compiler_name)
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        files = build_files(tool, compiler, Path(scratch))
        for path in files:
            if oracle == "default":
                elf_file = files[0] if path.suffix == ".a" else path
                expected = truths.expected_facts(elf_file)
                check_numbers(checks, tool, path, expected, matrix_name(tool, compiler, path))
            else:
                compare_with_gnu(checks, tool, path, oracle)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
