"""Runs one link on our library and on GNU 2.46.1, and compares the results."""

import collections
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import random_program

# GNU says this when it drops a variable or symbol of a relinked child. We keep those.
GNU_LOSES_DATA = "not found: skipped"
# Another gcc emits other dicts, so the count of such links has only a limit there.
COUNTED_WITH_GCC = {"12", "16"}
# The magic number and the format version.
DICT_MAGIC = (0xDFF2).to_bytes(2, sys.byteorder) + b"\x04"
FOREIGN_MAGIC = DICT_MAGIC[1::-1] + DICT_MAGIC[2:]


class Comparison:
    """Compares the runs of one program that links."""

    def __init__(self, program):
        self.program = program
        self.gnu = harness.gnu_library("reference")
        self.compatible = harness.ours_imitating(self.gnu)
        self.default = harness.our_library()
        for library in (self.gnu, self.compatible):
            library.prove_loaded_by(program)
        self.checks = harness.Checks()
        self.left_out = collections.Counter()
        self.seeds = self.compiler_versions = self.seed = self.directory = None

    def programs(self, compilers, seeds):
        """Yields each seed's program and objects. Links then run in the objects' directory."""
        self.seeds = seeds
        self.compiler_versions = {compiler.macro("__GNUC__") for compiler in compilers}
        for seed in seeds:
            with tempfile.TemporaryDirectory() as scratch:
                self.seed, self.directory = seed, Path(scratch)
                program = random_program.generate(seed)
                yield program, random_program.compile_program(program, compilers, self.directory)

    def link(self, library, arguments, output):
        """Returns the finished run and the bytes that it wrote, or None for those."""
        path = self.directory / output
        path.unlink(missing_ok=True)
        run = subprocess.run(
            [self.program, *arguments],
            cwd=self.directory,
            env=library.environment(),
            capture_output=True,
            text=True,
            errors="replace",
        )
        return run, path.read_bytes() if path.exists() else None

    def compare(self, what, arguments, output, only_ours=()):
        """Leaves GNU's output in place. Our run also gets the arguments in only_ours."""
        what = f"seed {self.seed}, {what}"
        our_run, our_bytes = self.link(self.compatible, [*arguments, *only_ours], output)
        gnu_run, gnu_bytes = self.link(self.gnu, arguments, output)
        if GNU_LOSES_DATA in gnu_run.stderr:
            self.left_out[self.seed] += 1
            self.checks.expect(
                our_run.returncode == 0 and "skipped" not in our_run.stderr,
                f"{what}: status {our_run.returncode}, {our_run.stderr}",
            )
            return
        faults = [f"GNU's status {gnu_run.returncode}"] * (gnu_run.returncode != 0)
        faults += [
            f"{field} {getattr(our_run, field)!r} against GNU's {getattr(gnu_run, field)!r}"
            for field in ("returncode", "stdout", "stderr")
            if getattr(our_run, field) != getattr(gnu_run, field)
        ]
        if our_bytes != gnu_bytes:
            faults.append("the bytes differ")
        if DICT_MAGIC not in (gnu_bytes or b""):
            faults.append("GNU wrote no CTF")
        self.checks.expect(not faults, f"{what}: {'; '.join(faults)}")

    def finish(self, left_out):
        """Ends the test. left_out says, by seed, in how many links GNU drops entries."""
        if self.compiler_versions <= COUNTED_WITH_GCC:
            expected = {seed: left_out[seed] for seed in self.seeds if seed in left_out}
            self.checks.equal("links not compared, by seed", dict(self.left_out), expected)
        else:
            count = sum(self.left_out.values())
            self.checks.expect(count <= self.checks.count // 10, f"{count} links not compared")
        self.checks.finish()


def parse_seeds(text):
    """The seeds of a range such as "1-20"."""
    first, last = map(int, text.split("-"))
    return range(first, last + 1)


def find_compilers(names):
    return [harness.find_compiler(name) for name in names.split(",")]
