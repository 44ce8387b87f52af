"""Finds the Sun files that tests read, and runs dialect-tool on them."""

from pathlib import Path

import harness

FIXTURES = Path(__file__).resolve().parents[2] / "data" / "sun"
GNU_V3, SUN_V2, FREEBSD_V3 = "0", "1", "2"
ORDERS = {"<": "1", ">": "2"}


def find(group):
    """Returns the files of "fixtures" or "samples"; the second may skip the test."""
    if group == "fixtures":
        paths = FIXTURES.iterdir()
    else:
        samples = harness.shared_directory() / "samples"
        paths = [*(samples / "found").iterdir(), *(samples / "made").iterdir()]
    return sorted(
        path for path in paths if path.is_file() and not path.name.endswith(("ctfdump", ".md"))
    )


def parent_of(path):
    """The tool's last argument: a list that holds the file's parent, if it has one."""
    return [path.with_name(path.name.replace("plugin", "core"))] if "plugin" in path.name else []


def same_items(checks, what, got, expected):
    """Compares long lists, and shows only the first difference."""
    checks.equal(f"{what}: count", len(got), len(expected))
    first = next((pair for pair in zip(got, expected) if pair[0] != pair[1]), None)
    checks.expect(first is None, f"{what}: (got, expected) is {first}")
