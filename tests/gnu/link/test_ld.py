"""Compares whole files that the system's ld links from random programs, on ours and on GNU 2.46.1.

Usage: test_ld.py plain|sanitized COMPILER[,COMPILER] FIRST_SEED-LAST_SEED
"""

import sys

import comparison
import harness

KINDS = (
    ["-shared"],
    ["-shared", "--version-script=versions"],
    ["-r"],
    ["-static", "-e0"],
    ["-pie", "-e0"],
    ["--export-dynamic", "-e0", "libneeded.so"],
)
OPTIONS = (
    [],
    ["--ctf-variables"],
    ["--ctf-share-types=share-duplicated"],
    ["--ctf-variables", "--ctf-share-types=share-duplicated"],
)
# By seed, the number of links in which GNU drops entries.
LEFT_OUT = {6: 6}


def main(build, compilers, seeds):
    harness.require_unsanitized(build)
    harness.gnu_library("system")
    objcopy = harness.require_program("objcopy")
    links = comparison.Comparison(harness.require_program("ld"))

    def compare(arguments, output="output"):
        links.compare(" ".join(arguments), [*arguments, "-o", output], output)

    compilers = comparison.find_compilers(compilers)
    for program, objects in links.programs(compilers, comparison.parse_seeds(seeds)):
        (links.directory / "versions").write_text(program.version_script)
        compare(["-shared", objects[0]], "libneeded.so")
        # On the reference, ld crashes if a shared library among its inputs has CTF.
        harness.run([objcopy, "--remove-section=.ctf", links.directory / "libneeded.so"])
        for options in OPTIONS:
            for kind in KINDS:
                compare([*kind, *options, *objects])
            # Only one input is an archive: GNU mixes up the children of two nameless parents.
            compare(["-r", *options, *objects[1:-1]], "part.o")
            compare(["-r", *options, "part.o"])
            compare(["-r", *options, objects[0], "part.o", objects[-1]])
            compare(["-shared", *options, "part.o", objects[0], objects[-1]])
    links.finish(LEFT_OUT)


if __name__ == "__main__":
    main(*sys.argv[1:])
