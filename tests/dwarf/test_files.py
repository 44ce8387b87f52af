"""Files that mix compilers or languages, or lack something, convert or are refused with a reason.

Usage: test_files.py TOOL ORACLE
"""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import building
import claims
import graphs
import harness
import random_program
import truths
from building import command, compiled
from graphs import count_matching

checks = harness.Checks()
TOOL, ORACLE = graphs.Tool(sys.argv[1]), Path(sys.argv[2]).resolve()
NO_DATA, NOT_FOUND = "File does not contain CTF data.", os.strerror(errno.ENOENT)
SHARED = "struct shared { long first; unsigned short second[3]; char* third; double fourth; };"


def unit(name, *flags, **options):
    return compiled(f"{name}.c", f"{SHARED} struct {name} {{ struct shared in; }} {name};", *flags,
                    **options)


def linked(name, *objects):
    command("ld", "-shared", "--build-id", *objects, "-o", name)
    return name


def expect_refusal(path, error, *patterns):
    for graph in TOOL.graphs(path):
        checks.equal(f"{path}, {graph.form}", graph.error, error)
        for pattern in patterns:
            checks.expect(count_matching(pattern, graph.errors),
                          f"{path}: no error like {pattern} in {graph.errors} {graph.warnings}")


def expect_part(path, present, absent, *patterns):
    """Expects one warning, which matches every pattern."""
    for graph in TOOL.converted(path):
        what = f"{path}, {graph.form}"
        for name in present:
            checks.equal(f"{what}: {name}", graph.symbol(name), f"struct {name}")
        for name in absent:
            checks.expect(name not in graph.by_name and f"struct {name}" not in graph.roots,
                          f"{what} has {name}")
        checks.expect(len(graph.warnings) == bool(patterns) and
                      all(count_matching(each, graph.warnings) for each in patterns),
                      f"{what}: the warnings are {graph.warnings}")


def two_compilers():
    flags = ("-g", "-w", "-fPIC", f"-I{truths.INPUTS}", "-c", graphs.INPUTS / "traps.c", "-o")
    for compiler in ("gcc", "clang"):
        command(compiler, *flags, f"{compiler}.o")
    for graph in TOOL.converted(linked("both.so", "-z", "muldefs", "gcc.o", "clang.o")):
        names = [graph.name(key) for key in graph.types]
        wanted = [graph.name(key) for name in ("struct numbers", "struct widest")
                  for _, key, _, _ in graph.types[graph.roots[name]]["members"]]
        for name in (*wanted, "struct numbers", "struct widest", "struct bounds", "struct enums"):
            checks.equal(f"{graph.form}: types called {name}", names.count(name), 1)


def other_languages():
    others = [compiled("first.cc", "struct first { virtual ~first(); int& a; }; first::~first() {}",
                       "-g", compiler="clang"),
              compiled("second.cc", "struct second { int a; } second;", "-g", compiler="clang"),
              compiled("third.s", ".text\n.globl third\n.type third, @function\nthird: nop\n"
                       ".size third, 1", "-g")]
    expect_part(linked("mixed.so", others[0], unit("plain", "-g"), *others[1:]),
                ["plain"], ["first", "second", "third"], r"\b3\b")
    expect_refusal(linked("foreign.so", *others), NO_DATA, r"C\+\+", "assembler")


def no_types():
    expect_refusal(unit("bare"), NO_DATA, "-g")
    for compiler in ("gcc", "clang"):
        terse = compiled(f"{compiler}.c", "int terse; int act(int a) { return a; }", "-g1",
                         compiler=compiler)
        expect_refusal(terse, NO_DATA, "-g")
        for graph in TOOL.converted(linked("partly.so", terse, unit("full", "-g"))):
            checks.equal(f"beside {compiler} -g1, {graph.form}", set(graph.by_name), {"full"})
    expect_refusal(unit("bitcode", "-g", "-flto", compiler="clang"), NO_DATA, "-flto")
    expect_refusal("bare.c", "File is not in CTF or ELF format.")


def missing_dwo():
    for version in ("-gdwarf-4", "-gdwarf-5"):
        objects = [unit(name, version, "-gsplit-dwarf") for name in ("kept", "lost")]
        path = linked(f"split{version}.so", *objects)
        Path("lost.c.dwo").unlink()
        expect_part(path, ["kept"], ["lost"], r"lost\.c\.dwo")
        shutil.copy("kept.c.dwo", "lost.c.dwo")
        for graph in TOOL.converted(path):
            checks.equal("with another unit's .dwo", set(graph.by_name), {"kept"})
        for name in ("kept", "lost"):
            Path(f"{name}.c.dwo").unlink()
        expect_refusal(path, NOT_FOUND, r"\.dwo")


def moved_dwo():
    Path("built").mkdir()
    Path("built/moved.c").write_text("struct moved { int a; } moved;")
    command("gcc", "-g", "-gsplit-dwarf", "-fPIC", "-c", "moved.c", cwd="built")
    linked("built/moved.so", "built/moved.o")
    Path("built").rename("elsewhere")
    expect_part("elsewhere/moved.so", ["moved"], [])


def missing_second_file():
    objects = [unit(name, "-g") for name in ("left", "right")]
    # The second file then also has types that only the other two libraries use.
    strange = compiled("strange.c", "struct strange { long a, b, c, d, e; } strange;", "-g")
    for options in ([], ["-5"]):
        left, *others = (linked(f"{at}.so", *each) for at, each in enumerate(
            ([objects[0]], [objects[1], strange], [strange])))
        command("dwz", *options, "-m", "common.debug", "-M", "common.debug", left, *others)
        checks.expect("strange" in command("readelf", "-wi", "common.debug"), "dwz moved little")
        expect_part(left, ["left"], ["right", "strange"])
        Path("common.debug").unlink()
        expect_refusal(left, NOT_FOUND, r"common\.debug")
        command("dwz", *options, "-m", "common.debug", linked("a.so", strange),
                linked("b.so", strange))
        expect_refusal(left, NOT_FOUND, r"common\.debug")


def clones_in_partitions():
    """There the DIE of a clone has the clone's name, but the parameters of the original."""
    text = ("static __attribute__((noinline)) long scale(int by, long* p) { return by * *p; }\n"
            "long twice(long* p) { return scale(9, p) + scale(9, p + 1); }")
    command("gcc", "-g", "-O2", "-flto", "-flto-partition=max", "-shared", "-nostdlib", "-o",
            "parts.so", compiled("parts.c", text, "-g", "-O2", "-flto"))
    checks.expect("scale.constprop" in command("readelf", "-wi", "parts.so"), "there is no clone")
    for graph in TOOL.converted("parts.so"):
        checks.equal(f"the symbols, {graph.form}", set(graph.by_name), {"twice"})


def threads():
    """The types inside functions that this program has are also shown to libdw."""
    names = []
    for name, text in random_program.generate(3).sources.items():
        Path(name).write_text(f"#include <signal.h>\n#include <stdio.h>\n{text}")
        names.append(name)
    command("gcc", "-g", "-w", "-fPIC", "-fno-eliminate-unused-debug-types", "-c", *names)
    path = linked("many.so", "-z", "muldefs", *[f"{Path(name).stem}.o" for name in names] * 30)
    for form in graphs.FORMS:
        first, *others = (TOOL.written(path, form, LIBCTF_THREADS=count)
                          for count in ("1", "2", "3", "16"))
        checks.expect(first and all(each == first for each in others), f"{form}: the bytes differ")
    result = ask_oracle(path)
    checks.expect(result.returncode == 0, result.stdout + result.stderr)


def ask_oracle(*arguments):
    return subprocess.run([ORACLE, *arguments], env=harness.our_library().environment(),
                          capture_output=True, text=True)


def judges_see_differences():
    text = ("typedef const int t[2];\nenum e { E = 1 };\n"
            "struct s { t a; enum e b : 2; char c; } s;")
    first = compiled("first.c", text, "-g")
    for old, new in (("", ""), ("[2]", "[2][1]"), ("const", ""), ("= 1", "= 2"), (": 2", ": 3"),
                     ("char c", "char d"), ("char", "unsigned char")):
        second = compiled("second.c", text.replace(old, new), "-g")
        checks.equal(f"the oracle on {new!r} for {old!r}",
                     ask_oracle("-c", second, first).returncode, old != new)
        (graph,) = TOOL.converted(second, ["merged"])
        claimant = claims.Claimant(graph, text)
        claimant.has_type("s", graph.by_name["s"])
        refuted = claims.refuted(harness.find_compiler("gcc"), [], text, claimant.claims)
        checks.equal(f"the compiler on {new!r} for {old!r}", bool(refuted), old != new)


if __name__ == "__main__":
    for subject in (two_compilers, other_languages, no_types, missing_dwo, moved_dwo,
                    missing_second_file, clones_in_partitions, threads, judges_see_differences):
        with building.scratch_directory():
            subject()
    checks.finish()
