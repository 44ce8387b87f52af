"""gcc's DWARF gives the types, variables and symbols that its -gctf does.

Usage: test_twins.py TOOL FIRST_SEED COMPILER
"""

import re
import sys
from pathlib import Path

import building
import graphs
import harness
import random_program

TESTS = Path(__file__).resolve().parents[1]
SOURCES = ["toolchain/inputs/layouts.c", "toolchain/inputs/spellings.c",
           *(f"gnu/differential/inputs/{name}.c"
             for name in ("aggregates", "declarators", "system_headers"))]
# DWARF also has those of array indexes, and of the integers beneath enums.
BASE_KINDS = (graphs.INTEGER, graphs.FLOAT)


def answers(graph):
    found = {f"type {name}": graph.definition(name) for name in graph.roots}
    # A link lists as variables the functions that no linker has reported.
    found |= {f"variable {name}": graph.text(key) for name, key in graph.variables.items()
              if graph.resolved(key)["kind"] != graphs.FUNCTION}
    return found | {f"symbol {index}": graph.text(key)
                    for index, key in enumerate(graph.by_index) if key}


def compare(checks, what, theirs, ours):
    expected, got = answers(theirs), answers(ours)
    checks.expect(expected, f"{what} has no CTF")
    for subject in expected | got:
        name = subject.removeprefix("type ")
        if subject not in expected and name in ours.roots:
            if ours.types[ours.roots[name]]["kind"] in BASE_KINDS:
                continue
        # gcc's CTF has one unknown type for all that it cannot describe.
        if not re.search(r"\bunknown\b", expected.get(subject, "")):
            checks.equal(f"{what}, {ours.form}: {subject}", got.get(subject), expected.get(subject))


def main(program, first_seed, name):
    tool, compiler, checks = graphs.Tool(program), harness.find_compiler(name), harness.Checks()
    # The others need the C library's headers.
    paths = [TESTS / each for each in SOURCES[:None if name.endswith("gcc") else 1]]
    with building.scratch_directory():
        for seed in building.seeds(first_seed):
            for file, text in random_program.generate(seed, local_types=False).sources.items():
                paths.append(Path(f"seed{seed}-{file}"))
                paths[-1].write_text(text)
        for path in paths:
            compiler.run("-std=gnu11", "-w", "-g", "-gctf", "-c", path, "-o", "both.o")
            theirs, *forms = tool.converted("both.o", ("ctf", *graphs.FORMS))
            for ours in forms:
                compare(checks, path.name, theirs, ours)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
