"""Has compilers judge whether a header gives some layouts."""

import collections
import dataclasses
import re
import subprocess
from pathlib import Path

import harness
from tool import checks, gnu_tool


@dataclasses.dataclass
class Layout:
    spelling: str
    size: int
    # By path: the offset in bytes, and the first bit and width of a bit-field.
    offsets: dict = dataclasses.field(default_factory=dict)
    bit_fields: dict = dataclasses.field(default_factory=dict)


def clang(*flags):
    return harness.Compiler("clang", (harness.require_program("clang"), *flags))


def object_bytes(path):
    """The contents of each symbol of the section "probes", in an object for any machine."""
    listed = gnu_tool("readelf", "-SsW", path)
    found = re.search(r"\[ *(\d+)\] probes +\S+ +\w+ (\w+)", listed)
    if not found:
        return {}
    data = Path(path).read_bytes()[int(found[2], 16):]
    symbols = re.findall(rf"\d+: (\w+) +(\w+) OBJECT +\w+ +\w+ +{found[1]} (\w+)", listed)
    return {name: data[int(at, 16):][:int(size, 0)] for at, size, name in symbols}


def probe(spelling, name, initialiser):
    return f'__attribute__((section("probes"))) {spelling} {name} = {initialiser};\n'


def set_bits(data, is_big):
    """The first bit that is set, in the machine's order, and how many are."""
    value = int.from_bytes(data, "big" if is_big else "little")
    first = 8 * len(data) - value.bit_length() if is_big else (value & -value).bit_length() - 1
    return first, bin(value).count("1")


def _is_big(compiler):
    return compiler.macro("__BYTE_ORDER__") == "4321"


def compiled_layouts(compiler, definitions, members):
    """`members` maps each type's spelling to its paths, each with whether it is a bit-field's."""
    text = definitions
    for number, (spelling, paths) in enumerate(members.items()):
        numbers = [f"sizeof({spelling})"]
        for at, (path, is_bit_field) in enumerate(paths):
            numbers.append("0" if is_bit_field else f"__builtin_offsetof({spelling}, {path})")
            text += probe(spelling, f"b{number}_{at}", f"{{.{path} = -1}}") * is_bit_field
        text += probe("int", f"n{number}[]", f"{{{', '.join(numbers)}}}")
    compiler.run("-w", "-c", "-xc", "-", "-o", "truth.o", input=text)
    found, is_big, layouts = object_bytes("truth.o"), _is_big(compiler), []
    for number, (spelling, paths) in enumerate(members.items()):
        data = found[f"n{number}"]
        size, *offsets = (int.from_bytes(data[at:at + 4], "big" if is_big else "little")
                          for at in range(0, len(data), 4))
        layouts.append(Layout(spelling, size))
        for at, (path, is_bit_field) in enumerate(paths):
            if is_bit_field:
                layouts[-1].bit_fields[path] = set_bits(found[f"b{number}_{at}"], is_big)
            else:
                layouts[-1].offsets[path] = offsets[at]
    return layouts


def _spellings(types, is_sun):
    """The manual's rule for twins. Enumerators may take a typedef's name, so those are left out."""
    enumerators = {each["name"] for entry in types for each in entry.get("enumerators", [])}
    uses, spellings = collections.Counter(), {}
    found = {entry["id"] for entry in types if entry["root"]}
    if is_sun:  # There a name finds its last root type, or else its last.
        found = {*{(entry["kind"], entry["name"]): entry["id"]
                   for entry in sorted(types, key=lambda entry: entry["root"])}.values()}
    for entry in sorted(types, key=lambda entry: entry["id"] not in found):
        name, kind = entry["name"], entry["kind"]
        if kind not in ("struct", "union", "enum", "typedef") or entry.get("enumerators") == []:
            continue
        uses[name, kind == "typedef"] += 1
        count = uses[name, kind == "typedef"]
        if re.fullmatch(r"(?!__builtin_|_Float|_Decimal|bool$)\w+",
                        name) and name not in enumerators:
            spellings[entry["id"]] = ("" if kind == "typedef" else f"{kind} ") + name + (
                f"___{count}" if count > 1 else "")
    return spellings


def recorded_layouts(dumped, parent=None):
    """Of every type that has a name and a size, in a dict of dump --json."""
    types = {entry["id"]: entry for each in (dumped, parent) if each for entry in each["types"]}

    def untagged(entry):
        return entry and entry["kind"] in ("struct", "union") and not entry["name"]

    def add_members(layout, entry, prefix, base):
        for member in entry["members"]:
            path, start = prefix + member["name"], base + member["bit_offset"]
            if "bit_width" in member and member["name"]:
                layout.bit_fields[path] = start, member["bit_width"]
            elif member["name"]:
                layout.offsets[path] = start // 8
            if untagged(types.get(member["type"])):
                add_members(layout, types[member["type"]], path + "." * bool(member["name"]), start)

    layouts = []
    for number, spelling in _spellings(list(types.values()), dumped["dialect"] == "sun").items():
        entry = types[number]
        body = types.get(entry["type"]) if entry["kind"] == "typedef" else entry
        if entry.get("size", 0) > 0 or "members" in entry:
            layouts.append(Layout(spelling, entry["size"]))
            if "members" in entry or untagged(body):
                add_members(layouts[-1], body, "", 0)
    return layouts


def check_header(what, header, layouts, compilers, warnings="-Werror"):
    """Each compiler must take the header, and give it those layouts."""
    Path("judged.h").write_text(header)
    lines, expected = ['#include "judged.h"\n'], {}
    for layout in layouts:
        name = layout.spelling
        lines.append(f'_Static_assert(sizeof({name}) == {layout.size}, "");\n')
        lines += (f'_Static_assert(__builtin_offsetof({name}, {path}) == {at}, "");\n'
                  for path, at in layout.offsets.items())
        for path, bits in layout.bit_fields.items():
            lines.append(probe(name, f"b{len(expected)}", f"{{.{path} = -1}}"))
            expected[f"b{len(expected)}"] = f"{name}.{path}", bits
    Path("judged.c").write_text("".join(lines))
    checks.expect(layouts, f"{what}: no layouts")
    for compiler in compilers:
        # These are about the probes' values, or are gcc's remarks on its own past.
        quiet = (["-Wno-constant-conversion"] if compiler.name == "clang" else
                 ["-Wno-overflow", "-Wno-packed-bitfield-compat", "-ftrack-macro-expansion=0"])
        result = subprocess.run([*compiler.command, warnings, *quiet, "-c", "judged.c"],
                                env=harness.plain_environment(), capture_output=True, text=True)
        checks.expect(result.returncode == 0, f"{what}, {compiler.name}: {result.stderr[:1000]}")
        if result.returncode == 0:
            found, is_big = object_bytes("judged.o"), _is_big(compiler)
            wrong = [(path, bits, set_bits(found[name], is_big))
                     for name, (path, bits) in expected.items()
                     if set_bits(found[name], is_big) != bits]
            checks.equal(f"{what}, {compiler.name}: bit-fields", wrong[:5], [])
