"""By default, sizes, alignments and member positions are the compiler's.

Usage: test_layout.py FACTS_PROGRAM COMPILER
"""

import sys
import tempfile
from pathlib import Path

import harness
import truths


def main(program, compiler_name):
    compiler = harness.find_compiler(compiler_name)
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        for path in truths.build_files(compiler, Path(scratch), "layouts.c"):
            reported = truths.reported_facts(harness.our_library(), program, path)
            for subject, value in truths.expected_facts(path).items():
                checks.equal(f"{path.name}: {subject}", reported.get(subject), str(value))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
