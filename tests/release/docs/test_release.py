"""Every file that names the release names that of the build. tests/unit/errors.c has the header.

Usage: test_release.py SOURCE_DIR VERSION
"""

import re
import sys
from pathlib import Path

from harness import Checks

checks = Checks()
for name, pattern in {
    "NEWS": r"^libctf (\S+)$",
    "debian/changelog": r"^libctf \(1:(\S+)\)",
    "packaging/libctf.spec": r"^Version: +(\S+)$",
}.items():
    text = Path(sys.argv[1], name).read_text()
    checks.equal(name, re.findall(pattern, text, re.M)[:1], [sys.argv[2]])
checks.finish()
