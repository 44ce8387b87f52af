"""Checks that each public header compiles alone, and twice over, as strict C and C++."""

import subprocess

from build_facts import CC, CXX, INCLUDE_DIR
from harness import Checks

STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wundef", "-Werror", "-fsyntax-only"]
LANGUAGES = [
    [*CC, "-xc", "-std=c99", "-Wstrict-prototypes"],
    [*CC, "-xc", "-std=c17"],
    [*CXX, "-xc++", "-std=c++11"],
    [*CXX, "-xc++", "-std=c++20"],
]

checks = Checks()
for header in sorted(INCLUDE_DIR.glob("*.h")):
    for language in LANGUAGES:
        command = [*language, *STRICT, f"-I{INCLUDE_DIR}", "-"]
        result = subprocess.run(command, input=f"#include <{header.name}>\n" * 2, text=True)
        checks.equal(f"{header.name} under {' '.join(language)}", result.returncode, 0)
checks.finish()
