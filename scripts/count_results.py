"""Sums up meson's testlog.json in one line. Fails unless something passed and nothing failed."""

import json
import sys


def main(log_path: str) -> int:
    with open(log_path, encoding="utf-8") as log:
        results = [json.loads(line)["result"] for line in log]
    passed = results.count("OK") + results.count("EXPECTEDFAIL")
    skipped = results.count("SKIP")
    failed = len(results) - passed - skipped
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
