"""Installs into a scratch directory, then builds and runs a C program there through pkg-config.

The arguments are the meson program, the build directory and the value of the option rpath.
"""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

import elf_facts
from build_facts import CC, INCLUDE_DIR, SANITIZE, SANITIZED
from harness import Checks, Library, find_compiler, run

CONSUMER = Path(__file__).with_name("consumer.c")


def pkg_config(stage, package, *options):
    (description,) = stage.rglob(f"{package}.pc")
    variables = {"PKG_CONFIG_PATH": str(description.parent), "PKG_CONFIG_SYSROOT_DIR": str(stage)}
    command = ["pkg-config", "--cflags", "--libs", *options, package]
    return shlex.split(run(command, env=os.environ | variables))


def check_consumer(checks, stage, package, static, data):
    what = f"{package}, {'static' if static else 'shared'}"
    flags = pkg_config(stage, package, *(["--static"] if static else []))
    if static:
        flags = [f"-l:{package}.a" if flag == f"-l{package[3:]}" else flag for flag in flags]
    if package == "libctf":
        flags.append("-DOPEN_FILES")
    if SANITIZED:
        flags.append(f"-fsanitize={SANITIZE}")

    # GNU's headers and libraries may be on the default paths, so see which ones were used.
    program, used = stage.parent / "consumer", stage.parent / "consumer.d"
    trace = run([*CC, CONSUMER, *flags, "-MD", "-MF", used, "-Wl,--trace", "-o", program])
    paths = re.findall(r"/\S*/(?:ctf[\w-]*\.h|libctf[\w-]*\.(?:a|so))\b", used.read_text() + trace)
    library = f"{package}.{'a' if static else 'so'}"
    expected = {"ctf.h", "ctf-api.h", "ctf-ext.h", library}
    checks.equal(f"{what}: files used", {Path(path).name for path in paths}, expected)
    for path in paths:
        checks.expect(Path(path).is_relative_to(stage), f"{what}: used {path}")

    needed = [name for name in elf_facts.dynamic_strings(program, "NEEDED") if "ctf" in name]
    checks.equal(f"{what}: needs", needed, [] if static else [f"{package}.so.0"])
    if static:
        output = run([program, data])
    else:
        (installed,) = stage.rglob(f"{package}.so.0")
        output = Library("installed", installed.parent, {}).output([program, data])
    checks.equal(f"{what}: output", output, "agrees\n")


def check_tool(checks, stage, has_rpath):
    """The stage is not the prefix that the build was given, so this is a moved installation."""
    for tool in stage.rglob("ctftool"):
        if not has_rpath:
            paths = [elf_facts.dynamic_strings(tool, tag) for tag in ("RPATH", "RUNPATH")]
            checks.equal("ctftool: search paths", paths, [[], []])
            continue
        (library,) = stage.rglob("libctf.so.0")
        loaded = re.search(r"libctf\S* => (\S+)", run([tool], env={"LD_TRACE_LOADED_OBJECTS": "1"}))
        checks.expect(library.samefile(loaded[1]), f"ctftool loads {loaded[1]}")
        checks.expect(run([tool, "--version"], env={}).startswith("ctftool "), "ctftool's version")


def main(meson, build, rpath, scratch):
    stage = scratch / "stage"
    run([meson, "install", "-C", build, "--no-rebuild", "--destdir", stage])

    consumer_object = find_compiler("gcc").compile(CONSUMER, scratch, f"-I{INCLUDE_DIR}")
    section = scratch / "consumer.ctf"
    run(["objcopy", f"--dump-section=.ctf={section}", consumer_object, scratch / "unused.o"])

    checks = Checks()
    for package, data in (("libctf", consumer_object), ("libctf-nobfd", section)):
        for static in (False, True):
            check_consumer(checks, stage, package, static, data)
    check_tool(checks, stage, rpath == "true")
    checks.finish()


with tempfile.TemporaryDirectory() as directory:
    main(*sys.argv[1:], Path(directory).resolve())
