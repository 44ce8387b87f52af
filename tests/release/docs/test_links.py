"""The links of the README and docs/ lead to files and headings that exist."""

import re
import sys
from pathlib import Path

from harness import Checks


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


root = Path(sys.argv[1])
checks = Checks()
for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
        target = page.parent / path if path else page
        found = target.exists() and (not anchor or anchor in anchors(target))
        checks.expect(found, f"{page.name}: no {path}#{anchor}")
checks.finish()
