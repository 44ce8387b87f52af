"""What illumos's own test suite asks for. The arguments are the compiler and its debug flag."""

import sys
from pathlib import Path

import harness
from commands import call, checks, compiled, exists, has_ctf, linked, run
from reading import Ctf
from sun_decoder import ENUM, FORWARD

COMPILER, DEBUG = harness.require_program(sys.argv[2]), sys.argv[3]
IS_GCC = sys.argv[2] == "gcc"
SIGNED, CHAR = 1, 2
SINGLE, DOUBLE, COMPLEX, DCOMPLEX, LDCOMPLEX, LDOUBLE = range(1, 7)


def convert(source, bits):
    call("illumos", f"ctfconvert {compiled('test.c', source, f'{DEBUG} -m{bits}', COMPILER)}")
    ctf = Ctf("test.o")
    checks.equal("version and labels", (ctf.container.version, ctf.labels), (2, []))
    return ctf


def declares(bits, declarations, prelude=""):
    """Each key declares the variable `$`, and its value is the spelling that that must have."""
    source = "".join(f"{text.replace('$', f'v{at}')};\n" for at, text in enumerate(declarations))
    ctf = convert(prelude + source, bits)
    symbols = ctf.symbols()
    for at, (text, spelling) in enumerate(declarations.items()):
        checks.equal(f"{bits} bits: {text}", symbols.get(f"v{at}"), spelling)
    return ctf


def numbers(bits):
    extended = 128 if bits == 64 else 96
    widths = {"char": 8, "short": 16, "int": 32, "long": bits, "long long": 64}
    encodings = {
        f"{sign}{name}": ((SIGNED if not sign else 0) | (CHAR if name == "char" else 0), width)
        for name, width in widths.items()
        for sign in ("", "unsigned ")
    }
    encodings |= {"float": (SINGLE, 32), "double": (DOUBLE, 64), "long double": (LDOUBLE, extended),
                  "complex float": (COMPLEX, 64), "complex double": (DCOMPLEX, 128),
                  "complex long double": (LDCOMPLEX, 2 * extended)}
    ctf = declares(bits, {f"{name} $": name for name in encodings}, "#define complex _Complex\n")
    for name, encoding in encodings.items():
        checks.equal(f"{bits} bits: {name}", ctf.encoding(name), encoding)


def bit_fields(bits):
    ctf = convert("""typedef unsigned long word; typedef word deep; typedef unsigned char byte;
        struct s { deep a : 19; byte b : 1; unsigned char c : 1; unsigned whole : 32;
                   volatile short d : 3; } v;""", bits)
    # clang describes a bit-field of full width as a plain member.
    checks.equal(f"{bits} bits: bit-fields", ctf.members(ctf.named("struct s")), [
        ("a", "unsigned long:19", 0), ("b", "unsigned char:1", 19), ("c", "unsigned char:1", 20),
        ("whole", "unsigned int:32" if IS_GCC else "unsigned int", 32), ("d", "short:3", 64)])
    checks.equal("one type for equal bit-fields", ctf.encoding("unsigned char:1"), (CHAR, 1))


def enums_and_forwards(bits):
    ctf = declares(
        bits, {
            "struct foo *$": "* forward foo",
            "union bar *$": "* forward bar",
            "enum baz *$": "* enum baz",
            "enum __attribute__((packed)) one { A } $": "enum one",
            "enum __attribute__((packed)) two { B = 257 } $": "enum two",
            "enum four { C = -1, D = 65537 } $": "enum four",
            "enum eight { E = -1ULL, F = -2ULL } $": "enum eight",
            "enum wide { G = 1ULL << 40 } $": "enum wide"
        })
    checks.equal("kinds of forwards",
                 [ctf.named(f"forward {name}").size_or_type for name in ("foo", "bar")], [6, 7])
    checks.equal("an undefined enum", ctf.named("enum baz")[1:5], (ENUM, 1, 0, 4))
    checks.equal("values", ctf.named("enum four").items, [("C", -1), ("D", 65537)])
    call("illumos", f"ctfmerge -o {linked('test.so', 'test.o', flags=f'-m{bits}')} test.o")
    for result in ctf, Ctf("test.so"):
        checks.equal("sizes of enums", [
            result.named(f"enum {name}").size_or_type
            for name in ("one", "two", "four", "eight", "wide", "baz")
        ], [1, 2, 4, 8, 8, 4])


def functions(bits):
    declares(bits, {
        "void $(void) {}": "() void",
        "const char *$(int a, ...) { return 0; }": "(int, ...) * const char",
        "int $(int n, int a[n][n]) { return a[1][1]; }": "(int, * [0] int) int",
        "int (*$)(const char *, ...)": "* (* const char, ...) int",
        "int $[4][5]": "[4] [5] int",
        "extern int $ __attribute__((weak, alias(\"strong\")))": "int",
        "extern short $(long) __attribute__((weak, alias(\"code\")))": "(long) short",
    }, "int strong = 5; short code(long x) { return x; }\n")


def qualifiers(bits):
    ctf = declares(bits, {
        "const int $[2] = {1}": "[2] const int",
        "const int $[4][2] = {{1}}": "[4] [2] const int",
        "volatile short $[3]": "[3] volatile short",
        "const char *const $[2] = {0}": "[2] const * const char",
        "int *const $ = 0": "const * int",
        "const struct s { int i; } $ = {1}": "const struct s",
    }, "const volatile long both[3][2][1] = {{{1}}};\n")
    checks.expect(
        ctf.symbols()["both"]
        in ("[3] [2] [1] const volatile long", "[3] [2] [1] volatile const long"),
        f"two qualifiers: {ctf.symbols()['both']}")
    checks.equal("qualified arrays",
                 [each for each in ctf.spellings() if "const [" in each or "volatile [" in each],
                 [])


def both_ways(sources, flags=""):
    """Returns a library that is converted whole, and one that is merged."""
    objects = [compiled(name, text, DEBUG, COMPILER) for name, text in sources.items()]
    call("illumos", f"ctfconvert {linked('whole.so', *objects, flags=flags)}")
    for name in objects:
        call("illumos", f"ctfconvert {name}")
    call("illumos", f"ctfmerge -o {linked('merged.so', *objects, flags=flags)} {' '.join(objects)}")
    return Ctf("whole.so"), Ctf("merged.so")


def programs():
    types = {"a.c": "char", "b.c": "short", "c.c": "unsigned int", "d.c": "float"}
    sources = {name: f"static {kind} global; static {kind} mumble({kind} x) {{ return global++; }}"
                     f"void *of_{name[0]} = mumble;" for name, kind in types.items()}
    for ctf in both_ways(sources | {"e.c": "int global;"}):
        symbols = ctf.symbols(with_files=True)
        checks.equal("the global", symbols["global"], "int")
        for name, kind in types.items():
            checks.equal(f"{ctf.path}: statics of {name}",
                         [symbols.get(f"{name}:{each}") for each in ("global", "mumble")],
                         [kind, f"({kind}) {kind}"])

    shared = "struct list { struct foo *head; enum mode *mode; union cell *cell; };"
    for ctf in both_ways({
            "user.c":
            f"{shared} struct list one; int first(void) {{ return 1; }}",
            "owner.c":
            f"struct foo {{ long x; }}; enum mode {{ ON = 7 }}; union cell {{ int i; }}; {shared}"
            "struct list two; const int fixed[2] = {1}; int second(char c) { return c; }"
    }):
        checks.equal(f"{ctf.path}: forwards",
                     [each for each in ctf.own.values() if each.kind == FORWARD], [])
        checks.equal(f"{ctf.path}: the enum", ctf.named("enum mode").items, [("ON", 7)])
        spellings = ctf.spellings()
        checks.equal(f"{ctf.path}: duplicates", sorted(spellings), sorted(set(spellings)))
        # To illumos's library, all functions that return int have one name.
        checks.equal(f"{ctf.path}: function types", [each for each in spellings if "(" in each], [])

    # Nothing says which of two definitions the third file means.
    for ctf in both_ways({f"{name}.c": f"{body} enum e *of_{name};" for name, body in (
            ("x", "enum e { X };"), ("y", "enum e { Y = 1 };"), ("z", ""))}):
        targets = [
            ctf.records[ctf.records[each].size_or_type].items for each in ctf.container.objects
            if each
        ]
        checks.equal(f"{ctf.path}: rival enums", sorted(targets), [[], [("X", 0)], [("Y", 1)]])

    Path("map").write_text("{ global: shown; local: *; };\n")
    scoped = {"scoped.c": "long data = 1; int hidden(char c) { return c; }\n"
                          "#pragma weak alias = hidden",
              "shown.c": "int hidden(char); int shown(void) { return hidden(1); }"}
    for linker in "bfd", "gold", "lld", "mold":
        harness.require_program(f"ld.{linker}")
        for ctf in both_ways(scoped, f"-fuse-ld={linker} -Wl,--version-script=map"):
            symbols = ctf.symbols()
            checks.equal(f"{ctf.path}, {linker}: demoted globals",
                         [symbols.get(name) for name in ("data", "hidden", "shown", "alias")],
                         ["long", "(char) int", "() int", "(char) int"])
    for ctf in both_ways({"weak.c": "#pragma weak mumble = _mumble\n#pragma weak foo = _foo\n"
                                    "int _foo = 5; int _mumble(void) { return 1; }"}):
        checks.equal(f"{ctf.path}: weak symbols", ctf.symbols(),
                     {"foo": "int", "_foo": "int", "mumble": "() int", "_mumble": "() int"})


def failures():
    missing, no_c = "conversion failed due to missing debug data", "No C source to convert from"

    def make(name, flags):
        text = {
            ".c": f"int {Path(name).stem};",
            ".cc": "struct bar { char *tar; } b;",
            ".s": ".globl f\nf: ret"
        }
        return compiled(name, "" if name == "empty.c" else text[Path(name).suffix], flags, COMPILER)

    for name, flags, phrase, excuse in (
        ("empty.c", "", missing, "-m"),
        ("empty.c", DEBUG, missing, "-m"),
        ("plain.c", "", missing, "-m"),
        ("class.cc", "", no_c, "-i"),
        ("class.cc", DEBUG, no_c, "-i"),
        ("code.s", "", no_c, "-i"),
    ):
        call("illumos", f"ctfconvert {excuse} {(path := make(name, flags))}")
        checks.equal(f"CTF after {excuse} on {name}", has_ctf(path), False)
        call("illumos", f"ctfconvert {path}", 1, phrase)
        exists("after a failure", path, False)

    good = make("good.c", DEBUG)
    others = {"plain.c": "", "class.cc": "", "klass.cc": DEBUG, "code.s": ""}
    objects = {name: make(name, flags) for name, flags in others.items()}
    for command, phrase in (("ctfconvert {} joined.o", missing),
                            ("ctfmerge {} -o joined.o {} {}", "File does not contain CTF data")):
        for name, other in objects.items():
            for option in "", "-m":
                fails = name == "plain.c" and not option
                run(f"ld -r -o joined.o {other} {good}")
                call("illumos", command.format(option, other, good), int(fails),
                     phrase if fails else ())
                if not fails:
                    checks.equal(f"{command} beside {name}",
                                 Ctf("joined.o").symbols(), {"good": "int"})
        call("illumos", f"ctfconvert {good}")


for width in 32, 64:
    for rule in numbers, bit_fields, enums_and_forwards, functions, qualifiers:
        rule(width)
programs()
failures()
checks.finish()
