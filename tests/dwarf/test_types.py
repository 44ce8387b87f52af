"""Awkward types have the compiler's layout, and the shape that docs/dwarf.md gives them.

Usage: test_types.py TOOL COMPILER...
"""

import sys
from pathlib import Path

import btf_files
import building
import graphs
import harness
import truths

checks = harness.Checks()

DEFINITIONS = {
    "a_vector": "four_ints",
    "four_ints": "[4]int",
    "struct shadowed": "outer@0 int",
    "struct declared_bits": "a@0:3 const octet; b@8:7 enum byte",
}
MEMBERS = {
    "struct numbers": [
        "long int", "long unsigned int", "short int", "short unsigned int", "long long int",
        "long long unsigned int", "signed char", "_Bool", "complex float", "complex double",
        "complex long double", "long double"],
    "struct arrays": ["[2][3][4]short int", "[4]const char", "[0]int", "[0][5]long int"],
    "struct pointers": ["*struct opaque", "*union concealed", "*const void", "*(...) int",
                        "*() void", "*(restrict *const char, ...) int"],
}
ENUMS = {
    "enum mixed": {"MIXED_LOW": -200, "MIXED_BYTE": 200, "MIXED_SHORT": 40000,
                   "MIXED_LEAST": -2**31},
    "enum high": {"HIGH": 2**31, "HIGHEST": 2**32 - 1},
    "enum wide": {"WIDE_SMALL": 7, "WIDE": 0x123456789abcdef0, "WIDE_TOP": 2**64 - 1},
    "enum wide_sign": {"WIDE_MINUS": -1, "WIDE_LOW": -2**32, "WIDE_WORD": 2**32 - 1},
    "enum byte": {"BYTE": 255},
    "enum signed_byte": {"SIGNED_BYTE": -128},
}
SYMBOLS = {
    "varying": "(int, *[0]int) int",
    "old_style": "(int, *char) int",
    "empty_list": "() int",
    "as_linked": "int",
    "tentative": "int",
    "always_inlined": None,
}
# Clang does not describe what a unit only declares.
UNDEFINED = {"elsewhere": "int", "unbounded": "[0]int"}


def facts_of(graph):
    """In the words of truths.py."""
    facts = {}

    def add_members(name, aggregate, start):
        for member, key, bit, width in aggregate.get("members", ()):
            facts[f"offset {name} {member}"] = start + bit
            facts[f"width {name} {member}"] = width or 8 * graph.types[key]["size"]
            if not member:
                add_members(name, graph.resolved(key), start + bit)

    for name, key in graph.roots.items():
        if graph.types[key]["kind"] == graphs.TYPEDEF:
            facts[f"size {name}"] = graph.types[key]["size"]
            align = graph.types[key]["align"]
            facts[f"align {name}"] = align if align > 0 else truths.REFUSED
            add_members(name, graph.resolved(key), 0)
    return facts


def try_layouts(what, graph, expected, with_alignment=False):
    facts = facts_of(graph)
    for subject, value in expected.items():
        if with_alignment or not subject.startswith("align"):
            checks.equal(f"{what}: {subject}", facts.get(subject), value)


def member_types(graph, name):
    return [graph.text(key) for _, key, _, _ in graph.types[graph.roots[name]]["members"]]


def try_enums(what, graph):
    for name, values in ENUMS.items():
        enum = graph.types[graph.roots[name]]
        if enum["size"] == 8:
            # As in gcc's CTF, the bits are taken for a signed number.
            signed = {key: (value + 2**63) % 2**64 - 2**63 for key, value in values.items()}
            ints = {key: value for key, value in signed.items() if -2**31 <= value < 2**31}
        else:
            ints = {key: (value + 2**31) % 2**32 - 2**31 for key, value in values.items()}
        checks.equal(f"{what}: {name}", dict(enum["ints"]), ints)
        if graph.form == "annotated":
            checks.equal(f"{what}: all of {name}", dict(enum["values"]), values)
    checks.equal(f"{what}: warnings of enumerators",
                 graphs.count_matching("dropped.*WIDE", graph.warnings),
                 graph.form != "annotated")


def try_stand_ins(what, graph):
    def beneath(name):
        return graph.resolved(graph.roots[name])

    for name in {"complex_short", "complex_int", "decimal32", "decimal128"} & set(graph.roots):
        checks.equal(f"{what}: the kind of {name}", beneath(name)["kind"], graphs.ARRAY)
    if "atomic_int" in graph.roots:
        checks.equal(what, graph.definition("atomic_int"), "atomic_int = int")
    if "half" in graph.roots:
        checks.equal(f"{what}: the kind of half", beneath("half")["kind"], graphs.FLOAT)
    if "vast" in graph.roots:
        checks.equal(f"{what}: vast", graph.definition("vast"),
                     "vast = struct of 4294967297 {}")
    kinds = {"vector": True, "[Aa]tomic": "atomic_int" in graph.roots, "complex": True,
             "Decimal": "decimal32" in graph.roots}
    for pattern, is_there in kinds.items():
        checks.equal(f"{what}: warnings like {pattern}",
                     graphs.count_matching(pattern, graph.warnings), is_there)


def try_traps(what, graph, is_clang):
    for name, body in DEFINITIONS.items():
        found = graph.definition(name) or ""
        checks.expect(found.endswith((f"= {body}", f"{{{body}}}")), f"{what}: {name} is {found}")
    for name, expected in MEMBERS.items():
        checks.equal(f"{what}: {name}", member_types(graph, name), expected)
    if "widest" in graph.roots:
        checks.equal(what, member_types(graph, "struct widest"), ["__int128", "__int128 unsigned"])
    hidden = {graph.name(key) for key, each in graph.types.items() if not each["root"]}
    checks.expect({"struct shadowed", "only_inside"} <= hidden and "only_inside" not in graph.roots,
                  f"{what}: the hidden types are {hidden}")
    for name, expected in SYMBOLS.items():
        checks.equal(f"{what}: {name}", graph.symbol(name), expected)
    checks.expect(graph.symbol("indirect") in (None, "(short int) int"),
                  f"{what}: an indirect function is {graph.symbol('indirect')}")
    for name, expected in ({"renamed": "int"} | ({} if is_clang else UNDEFINED)).items():
        key = graph.variables.get(name)
        checks.equal(f"{what}: the variable {name}", key and graph.text(key), expected)
    try_enums(what, graph)
    try_stand_ins(what, graph)


def try_compiler(tool, name):
    compiler, is_clang = building.find_compiler(name), name.startswith("clang")
    path = Path("types.o")

    def conversions(source, *flags):
        compiler.run("-std=gnu11", "-w", *flags, f"-I{truths.INPUTS}", "-c", source, "-o", path)
        return [(f"{name} {' '.join(flags)} {source.name}, {graph.form}", graph)
                for graph in tool.converted(path)]

    # These give the two encodings of bit-fields. Before version 5, DWARF cannot say _Atomic.
    for flags in (["-gdwarf-3", "-DNO_ATOMIC"], ["-gdwarf-5", *["-glldb"] * is_clang]):
        for what, graph in conversions(graphs.INPUTS / "traps.c", *flags):
            try_layouts(what, graph, truths.recorded_facts(path))
            try_traps(what, graph, is_clang)
        for what, graph in conversions(truths.INPUTS / "layouts.c", *flags):
            try_layouts(what, graph, truths.expected_facts(path), with_alignment=True)
    if name in ("gcc", "reference-gcc", "clang"):
        # These hide the numbers that clang lacks.
        for what, graph in conversions(btf_files.INPUTS / "awkward.c", "-g",
                                       *["-DAS_BTF", "-U__BITINT_MAXWIDTH__"] * is_clang):
            try_layouts(what, graph, truths.recorded_facts(path))


def main(program, *compilers):
    tool = graphs.Tool(program)
    with building.scratch_directory():
        for name in compilers:
            try_compiler(tool, name)
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
