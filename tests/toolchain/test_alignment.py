"""An alignment is the compiler's, or is refused, unless its cause leaves no trace in the CTF.

Usage: test_alignment.py FACTS_PROGRAM shipped|COMPILER

The types are those of random_structs.py, in tests/data/machines or compiled now.
"""

import collections
import re
import sys
import tarfile
import tempfile
from pathlib import Path

import harness
import random_structs
import truths

SHIPPED = Path(__file__).resolve().parents[1] / "data" / "machines" / "objects.tar.xz"
PACKINGS = ["packed", *(f"pack{limit}" for limit in random_structs.PACK_LIMITS)]
REFUSED = truths.REFUSED


class Types:
    def __init__(self, program, path):
        self.truth = {key: str(value) for key, value in truths.recorded_facts(path).items()}
        self.reported = truths.reported_facts(harness.our_library(), program, path)
        self.names = [key.split()[1] for key in self.truth if key.startswith("align ")]
        self._offsets = collections.defaultdict(list)
        for subject, value in self.reported.items():
            if subject.startswith("offset "):
                self._offsets[subject.split()[1]].append(value)

    def alignment(self, name):
        return self.truth[f"align {name}"]

    def look_alike(self, one, other):
        layouts = [(self.truth[f"size {name}"], self._offsets[name]) for name in (one, other)]
        return layouts[0] == layouts[1]

    def by_layout(self, name):
        """The answer that the compiler's own packings of the same members support, or None."""
        family = name.partition("_")[0]
        if self.look_alike(name, f"{family}_plain"):
            return self.alignment(f"{family}_plain")
        twins = [f"{family}_{packing}" for packing in PACKINGS]
        found = {self.alignment(twin) for twin in twins if self.look_alike(name, twin)}
        return REFUSED if len(found) > 1 else next(iter(found), None)

    def allowed(self, name):
        """The answers that are right; None if a member is already misjudged for lack of a trace."""
        truth = self.alignment(name)
        if re.fullmatch(r"(only_|after_)?known_\w+", name):
            return {truth}
        if name.endswith("_hidden"):
            return {truth, REFUSED, self.by_layout(name)}
        if name.startswith("s"):
            return {self.by_layout(name)}
        if inner := self.reported.get(f"type {name} inner"):
            answer = self.reported[f"align {inner}"]
            if answer != REFUSED:
                return {truth} if answer == self.alignment(inner) else None
        return {truth, REFUSED}


def check(checks, program, path):
    types = Types(program, path)
    for name in types.names:
        answer, allowed = types.reported[f"align {name}"], types.allowed(name)
        if allowed:
            checks.expect(answer in allowed, f"{path.name}: {name}: got {answer}, not {allowed}")
    for name in random_structs.KNOWN:
        subject = f"size {name}"
        checks.equal(f"{path.name}: {subject}", types.reported[subject], types.truth[subject])
    # Refusing all of these would pass the checks above.
    vague = [types.reported[f"align {name}"] for name in types.names if re.match(r"v\d", name)]
    checks.expect(set(vague) - {REFUSED}, f"{path.name}: nothing with a vague member is answered")


def check_grown(checks, program, compiler, scratch):
    """GNU's linker makes the sizes of these wrong, which must not pass for packing."""
    built = compiler.compile(truths.INPUTS / "grown.c", scratch)
    truth = truths.recorded_facts(built)
    for path in (built, compiler.link_shared([built], Path(scratch) / "grown.so")):
        reported = truths.reported_facts(harness.our_library(), program, path)
        for subject in (key for key in truth if key.startswith("align ")):
            allowed = {str(truth[subject])} | ({REFUSED} if "vague" in subject else set())
            answer = reported[subject]
            checks.expect(answer in allowed, f"{path.name}: {subject} is {answer}")


def main(program, compiler_name):
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        if compiler_name == "shipped":
            with tarfile.open(SHIPPED) as archive:
                for member in archive:
                    path = Path(scratch) / member.name
                    path.write_bytes(archive.extractfile(member).read())
                    check(checks, program, path)
        else:
            source = Path(scratch) / "structs.c"
            source.write_text(random_structs.source(seed=2, count=500))
            compiler = harness.find_compiler(compiler_name)
            check(checks, program, compiler.compile(source, scratch, f"-I{truths.INPUTS}"))
            check_grown(checks, program, compiler, scratch)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
