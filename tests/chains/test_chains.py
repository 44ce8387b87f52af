"""Random programs keep the compiler's types through every chain of link, merge and convert.

A symbol may lose its type only if others share its name, and a message says so. It never gets
another's.

Usage: test_chains.py CTFTOOL DESCRIBE plain|sanitized COMPILER[,COMPILER] FIRST_SEED SEEDS STEPS
"""

import collections
import functools
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import program

checks = harness.Checks()
tally = collections.Counter()
library = harness.our_library()
CTFTOOL, DESCRIBE = (Path(path).resolve() for path in sys.argv[1:3])
LOSS = re.compile(r"get no type|symbols? .*(dropped|skipped)")


def run(*command):
    result = subprocess.run(command, env=library.environment(), capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{command}: status {result.returncode}\n{result.stderr}")
    return result


def gnu_tool(*command):
    return harness.run(command, env=harness.plain_environment())


def tables_of(path):
    """The defined data and function symbols of each table: (index, name, is local)."""
    tables = {}
    for part in gnu_tool("readelf", "-sW", path).split("Symbol table '")[1:]:
        rows = re.findall(r"(\d+): \w+ +\w+ (?:OBJECT|FUNC) +(\w+) +\w+ +\d+ (\S+)", part)
        tables[part[:7]] = [(int(index), name, bind == "LOCAL") for index, bind, name in rows]
    return tables


# A file with types; the file whose symbol table it has; what was said on the way; whether its
# arrays must be stored outermost first; and whether ld has kept only the exported symbols.
Stage = collections.namedtuple("Stage", "path linked said is_renested is_filtered")


class Case:
    def __init__(self, seed, compilers, uses_ld):
        self.seed = seed
        self.uses_ld = uses_ld
        self.units = program.random_units(seed)
        self.objects = []
        for number, unit in enumerate(self.units):
            compiler = compilers[number % len(compilers)]
            unit.learn_truths(compiler, ".")
            Path(unit.path).parent.mkdir(exist_ok=True)
            Path(unit.path).write_text(unit.source())
            self.objects.append(f"{number}.o")
            compiler.run("-std=gnu11", "-w", "-O1", "-fPIC", *["-gctf"] * unit.has_types, "-c",
                         unit.path, "-o", self.objects[-1])
        compilers[0].run("-gctf", "-c", "-xc", "-", "-o", "extra.o", input="int extra;")
        self.typed = [path for path, unit in zip(self.objects, self.units) if unit.has_types]
        self.uses = collections.Counter(each.name for unit in self.units for each in unit.symbols)
        self.repeats_a_file = len({Path(unit.path).name for unit in self.units}) < len(self.units)
        self.tables = functools.cache(tables_of)

    def declared(self, name, is_local):
        """In the order of the link."""
        linkages = ("static",) if is_local else ("global", "alias")
        return [(unit, each) for unit in self.units for each in unit.symbols
                if each.name == name and each.linkage in linkages]

    def check(self, stage):
        result = run(DESCRIBE, *["--stored"] * stage.is_renested, stage.path)
        (_, table), *lines = (line.split(" ", 1) for line in result.stdout.splitlines())
        answers = {int(index): text for index, text in lines if index != "member"}
        members = collections.defaultdict(set)
        for index, text in (rest.split(" ") for first, rest in lines if first == "member"):
            members[int(index)].add(text)
        is_loss_named = LOSS.search(stage.said + result.stderr)
        # Sun's formats, written straight from the objects, can tell every symbol apart.
        is_exact = re.fullmatch(r"(so|rel)-(sun|freebsd)", stage.path) and not self.repeats_a_file
        seen = collections.Counter()
        for index, name, is_local in self.tables(stage.linked)[table]:
            found = self.declared(name, is_local)
            if not found:
                continue
            unit, symbol = found[seen[name, is_local]]
            seen[name, is_local] += 1
            what = f"seed {self.seed}, {stage.path}: {name} of {unit.path}"
            for answer in members[index] | {answers.get(index, symbol.truth)}:
                checks.equal(what, answer, symbol.truth)
            if unit.has_types and not (stage.is_filtered and is_local):
                may_lose = self.uses[name] > 1 and is_loss_named and not is_exact
                checks.expect(index in answers or may_lose, f"{what} has no type")
                tally["typed" if index in answers else "lost with a warning"] += 1
        tally["chains"] += 1

    def first_stages(self):
        for kind, flag in (("so", "-shared"), ("rel", "-r")):
            linked = f"bare.{kind}"
            gnu_tool("ld", flag, *self.objects, "-o", f"gnu.{kind}")
            gnu_tool("objcopy", "-R", ".ctf", f"gnu.{kind}", linked)
            if self.uses_ld:
                said = run(shutil.which("ld"), flag, *self.objects, "-o", f"ld.{kind}").stderr
                yield Stage(f"ld.{kind}", f"ld.{kind}", said, False, kind == "so")
            yield from self.steps_from(Stage(kind, linked, "", True, False), self.typed)

    def steps_from(self, stage, inputs):
        def into(name, *arguments, said=""):
            path = f"{stage.path}-{name}"
            said += run(CTFTOOL, *arguments, "--into", stage.linked, "-o", path).stderr
            return stage._replace(path=path, said=stage.said + said, is_renested=True)

        yield into("link", "link", *inputs)
        # One archive alone would be taken for a request to pick a member.
        merge = ["convert", "--format", "gnu", *inputs, "extra.o"]
        yield into("merge", *merge)
        yield into("sun", "convert", "--format", "sun", *inputs)
        yield into("freebsd", "convert", "--format", "freebsd", *inputs)
        in_btf = into("btf", "convert", "--format", "btf", *inputs)
        # A file that has both gives its CTF. objcopy may reorder the symbols.
        gnu_tool("objcopy", "-R", ".ctf", in_btf.path)
        yield in_btf._replace(linked=in_btf.path)
        for name, command in (("link", ["link", *inputs]), ("merge", merge)):
            raw = f"{stage.path}-{name}.raw"
            said = run(CTFTOOL, *command, "-o", raw).stderr
            yield into(f"raw{name}-sun", "convert", "--format", "sun", raw, said=said)
            yield into(f"raw{name}-link", "link", raw, said=said)

    def follow(self, stages, steps):
        for stage in stages:
            self.check(stage)
            if steps > 1:
                self.follow(self.steps_from(stage, [stage.path]), steps - 1)


def main(build, compiler_names, first_seed, seeds, steps):
    compilers = [harness.find_compiler(name) for name in compiler_names.split(",")]
    for path in (CTFTOOL, DESCRIBE, *[harness.require_program("ld")] * (build == "plain")):
        library.prove_loaded_by(path)
    for seed in itertools.islice(itertools.count(int(first_seed)), int(seeds)):
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            case = Case(seed, compilers, build == "plain")
            case.follow(case.first_stages(), int(steps))
            os.chdir("/")
    print(dict(tally))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[3:])
