"""Fails unless a build's last test run skipped exactly the tests that .ci/skips lists.

Usage: check_skips.py BUILD_DIR [REASON...]

Each reason names a file of .ci/skips. With none, no test may skip.
"""

import json
import sys
from pathlib import Path

LISTS = Path(__file__).resolve().parent / "skips"


def short_name(name: str) -> str:
    """Shortens "libctf:gnu+link / title" to "gnu: title"."""
    suites, _, title = name.removeprefix("libctf:").partition(" / ")
    return f"{suites.partition('+')[0]}: {title}"


def main(build: str, *reasons: str) -> int:
    expected = {
        line: reason
        for reason in reasons
        for line in (LISTS / reason).read_text().splitlines()
        if not line.startswith("#")
    }
    log = Path(build, "meson-logs", "testlog.json").read_text()
    if "sanitized" in reasons:  # That run leaves out the exhaustive suite.
        run = {short_name(json.loads(line)["name"]) for line in log.splitlines()}
        expected = {name: reason for name, reason in expected.items() if name in run}
    skipped = {
        short_name(test["name"]): test["stdout"].strip().rpartition("\n")[2]
        for test in map(json.loads, log.splitlines())
        if test["result"] == "SKIP"
    }
    for name in sorted(skipped.keys() - expected.keys()):
        print(f'"{name}" is not expected to skip, but says "{skipped[name]}".', file=sys.stderr)
    for name in sorted(expected.keys() - skipped.keys()):
        print(f'"{name}" is in .ci/skips/{expected[name]}, but did not skip.', file=sys.stderr)
    if skipped.keys() != expected.keys():
        return 1
    print(f"{len(skipped)} skipped in {build}, as expected.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
