"""Installs into a scratch directory, then builds and runs a C program through pkg-config and CMake.

The arguments are the meson program, the build directory and the value of the option rpath.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import elf_facts
from build_facts import CC, DWARF_LIBRARY, INCLUDE_DIR, SANITIZE, SANITIZED
from harness import Checks, Library, find_compiler, require_program, run

CONSUMER = Path(__file__).with_name("consumer.c")
CMAKE_PROJECT = CONSUMER.parents[1] / "installed/cmake"
MACROS = {"libctf": ["-DOPEN_FILES"], "libctf-nobfd": [], "libctf-dwarf": ["-DFROM_DWARF"]}


def pkg_config(stage, package, *options):
    (description,) = stage.rglob(f"{package}.pc")
    variables = {"PKG_CONFIG_PATH": str(description.parent), "PKG_CONFIG_SYSROOT_DIR": str(stage)}
    command = ["pkg-config", "--cflags", "--libs", *options, package]
    return shlex.split(run(command, env=os.environ | variables))


def check_consumer(checks, stage, package, static, data):
    what = f"{package}, {'static' if static else 'shared'}"
    flags = pkg_config(stage, package, *(["--static"] if static else []))
    flags += MACROS[package]
    if static:
        flags = [re.sub(r"^-l(ctf.*)", r"-l:lib\1.a", flag) for flag in flags]
    if SANITIZED:
        flags.append(f"-fsanitize={SANITIZE}")

    # GNU's headers and libraries may be on the default paths, so see which ones were used.
    program, used = stage.parent / "consumer", stage.parent / "consumer.d"
    trace = run([*CC, CONSUMER, *flags, "-MD", "-MF", used, "-Wl,--trace", "-o", program])
    paths = re.findall(r"/\S*/(?:ctf[\w-]*\.h|libctf[\w-]*\.(?:a|so))\b", used.read_text() + trace)
    libraries, expected = [package], {"ctf.h", "ctf-api.h", "ctf-ext.h"}
    if package == "libctf-dwarf":
        libraries.append("libctf")
        expected.add("ctf-dwarf.h")
    expected |= {f"{name}.{'a' if static else 'so'}" for name in libraries}
    checks.equal(f"{what}: files used", {Path(path).name for path in paths}, expected)
    for path in paths:
        checks.expect(Path(path).is_relative_to(stage), f"{what}: used {path}")

    needed = [name for name in elf_facts.dynamic_strings(program, "NEEDED") if "ctf" in name]
    checks.equal(f"{what}: needs", needed, [] if static else [f"{n}.so.0" for n in libraries])
    if static:
        output = run([program, data])
    else:
        (installed,) = stage.rglob(f"{package}.so.0")
        output = Library("installed", installed.parent, {}).output([program, data])
    checks.equal(f"{what}: output", output, "agrees\n")


def check_cmake(checks, stage, inputs):
    """The project asks for the release that it is given, and builds a program on each target."""
    (config,) = stage.rglob("libctf-config.cmake")
    prefix = next(path for path in config.parents if (path / "include").exists())
    if "lib64" in config.parts:
        prefix = config.parents[1]  # Debian's CMake does not look there.
    build, cmake = stage.parent / "cmake", require_program("cmake")
    configure = [cmake, "-GNinja", "-S", CMAKE_PROJECT, "-B", build,
                 f"-DCMAKE_PREFIX_PATH={prefix}",
                 f"-DCMAKE_C_FLAGS={f'-fsanitize={SANITIZE}' if SANITIZED else ''}"]
    refusal = subprocess.run([*configure, "-DRELEASE=99"], capture_output=True, text=True)
    checks.expect('requested version "99"' in " ".join(refusal.stderr.split()), refusal.stderr)
    run([*configure, "-DRELEASE=0.1"])
    run([cmake, "--build", build])
    for package, data in inputs.items():
        for suffix in ("", "-static"):
            program = build / f"{package[3:]}{suffix}"
            listing = run([program], env={"LD_TRACE_LOADED_OBJECTS": "1"})
            loaded = re.findall(r"libctf\S* => (/\S+)", listing)
            checks.equal(f"CMake, {program.name}: is shared", bool(loaded), not suffix)
            checks.expect(all(Path(path).is_relative_to(stage) for path in loaded), listing)
            checks.equal(f"CMake, {program.name}", run([program, data]), "agrees\n")


def check_documents(checks, stage):
    (share,) = (path.parent for path in stage.rglob("share/doc"))
    names = ["doc/libctf/NEWS", "doc/libctf/docs/guide.md", "doc/libctf/examples/own_types.c"]
    if any(stage.rglob("bin/ctftool")):
        names += ["bash-completion/completions/ctftool", "zsh/site-functions/_ctftool"]
    for name in names:
        checks.expect((share / name).is_file() and (share / name).stat().st_size, f"no {name}")


def check_tool(checks, stage, has_rpath):
    """The stage is not the prefix that the build was given, so this is a moved installation."""
    for tool in stage.rglob("bin/ctftool"):
        if not has_rpath:
            paths = [elf_facts.dynamic_strings(tool, tag) for tag in ("RPATH", "RUNPATH")]
            checks.equal("ctftool: search paths", paths, [[], []])
            continue
        listing = run([tool], env={"LD_TRACE_LOADED_OBJECTS": "1"})
        for soname in ["libctf.so.0"] + (["libctf-dwarf.so.0"] if DWARF_LIBRARY else []):
            (library,) = stage.rglob(soname)
            loaded = re.search(rf"{soname} => (/\S+)", listing)
            checks.expect(loaded and library.samefile(loaded[1]), f"ctftool loads:\n{listing}")
        checks.expect(run([tool, "--version"], env={}).startswith("ctftool "), "ctftool's version")


def check_sun_tools(checks, stage, has_rpath):
    programs = sorted(stage.rglob("libexec/libctf/*/*"))
    expected = [(system, name) for system in ("freebsd", "illumos", "netbsd")
                for name in ("ctfconvert", "ctfdump", "ctfmerge")]
    checks.equal("Sun's commands", [path.parts[-2:] for path in programs], expected)
    checks.equal("their pages", len([*stage.rglob("man1/ctf[cdm]*.1")]), 3)
    (library,) = stage.rglob("libctf.so.0")
    for program in programs if has_rpath else []:
        loaded = re.search(r"libctf.so.0 => (/\S+)",
                           run([program], env={"LD_TRACE_LOADED_OBJECTS": "1"}))
        checks.expect(loaded and library.samefile(loaded[1]), f"{program} loads another library")


def main(meson, build, rpath, scratch):
    stage = scratch / "stage"
    run([meson, "install", "-C", build, "--no-rebuild", "--destdir", stage])

    consumer_object = find_compiler("gcc").compile(CONSUMER, scratch, "-g", f"-I{INCLUDE_DIR}")
    section = scratch / "consumer.ctf"
    run(["objcopy", f"--dump-section=.ctf={section}", consumer_object, scratch / "unused.o"])

    checks = Checks()
    inputs = {"libctf": consumer_object, "libctf-nobfd": section}
    if DWARF_LIBRARY:
        inputs["libctf-dwarf"] = consumer_object
    for package, data in inputs.items():
        for static in (False, True):
            check_consumer(checks, stage, package, static, data)
    check_cmake(checks, stage, inputs)
    check_documents(checks, stage)
    check_tool(checks, stage, rpath == "true")
    if Path(build, "tools/sun/illumos/ctfdump").exists():
        check_sun_tools(checks, stage, rpath == "true")
    checks.finish()


with tempfile.TemporaryDirectory() as directory:
    main(*sys.argv[1:], Path(directory).resolve())
