"""From the sources of the samples, our commands make what the real ones did.

The arguments are "fixtures" or "samples", and the compiler. Type IDs may differ, and so does what
the real ones get wrong, which `comparable` lists.
"""

import re
import shutil
import sys

import harness
import sun_files
from commands import call, checks, run
from reading import KEYWORDS, Ctf
from sun_decoder import ENUM, FORWARD, TYPEDEF

GROUP, COMPILER = sys.argv[2:4]
REAL = {path.name: path for path in sun_files.find(GROUP)}
SOURCES = REAL["illumos-core.so"].with_name("inputs" if GROUP == "fixtures" else "input")
SYSTEM_OF = {"illumos": "illumos", "freebsd2": "netbsd", "freebsd3": "freebsd"}
TARGETS = {
    "i386": "i386-linux",
    "ppc32": "powerpc-freebsd",
    "ppc64": "powerpc64-freebsd",
    "sparc64": "sparcv9-linux"
}


def comparable(ctf, name):
    is_classic = not name.startswith("illumos")
    # FreeBSD's has mirrored the bit-fields of a cross build, and extended the sign of an offset.
    is_mirrored = name.startswith("freebsd3") and "ppc64" in name

    def spelled(text):
        return re.sub(r"\bcomplex$", "complex float", text) if is_classic else text

    def member(stored, described):
        field, spelling, offset = described
        width = ctf.width_of(stored[1])
        # The classic ones give an enum's bit-field the whole enum.
        if is_classic and field == "f":
            return field, None if is_mirrored else offset
        if width:
            return field, width, None if is_mirrored else offset
        return field, spelled(spelling), offset % 2**32 if is_classic else offset

    types = []
    for type_id, record in ctf.own.items():
        if record.kind == ENUM:
            # They read gcc's values from 128 to 255 as negative.
            values = [
                (key, value + 256 * (key.startswith("E0") and value < 0 and ctf.path == REAL[name]))
                for key, value in record.items
            ]
            types.append((ctf.spell(type_id), record.size_or_type, values))
        elif record.kind in KEYWORDS:
            types.append((ctf.spell(type_id), record.size_or_type,
                          [*map(member, record.items, ctf.members(record))]))
        elif record.kind in (TYPEDEF, FORWARD):
            types.append((ctf.spell(type_id), 0, record.kind == TYPEDEF
                          and ctf.spell(record.size_or_type)))
    # They drop the ellipsis of a function symbol, too.
    symbols = {symbol: spelled(text).replace(", ...)", ")") if is_classic else text
               for symbol, text in ctf.symbols().items()}
    last = max(ctf.own)
    labels = [(label, "all" if end == last else "some") for label, end in ctf.labels]
    return {"types": sorted(types, key=repr), "symbols": symbols, "labels": labels,
            "parent": ctf.container.parent, "version": ctf.container.version}


def compare(name, parent=None):
    ours = comparable(Ctf(name, parent), name)
    theirs = comparable(Ctf(REAL[name], parent and REAL[parent]), name)
    sun_files.same_items(checks, f"{name}: types", ours.pop("types"), theirs.pop("types"))
    for subject, value in theirs.items():
        checks.equal(f"{name}: {subject}", ours[subject], value)
    compared.add(name)


def convert(system, source, output, flags="", options="", says=()):
    run(f"{COMPILER} -g -w -fPIC {flags} -c {SOURCES}/{source}.c -o {output}")
    label = "core-1" if source == "plugin" else f"{source}-1"
    call(system, f"ctfconvert {options} -l {label} {output}", says=says)


def link(system, output, objects, options):
    run(f"gcc -shared -nostdlib -o {output} {objects}")
    call(system, f"ctfmerge {options} -o {output} {objects}")


harness.require_program(COMPILER)
compared = set()
for prefix, system in SYSTEM_OF.items():
    core, plugin = f"{prefix}-core.so", f"{prefix}-plugin.so"
    convert(system, "core", "core.o")
    convert(system, "plugin", "plugin.o")
    link(system, core, "core.o", "-l core-1")
    link(system, plugin, "plugin.o", f"-l core-1 -d {core}")
    if core in REAL:
        compare(core)
        compare(plugin, core)
    if (name := f"{prefix}-core.o") in REAL:
        shutil.copy("core.o", name)
        compare(name)
    if (name := f"{prefix}-dynsym.so") in REAL:
        link(system, name, "core.o", "-l core-1 -s")
        compare(name)
    if (name := f"{prefix}-twolabels.so") in REAL:
        link(system, name, "core.o plugin.o", f"-l core-2 -w {core}")
        compare(name)

    for name in REAL:
        if machine := re.fullmatch(rf"{prefix}-core-(\w+)(-mixed)?\.o", name):
            if COMPILER == "clang":
                convert(system, "core", name,
                        f"--target={TARGETS[machine[1]]} -gdwarf-4 -fintegrated-as")
            elif machine[1] == "i386":
                convert(system, "core", name, "-m32")
            else:
                continue
            compare(name)
    # gcc made these. The flags are those that each real converter could take.
    if (name := f"{prefix}-big.o") in REAL and COMPILER == "gcc":
        flags = {"illumos": "-DHUGE", "freebsd3": "-DMANY_MEMBERS"}.get(prefix, "")
        convert(system, "big", name, flags, "-s" * (system == "illumos"),
                () if system == "freebsd" else "enum many has too many values")
        compare(name)
# gcc takes most of a minute over this one.
if (name := "freebsd3-wide.o") in REAL and COMPILER == "clang":
    convert("freebsd", "wide", name, "-fno-eliminate-unused-debug-types")
    compare(name)
print("compared:", *sorted(compared))
checks.expect(len(compared) >= (6 if GROUP == "fixtures" else 14), "too few files were compared")
checks.finish()
