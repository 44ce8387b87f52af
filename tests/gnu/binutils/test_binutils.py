"""Runs the CTF tests of binutils 2.40, from Debian's source package, on the system's tools.

Usage: test_binutils.py ld|libctf default|gnu|system plain|sanitized

"default" and "gnu" are our library's two modes. "system" runs GNU's, which checks this runner.
"""

import re
import sys
import tempfile
from pathlib import Path

import harness
from expectation import Expectation

TARBALL = Path("/usr/src/binutils/binutils-2.40.tar.xz")
INCLUDE_DIR = Path(__file__).resolve().parents[3] / "include"
SUITE_DIRS = ("ld/testsuite/ld-ctf", "libctf/testsuite")

# Messages that GNU has reworded since 2.40. Ours follow 2.46.1.
REWORDED = {
    "diag-parname.d": (
        "The parent CTF dictionary is unavailable",
        "The parent CTF dictionary is needed but unavailable",
    ),
}

# GNU aligns a struct as its first member. By default we give the compiler's alignment.
REALIGNED = {"slice.d": ("slice.c", "struct slices", r"(aligned at 0x1*\)")}

# GNU's array of a struct with rivals holds a forward. By default ours holds the struct.
COMPLETED = {"ambiguous-struct.lk": ("element is 9", "element is 6")}

# GNU's parent gives these symbols the types of declarations that contradict their definitions.
# By default it leaves them to the child that defines them.
MISDECLARED = {
    name: ("var_1", "var_666") for name in ("data-func-conflicted.d", "data-func-conflicted-vars.d")
}


class Failure(Exception):
    pass


def unpack(directory):
    directory.mkdir()
    members = [f"binutils-2.40/{name}" for name in SUITE_DIRS]
    harness.run(["tar", "-xf", TARBALL, "--strip-components=1", "-C", directory, *members])


def amendments(mode, directory):
    """Maps each test that is meant to fail as written to the one change that makes it pass."""
    changes = {} if mode == "system" else dict(REWORDED)
    if mode == "default":
        changes |= COMPLETED
        index_size = "index section:\t.* \\("
        changes |= dict.fromkeys(MISDECLARED, (index_size + "0xc", index_size + "0x4"))
        gcc = harness.find_compiler("gcc")
        for name, (source, type_name, old) in REALIGNED.items():
            probe = f'void probe(void) {{ asm("alignment %c0" : : "i"(_Alignof({type_name}))); }}'
            flags = ["-include", directory / SUITE_DIRS[0] / source, "-S", "-xc", "-", "-o", "-"]
            alignment = int(re.search(r"alignment (\d+)", gcc.run(*flags, input=probe))[1])
            changes[name] = (old, rf"(aligned at {alignment:#x}\)")
    return changes


class Runner:
    def __init__(self, library, directory):
        self.library = library
        self.directory = directory
        self.gcc = harness.find_compiler("gcc")
        self.ld = harness.require_program("ld")
        self.objdump = harness.require_program("objdump")

    def _run(self, command):
        result = self.library.run(command)
        if result.returncode != 0:
            raise Failure(f"{command[0]}: status {result.returncode}\n{result.stderr}")
        return result

    def _compare(self, test, command):
        result = self._run(command)
        if problem := test.mismatch(result.stdout + result.stderr):
            raise Failure(problem)

    def _compile(self, test, *flags):
        objects = []
        for number, source in enumerate(test.files("source")):
            objects.append(self.directory / f"{number}.o")
            ctf = ["-gctf", "-fPIC", *flags] if source.suffix == ".c" else []
            self.gcc.run(*ctf, "-c", source, "-o", objects[-1])
        return objects

    def _check_warning(self, test, printed):
        pattern = " ".join(test.options["warning"])
        if not re.search(pattern or r"\A\Z", printed):
            raise Failure(f"ld printed {printed!r}, expected {pattern!r}")

    def dump_test(self, test):
        """Links the sources, then checks ld's warning or objdump's text."""
        objects = self._compile(test, *test.words("cc"))
        output = self.directory / "linked"
        result = self._run([self.ld, *test.words("ld"), *objects, "-o", output])
        self._check_warning(test, result.stdout + result.stderr)
        if test.options["objdump"]:
            self._compare(test, [self.objdump, *test.words("objdump"), output])

    def lookup_test(self, test):
        """Builds a program on the library and runs it on the sources, compiled or linked."""
        program = self.directory / "lookup"
        source, = test.files("lookup") or [test.path.with_suffix(".c")]
        # Some programs include the header that binutils' configure writes, and use none of it.
        (self.directory / "config.h").touch()
        includes = [f"-I{INCLUDE_DIR}", f"-I{self.directory}"]
        self.gcc.run(*includes, source, self.library.directory / "libctf.so.0", "-o", program)

        inputs = self._compile(test, "-g", "-O2")
        if test.options["link"] or len(inputs) > 1:
            output = self.directory / "linked"
            flags = ([] if test.options["nonshared"] else ["-shared"]) + test.words("link_flags")
            self.library.prove_loaded_by(self.ld)
            command = [*self.gcc.command, *flags, *inputs, "-o", output]
            harness.run(command, env=self.library.environment())
            inputs = [output]
        self._compare(test, [program, *inputs])


SUITES = {
    "ld": ("ld/testsuite/ld-ctf/*.d", 45, Runner.dump_test),
    "libctf": ("libctf/testsuite/*/*.lk", 17, Runner.lookup_test),
}


def problem_with(run_test, library, test):
    """Why the test fails, or None."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            run_test(Runner(library, Path(scratch)), test)
        except Failure as failure:
            return str(failure)
    return None


def main(suite, mode, build):
    harness.require_unsanitized(build)
    if not TARBALL.exists():
        harness.skip(f"{TARBALL} is missing; Debian 12 has it in binutils-source")
    if mode == "system":
        library = harness.gnu_library("system")
    else:
        library = harness.our_library("gnu" if mode == "gnu" else None)

    pattern, count, run_test = SUITES[suite]
    directory = harness.cached("binutils-2.40-tests", unpack)
    paths = sorted(directory.glob(pattern))
    if len(paths) != count:
        sys.exit(f"found {len(paths)} of the {count} tests in {pattern}")
    changes = amendments(mode, directory)
    checks = harness.Checks()
    for path in paths:
        name = f"{path.parent.name}/{path.name}"
        test = Expectation(path)
        problem = problem_with(run_test, library, test)
        if mode == "default" and path.name in MISDECLARED:
            test.drop_symbols(MISDECLARED[path.name])
        if path.name in changes:
            checks.expect(problem, f"{name} passes as written, and is meant not to")
            print("{} is run with {!r} changed to {!r}".format(name, *changes[path.name]))
            test.amend(*changes[path.name])
            problem = problem_with(run_test, library, test)
        checks.expect(problem is None, f"{name}: {problem}")
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
