"""The options of ctfconvert and ctfmerge that no makefile's usual line has."""

import re
import shutil
import subprocess
from pathlib import Path

import harness
from commands import CLASSIC, ENVIRONMENT, ROOT, SYSTEMS, call, checks, compiled
from commands import converted, exists, has, has_ctf, has_dwarf, linked, run, section_names, words
from reading import Ctf
from sun_files import FIXTURES

PLACEHOLDER = "*** No Label Provided ***"


def label_names(path):
    return [name for name, _ in Ctf(path).labels]


def usage():
    lines = {
        "illumos": [
            "ctfconvert -g x", "ctfconvert -v x", "ctfmerge -s -o x y", "ctfmerge -c x y",
            "ctfmerge -d p -D l -o x y", "ctfmerge -w old -o x y"
        ],
        "freebsd": [
            "ctfconvert x", "ctfconvert -l l -k x", "ctfconvert -l l -X x", "ctfmerge -o x y",
            "ctfmerge -l l -m -o x y", "ctfmerge -l l -j 2 -o x y", "ctfmerge -l l -S 2 -o x y",
            "ctfmerge -l l -w old -d p -o x y", "ctfmerge -l l -D l -o x y", "ctfmerge -c x",
            "ctfmerge -c -l l y x", "ctfmerge -c -s y x", "ctfdump -p p x"
        ],
        "netbsd": ["ctfconvert x", "ctfconvert -l l -m x", "ctfmerge -o x y"]
    }
    common = [
        "ctfconvert", "ctfconvert -l l x y", "ctfconvert x -l", "ctfconvert --help",
        "ctfmerge -l l x", "ctfmerge -l l -o x", "ctfdump", "ctfdump x y"
    ]
    Path("x").touch()
    for system in SYSTEMS:
        for line in common + lines[system]:
            call(system, line, 2, f"Usage: {line.split()[0]} ")
    for line in ("ctfconvert -j 0 x", "ctfconvert -j 1025 x", "ctfconvert -b 2x x",
                 "ctfmerge -j no -o x y"):
        call("illumos", line, 1, "invalid argument for -")
    exists("after a wrong command line", "x", True)


def manuals():
    for command in "ctfconvert", "ctfmerge", "ctfdump":
        page = (ROOT / "tools/sun" / f"{command}.1").read_text()
        described = {
            letter
            for line in re.findall(r"^\.TP\n(.*)", page, re.M)
            for letter in re.findall(r"\\-(\w)", line)
        }
        offered = set()
        for system in SYSTEMS:
            text = subprocess.run(words(system, command), env=ENVIRONMENT, capture_output=True,
                                  text=True).stderr
            offered |= set(re.findall(r"^  -(\w) ", text, re.M))
        checks.equal(f"options in the manual of {command}", described, offered)


def labels():
    for system, options, expected in (
            ("illumos", "-L UNSET", []), ("illumos", "-l one -L VERSION -j1 -b 7", ["release 1"]),
            ("freebsd", "-L UNSET", [PLACEHOLDER]), ("netbsd", "-gL VERSION -ltwo", ["two"])):
        call(system, f"ctfconvert {options} {compiled('a.c', 'int a;')}")
        checks.equal(f"{system} {options}", label_names("a.o"), expected)
        checks.equal(f"{system}: compression", Ctf("a.o").container.compressed, system == "illumos")
        call(system, f"ctfmerge -L UNSET -o {linked('a.so', 'a.o')} a.o")
        checks.equal(f"{system}: a merge", (label_names("a.so"), Ctf("a.so").container.compressed),
                     ([PLACEHOLDER] * (system != "illumos"), True))


def patches(system):
    """Three releases of a library, and modules that need only the first or the second."""
    old = converted(system, "old.c", "struct kept { int a; } kept; struct grown { int a; } grown;"
                                     "struct late *late; long gone(char c) { return c; }")
    new = converted(system, "new.c",
                    "struct grown { int a, b; } bigger; struct late { short s; } defined;")
    call(system, f"ctfmerge -l one -o {linked('one.so', old)} {old}")
    call(system, f"ctfmerge -l two -w one.so -o {linked('two.so', old, new)} {new}")
    one, two = Ctf("one.so"), Ctf("two.so")
    checks.equal(f"{system}: the old types", two.container.types[:len(one.own)],
                 one.container.types)
    checks.equal(f"{system}: labels", two.labels, [("one", len(one.own)), ("two", len(two.own))])
    checks.equal(f"{system}: the new types", sorted(two.spellings()[len(one.own):]),
                 ["short", "struct grown", "struct late"])
    checks.equal(f"{system}: symbols", two.symbols(),
                 one.symbols() | {
                     "bigger": "struct grown",
                     "defined": "struct late"
                 })
    call(system, f"ctfmerge -l three -w two.so -o two.so {old} {new}")
    checks.equal(f"{system}: in place",
                 Ctf("two.so").labels, two.labels + [("three", len(Ctf("two.so").own))])

    module = converted(system, "module.c",
                       "struct kept { int a; } mine; struct late { short s; } *ours;")
    for option, says, label in (("", (), "three"), ("-D two", (), "two"), ("-D one", (), "one"),
                                ("-D BASE", (), "one"),
                                ("-D nine", ["WARNING: ctfmerge: ", "'nine'"], "one")):
        call(system,
             f"ctfmerge -l mod -d ./two.so {option} -o {linked('module.so', module)} {module}",
             says=says)
        child = Ctf("module.so", "one.so" if label == "one" else "two.so")
        checks.equal(f"{system} {option}: parent", child.container.parent, ("two.so", label))
        checks.equal(f"{system} {option}: own structs",
                     [each for each in child.spellings() if each.startswith("struct")],
                     ["struct late"] * (label == "one"))
        checks.equal(f"{system} {option}: symbols", child.symbols(), {
            "mine": "struct kept",
            "ours": "* struct late"
        })
    call(system, f"ctfmerge -l l -w module.so -o {linked('x.so', module)} {module}", 1,
         "is a child of two.so")
    call(system, f"ctfmerge -l l -d absent -o {linked('x.so', module)} {module}",
         says="WARNING: ctfmerge: absent")
    checks.equal(f"{system}: without a parent", Ctf("x.so").is_child, False)

    for source, parent in ("two.so", None), ("module.so", "two.so"):
        copy = linked("copy.so", module, new, old)
        call(system, f"ctfmerge -c {source} {copy}")
        theirs, ours = Ctf(source, parent), Ctf(copy, parent)
        for subject in "types", "labels", "parent":
            checks.equal(f"{system}: {subject} of a copy", getattr(ours.container, subject),
                         getattr(theirs.container, subject))
        checks.equal(f"{system}: symbols of a copy", ours.symbols(), theirs.symbols())


def real_parents():
    """Our objects against what the real tools wrote, in the other version too."""
    for system, parent in (("illumos", "illumos-core.so"), ("freebsd", "freebsd3-core.so"),
                           ("freebsd", "freebsd2-twolabels.so")):
        run(f"gcc -g -fPIC -c {FIXTURES}/inputs/plugin.c")
        call(system, "ctfconvert -l l plugin.o")
        call(system,
             f"ctfmerge -l l -d {FIXTURES / parent} -o {linked('plugin.so', 'plugin.o')} plugin.o")
        child = Ctf("plugin.so", FIXTURES / parent)
        checks.equal(f"{parent}: symbols",
                     child.symbols()["plugin_attach"], "(* plugin_t, * node_t) int")
        checks.equal(f"{parent}: version", child.container.version,
                     Ctf(FIXTURES / parent).container.version)
        checks.expect("struct node" not in child.spellings(),
                      f"{parent}: struct node is in the child")
    call("freebsd", f"ctfmerge -l new -w {FIXTURES}/freebsd2-twolabels.so -o plugin.so plugin.o")
    checks.equal("version 2 within version 3",
                 Ctf("plugin.so").spellings()[:60],
                 Ctf(FIXTURES / "freebsd2-twolabels.so").spellings())


def dynamic_symbols(system):
    source = "static int own; int shown; char code(void) { return own; }"
    expected = {"shown": "int", "code": "() char"}
    linked("whole.so", compiled("d.c", source))
    call(system, "ctfconvert -s -l l whole.so")
    call(system, f"ctfmerge -s -l l -o {linked('merged.so', converted(system, 'd.c', source))} d.o")
    for path in "whole.so", "merged.so":
        checks.expect(".symtab" not in section_names(path), f"{system}: {path} keeps .symtab")
        checks.equal(f"{system}: {path}", Ctf(path).symbols(), expected)
        link = re.search(r"\.SUNW_ctf .* (\d+) +0 +4$", run(f"readelf -SW {path}"), re.M)[1]
        checks.equal(f"{system}: the link", section_names(path)[int(link) - 1], ".dynsym")
    call(system, f"ctfconvert -s -l l -o out.o {compiled('d.c', source)}", 1,
         "needs a dynamic symbol table")


def namesakes():
    """Functions that have one name after the link, and differ in size."""
    objects = []
    for folder, kind, body in ("one", "int", "x"), ("two", "double", "x * x + x / 3"):
        Path(folder).mkdir()
        source = f"static {kind} helper({kind} x) {{ return {body}; }} void *{folder} = helper;"
        objects.append(converted("freebsd", f"{folder}/util.c", source))
    objects.append(converted("freebsd", "versions.c", """
        char old(char x) { return x; }
        long new(long x, long y) { return x * y + x / y; }
        __asm__(".symver old, open@V1\\n.symver new, open@@V2");"""))
    Path("map").write_text("V1 { global: open; }; V2 { global: open; local: *; } V1;\n")
    for linker in "bfd", "gold", "lld":
        harness.require_program(f"ld.{linker}")
        for option, name, types in (("", "helper", ["(int) int", "(double) double"]),
                                    ("-s", "open", ["(char) char", "(long, long) long"])):
            linked("x.so", *objects, flags=f"-fuse-ld={linker} -Wl,--version-script=map")
            call("freebsd", f"ctfmerge {option} -l l -o x.so {' '.join(objects)}")
            found = [each for each in Ctf("x.so").typed_symbols() if each.name == name]
            checks.equal(f"{linker}: {name}, by size",
                         [each.type for each in sorted(found, key=lambda each: each.size)], types)


def classic_converter(system):
    call(system, f"ctfconvert -l l {compiled('a.c', 'int a;')}",
         variables={"STRIPSTABS_KEEP_STABS": "1"})
    checks.equal(f"{system}: the variable for -g", has_dwarf("a.o"), True)
    vector = compiled("v.c", "int v __attribute__((vector_size(16)));")
    has("-v", call(system, f"ctfconvert -vg -l l {vector}", says="vectors become arrays"),
        "distinct types")
    call(system, f"ctfconvert -l l {vector}")

    assembler, other = compiled("s.s", ".globl f\nf: ret"), compiled("k.cc", "int k;")
    for inputs, is_converted in ((f"a.o {assembler}", True), (f"a.o {other}", False),
                                 (other, False), (assembler, False)):
        compiled("a.c", "int a;")
        run(f"ld -r -o joined.o {inputs}")
        call(system, "ctfconvert -i -l l joined.o")
        checks.equal(f"{system} -i on {inputs}", has_ctf("joined.o"), is_converted)
    for name, flags in ("nothing.c", ""), ("nothing.c", "-g"), ("nothing.s", ""):
        call(system, f"ctfconvert -l l {(path := compiled(name, '', flags))}")
        checks.equal(f"{system}: an empty {name}", (Ctf(path).own, Ctf(path).labels),
                     ({}, [("l", 0)]))


def missing_lists():
    plain = [compiled(name, f"int v{at};", "")
             for at, name in enumerate(("b.c", "c.c", "crtx.c", "values-Xa.c"))]
    run(f"ld -r -o parts.o {compiled('a.c', 'int a;')} {' '.join(plain)}")
    for text, says in ((b"b.c\n#a.c\nc.c\n", ()), (b"\xef\xbb\xbfb.c \r\n\r\nc.c", ()),
                       (b"b.c\n#c.c\n", ["file c.c is missing", "missing debug data"]),
                       (b"b.c\nsrc/c.c\n", "only base names"),
                       ("b.c\nc.c\n".encode("utf-16"), "NUL byte")):
        Path("list").write_bytes(text)
        call("illumos", "ctfconvert -M list -o out.o parts.o", int(bool(says)), says)
    checks.equal("symbols with a list", Ctf("out.o").symbols(), {"a": "int"})
    call("illumos", "ctfconvert -M absent parts.o", 1, "absent: No such file")
    exists("after a bad list", "parts.o", True)

    run("objcopy --strip-symbol a.c a.o nameless.o")
    call("illumos", "ctfconvert -k nameless.o", 1, "No C source")
    call("illumos", "ctfconvert -f nameless.o")
    checks.equal("symbols with -f", Ctf("nameless.o").symbols(), {"a": "int"})


def cpu_fix():
    def cpu(last, rest=""):
        return compiled("cpu.c", f"{rest} struct cpu {{ int id; void *cpu_cyclic; {last} }} *cpu;")

    def members(path):
        ctf = Ctf(path)
        return ctf.named("struct cpu").size_or_type, ctf.members(ctf.named("struct cpu"))[3:]

    machine = "struct machcpu { long words[9]; } *machine;"
    for system, option in ("illumos", "-X"), ("freebsd", ""), ("netbsd", ""):
        for rest, spelling in ("", "forward machcpu"), (machine, "struct machcpu"):
            call(system, f"ctfconvert {option} -l l {cpu('long cpu_m_pad;', rest)}")
            checks.equal(f"{system}: cpu_m", members("cpu.o"), (24, [("cpu_m", spelling, 192)]))
            shutil.copy("cpu.o", f"cpu{len(rest)}.o")
        inputs = f"cpu0.o cpu{len(machine)}.o"
        call(system, f"ctfmerge -l l -o {linked('genunix', 'cpu.o')} {inputs}")
        checks.equal(f"{system}: merged", members("genunix"),
                     (24, [("cpu_m", "struct machcpu", 192)]))
        call(system, f"ctfmerge -l l -d genunix -o {linked('module', 'cpu0.o')} cpu0.o")
        checks.equal(f"{system}: a module's own types", Ctf("module", "genunix").spellings(), [])
        call(system,
             f"ctfconvert {option} -l l {cpu('long cpu_m_pad; struct machcpu cpu_m;', machine)}")
        checks.equal(f"{system}: the whole struct", members("cpu.o"),
                     (96, [("cpu_m", "struct machcpu", 192)]))

    call("illumos", f"ctfconvert {cpu('long cpu_m_pad;')}")
    checks.equal("without -X", members("cpu.o"), (24, []))
    for last in "long other;", "int cpu_m_pad;":
        call("netbsd", f"ctfconvert -l l -o out.o {cpu(last)}", 1, "cpu_m_pad")
        call("netbsd", "ctfconvert -l l -o out.o cpu.o", variables={"CTFCONVERT_PERMISSIVE": "1"})
        checks.equal("permissive", members("out.o"), (24, []))
        call("illumos", "ctfconvert -X cpu.o", says="WARNING")


def inputs(system):
    first = converted(system, "b_with_a_name_too_long_for_a_header.c", "short first;")
    second = converted(system, "a.c", "char second;")
    target = linked("both.so", first, second)
    call(system, f"ctfmerge -l l -o {target} {first} {second} {first}")
    checks.equal(f"{system}: order",
                 Ctf(target).spellings(), ["short", "char"][::1 if system == "illumos" else -1])
    Path("notes.txt").write_text("odd\n\n")
    Path("lib.a").unlink(missing_ok=True)
    run(f"ar rc lib.a notes.txt {first} {second}")
    call(system, f"ctfmerge -t -f {'-S 3' * (system == 'netbsd')} -l l -o {target} lib.a")
    checks.equal(f"{system}: a library",
                 Ctf(target).symbols(), {
                     "first": "short",
                     "second": "char"
                 })

    run(f"ld -r -o joined.o {first} {second}")
    run(f"objcopy -L first {converted(system, 'c.c', 'long before, first;')} moved.o")
    for name, says, types in (("joined.o", "joins several", ["char", "short"]),
                              ("moved.o", "has changed", ["long"])):
        call(system, f"ctfmerge -l l -o {linked('x.so', name)} {name}", says=says)
        checks.equal(f"{system}: {name}", (sorted(Ctf("x.so").spellings()), Ctf("x.so").symbols()),
                     (types, {}))


for case in usage, manuals, labels, real_parents, namesakes, missing_lists, cpu_fix:
    case()
for each in CLASSIC:
    for case in patches, dynamic_symbols, classic_converter:
        case(each)
for each in SYSTEMS:
    inputs(each)
checks.finish()
