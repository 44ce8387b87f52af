"""Builds the test program with real tools, and knows what its source declares."""

import collections
import re
import tempfile
from pathlib import Path

import harness

INPUTS = Path(__file__).parent / "inputs"

# As the probe prints the types of first.c and second.c.
POINT = "struct point .count .y"
NARROW = "struct variant .narrow"
WIDE = "struct variant .wide .tag"
ONLY_SECOND = "struct only_second .kept"
STRUCTS = sorted([POINT, NARROW, WIDE, ONLY_SECOND])
FIRST_SYMBOLS = {
    "count": "int",
    "origin": POINT,
    "first_variant": NARROW,
    "first_function": "long int (struct point *)",
}
SYMBOLS = FIRST_SYMBOLS | {
    "second_variant": WIDE,
    "second_object": ONLY_SECOND,
    "second_function": "int (struct only_second *, struct point *)",
}

NO_CTF = "File does not contain CTF data."


def tool(name, *arguments, **options):
    """Runs on the system's libctf, since these tools make and judge the inputs."""
    command = [harness.require_program(name), *arguments]
    return harness.run(command, env=harness.plain_environment(), **options)


def section_bytes(path, name):
    """A section as it is stored."""
    pattern = rf"\] {re.escape(name)} +\S+ +\w+ (\w+) (\w+)"
    offset, size = (int(n, 16) for n in re.search(pattern, tool("readelf", "-SW", path)).groups())
    return path.read_bytes()[offset:offset + size]


def symbol_indexes(path, table):
    listing = tool("readelf", "-sW", path).split(f"'{table}'")[1].split("Symbol table")[0]
    return {name: index for index, name in re.findall(r"^ *(\d+):.* (\S+)$", listing, re.M)}


def extract_sections(path, symbols=".dynsym", strings=".dynstr"):
    """Writes the files that the probe's memory openers read."""
    for suffix, name in {"data": ".ctf", "symbols": symbols, "strings": strings}.items():
        Path(f"{path}.{suffix}").write_bytes(section_bytes(path, name))


class Case(harness.Checks):
    """One test's compiler, scratch directory and checks."""

    def __init__(self, probe, compiler, build, directory):
        super().__init__()
        self.probe = Path(probe).resolve()
        self.compiler = harness.find_compiler(compiler)
        # The reference compiler's own ld is not the system's.
        self.driver = harness.find_compiler("gcc" if compiler == "reference-gcc" else compiler)
        self.build = build
        self.directory = directory

    def objects(self, *flags, names=("first", "second")):
        return [self.compiler.compile(INPUTS / f"{n}.c", self.directory, *flags) for n in names]

    def link(self, name, objects, *flags):
        return self.driver.link_shared(objects, self.directory / name, *flags)

    def ask(self, path, *queries, opener="ctf_open", debug_directories=""):
        """Returns the list of answers to each query."""
        ours = harness.our_library()
        library = harness.Library("ours", ours.directory, {"LIBCTF_DEBUG_DIRS": debug_directories})
        answers = collections.defaultdict(list)
        for line in library.output([self.probe, opener, path, *queries]).splitlines():
            query, _, answer = line.partition("\t")
            answers[query].append(answer)
        return answers

    def expect_program(self, path, table=None, structs=STRUCTS, symbols=SYMBOLS, **options):
        """Each struct is there once, and symbols are found by name and by their index in table."""
        expected = {f"symbol={name}": [answer] for name, answer in symbols.items()}
        if table:
            indexes = symbol_indexes(path, table)
            expected |= {f"index={indexes[name]}": [answer] for name, answer in symbols.items()}
        answers = self.ask(path, "structs", *expected, **options)
        answers["structs"].sort()
        for query, answer in (expected | {"structs": structs, "error": [], "message": []}).items():
            self.equal(f"{path.name} {options}: {query}", answers[query], answer)

    def expect_refusal(self, path, error, message, **options):
        answers = self.ask(path, **options)
        self.equal(f"{path.name}: error", answers["error"], [error])
        said = "\n".join(answers["message"])
        self.expect(message in said, f"{path.name}: no {message!r} in {said!r}")


def main(subjects, probe, build, compiler, subject, *arguments):
    """Runs the function of that name, which takes a Case and the arguments."""
    with tempfile.TemporaryDirectory() as scratch:
        case = Case(probe, compiler, build, Path(scratch).resolve())
        {function.__name__: function for function in subjects}[subject](case, *arguments)
    case.finish()
