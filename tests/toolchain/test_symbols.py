"""Symbols are found by name and by index, and their array bounds print in source order.

Usage: test_symbols.py FACTS_PROGRAM COMPILER plain|sanitized
"""

import sys
import tempfile
from pathlib import Path

import harness
import truths
from elf_symbols import ElfFile

# The declarations of inputs/symbols.c, in libctf's spelling.
SYMBOLS = {
    "cube": "int [3][5][9]",
    "grid": "char [2][7]",
    "pointers": "struct point *[4][6]",
    "pointer_to_matrix": "int (*)[2][8]",
    "row": "float [11]",
    "origin": "struct point",
    "ratio": "double",
    "first_variant": "struct variant",
    "zeta": "int (*) (char)",
    "mu": "double (*) (struct point *, ...)",
    "alpha": "void (*) (float, int)",
    "omega": "char (*) (double)",
    "beta": "struct point (*) (int)",
}
# Those of inputs/symbols_conflict.c.
CONFLICT_SYMBOLS = {
    "second_variant": "struct variant",
    "variants": "struct variant [2][3]",
    "weigh": "int (*) (struct variant *)",
}


def check_file(checks, program, path, is_archive):
    reported = truths.reported_facts(harness.our_library(), program, path)
    elf = ElfFile(path)
    symbols = elf.symbols()
    for name, expected in (SYMBOLS | (CONFLICT_SYMBOLS if is_archive else {})).items():
        by_index = reported.get(f"index {symbols[name].index}")
        checks.equal(f"{path.name}: {name} by name", reported.get(f"symbol {name}"), expected)
        checks.equal(f"{path.name}: {name} by index", by_index, expected)

    models = [model for subject, model in reported.items() if subject.startswith("member ")]
    checks.equal(f"{path.name} has several members", len(models) > 1, is_archive)
    checks.equal(f"{path.name}: data model", set(models), {"LP64" if elf.is_64_bit else "ILP32"})


def main(program, compiler_name, build):
    compiler = harness.find_compiler(compiler_name)
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        *dicts, archive = truths.build_files(compiler, Path(scratch), "symbols.c", build)
        for path in dicts:
            check_file(checks, program, path, is_archive=False)
        check_file(checks, program, archive, is_archive=True)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
