"""Runs one link on our library and on GNU 2.46.1, and compares the results."""

import subprocess
import sys
import tempfile
from pathlib import Path

import harness
import random_program

# GNU says this when it drops a variable or symbol of a relinked child. We keep those.
GNU_LOSES_DATA = "not found: skipped"
# The magic number and the format version.
DICT_MAGIC = (0xDFF2).to_bytes(2, sys.byteorder) + b"\x04"
FOREIGN_MAGIC = DICT_MAGIC[1::-1] + DICT_MAGIC[2:]


class Comparison:
    """Compares the runs of one program that links."""

    def __init__(self, program):
        self.program = program
        self.gnu = harness.gnu_library("reference")
        self.compatible = harness.our_library(compat="gnu")
        self.default = harness.our_library()
        for library in (self.gnu, self.compatible):
            library.prove_loaded_by(program)
        self.checks = harness.Checks()
        self.left_out = 0
        self.seed = self.directory = None

    def programs(self, compilers, seeds):
        """Yields each seed's program and objects. Links then run in the objects' directory."""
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
            self.left_out += 1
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

    def finish(self):
        print(f"{self.left_out} links not compared, since GNU drops entries")
        self.checks.finish()


def parse_seeds(text):
    """The seeds of a range such as "1-20"."""
    first, last = map(int, text.split("-"))
    return range(first, last + 1)


def find_compilers(names):
    return [harness.find_compiler(name) for name in names.split(",")]
