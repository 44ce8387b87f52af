"""The folders of libctf/ include each other only in the order of docs/architecture.md."""

import re
import sys
from pathlib import Path

from harness import Checks

root = Path(sys.argv[1])
library = root / "libctf"
order = re.findall(r"^\| `(\w+)/` \|", (root / "docs/architecture.md").read_text(), re.M)

checks = Checks()
checks.equal("folders", sorted(order), sorted(p.name for p in library.iterdir() if p.is_dir()))
for position, folder in enumerate(order):
    for source in sorted((library / folder).iterdir()):
        for included in re.findall(r'^\s*#\s*include ["<](.*)[">]', source.read_text(), re.M):
            for target in source.parent / included, library / included:
                if target.is_file():
                    allowed = target.resolve().parent.name in order[: position + 1]
                    checks.expect(allowed, f"{folder}/{source.name} includes {included}")
checks.finish()
