"""Usage: seeds.py DIRECTORY

Writes the first inputs of the targets, from tests/data and from what compilers make.
"""

import random
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE.parent / "data"
VARIANT, SECOND_VARIANT, FOR_KERNEL = 1 << 6, 1 << 7, 1 << 8
NARROW_SYMBOLS, BIG_ENDIAN_SYMBOLS = 1 << 13, 1 << 14
FORM_SHIFT, FORM_COUNT = 8, 4
ARCHIVE_MAGIC = struct.pack("<Q", 0x8B47F2A4D7623EEB)
# The seeds that are meant to lead nowhere.
REFUSED = ("name-unknown", "elf-debug-alone", "elf-macos", "dwarf-without-types", "dwarf-lost-dwo")
NAMES = [
    "int", "unsigned long", "long double", "struct node *restrict", "const volatile t", "union u",
    "enum e", "int (*)[3]", "t [0x3]", "int (*)(int, struct node)", "node",
    "struct node (*)(int, struct node, ...)",
]
LINK = "-shared -z noseparate-code -z norelro -z max-page-size=16"
# As in dwarf.c.
DEBUG_SECTIONS = [
    "info", "abbrev", "str", "str_offsets", "addr", "line_str", "types", "rnglists", "ranges",
]
TEXT_INDEX, DATA_INDEX, TLS_INDEX = 1, 2, 3
DWARF_MODES = {
    "gcc-2": "gcc -gdwarf-2 -gstrict-dwarf",
    "gcc-4": "gcc -gdwarf-4 -O2",
    "gcc-5": "gcc -gdwarf-5 -O2",
    "gcc-64": "gcc -gdwarf-5 -gdwarf64",
    "gcc-types-4": "gcc -gdwarf-4 -fdebug-types-section",
    "gcc-types-5": "gcc -gdwarf-5 -fdebug-types-section",
    "clang-3": "clang -gdwarf-3",
    "clang-5": "clang -gdwarf-5 -O2 -ffunction-sections",
    "i686": "i686-linux-gnu-gcc -gdwarf-4",
    "powerpc64": "powerpc64-linux-gnu-gcc -gdwarf-5",
}


def inflated(data):
    """A dict with its body uncompressed."""
    if data.startswith(ARCHIVE_MAGIC) or not data[3] & 1:
        return data
    header = 36 if data[:2] in (b"\xf1\xcf", b"\xcf\xf1") else 52 if data[2] == 4 else 40
    return data[:3] + bytes([data[3] & ~1]) + data[4:header] + zlib.decompress(data[header:])


def sections_of(image):
    """The contents of an ELF file's sections, by name."""
    wide, order = image[4] == 2, "<>"[image[5] - 1]
    table, count, names = struct.unpack_from(order + ("40xQ12xHH" if wide else "32xI12xHH"), image)
    layout = struct.Struct(order + ("I20xQQ24x" if wide else "I12xII16x"))
    headers = [layout.unpack_from(image, table + i * layout.size) for i in range(count)]
    return {
        image[headers[names][1] + name:].split(b"\0", 1)[0].decode(): image[at:at + size]
        for name, at, size in headers
    }


class Elf:
    """The CTF of an ELF file, and the symbols that go with it."""

    def __init__(self, image):
        sections = sections_of(image)
        self.stored = sections.get(".ctf") or sections[".SUNW_ctf"]
        self.ctf = inflated(self.stored)
        dynamic = ".symtab" not in sections or (".ctf" in sections and ".dynsym" in sections)
        tables = (".dynsym", ".dynstr") if dynamic else (".symtab", ".strtab")
        self.symbols = [sections[name] for name in tables]
        self.choices = (image[4] == 1) * NARROW_SYMBOLS | (image[5] == 2) * BIG_ENDIAN_SYMBOLS


def archive_of(members):
    """A CTF archive of the dicts, by name."""
    entries = dicts = names = b""
    for name, data in sorted(members.items()):
        entries += struct.pack("<QQ", len(names), len(dicts))
        names += name.encode() + b"\0"
        dicts += struct.pack("<Q", len(data) + 8) + data + bytes(-len(data) % 8)
    start = 40 + len(entries)
    header = struct.pack("<4Q", 2, len(members), start + len(dicts), start)
    return ARCHIVE_MAGIC + header + entries + dicts + names


def ar_header(name, size):
    return f"{name:48}{size:<10}`\n".encode()


def ar_member(name, data):
    return ar_header(name, len(data)) + data + b"\n" * (len(data) % 2)


def files_made_by(commands):
    """Runs them beside copies of the inputs. Returns the new files by name."""
    with tempfile.TemporaryDirectory() as directory:
        for source in (HERE / "inputs").iterdir():
            shutil.copy(source, directory)
        for command in commands:
            subprocess.run(command.replace("$PWD", directory).split(), cwd=directory, check=True)
        return {p.name: p.read_bytes() for p in Path(directory).iterdir() if p.suffix != ".c"}


def compiled_files():
    """Small ELF files by name."""
    flags = "-gctf -fPIC -O1 -fno-asynchronous-unwind-tables -c unit.c"
    link = f"ld {LINK} --build-id=0xabcd"
    commands = [
        f"gcc {flags} -o one.o",
        f"gcc {flags} -DOTHER -o two.o",
        f"gcc {flags} -Dt={'t' * 2100} -o long-name.o",
        f"gcc {flags.replace('-gctf', '-gbtf')} -o btf.o",
        f"{link} --ctf-variables one.o -o one.so",
        f"{link} one.o two.o -o both.so",
        "objcopy --only-keep-debug one.so other",
        "objcopy -R .ctf one.so by-id.so",
        "objcopy -R .ctf -R .note.gnu.build-id --add-gnu-debuglink=other one.so by-link.so",
    ]
    for machine in ("i686", "powerpc64"):
        if shutil.which(f"{machine}-linux-gnu-gcc"):
            commands.append(f"{machine}-linux-gnu-gcc {flags} -o {machine}.o")
    return files_made_by(commands)


def elf_seeds(files):
    yield "elf-debug-alone", [files["other"]], 0
    yield "elf-macos", [b"\xcf\xfa\xed\xfe\0\0\0\0__CTF"], 0
    yield "elf-by-id", [files.pop("by-id.so"), b"", files["other"]], 0
    yield "elf-by-link", [files.pop("by-link.so"), files.pop("other")], 0
    sun = {p.name: p.read_bytes() for p in (DATA / "sun").iterdir() if p.suffix in (".so", ".o")}
    for name, image in (files | sun).items():
        elf = Elf(image)
        yield f"elf-{name}", [image], 0
        if elf.ctf.startswith(ARCHIVE_MAGIC):
            yield f"archive-{name}", [elf.ctf, *elf.symbols], elf.choices
            continue
        parent = Elf(sun[name.replace("plugin", "core")]).ctf if "plugin" in name else b""
        yield f"dict-{name}", [elf.ctf, *elf.symbols, parent], elf.choices
        if parent:
            yield f"archive-{name}", [archive_of({".ctf": parent, "plugin": elf.ctf})], 0
            yield f"archive-joined-{name}", [parent + bytes(-len(parent) % 4) + elf.ctf], 0
    yield "dict-illumos-stored", [(DATA / "sun" / "illumos-core.ctf").read_bytes()], 0


def old_gnu_seeds():
    for path in (DATA / "old-gnu").glob("*.ctf"):
        parts = [path.read_bytes()]
        if "child" in path.name:
            parts += [b"", b"", path.with_name(path.name.replace("child", "parent")).read_bytes()]
            members = {".ctf": parts[3], "child": parts[0]}
            yield f"archive-{path.name}", [archive_of(members)], 0
        yield f"dict-{path.name}", parts, 0
    yield "archive-byte3", [(DATA / "old-gnu" / "byte3.ctfa").read_bytes()], 0


def container_seeds(files):
    one, two, both = (Elf(files[name]) for name in ("one.o", "two.o", "both.so"))
    yield "archive-joined", [one.ctf + two.ctf, *one.symbols], 0
    yield "archive-joined-archive", [both.ctf + one.ctf, *both.symbols], 0
    header = struct.pack("<IIQQ", 1, 0, len(one.ctf), 1)
    yield "archive-compressed", [header + zlib.compress(one.ctf, 0)], 0
    header = struct.pack(">III", 1, len(one.ctf), 1)
    yield "archive-compressed-32", [header + zlib.compress(one.ctf)], 0
    yield "elf-raw-archive", [(DATA / "old-gnu" / "byte3.ctfa").read_bytes()], 0
    yield "name-compiled", [b"int (*)(t, ...)", one.ctf], 0

    first, second = files["one.o"], files["two.o"]
    plain = b"!<arch>\n" + ar_member("one.o/", first)
    tables = ar_member("/", bytes(4)) + ar_member("//", b"other/\n")
    yield "ar-gnu", [b"!<arch>\n" + tables + ar_member("/0", first) + ar_member("b/", second)], 0
    yield "ar-bsd", [b"!<arch>\n" + ar_member("#1/8", b"one.o\0\0\0" + first)], 0
    yield "ar-sun", [plain + ar_member("b/", (DATA / "sun/freebsd3-dynsym.so").read_bytes())], 0
    thin = b"!<thin>\n" + tables
    yield "ar-thin", [thin + ar_header("/0", len(first)) + ar_header("other/", 0), first], 0
    yield "ar-thin-nested", [thin + ar_header("/0:8", len(first)), plain], 0


def btf_seeds(files):
    samples = {p.name: p.read_bytes() for p in (DATA / "btf").glob("*.*") if p.suffix != ".md"}
    samples["unit.o"] = files.pop("btf.o")
    base, split = samples["pahole131.btf"], samples["pahole131-split.btf"]
    unit = sections_of(samples["unit.o"])[".BTF"]
    module = sections_of(samples["pahole131-distilled.o"])
    for name in ("unit.o", "gcc16-i386.o", "gcc16-joined.so", "pahole131-distilled.o"):
        yield f"elf-btf-{name}", [samples[name]], 0
    members = ar_member("a/", samples["unit.o"]) + ar_member("b/", samples["gcc16.o"])
    yield "ar-btf", [b"!<arch>\n" + members], 0
    yield "archive-btf-joined", [unit + b"\0" + unit], 0
    yield "archive-btf-split", [archive_of({".ctf": base, "module": split})], 0

    for name in ("unit.o", "gcc12.o", "clang23-bpfeb.o", "clang23-linked.o"):
        yield f"btf-{name}", [sections_of(samples[name])[".BTF"]], FOR_KERNEL
    yield "btf-layout", [samples["pahole131-layout.btf"], b"", b"", unit], SECOND_VARIANT
    yield "btf-beyond", [base, samples["pahole124.btf"]], 0
    yield "btf-from-ctf", [Elf(files["one.o"]).ctf, Elf(files["two.o"]).ctf], 0
    yield "btf-split", [split, base, b"", unit], VARIANT | SECOND_VARIANT
    yield "btf-outlined", [module[".BTF"], b"", module[".BTF.base"]], 0
    yield "btf-rebased", [module[".BTF"], base, module[".BTF.base"]], FOR_KERNEL


def call_seeds():
    """Six bytes a call: the function, a name, two types and two numbers."""
    for number in range(8):
        chance = random.Random(number)
        calls = [0, 6, 0, 0, 32, 1, 13, 7, 0, 0, 0, 0, 17, 2, 0, 0, 0, 0]
        for _ in range(40):
            calls += [chance.randrange(limit) for limit in (256, 12, 8, 8, 33, 4)]
        yield f"calls-{number}", [bytes(calls)], number


def combine_seeds(files):
    """The layouts are those of combine.c. Details for the wrong kinds would be refused."""
    units = []
    for name in ("one.o", "two.o"):
        ctf = Elf(files[name]).ctf
        types, strings, size = struct.unpack_from("=3I", ctf, 40)
        units.append((ctf[52 + types:52 + strings], ctf[52 + strings:52 + strings + size]))
    kinds = kinds_of(units[0][0])
    enum, record, function = (kinds.index(kind) + 1 for kind in (8, 6, 5))
    red, blue = (units[0][1].index(name) for name in (b"RED\0", b"BLUE\0"))
    details = [(enum, 1, 0, red, 0), (enum, 1, 1, blue, -1), (enum, 2, 0xFFFFFFFF, 0, 1),
               (function, 3, 0, red, 0), (record, 4, 0, red, 0), (record, 5, 1, blue, 0)]
    packed = b"".join(struct.pack("=4Iq", *detail) for detail in sorted(details))
    declarations = struct.pack("=8B", 0, 0, record, 1, 0, 0, 1, 8)
    declarations += struct.pack("=8B", 1, 0, function, 1, 0, 1, 0, 0)
    tag = struct.pack("=4Iq", function, 5, 0xFFFFFFFF, red, 0)
    parts = [*units[0], packed, *units[1], b"", declarations, tag, *Elf(files["one.o"]).symbols]
    for form in range(FORM_COUNT):
        yield f"combine-{form}", parts, form << FORM_SHIFT | Elf(files["one.o"]).choices


def kinds_of(records):
    """The kind of each of a small dict's types."""
    kinds, at = [], 0
    while at < len(records):
        info, = struct.unpack_from("=I", records, at + 4)
        kind, count = info >> 26, info & 0xFFFFFF
        tails = {1: 4, 2: 4, 4: 12, 5: (count + count % 2) * 4, 6: 12 * count, 7: 12 * count,
                 8: 8 * count, 14: 8}
        kinds.append(kind)
        at += 12 + tails.get(kind, 0)
    return kinds


def libctf_seeds():
    files = compiled_files()
    seeds = [*btf_seeds(files), *combine_seeds(files)]
    seeds += [*container_seeds(files), *elf_seeds(files), *old_gnu_seeds(), *call_seeds()]
    seeds += [(f"name-{number}", [name.encode()], 0) for number, name in enumerate(NAMES)]
    seeds.append(("name-unknown", [b"signed char _Complex short __int128 void (void)"], 0))
    return seeds


def dwarf_files():
    """Files with DWARF by name, as far as the tools for them are installed."""
    small = "-fPIC -fno-asynchronous-unwind-tables -fdebug-prefix-map=$PWD=. -w"
    gcc, link = f"gcc -g {small}", f"-nostdlib {LINK} -Wl,--build-id=none"
    recipes = [
        [f"{mode} {small} -c program.c -o {name}.o",
         f"{mode.split()[0]} {link} {name}.o -o {name}.so"]
        for name, mode in DWARF_MODES.items()
    ]
    recipes += [
        [f"{gcc} -c unit.c -o a.o", f"{gcc} -DOTHER -c unit.c -o b.o",
         f"ld {LINK} --build-id=0xabcdef01 a.o b.o -o both.so",
         "objcopy --only-keep-debug both.so both.debug", "cp both.debug other",
         "objcopy -g both.so by-id",
         "objcopy -g -R .note.gnu.build-id --add-gnu-debuglink=other both.so by-link",
         "objcopy --compress-debug-sections=zlib a.o zlib.o",
         "objcopy --compress-debug-sections=zlib-gnu a.o zdebug.o",
         f"{gcc} -g1 -c unit.c -o without-types.o"],
        [f"{gcc} -O2 -flto {link} program.c -o lto.so"],
        ["dwz both.so -o dwz.so"],
    ]
    if "zstd" in subprocess.run(["objcopy", "--help"], capture_output=True, text=True).stdout:
        recipes.append(["objcopy --compress-debug-sections=zstd a.o zstd.o"])
    for name, flags in (("altlink", ""), ("sup", "-5")):
        recipes.append([f"cp both.so {name}", "cp both.so twin",
                        f"dwz {flags} -m {name}.second -M other {name} twin"])
    for name, compiler, packer in (("split-4", "gcc -gdwarf-4", "dwp"),
                                   ("split-5", "gcc -gdwarf-5", None),
                                   ("split-clang", "clang -gdwarf-5", "llvm-dwp")):
        recipes.append([f"{compiler} {small} -gsplit-dwarf -c unit.c -o one.o", f"cp one.o {name}",
                        f"cp one.dwo {name}.dwo"])
        if packer is not None and shutil.which(packer):
            recipes[-1].append(f"{packer} one.dwo -o {name}.dwp")
    return files_made_by(
        command
        for recipe in recipes if all(shutil.which(command.split()[0]) for command in recipe)
        for command in recipe
    )


def scanner_seed(image):
    """The parts of a linked file, with its symbols moved to the sections that dwarf.c makes."""
    sections = sections_of(image)
    wide, order = image[4] == 2, "<>"[image[5] - 1]
    symbols = bytearray(sections[".symtab"])
    for info in range(4 if wide else 12, len(symbols), 24 if wide else 16):
        index = {1: DATA_INDEX, 2: TEXT_INDEX, 6: TLS_INDEX}.get(symbols[info] & 15, 0)
        if any(symbols[info + 2:info + 4]):
            struct.pack_into(order + "H", symbols, info + 2, index)
    parts = [sections.get(f".debug_{name}", b"") for name in DEBUG_SECTIONS]
    choices = (not wide) * NARROW_SYMBOLS | (order == ">") * BIG_ENDIAN_SYMBOLS
    return [*parts, sections[".strtab"], symbols], choices


def dwarf_seeds():
    files = dwarf_files()
    first, second = files["a.o"], files.pop("b.o")
    library = b"!<arch>\n" + ar_member("a/", first) + ar_member("b/", second)
    thin = b"!<thin>\n" + ar_member("//", b"other/\n") + ar_header("/0", len(first))
    seeds = [
        ("dwarf-without-types", [files.pop("without-types.o")], 0),
        ("dwarf-lost-dwo", [files.pop("one.o")], 0),
        ("dwarf-by-id", [files["by-id"], b"", files["other"]], 0),
        ("dwarf-by-link", [files["by-link"], files["other"]], 0),
        ("dwarf-library", [library], 0),
        ("dwarf-thin", [thin, first], 0),
    ]
    for name, image in sorted(files.items()):
        stem, _, suffix = name.partition(".")
        parts = {
            "o": [image],
            "debug": [image],
            "second": [files.get(stem), image],
            "dwp": [files.get(stem), b"", b"", image],
            "dwo": [files.get(stem), b"", b"", b"", image],
        }.get(suffix, [None])
        if suffix == "so":
            seeds.append((f"dies-{stem}", *scanner_seed(image)))
        if parts[0] is not None:
            seeds.append((f"dwarf-{name}", parts, 0))
    seeds.append(("dwarf-lto.so", [files["lto.so"]], 0))
    return [(name, parts, choices | number % FORM_COUNT << FORM_SHIFT)
            for number, (name, parts, choices) in enumerate(seeds)]


def write_seeds(directory, seeds):
    """Returns the paths, in a fixed order."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, parts, choices in seeds:
        (directory / name).write_bytes(b"<PART>".join(parts) + struct.pack("<H", choices))
    return sorted(directory / name for name, _, _ in seeds)


def write_corpus(directory):
    """Gives each target a folder, with a copy of each of its seeds for each job."""
    for path in write_seeds(directory / "seeds", libctf_seeds() + dwarf_seeds()):
        target = path.name.split("-")[0]
        (directory / target).mkdir(exist_ok=True)
        data = bytearray(path.read_bytes())
        for job in range(8):
            data[-2] = job
            (directory / target / f"{path.name}-{job}").write_bytes(data)


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]))
