"""Headers of real files: compilers must give each type the size and offsets that the file has."""

import json
import re
import sys
from pathlib import Path

import harness
from btf import SAMPLES, bpftool
from layouts import check_header, clang, recorded_layouts
from tool import INPUTS, call, checks, has, installed_libc, only_dict, text


def judges(pointer_size):
    if pointer_size == 4:
        return [harness.find_compiler("i686"), clang("-target", "i686-linux-gnu")]
    return [harness.find_compiler("gcc"), clang()]


def check_file(path, parent=None, adjust=lambda layouts: None):
    options = ["--parent", parent] if parent else []
    # The status is 1 where FreeBSD's converter has written an impossible offset.
    (dumped,) = json.loads(call("dump", "--json", path, *options, status=None).stdout)["dicts"]
    layouts = recorded_layouts(dumped, parent and only_dict(parent))
    adjust(layouts)
    header = text("header", *options, path)
    # The source of Sun's samples has a bit-field that is too narrow for its enum.
    check_header(path, header, layouts, judges(dumped["pointer_size"]),
                 "-w" if dumped["dialect"] == "sun" else "-Werror")
    print(f"{path}: {len(layouts)} sizes, "
          f"{sum(len(each.offsets) + len(each.bit_fields) for each in layouts)} offsets")
    return header


def check_sun_file(path):
    """Their producers have faults, for which the tool must give a warning for each member."""
    parent = next(path.parent.glob(path.name.split("-")[0] +
                                   "-core.so")) if "plugin" in path.name else None
    said = call("header", *(["-p", parent] if parent else []), path).stderr.decode()
    lost = set(re.findall(r"member '(\w+)' of type \w+ (?:is left out|has less room)", said))
    shown = text("dump", parent or path) + text("dump", *(["-p", parent] if parent else []), path)
    guessed = dict(re.findall(r"(\w+) : (\d+); /\* [^*]* width at most", shown))

    def adjust(layouts):
        for layout in layouts:
            for members in layout.offsets, layout.bit_fields:
                for name in [name for name in members if name.split(".")[-1] in {*lost, *guessed}]:
                    del members[name]

    checks.expect(not lost or re.search("ppc64|big|openbsd", path.name), f"{path}: {said}")
    check_file(path, parent, adjust)


def sun_files(directory):
    # These hold several containers, no types, or more than a quick compiler takes.
    return [path for path in sorted(directory.iterdir()) if path.is_file() and
            not re.search(r"ctfdump|README|unmerged|hello|wide", path.name)]


def check_bpf_program(kernel):
    """The loader must be told to find each member by name, as with bpftool's header."""
    relocations = []
    for header in (text("header", kernel),
                   harness.run([bpftool(), "btf", "dump", "file", kernel, "format", "c"])):
        Path("vmlinux.h").write_text(header)
        Path("probe.c").write_bytes((INPUTS / "probe.bpf.c").read_bytes())
        assembly = clang("-target", "bpf").run("-g", "-O2", "-Wall", "-Werror", "-S", "-o-",
                                               "probe.c")
        relocations.append(re.findall(r'\.ascii\s+"(\d+(?::\d+)+)"', assembly))
    checks.expect(len(relocations[0]) >= 5, f"relocations: {relocations}")
    checks.equal("relocations", *relocations)


which = sys.argv[2]
if which == "fixtures":
    for path in sun_files(SAMPLES.parent / "sun"):
        check_sun_file(path)
    for name in "gcc12.o", "gcc16.o", "gcc16-ctf.o", "gcc16-i386.o", "pahole131.btf":
        check_file(SAMPLES / name)
elif which == "samples":
    for folder in "made", "found":
        for path in sun_files(harness.shared_directory() / "samples" / folder):
            check_sun_file(path)
elif which == "libc":
    has("libc", check_file(installed_libc()), "struct _IO_FILE {")
elif which == "corpus":
    dicts = sorted(path for path in harness.kernel_corpus().rglob("*") if path.is_file())
    Path("list").write_text("".join(f"{path}\n" for path in dicts))
    call("convert", "-o", "merged.ctf", "@list")
    check_file("merged.ctf")
    call("link", "-o", "linked.ctfa", "@list")
    harness.find_compiler("gcc").run("-Werror", "-fsyntax-only", "-xc", "-",
                                     input=text("header", "linked.ctfa"))
else:
    kernel = harness.shared_directory() / "btf" / "kernel-6.12" / "vmlinux.btf"
    check_file(kernel)
    check_bpf_program(kernel)
    clang("-target", "bpf").run("-w", "-fsyntax-only", "judged.c")
checks.finish()
