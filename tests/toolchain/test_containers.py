"""Static libraries, compressed sections, debug files, and files without dynamic symbols.

Usage: test_containers.py PROBE plain|sanitized COMPILER SUBJECT [LINKER]
"""

import re
import shutil
import struct
import sys
from pathlib import Path

import harness
import real_files as real

SUN_DATA = Path(__file__).parent.parent / "data" / "sun"
FIRST_ONLY = {"structs": [real.POINT, real.NARROW], "symbols": real.FIRST_SYMBOLS}


def static_libraries(case):
    directory = case.directory
    first, second = case.objects()
    (directory / "sub").mkdir()
    long_name = shutil.copy(second, directory / "sub" / "a name too long for the header.o")
    (directory / "odd.txt").write_text("odd")
    plain = directory / "plain.o"
    case.compiler.run("-c", real.INPUTS / "third.c", "-o", plain)

    def library(name, flags, *members):
        real.tool("ar", flags, name, *(m.relative_to(directory) for m in members), cwd=directory)
        return directory / name

    ordinary = library("ordinary.a", "rcs", first, second)
    thin = library("thin.a", "rcsT", first, long_name, plain)
    for path in (
        ordinary,
        thin,
        library("unindexed.a", "rcS", first, second),
        library("mixed.a", "rcs", directory / "odd.txt", plain, first, long_name),
        library("nested.a", "rcsT", ordinary),
    ):
        for opener in ("ctf_open", "ctf_fdopen"):
            case.expect_program(path, opener=opener)

    namesake = shutil.copy(second, directory / "sub" / first.name)
    case.expect_program(library("namesakes.a", "qc", first, namesake))
    case.equal("no CTF", case.ask(library("none.a", "rcs", plain))["error"], [real.NO_CTF])
    ordinary.write_bytes(ordinary.read_bytes()[:-100])
    case.expect_refusal(ordinary, "File is not in CTF or ELF format.", "truncated")
    long_name.unlink()
    case.expect_refusal(thin, "No such file or directory", long_name.name)


def write_library(path, magic, members):
    """ar would flatten libraries inside a thin one. A thin member has no bytes."""
    parts = [magic]
    for name, data in members:
        parts += [f"{name + '/':48}{len(data):<10}`\n".encode(), data, b"\n" * (len(data) % 2)]
    path.write_bytes(b"".join(parts))
    return path


def nested_libraries(case):
    directory = case.directory
    first, second = case.objects()
    (directory / "sub").mkdir()
    shutil.copy(second, directory / "sub" / "moved.o")
    for command in (
        "rc inner.a second.o",
        "rc middle.a inner.a",
        "rc outer.a middle.a first.o",
        "rcT cited.a outer.a",
        "rcT sub/thin.a sub/moved.o",
    ):
        real.tool("ar", *command.split(), cwd=directory)
    case.expect("second_function" in real.tool("objdump", "-t", directory / "outer.a"), "objdump")
    case.expect_program(directory / "outer.a")
    case.expect_program(directory / "cited.a")
    (directory / "link.a").symlink_to("inner.a")
    for inner in ("link.a", "inner.a"):
        names = [(name, b"") for name in (inner, "circle.a", first.name, "circle.a")]
        case.expect_program(write_library(directory / "circle.a", b"!<thin>\n", names))
    header = f"{'//':48}{12:<10}`\nsub/thin.a/\n{'/0':48}{0:<10}`\n".encode()
    above = write_library(directory / "above.a", b"!<thin>\n" + header, [(first.name, b"")])
    case.expect_program(above)

    deep = directory / "deep.a"
    write_library(deep, b"!<arch>\n", [("a.o", first.read_bytes()), ("b.o", second.read_bytes())])
    for _ in range(15):
        write_library(deep, b"!<arch>\n", [("deep.a", deep.read_bytes())])
    case.expect_program(deep)
    write_library(deep, b"!<arch>\n", [("deep.a", deep.read_bytes())])
    case.expect_refusal(deep, "File is not in CTF or ELF format.", "limit of 16 levels")


def mixed_libraries(case):
    def member(name, compiler, *flags):
        gcc = harness.find_compiler(compiler)
        return name, gcc.compile(real.INPUTS / "first.c", case.directory, *flags).read_bytes()

    big = member("big.o", "powerpc64")
    intel = member("intel.o", "i686")
    for one, other, cause in [
        (big, member("narrow.o", "powerpc"), "the size of pointers"),
        (big, member("little.o", "powerpc64", "-mlittle-endian"), "byte order"),
        (intel, member("little.o", "powerpc", "-mlittle-endian"), "alignment"),
    ]:
        inner = write_library(case.directory / "inner.a", b"!<arch>\n", [other])
        for members in ([one, other], [other, one], [one, ("inner.a", inner.read_bytes())]):
            path = write_library(case.directory / "mixed.a", b"!<arch>\n", members)
            for part in (f"differ in {cause}", f"({one[0]})", f"({other[0]})"):
                case.expect_refusal(path, "Data model mismatch.", part)
    plain = member("plain.o", "powerpc", "-gctf0")
    path = write_library(case.directory / "plain.a", b"!<arch>\n", [plain, intel])
    case.expect_program(path, **FIRST_ONLY)


def compress(case, path):
    output = path.with_name(f"compressed-{path.name}")
    real.tool("eu-elfcompress", "-f", "-t", "zlib", "-n", ".ctf", "-o", output, path)
    flagged = re.search(r"\] \.ctf .* C ", real.tool("readelf", "-SW", output))
    case.expect(flagged, f"{output.name} is not compressed")
    return output


def compressed(case):
    first, second = case.objects()
    small = compress(case, first)
    case.expect_program(small, ".symtab", **FIRST_ONLY)
    linked = compress(case, case.link("linked.so", [first, second]))
    case.expect_program(linked, ".dynsym")
    real.tool("ar", "rc", case.directory / "library.a", small, second)
    case.expect_program(case.directory / "library.a")


def compressed_in_tools(case):
    harness.require_unsanitized(case.build)
    first, second = case.objects()
    ours = harness.our_library()
    output = case.directory / "linked.so"
    ld = harness.require_program("ld.bfd")
    result = ours.run([ld, "-shared", first, compress(case, second), "-o", output])
    case.equal("ld", (result.returncode, result.stderr), (0, ""))
    case.expect_program(output, ".dynsym")
    small = compress(case, output)
    for name, option in (("objdump", "--ctf"), ("readelf", "--ctf=.ctf")):
        text = ours.output([harness.require_program(name), option, small])
        case.expect("struct only_second" in text, f"{name} printed {text}")


def zstd(case):
    path = case.link("linked.so", case.objects())
    real.extract_sections(path)
    data = Path(f"{path}.data")
    real.tool("zstd", data)
    header = struct.pack("=IIQQ", 2, 0, data.stat().st_size, 1)
    data.write_bytes(header + Path(f"{data}.zst").read_bytes())
    case.expect_refusal(path, "Feature not supported.", "zstd", opener="ctf_arc_bufopen")


def split(case, name, *flags):
    """Returns a stripped library and its debug file."""
    path = case.link(name, case.objects(*flags), "-Wl,--build-id")
    debug = path.with_suffix(".debug")
    real.tool("eu-strip", "-f", debug, path)
    case.expect(" .ctf " not in real.tool("readelf", "-SW", path), f"{name} kept its CTF")
    return path, debug


def move(path, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return path.rename(target)


def debug_link(case):
    path, debug = split(case, "main.so")
    root = case.directory / "root"
    options = {"debug_directories": f"{case.directory}/absent::{root}"}
    for home in (path.parent / ".debug", root / path.parent.relative_to("/"), path.parent):
        debug = move(debug, home / debug.name)
        case.expect_program(path, ".dynsym", **options)
    case.expect_program(path, ".dynsym", opener="ctf_fdopen")
    alias = root / "alias.so"
    alias.symlink_to(path)
    case.expect_program(alias, ".dynsym")

    debug.write_bytes(debug.read_bytes() + b"\0")
    case.expect_refusal(path, real.NO_CTF, "another build")
    debug.unlink()
    case.equal("no debug file", case.ask(path)["error"], [real.NO_CTF])


def place_by_build_id(path, root):
    digits = re.search(r"Build ID: (\w+)", real.tool("readelf", "-n", path))[1]
    place = root / ".build-id" / digits[:2] / f"{digits[2:]}.debug"
    place.parent.mkdir(parents=True)
    return place


def build_id(case):
    path, debug = split(case, "main.so")
    root = case.directory / "root"
    debug = debug.rename(place_by_build_id(path, root))
    case.equal("outside the debug directories", case.ask(path)["error"], [real.NO_CTF])
    case.expect_program(path, ".dynsym", debug_directories=f"{case.directory}/absent:{root}")
    move(split(case, "other.so", "-DCHANGED")[1], debug)
    case.expect_refusal(path, real.NO_CTF, "another build", debug_directories=str(root))


def build_id_in_any_note(case):
    other = case.directory / "other.s"
    other.write_text('.section .note.a,"a",@note\n.balign 4\n.long 6, 5, 3\n.asciz "other"\n'
                     '.balign 4\n.ascii "decoy"\n.balign 4\n.section .note.GNU-stack\n')
    script = case.directory / "notes.ld"
    script.write_text("SECTIONS {.notes : {*(.note.a) *(.note.gnu.build-id)}} INSERT AFTER .text")
    whole = case.link("whole.so", [*case.objects(), other], "-Wl,--build-id", f"-Wl,-T,{script}")
    case.expect("build-id" not in real.tool("readelf", "-SW", whole), "the note stands alone")
    root = case.directory / "root"
    real.tool("eu-strip", "-f", place_by_build_id(whole, root), "-o", f"{whole}.stripped", whole)
    stripped = Path(f"{whole}.stripped")
    case.expect_program(stripped, ".dynsym", debug_directories=str(root))

    indexes = real.symbol_indexes(stripped, ".dynsym")
    real.tool("eu-strip", "--strip-sections", stripped)
    case.expect("no sections" in real.tool("readelf", "-S", stripped), "the sections remain")
    case.expect_program(stripped, debug_directories=str(root))
    query = f"index={indexes['origin']}"
    case.equal(query, case.ask(stripped, query, debug_directories=str(root))[query], [real.POINT])


def bad_debug_files(case):
    path, debug = split(case, "main.so")
    whole = debug.read_bytes()
    ctf = real.section_bytes(debug, ".ctf")
    root = case.directory / "root"
    by_id = place_by_build_id(path, root)
    move(debug, path.parent / ".debug" / debug.name)
    corrupt = whole.replace(ctf, ctf[:48] + b"\xff" * (len(ctf) - 48))
    for bad in (whole[:10], whole[:300], b"text", corrupt):
        by_id.write_bytes(bad)
        debug.write_bytes(bad)
        answers = case.ask(path, "structs", debug_directories=str(root))
        case.equal("structs", sorted(answers["structs"]), real.STRUCTS)
        said = "".join(answers["message"])
        for candidate in (by_id, debug):
            case.expect(f"{candidate} is ignored" in said, said)
    shutil.rmtree(path.parent / ".debug")
    errors = case.ask(path, debug_directories=str(root))["error"]
    case.expect(errors not in ([], [real.NO_CTF]), f"the right file is damaged, yet: {errors}")


def debug_file_alone(case):
    whole = case.link("whole.so", case.objects())
    kept = case.directory / "kept.debug"
    real.tool("objcopy", "--only-keep-debug", whole, kept)
    for debug in (kept, split(case, "main.so")[1]):
        case.expect_refusal(debug, "External string table is not available.", "main file")
    real.tool("objcopy", "--strip-all", "-R", ".ctf", f"--add-gnu-debuglink={kept}", whole)
    case.expect_program(whole, ".dynsym")


def without_dynamic_symbols(case):
    objects = case.objects()
    for name, flags in {"static": ["-static", "-Wl,-efirst_function"], "partial.o": ["-r"]}.items():
        path = case.directory / name
        case.driver.run("-nostdlib", *flags, *objects, "-o", path)
        # GNU ld decides which symbols' types are recorded, and GNU's dump lists them.
        dump = harness.gnu_library("system").output(
            [harness.require_program("objdump"), "--ctf", path])
        sections = re.findall(r"Data objects:(.*?)Variables:", dump, re.DOTALL)
        recorded = {n: t for n, t in real.SYMBOLS.items() if f" {n} -> " in "".join(sections)}
        case.expect(recorded or name == "static", f"{name} records no symbols")
        case.expect_program(path, ".symtab", symbols=recorded)


def static_from(case, linker):
    harness.require_program(f"ld.{linker}")
    path = case.directory / "static"
    flags = ["-nostdlib", "-static", "-Wl,-efirst_function", f"-fuse-ld={linker}"]
    case.driver.run(*flags, *case.objects(), "-o", path)
    case.expect_program(path, ".symtab")


def sun_containers(case):
    """The file joins two containers; ctfdump shows each in a file that has it alone."""
    path = SUN_DATA / "freebsd3-unmerged.so"
    answers = case.ask(path, "members", "structs")
    case.equal("members", answers["members"], [".ctf", ".ctf#1"])
    found = {answer.split()[1] for answer in answers["structs"]}
    dumped = [
        set(re.findall(r"STRUCT (\w+) \(", (SUN_DATA / f"freebsd3-{name}.so.ctfdump").read_text()))
        for name in ("unmerged", "plugin")
    ]
    case.expect(dumped[1] - dumped[0], "the second container adds no struct")
    case.equal("structs", found, dumped[0] | dumped[1])


if __name__ == "__main__":
    SUBJECTS = [static_libraries, compressed, compressed_in_tools, zstd, debug_link, build_id,
                debug_file_alone, without_dynamic_symbols, static_from, sun_containers,
                nested_libraries, mixed_libraries, build_id_in_any_note, bad_debug_files]
    real.main(SUBJECTS, *sys.argv[1:])
