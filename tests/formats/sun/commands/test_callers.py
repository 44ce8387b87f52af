"""The command lines of each system's makefiles and packagers. The argument is the compiler."""

import os
import shutil
import sys
from pathlib import Path

import harness
from commands import call, checks, compiled, exists, has_ctf, has_dwarf, linked, run, section_names
from reading import Ctf

COMPILER = harness.require_program(sys.argv[2])
ILLUMOS_FLAGS = "-gdwarf-2 -gstrict-dwarf"
SOURCES = {
    "main.c": "struct proc { int pid; struct proc *next; } first; int count(struct proc *);"
              "int main(void) { return count(&first); }",
    "list.c": "struct proc { int pid; struct proc *next; }; static long calls;"
              "int count(struct proc *p) { return calls++ + p->pid; }",
    "driver.c": "struct proc { int pid; struct proc *next; };"
                "struct soft { struct proc *owner; char unit; } soft;",
    "net.c": "struct packet { short length; } *queue;",
    "start.s": ".globl bare\n.type bare, @function\nbare: ret\n"
               '.section .note.GNU-stack, "", @progbits',
    "class.cc": "struct Class { int get() { return x; } int x; } object;"
                "int use() { return object.get(); }",
}
SYMBOLS = {
    "first": "struct proc",
    "main": "() int",
    "count": "(* struct proc) int",
    "calls": "long"
}
LABEL = "release 1"


def objects(system, command, names="main.c list.c", flags="-g"):
    """Compiles the files and runs the command on each. Returns their objects in one string."""
    made = [compiled(name, SOURCES[name], flags, COMPILER) for name in names.split()]
    for name in made if command else []:
        call(system, f"{command} {name}")
    return " ".join(made)


def check(what, path, label=LABEL, version=2, keeps_dwarf=True, symbols=SYMBOLS):
    ctf = Ctf(path)
    checks.equal(f"{what}: symbols", ctf.symbols(), symbols)
    checks.equal(f"{what}: labels", ctf.labels, [(label, len(ctf.own))])
    checks.equal(f"{what}: version", ctf.container.version, version)
    checks.equal(f"{what}: struct", ctf.members(ctf.named("struct proc")),
                 [("pid", "int", 0), ("next", "* struct proc", 64)])
    checks.equal(f"{what}: DWARF", has_dwarf(path), keeps_dwarf)
    checks.equal(f"{what}: sections",
                 section_names(path).index(".SUNW_ctf"),
                 len(section_names(path)) - 1)


def program(output, inputs):
    run(f"{COMPILER} -o {output} {inputs}")
    return output


def still_runs(path):
    checks.equal(f"{path} runs", harness.run([f"./{path}"]), "")


def illumos_kernel():
    convert = 'ctfconvert -X -l "5.11 test"'
    run(f"ar rc ipctf.a {objects('illumos', convert, 'net.c', ILLUMOS_FLAGS)}")
    inputs = objects("illumos", convert, flags=ILLUMOS_FLAGS)
    Path("base").mkdir()
    run(f"ld -r -o base/genunix {inputs}")
    call("illumos", f'ctfmerge -l "5.11 test" -o base/genunix {inputs} ipctf.a')
    check("genunix", "base/genunix", "5.11 test")
    checks.equal("from ipctf.a", Ctf("base/genunix").named("struct packet").size_or_type, 2)

    run(f"ld -r -o mod {objects('illumos', convert, 'driver.c', ILLUMOS_FLAGS)}")
    call("illumos", 'ctfmerge -l "5.11 test" -d base/genunix -o mod driver.o')
    module = Ctf("mod", "base/genunix")
    checks.equal("module: parent", module.container.parent, ("genunix", "5.11 test"))
    checks.equal("module: own types", sorted(module.spellings()), ["char", "struct soft"])
    checks.equal("module: symbols", module.symbols(), {"soft": "struct soft"})
    checks.equal("module: struct", module.members(module.named("struct soft")),
                 [("owner", "* struct proc", 0), ("unit", "char", 64)])

    # As wsdiff does.
    for path, parent in ("mod", "genunix"), ("base/genunix", "(anon)"):
        header = call("illumos", f"ctfdump -h {path}", says="WARNING" if path == "mod" else ())
        (line,) = (line for line in header.splitlines() if "cth_parname" in line)
        checks.equal(f"parent of {path}", line.split("=")[1].strip(), parent)
    checks.expect("struct soft {" in call("illumos", "ctfdump -c -p base/genunix mod"), "-c -p")


def illumos_userland():
    inputs = objects("illumos", "ctfconvert -L VERSION", flags=ILLUMOS_FLAGS)
    call("illumos", f"ctfmerge -t -f -L VERSION -o {linked('lib.so.1', inputs)} {inputs}")
    check("library", "lib.so.1")
    call("illumos", f"ctfmerge -L VERSION -o {program('merged', inputs)} {inputs}")
    whole = program("whole", objects("illumos", None, flags=ILLUMOS_FLAGS))
    call("illumos", f"ctfconvert -L VERSION {whole}")
    for path in "merged", whole:
        check("command", path)
        still_runs(path)

    offsets = objects("illumos", "ctfconvert -l ctfstabs", "main.c", ILLUMOS_FLAGS)
    check("genoffsets", offsets, "ctfstabs",
          symbols={name: SYMBOLS[name]
                   for name in ("first", "main")})


def freebsd():
    for debug in "", "-g":
        inputs = objects("freebsd", f"ctfconvert -L VERSION {debug}",
                         "main.c list.c start.s class.cc")
        checks.equal("DWARF of the objects", {*map(has_dwarf, inputs.split())}, {bool(debug)})
        call("freebsd", f"ctfmerge -L VERSION {debug} -o {program('out', inputs)} {inputs}")
        check(f"FreeBSD {debug}", "out", version=3, keeps_dwarf=bool(debug))
        still_runs("out")
    plain = objects("freebsd", None, "start.s", "")
    call("freebsd", f"ctfconvert -L VERSION {plain}",
         says="ERROR: ctfconvert: start.o doesn't have type")


def netbsd():
    for name, flags in ("main.c", "-g"), ("list.c", "-g"), ("start.s", ""), ("class.cc", "-g"):
        plain = objects("netbsd", None, name, flags)
        os.rename(plain, f"{plain}.o")
        call("netbsd", f"ctfconvert -g -L VERSION -o {plain} {plain}.o")
        checks.equal(f"CTF of {plain} and its source",
                     [has_ctf(plain), has_ctf(f"{plain}.o")], [True, False])
    run("ar rc libkern.a list.o start.o class.o")
    inputs = "main.o libkern.a"
    call("netbsd", f"ctfmerge -t -g -L VERSION -o {program('netbsd', inputs)} {inputs}")
    check("NetBSD", "netbsd")
    still_runs("netbsd")

    inputs = objects("netbsd", "ctfconvert -g -L VERSION")
    run(f"ld -r -o module.kmod {inputs}")
    call("netbsd", f"ctfmerge -t -L VERSION -o module.kmod {inputs}")
    check("NetBSD's module", "module.kmod", keeps_dwarf=False)


def installed_files():
    """Returns the one program that has DWARF, and then the other files."""
    Path("script").write_text("#!/bin/sh\n")
    Path("empty").touch()
    run(f"ar rc static.a {objects('illumos', None, flags=ILLUMOS_FLAGS)}")
    program("debugged", "main.o list.o")
    run("strip -o stripped debugged")
    program("plain", objects("illumos", None, flags=""))
    return "debugged", {
        "script": "no ELF",
        "empty": "no ELF",
        "static.a": "no ELF",
        "stripped": None,
        "plain": None
    }


def pkgsrc():
    good, others = installed_files()
    for option, failures in (("-i", {"plain": "missing debug data"}),
                             ("-m", {"stripped": "No C source"})):
        call("illumos", f"ctfconvert {option} -o f.XXX {good}")
        checks.equal(f"pkgsrc {option}", Ctf("f.XXX").symbols(), SYMBOLS)
        still_runs("f.XXX")
        os.remove("f.XXX")
        for name, message in (others | failures).items():
            message = None if option == "-i" and message == "no ELF" else message
            before = Path(name).read_bytes()
            call("illumos", f"ctfconvert {option} -o f.XXX {name}", int(bool(message)), message
                 or ())
            exists(f"pkgsrc {option} {name}", "f.XXX", False)
            checks.expect(Path(name).read_bytes() == before, f"{name} has changed")


def omnios():
    shutil.copy(objects("illumos", None, "net.c", ""), "foreign.o")
    partial = program("partial", f"{objects('illumos', None, flags=ILLUMOS_FLAGS)} foreign.o")
    Path("list").write_text("# from another package\nnet.c\n")
    for path, option in ("debugged", ""), (partial, "-Mlist"):
        call("illumos", f"ctfdump -h {path}", 1, "does not contain CTF")
        call("illumos", f"ctfconvert {option} -l name-1.0 -o tmp {path}")
        call("illumos", "ctfdump -h tmp")
        check("OmniOS", "tmp", "name-1.0")
    figures = call("illumos", "ctfdump -S tmp").splitlines()
    checks.equal("functions",
                 [line.split()[5] for line in figures if "number of functions" in line], ["2"])
    checks.equal("types", [line.split()[-1] for line in figures if "total number of types" in line],
                 [str(len(Ctf("tmp").own))])
    os.remove("tmp")
    call("illumos", "ctfconvert -Mlist -l name-1.0 -o tmp foreign.o")
    exists("without DWARF", "tmp", False)


for caller in illumos_kernel, illumos_userland, freebsd, netbsd, pkgsrc, omnios:
    caller()
checks.finish()
