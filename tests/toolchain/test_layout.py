"""By default, sizes, alignments and member positions are the compiler's.

Usage: test_layout.py FACTS_PROGRAM COMPILER plain|sanitized
"""

import sys
import tempfile
from pathlib import Path

import harness
import truths


def main(program, compiler_name, build):
    compiler = harness.find_compiler(compiler_name)
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        for path in truths.build_files(compiler, Path(scratch), "layouts.c", build):
            reported = truths.reported_facts(harness.our_library(), program, path)
            for subject, value in truths.expected_facts(path).items():
                # GNU's library, which links for a sanitized build, changes sizes.
                resized = build == "sanitized" and path.suffix == ".so"
                if resized and subject.startswith(("size ", "align ")):
                    continue
                checks.equal(f"{path.name}: {subject}", reported.get(subject), str(value))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
