"""The system's ld, running on our library, handles each kind of input that it meets.

Usage: test_ld.py FACTS_PROGRAM default|gnu plain|sanitized
"""

import struct
import sys
import tempfile
from pathlib import Path

import harness
import linker
import truths

# The members of struct slot, by the symbol that has that definition.
SLOTS = {"wide_slot": "long long value[4]", "narrow_slot": "char value", "plain_slot": "int value"}
SLOT_SIZES = {"wide_slot": "32", "narrow_slot": "1", "plain_slot": "4"}
GAUGE = """
struct gauge { double reading; } main_gauge;
double read_gauge(struct gauge* gauge) { return gauge->reading; }
"""
GAUGE_SYMBOLS = {"main_gauge": "struct gauge", "read_gauge": "double (*) (struct gauge *)"}
DIAL = "typedef short dial_t; dial_t dial;"


class Case:
    """A scratch directory, and the tools that a case uses in it."""

    def __init__(self, checks, program, library, directory):
        self.checks = checks
        self.program = program
        self.library = library
        self.directory = directory
        self.gcc = harness.find_compiler("gcc")
        self.ld = linker.Linker(self.gcc, library)

    def compile(self, name, text, *flags):
        source = self.directory / f"{name}.c"
        source.write_text(text)
        return self.gcc.compile(source, self.directory, *flags)

    def link_shared(self, inputs, name="out.so"):
        return self.ld.link_shared(inputs, self.directory / name)

    def facts(self, path, kind):
        """What facts.c prints of one kind, by subject."""
        reported = truths.reported_facts(self.library, self.program, path)
        split = ((subject.partition(" "), value) for subject, value in reported.items())
        return {name: value for (first, _, name), value in split if first == kind}

    def equal(self, what, got, expected):
        self.checks.equal(f"{self.directory.name}: {what}", got, expected)

    def expect_dump(self, path, *texts):
        """GNU's library, too, must be able to read what ours wrote."""
        for library in (self.library, harness.gnu_library("system")):
            result = library.run([harness.require_program("objdump"), "--ctf", path])
            self.equal(f"objdump on {library.name}", (result.returncode, result.stderr), (0, ""))
            for text in ("Magic number: 0xdff2", *texts):
                self.equal(f"{text!r} in the dump by {library.name}", text in result.stdout, True)


def one_source_three_ways(case):
    source = case.directory / "slot.c"
    source.write_text("struct slot { MEMBER; } NAME;")
    objects = []
    for name, member in SLOTS.items():
        (case.directory / name).mkdir()
        flags = [f"-DNAME={name}", f"-DMEMBER={member}"]
        objects.append(case.gcc.compile(source, case.directory / name, *flags))
    case.equal("sizes", case.facts(case.link_shared(objects), "symbol-size"), SLOT_SIZES)


def partial_link(case):
    gauge = case.compile("gauge", GAUGE)
    partial = case.ld.link_quietly([gauge], case.directory / "partial.o", "-r")
    case.equal("symbols", case.facts(partial, "symbol"), GAUGE_SYMBOLS)
    final = case.link_shared([partial, case.compile("dial", DIAL)])
    case.equal("relinked", case.facts(final, "symbol"), GAUGE_SYMBOLS | {"dial": "dial_t"})


def shared_library_input(case):
    needed = case.link_shared([case.compile("dial", DIAL)], "libdial.so")
    case.equal("typedefs of the input", case.facts(needed, "size"), {"dial_t": "2"})
    output = case.link_shared([case.compile("gauge", GAUGE), "-Wl,--no-as-needed", needed])
    case.equal("symbols", case.facts(output, "symbol"), GAUGE_SYMBOLS)
    case.equal("typedefs", case.facts(output, "size"), {})


def static_archive(case):
    members = [
        case.compile("unused", "typedef char unused_t; unused_t unused;"),
        case.compile("a_member_with_a_long_name", DIAL),
        case.compile("bare", "int bare;", "-gctf0"),
        case.compile("gauge", GAUGE),
    ]
    wanted = [f"-Wl,-u,{name}" for name in ("dial", "bare", "main_gauge")]
    for name, options in {"regular.a": "rc", "thin.a": "rcT"}.items():
        harness.run(["ar", options, case.directory / name, *members])
        output = case.link_shared([*wanted, case.directory / name])
        case.equal(name, case.facts(output, "symbol"), GAUGE_SYMBOLS | {"dial": "dial_t"})
        case.equal(f"typedefs from {name}", case.facts(output, "size"), {"dial_t": "2"})


def object_with_ctf(case, name, contents):
    section = case.directory / f"{name}.ctf"
    section.write_bytes(contents)
    path = case.compile(name, f"int {name};", "-gctf0")
    harness.run(["objcopy", "--add-section", f".ctf={section}", path])
    return path


def dict_of_one_typedef(target):
    """Type 1 is a typedef of the given ID."""
    types = struct.pack("=3I", 1, 10 << 26 | 1 << 25, target)
    return harness.gnu_dict(types, b"\0broken_t\0")


def unreadable_input(case):
    broken = object_with_ctf(case, "broken", dict_of_one_typedef(0)[:-8])
    output = case.directory / "out.so"
    printed = case.ld.link([broken, case.compile("gauge", GAUGE)], output, "-shared")
    case.equal(f"warning in {printed!r}", f"{broken} not loaded" in printed, True)
    case.expect_dump(output, "main_gauge -> ", "struct gauge (size 0x8)")


def unlinkable_input(case):
    gauge = case.compile("gauge", GAUGE)
    for name, target in {"dangling": 99, "cyclic": 1}.items():
        broken = object_with_ctf(case, name, dict_of_one_typedef(target))
        output = case.directory / f"{name}.so"
        printed = case.ld.link([gauge, broken], output, "-shared")
        for text in ("CTF linking failed", broken.name):
            case.equal(f"{text!r} in {printed!r}", text in printed, True)
        case.expect_dump(output)
        case.equal(f"typedefs after the {name} input", case.facts(output, "size"), {})


def no_ctf(case):
    objects = [case.compile("gauge", GAUGE, "-gctf0"), case.compile("dial", DIAL, "-gctf0")]
    gnu_ld = linker.Linker(case.gcc, harness.gnu_library("system"))
    output = case.directory / "out"
    for flags in (["-shared"], ["-r"], ["-static", "-Wl,-e,read_gauge"]):
        ours = case.ld.link_quietly(objects, output, *flags).read_bytes()
        gnu = gnu_ld.link_quietly(objects, output, *flags).read_bytes()
        case.equal(f"{flags[0]} has CTF", b".ctf\0" in gnu, False)
        case.equal(f"{flags[0]} gives GNU's bytes", ours == gnu, True)


CASES = (
    one_source_three_ways, partial_link, shared_library_input, static_archive, unreadable_input,
    unlinkable_input, no_ctf,
)


def main(program, mode, build):
    harness.require_unsanitized(build)
    library = harness.our_library("gnu" if mode == "gnu" else None)
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        for run_case in CASES:
            directory = Path(scratch) / run_case.__name__
            directory.mkdir()
            run_case(Case(checks, program, library, directory))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
