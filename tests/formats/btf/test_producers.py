"""What each producer's BTF says of sizes, alignments, members and bounds is the compiler's truth.

Usage: test_producers.py FACTS_PROGRAM DESCRIBE PRODUCER SEEDS

PRODUCER is a gcc of harness.py, bpfel or bpfeb for clang, or pahole.
"""

import math
import re
import sys
import tempfile
from pathlib import Path

import harness
import program
import truths
from elf_symbols import ElfFile


class Producer:
    def __init__(self, name):
        self.name = name
        if name.startswith("bpf"):
            clang = harness.require_program("clang")
            if "bpf" not in harness.run([clang, "--print-targets"]):
                harness.skip("clang has no BPF target")
            self.compiler = harness.Compiler(name, (clang, "-target", name, "-g"))
            # It lays types out as BPF does, and its programs can be run.
            self.witness = harness.Compiler(name, (clang, "-mlong-double-64"))
        elif name == "pahole":
            self.pahole = harness.require_program("pahole")
            self.witness = harness.find_compiler("gcc")
            self.compiler = harness.Compiler(name, (*self.witness.command, "-g"))
        else:
            self.witness = harness.find_compiler(name)
            self.compiler = harness.Compiler(name, (*self.witness.command, "-gbtf"))
        # Clang calls complex numbers void, and pahole gives up.
        self.flags = ["-D_Complex="] * (name == "pahole" or name.startswith("bpf"))

    def compile(self, source, output):
        self.compiler.run("-std=gnu11", "-w", *self.flags, "-c", source, "-o", output)
        if self.name == "pahole":
            harness.run([self.pahole, "-J", "--btf_gen_floats", output])
        return output


def try_layouts(checks, producer, facts, directory):
    path = producer.compile(truths.INPUTS / "layouts.c", directory / "layouts.o")
    reported = truths.reported_facts(harness.our_library(), facts, path)
    for subject, value in truths.expected_facts(path).items():
        checks.equal(subject, reported.get(subject), str(value))


def flattened(description):
    def one_bound(bounds):
        return f"[{math.prod(map(int, re.findall('[0-9]+', bounds[0])))}]"

    return re.sub(r"(\[\d+\])+", one_bound, description)


def try_symbols(checks, producer, describe, directory, seed):
    for unit in program.random_units(seed)[:2]:
        unit.symbols = [each for each in unit.symbols if each.linkage in ("global", "static")]
        unit.learn_truths(producer.witness, directory)
        (directory / "unit.c").write_text(unit.source())
        path = producer.compile(directory / "unit.c", directory / "unit.o")
        lines = harness.our_library().output([describe, path]).splitlines()
        answers, symbols = dict(line.split(" ", 1) for line in lines), ElfFile(path).symbols()
        for each in unit.symbols:
            truth = each.truth
            # pahole leaves variables out, and flattens arrays.
            if producer.name == "pahole":
                truth = flattened(truth) if isinstance(each.type, program.Function) else None
            checks.equal(f"seed {seed}, {each.name} of {unit.path}",
                         answers.get(str(symbols[each.name].index)), truth)


def main(facts, describe, name, seeds):
    producer, checks = Producer(name), harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        try_layouts(checks, producer, facts, Path(scratch))
        for seed in range(int(seeds)):
            try_symbols(checks, producer, describe, Path(scratch), seed)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
