"""Fails unless the tests that ran in a coverage build executed every exported function.

Usage: check_called.py BUILD_DIR
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ABI_DIR = Path(__file__).resolve().parents[1] / "abi"
LIBRARIES = ("libctf", "libctf-dwarf")


def executed_functions(counts: list[Path]) -> set[str]:
    command = ["gcov", "--json-format", "--stdout", *map(str, counts)]
    reports = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {
        function["name"]
        for report in reports.splitlines()
        for source in json.loads(report)["files"]
        for function in source["functions"]
        if function["execution_count"] > 0
    }


def check(build: str, library: str) -> None:
    script = ABI_DIR / f"{library}.map"
    exported = set(re.findall(r"^\s*(ctf_\w+);", script.read_text(), re.M))
    if not exported:
        sys.exit(f"{script} names no function.")
    counts = sorted(Path(build, library).rglob("*.gcda"))
    if not counts:
        sys.exit(f"No test has left coverage counts in {build}/{library}.")
    if missed := exported - executed_functions(counts):
        sys.exit("No test executes: " + " ".join(sorted(missed)))
    print(f"The tests execute all {len(exported)} exported functions of {library}.")


def main(build: str) -> None:
    for library in LIBRARIES:
        check(build, library)


if __name__ == "__main__":
    main(*sys.argv[1:])
