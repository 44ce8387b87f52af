"""GNU's calls give the same answers for gcc -gbtf as for gcc -gctf.

Usage: test_twins.py TOOL samples
       test_twins.py TOOL COMPILER SEEDS
"""

import re
import sys

import btf_files
import harness
import random_program
from btf_files import AS_CTF, SAMPLES, nothing_in

TESTS = SAMPLES.parents[1]
SOURCES = ["data/btf/inputs/kinds.c", "toolchain/inputs/layouts.c", "toolchain/inputs/spellings.c",
           "toolchain/inputs/symbols.c",
           *(f"gnu/differential/inputs/{name}.c"
             for name in ("aggregates", "declarators", "scalars", "system_headers"))]
# gcc's CTF lacks the first. BTF's variable of ID 0 is not listed, and its void is always there.
ONE_SIDED = re.compile(r"enum high = HIGH\t|(object|variable) a_complex_int\t|void\t")


def compare(tool, checks, what, as_ctf, as_btf, knows_enum_forwards=True):
    expected, got = tool.answers(as_ctf), tool.answers(as_btf)
    checks.expect(len(expected) > 1, f"{what} has no types")
    # Where gcc's CTF refers to a record of unknown kind, its BTF has ID 0.
    expected = [line.replace("for (nonrepresentable type unknown)", "for Invalid type identifier.")
                for line in expected]
    if not knows_enum_forwards:
        for name in re.findall(r"^enum (\w+)\t.* kind 9 ", "\n".join(expected), re.M):
            expected = [re.sub(rf"\benum {name}\b", f"struct {name}", line) for line in expected]
    for side, lines in (("CTF", set(expected) - set(got)), ("BTF", set(got) - set(expected))):
        nothing_in(checks, f"{what}: only from {side}",
                   [line for line in lines if not ONE_SIDED.match(line)])


def try_compiled(tool, checks, compiler, seeds):
    # gcc 12 writes them into BTF as those of structs.
    knows_enum_forwards = int(compiler.macro("__GNUC__")) > 12
    sources = [TESTS / source for source in SOURCES]
    for seed in range(seeds):
        for name, text in random_program.generate(seed, local_types=False).sources.items():
            sources.append(tool.directory / f"seed{seed}-{name}")
            sources[-1].write_text(text)
    for source in sources:
        twins = [tool.directory / f"{flag}.o" for flag in ("gctf", "gbtf")]
        for path in twins:
            compiler.run("-std=gnu11", "-w", f"-{path.stem}", "-c", source, "-o", path)
        compare(tool, checks, source.name, *twins, knows_enum_forwards)


def main(program, subject, seeds=None):
    with btf_files.testing(program) as (tool, checks):
        if subject == "samples":
            compare(tool, checks, "kinds.c", AS_CTF, SAMPLES / "gcc16.o")
        else:
            try_compiled(tool, checks, harness.find_compiler(subject), int(seeds))


if __name__ == "__main__":
    main(*sys.argv[1:])
