"""The checkers of links and merges notice wrong results.

Usage: test_checkers.py LINKS_PROGRAM MERGES_PROGRAM
"""

import sys

import harness

COMPLAINTS = {
    "rival": "maps to another type",
    "twin": "two equal types",
    "root": "is root, but more inputs have",
    "forward": "remains beside its only definition",
    "symbol": "is lost",
}


def main(links, merges):
    checks = harness.Checks()

    def expect(what, library, command, complaint):
        run = library.run([*command, "random", "50"])
        checks.expect(
            run.returncode == 1 and complaint in run.stderr,
            f"{what}: status {run.returncode}, {run.stderr}",
        )

    expect("GNU's rules", harness.our_library(compat="gnu"), [links], "has another type")
    for damage, complaint in COMPLAINTS.items():
        expect(damage, harness.our_library(), [merges, damage], complaint)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
