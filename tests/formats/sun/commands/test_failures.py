"""Each system's exit status, and what is left of the files, when a command fails."""

import os
import random
import resource
import shutil
import signal
import subprocess
from pathlib import Path

from commands import CLASSIC, ENVIRONMENT, SYSTEMS, call, checks, compiled, converted, exists
from commands import linked, run, words
from reading import Ctf

SOURCE = "struct s { int a; long b; } thing; int get(struct s *p) { return p->a; }"


def leaves(system, line, victim, is_kept, status=1, says=(), **options):
    """The victim is either gone or as it was, and no other file has come."""
    before, files = Path(victim).read_bytes(), set(os.listdir())
    call(system, line, status, says, **options)
    checks.equal(f"{system}: {line}: files", set(os.listdir()),
                 files - (set() if is_kept else {victim}))
    if is_kept and Path(victim).exists():
        checks.expect(
            Path(victim).read_bytes() == before, f"{system}: {line}: {victim} has changed")


def nothing_to_convert(system):
    lead = "ctfconvert: " if system == "illumos" else "ERROR: ctfconvert: "
    status = int(system != "freebsd")
    cases = {"": system == "freebsd", "-o other.o": True, "-o ./plain.o": system != "illumos"}
    for option, is_kept in (cases | ({"-k": True} if system == "illumos" else {})).items():
        leaves(system, f"ctfconvert -l l {option} {compiled('plain.c', SOURCE, '')}", "plain.o",
               is_kept, status, lead)
    Path("lto.o").write_bytes(b"BC\xc0\xde" + bytes(60))
    leaves(system, "ctfconvert -l l lto.o", "lto.o", system == "freebsd", status,
           "doesn't have type data")


def nothing_to_merge(system):
    assembler, plain = compiled("code.s", ".globl f\nf: ret"), compiled("plain.c", SOURCE, "")
    good = converted(system, "good.c", "int good;")
    is_kept = system == "freebsd"
    leaves(system, f"ctfmerge -t -l l -o {linked('t.so', assembler)} {assembler}", "t.so", True, 0)
    leaves(system, f"ctfmerge -t -l l -o t.so {good} {plain}", "t.so", is_kept, 1,
           "plain.o: File does not contain CTF")
    if system in CLASSIC:
        leaves(system, f"ctfmerge -l l -o {linked('t.so', plain)} {plain}", "t.so", is_kept,
               int(not is_kept), "No ctf sections found")
        call(system, f"ctfmerge -l l -o {linked('t.so', good, plain)} {good} {plain}")
        checks.equal(f"{system}: without -t", Ctf("t.so").symbols(), {"good": "int"})


def bad_input(system):
    is_kept = system == "freebsd"
    whole = Path(compiled("whole.c", SOURCE)).read_bytes()
    Path("junk").write_bytes(b"\xff" * 40)
    run("objcopy --update-section .debug_info=junk whole.o junk.o")
    damaged = {"no ELF file": b"text\n", "cut short": whole[:-100], "header is damaged": whole[:20],
               "CTF conversion failed": Path("junk.o").read_bytes()}
    for says, data in damaged.items():
        Path("bad.o").write_bytes(data)
        leaves(system, "ctfconvert -l l bad.o", "bad.o", is_kept, says=says)
    Path("script").write_text("#!/bin/sh\n")
    leaves(system, "ctfconvert -i -l l script", "script", True, 0)
    for path, says in (("absent", "No such file"), (".", "no regular file"),
                       ("/dev/null", "no regular file")):
        call(system, f"ctfconvert -l l {path}", 1, says)

    good = converted(system, "good.c", SOURCE)
    Path("lib.a").unlink(missing_ok=True)
    run(f"ar rc lib.a {good}")
    run(f"ar rcT thin-{system}.a {good}")
    library = Path("lib.a").read_bytes()
    Path("short.a").write_bytes(library[:-200])
    Path("trailing.a").write_bytes(library + b"no header" * 9)
    run(f"objcopy --update-section .SUNW_ctf=junk {good} junk.o")
    narrow = converted(system, "narrow.c", SOURCE, "-g -m32")
    for arguments, says in {
            "absent": "absent: No such file",
            "junk": "no ELF file",
            "junk.o": "junk.o: ",
            "short.a": "cut short",
            "trailing.a": "damaged",
            f"thin-{system}.a": "thin library",
            narrow: "differ in size",
            "-d junk.o": "junk.o: ",
            "-d whole.o": "does not contain CTF"
    }.items():
        leaves(system, f"ctfmerge -l l -o {linked('t.so', good)} {good} {arguments}", "t.so",
               is_kept, says=says)
    if system == "illumos":
        leaves(system, f"ctfmerge -d absent -o {linked('t.so', good)} {good}", "t.so", False,
               says="No such file")
    leaves(system, f"ctfmerge -l l -d {linked('t.so', good)} -o ./t.so {good}", "t.so", True, 2,
           "would replace the parent")
    call(system, f"ctfmerge -l l -o absent {good}", 1, "absent: No such file")


def variables():
    good = converted("netbsd", "good.c", SOURCE)
    for system in "netbsd", "illumos":
        leaves(system, f"ctfmerge -l l -o {linked('t.so', good)} absent", "t.so",
               system == "netbsd", says="absent", variables={"CTFMERGE_TERMINATE_NO_UNLINK": "1"})
    leaves("netbsd", f"ctfmerge -c absent {linked('t.so', good)}", "t.so", True, says="absent")
    leaves("freebsd", "ctfmerge -l l -o t.so absent", "t.so", True, -signal.SIGABRT, "absent",
           variables={"CTF_ABORT_ON_TERMINATE": "1"},
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))


def failed_writes(system):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    good = converted(system, "good.c", SOURCE)
    for line, victim in ((f"ctfconvert -l l {compiled('a.c', SOURCE)}", "a.o"),
                         (f"ctfmerge -l l -o {linked('t.so', good)} {good}", "t.so")):
        leaves(system, line, victim, system == "freebsd", says="File too large", preexec_fn=limit)
    leaves(system, f"ctfconvert -l l -o absent/a.o {compiled('a.c', SOURCE)}", "a.o", True,
           says="No such file")

    os.chmod("a.o", 0o751)
    os.link("a.o", cached := f"cached-{system}.o")
    plain = Path(cached).read_bytes()
    call(system, "ctfconvert -l l -o b.o a.o")
    call(system, "ctfconvert -l l a.o")
    checks.equal(f"{system}: modes", [os.stat(name).st_mode & 0o777 for name in ("a.o", "b.o")],
                 [0o751] * 2)
    checks.expect(
        Path("a.o").read_bytes() == Path("b.o").read_bytes(), f"{system}: -o gives other bytes")
    checks.expect(Path(cached).read_bytes() == plain, f"{system}: a hard link has changed too")


def signals(system):
    """The command waits at a pipe, which it takes for the parent."""
    good = converted(system, "good.c", SOURCE)
    os.mkfifo(pipe := f"pipe-{system}")
    for number in signal.SIGINT, signal.SIGQUIT, signal.SIGTERM:
        if system == "illumos" and number != signal.SIGTERM:
            continue
        before = Path(linked("t.so", good)).read_bytes()
        with subprocess.Popen(words(system, f"ctfmerge -l l -d {pipe} -o t.so {good}"),
                              env=ENVIRONMENT, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
            with open(pipe, "w"):
                process.send_signal(number)
                checks.equal(f"{system}: status after {number}", process.wait(),
                             -number if system == "illumos" else 1)
        exists(f"{system}: after {number}", "t.so", system != "netbsd")
        checks.expect(system == "netbsd" or Path("t.so").read_bytes() == before,
                      "the target has changed")


def limits():
    def structs(prefix, count):
        text = "".join(f"struct {prefix}{at} {{}};" for at in range(count))
        return compiled(f"{prefix}.c", f"{text} int {prefix};",
                        "-g -fno-eliminate-unused-debug-types")

    call("illumos", f"ctfconvert -k {structs('many', 33000)}", 1,
         ["33001 types", "32767", "-d ", "version 3"])
    call("freebsd", "ctfconvert -l l many.o")
    checks.equal("version 3", len(Ctf("many.o").own), 33001)
    for name in "left", "right":
        call("netbsd", f"ctfconvert -l l {structs(name, 20000)}")
    call("netbsd", f"ctfmerge -l l -o {linked('t.so', 'left.o', 'right.o')} left.o right.o", 1,
         "40001 types")
    call("netbsd", f"ctfmerge -l l -w left.o -o {linked('t.so', 'right.o')} right.o", 1,
         "40001 types")
    call("netbsd",
         f"ctfmerge -l l -d left.o -o {linked('t.so', 'left.o', 'right.o')} left.o right.o")
    checks.equal("the way out", len(Ctf("t.so").own), 20000)

    names = [f"n{at}" for at in range(1024)]
    compiled("long.c", f"enum e {{ {', '.join(names)} }} v;")
    call("illumos", "ctfconvert -k long.o", 1, ["enum e", "1023", "-s"])
    for system, option in ("illumos", "-s"), ("netbsd", ""):
        call(system, f"ctfconvert {option} -l l -o cut.o long.o", says=["WARNING", "enum e"])
        checks.equal(f"{system}: a cut enum",
                     Ctf("cut.o").named("enum e").items, list(zip(names[:1023], range(1023))))
    compiled("wide.c", f"struct s {{ char {', '.join(names)}; }} v;")
    call("illumos", "ctfconvert -s wide.o", 1, ["struct s", "1023"])


def random_damage():
    """Whatever a byte is changed to, a command ends with a status of its own."""
    generator = random.Random(1)
    shutil.copy(compiled("whole.c", SOURCE, "-g3"), "dwarf.o")
    call("freebsd", "ctfconvert -g -l l whole.o")
    for _ in range(3040 if os.environ.get("LIBCTF_THOROUGH") else 40):
        for system, source, line in (
            ("freebsd", "dwarf.o", "ctfconvert -l l bad.o"),
            ("netbsd", "whole.o", "ctfmerge -t -l l -w bad.o -o bad.o bad.o"),
            ("illumos", "whole.o", "ctfdump bad.o"),
            ("illumos", "whole.o", "ctfdump -c bad.o"),
        ):
            data = bytearray(Path(source).read_bytes())
            # The section headers, and the CTF before them.
            for _ in range(generator.randint(1, 4)):
                data[-generator.randint(1, 3500)] = generator.choice(
                    (0, 1, 2, 255, generator.randrange(256)))
            Path("bad.o").write_bytes(data)
            result = subprocess.run(words(system, line), env=ENVIRONMENT, capture_output=True,
                                    timeout=60)
            checks.expect(result.returncode in (0, 1) and b"Sanitizer" not in result.stderr,
                          f"{line}: status {result.returncode}: {result.stderr}")


for each in SYSTEMS:
    for case in nothing_to_convert, nothing_to_merge, bad_input, failed_writes, signals:
        case(each)
for case in variables, limits, random_damage:
    case()
checks.finish()
