"""Debian's debug packages convert, and agree with libdw, pahole and Linux.

Usage: debian_files.py CTFTOOL ORACLE ROOT

scripts/check-debian-dwarf runs this.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import btf_files
import building
import harness
import layouts

CTFTOOL, ORACLE, ROOT = (Path(path).resolve() for path in sys.argv[1:])
DEBUG = ROOT / "usr/lib/debug"
# For each package, a struct that some file of it has.
LANDMARKS = {"libc6-dbg": "_IO_FILE_plus", "python3.11-dbg": "_typeobject",
             "perl-debug": "interpreter"}
checks = harness.Checks()
environment = harness.our_library().environment() | {"LIBCTF_DEBUG_DIRS": str(DEBUG)}


def call(*command):
    return subprocess.run(command, env=environment, capture_output=True, text=True,
                          errors="replace")


def ctftool(*arguments):
    return harness.run([CTFTOOL, *arguments], env=environment)


def convert(path, form, output, *options):
    ctftool("convert", "--from", "dwarf", "--format", form, *options, "-o", output, path)
    return Path(output)


def only(pattern):
    found = list(DEBUG.glob(pattern))
    return found[0] if len(found) == 1 else sys.exit(f"{DEBUG} has {len(found)} like {pattern}")


def ask_oracle(path):
    link = call("readelf", "-p", ".gnu_debugaltlink", path).stdout
    second = re.search(r"\] +/(usr/\S+)", link)
    result = call(ORACLE, *["-a", ROOT / second[1]] if second else [], path)
    checks.expect(result.returncode == 0, f"{path}: {result.stdout}{result.stderr}")
    return result.stdout.strip()


def has_c_types(path):
    listing = call("readelf", "--debug-dump=info,no-follow-links", path).stdout
    return any(re.search(r"DW_AT_language.*\((ANSI )?C\d*\)", unit) and "DW_AT_type" in unit
               for unit in listing.split("Compilation Unit @"))


def try_programs():
    paths = [*sorted(DEBUG.glob(".build-id/*/*.debug")), ROOT / "usr/bin/python3.11d",
             ROOT / "usr/bin/debugperl"]
    paths = [path for path in paths if ".debug_info" in call("readelf", "-SW", path).stdout]
    structs, converted = set(), 0
    for path in paths:
        result = call(CTFTOOL, "convert", "--from", "dwarf", "--format", "btf", "-o", "out", path)
        if result.returncode != 0:
            checks.expect(result.returncode == 1 and not has_c_types(path), result.stderr)
            continue
        structs |= {layout.name for layout in layouts.Btf("out").layouts()}
        ctftool("check", convert(path, "gnu", "out"))
        ask_oracle(path)
        converted += 1
    for package, name in LANDMARKS.items():
        checks.expect(name in structs, f"no file has struct {name}: is {package} in {ROOT}?")
    print(f"{converted} files converted; {len(paths) - converted} have no types in C")


def by_pahole(path, output, *options):
    building.command("pahole", "-j", "--btf_gen_floats", f"--btf_encode_detached={output}",
                     *options, path)
    return output


def expect_within(what, expected, found):
    checks.expect(expected, f"pahole finds nothing for {what}")
    btf_files.nothing_in(checks, f"{what} lacks what pahole has", expected - found)
    print(f"{what}: compared with pahole's {len(expected)}")


def per_cpu_variables(btf):
    return {(btf.records[each["type_id"]]["name"], each["offset"], each["size"])
            for record in btf.records.values() if record["name"] == ".data..percpu"
            for each in record["vars"]}


def try_kernel():
    kernel, module = only("boot/vmlinux-*"), only("lib/modules/*/kernel/fs/xfs/xfs.ko")
    for path in (kernel, module):
        print(f"{path.name}: {ask_oracle(path)}")
    base, their_base = convert(kernel, "btf", "vmlinux.btf"), by_pahole(kernel, "pahole.btf")
    theirs, ours = layouts.Btf(their_base), layouts.Btf(base)
    expect_within("vmlinux", theirs.layouts(), ours.layouts())
    expect_within("vmlinux's per-CPU variables", per_cpu_variables(theirs), per_cpu_variables(ours))

    theirs = layouts.Btf(by_pahole(module, "pahole-xfs.btf", f"--btf_base={their_base}"),
                         their_base)
    expected = theirs.layouts(theirs.own)
    split = layouts.Btf(convert(module, "btf", "xfs.btf", "--uniquify", base), base)
    expect_within("xfs.ko as split BTF", expected, split.layouts())
    btf_files.nothing_in(checks, "xfs.ko repeats the kernel's structs",
                         {each.name for each in split.layouts(split.own)}
                         - {each.name for each in expected})

    parent = convert(kernel, "gnu", "vmlinux.ctf", "--no-compress")
    child = convert(module, "gnu", "xfs.ctf", "--no-compress", "--uniquify", parent)
    ctftool("check", "--parent", parent, child)
    expect_within("xfs.ko as a child", expected, layouts.of_gnu(child, parent=parent))
    return [base, convert(module, "btf", "xfs-whole.btf")]


def ask_linux(paths):
    if not os.environ.get("LIBCTF_SHARED"):
        print("Linux is not asked: LIBCTF_SHARED is not set")
        return
    kernel = btf_files.kernel_file("vmlinuz")
    result = subprocess.run([kernel.parents[1] / "kernel-judge" / "judge", kernel, *paths],
                            capture_output=True, text=True, errors="replace")
    print(result.stdout, end="")
    checks.expect(result.returncode == 0 and result.stdout.count("BTF ok") == len(paths),
                  f"Linux does not accept them all {result.stderr}")


if __name__ == "__main__":
    with building.scratch_directory():
        try_programs()
        ask_linux(try_kernel())
    checks.finish()
