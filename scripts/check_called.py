"""Fails unless the tests that ran in a coverage build executed every exported function.

Usage: check_called.py BUILD_DIR
"""

import json
import re
import subprocess
import sys
from pathlib import Path

VERSION_SCRIPT = Path(__file__).resolve().parents[1] / "abi" / "libctf.map"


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


def main(build: str) -> None:
    exported = set(re.findall(r"^\s*(ctf_\w+);", VERSION_SCRIPT.read_text(), re.M))
    if not exported:
        sys.exit(f"{VERSION_SCRIPT} names no function.")
    counts = sorted(Path(build, "libctf").rglob("*.gcda"))
    if not counts:
        sys.exit(f"No test has left coverage counts in {build}.")
    if missed := exported - executed_functions(counts):
        sys.exit("No test executes: " + " ".join(sorted(missed)))
    print(f"The tests execute all {len(exported)} exported functions.")


if __name__ == "__main__":
    main(*sys.argv[1:])
