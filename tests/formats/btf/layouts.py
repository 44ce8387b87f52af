"""The layouts of a file's structs and unions, read without libctf."""

import collections
import re

import bpftool
import gnu_decoder
import harness
import sun_decoder
from gnu_decoder import SLICE
from sun_decoder import (ARRAY, CONST, ENUM, FLOAT, INTEGER, POINTER, RESTRICT, STRUCT, TYPEDEF,
                         UNION, VOLATILE)

ALIASES = (TYPEDEF, VOLATILE, CONST, RESTRICT)
FIRST_CHILD_ID = {2: 0x8001, 3: 0x80000001}

Layout = collections.namedtuple("Layout", "keyword name size members")
Member = collections.namedtuple("Member", "name first_bit bits")


class Btf:
    """As libbpf reads it."""

    def __init__(self, path, base=None, pointer_size=8):
        self.own = bpftool.records(path, base)
        self.records = (bpftool.records(base) if base else {}) | self.own
        self.pointer_size = pointer_size

    def resolve(self, at):
        while at and self.records[at]["kind"] in (*bpftool.QUALIFIERS, "TYPEDEF", "TYPE_TAG"):
            at = self.records[at]["type_id"]
        return self.records.get(at, {"kind": "VOID"})

    def bits(self, at):
        record = self.resolve(at)
        if record["kind"] == "ARRAY":
            return record["nr_elems"] * self.bits(record["type_id"])
        if record["kind"] == "INT" and ":" in record["name"]:
            return record["nr_bits"]
        return 8 * (self.pointer_size if record["kind"] == "PTR" else record.get("size", 0))

    def members(self, record):
        return tuple(Member(each["name"], each["bits_offset"],
                            each.get("bitfield_size") or self.bits(each["type_id"]))
                     for each in record["members"])

    def layouts(self, records=None):
        return {Layout(record["kind"].lower(), record["name"], record["size"], self.members(record))
                for record in (records or self.records).values() if "members" in record}

    def facts(self):
        """The sizes, offsets and widths of typedefs, in the words of truths.py."""
        facts = {}

        def add_members(name, record, start):
            for member, each in zip(self.members(record), record["members"]):
                facts[f"offset {name} {member.name}"] = start + member.first_bit
                facts[f"width {name} {member.name}"] = member.bits
                if not member.name and "members" in (inner := self.resolve(each["type_id"])):
                    add_members(name, inner, start + member.first_bit)

        for at, record in self.records.items():
            if record["kind"] == "TYPEDEF":
                facts[f"size {record['name']}"] = self.bits(at) // 8
                if "members" in self.resolve(at):
                    add_members(record["name"], self.resolve(at), 0)
        return facts


def _of_ctf(types, pointer_size):
    """Leaves out the members whose types the producer could not describe."""

    def extent(at):
        record = types.get(at)
        kind = record and record.kind
        if kind in ALIASES:
            return extent(record.size_or_type)
        if kind == SLICE:
            return extent(record.items[0]) and record.items[1:]
        if kind == ARRAY:
            element = extent(record.items[0])
            return element and (0, element[1] * record.items[2])
        if kind == INTEGER and record.name == "void":
            return None
        if kind == INTEGER and "_BitInt(" in record.name:
            # gcc rounds the size up to a power of two, and x86-64 only to whole words.
            return 0, min(8 * record.size_or_type, -(-(record.items[0] & 0xFFFF) // 64) * 64)
        if kind in (INTEGER, FLOAT):
            return record.items[0] >> 16 & 0xFF, record.items[0] & 0xFFFF
        if kind in (STRUCT, UNION, ENUM):
            return 0, 8 * record.size_or_type
        return (0, 8 * pointer_size) if kind == POINTER else None

    def is_enum(at):
        record = types[at]
        return is_enum(record.size_or_type) if record.kind in ALIASES else record.kind == ENUM

    def members(record):
        offsets = [halves[0] << 32 | halves[1] if len(halves) == 2 else halves[0]
                   for _, _, *halves in record.items]
        end = 8 * record.size_or_type
        for (name, at, *_), offset, after in zip(record.items, offsets, [*offsets[1:], end]):
            if found := extent(at):
                # Sun's tools give an enum's bit-field no width.
                room = (after if after > offset else end) - offset if is_enum(at) else found[1]
                yield Member(name, offset + found[0], min(found[1], room))

    return {Layout("struct" if record.kind == STRUCT else "union", record.name,
                   record.size_or_type, tuple(members(record)))
            for record in types.values() if record.kind in (STRUCT, UNION)}


def of_gnu(path, pointer_size=8, parent=None):
    types = dict(enumerate(gnu_decoder.decode(path), FIRST_CHILD_ID[3] if parent else 1))
    if parent:
        types |= dict(enumerate(gnu_decoder.decode(parent), 1))
    return _of_ctf(types, pointer_size)


def of_sun(path, parent=None, pointer_size=8):
    container = sun_decoder.decode(path)
    types = dict(enumerate(container.types, FIRST_CHILD_ID[container.version] if parent else 1))
    if parent:
        types |= dict(enumerate(sun_decoder.decode(parent).types, 1))
    return _of_ctf(types, pointer_size)


def outlined(layout):
    """What of_pahole tells of it."""
    return layout.keyword, layout.name, tuple(member.first_bit for member in layout.members)


def of_pahole(path):
    """The outlines that pahole prints. It shows at least one struct of each name."""
    printed = harness.run([harness.require_program("pahole"), "-F", "btf", path])
    found = set()
    for keyword, name, body in re.findall(r"^(struct|union) (\S+) \{\n(.*?)^\}", printed,
                                          re.M | re.S):
        places = re.findall(r"^\t\S.*/\* +(\d+)(?:: ?(\d+))? +\d+ \*/$", body, re.M)
        found.add((keyword, name, tuple(8 * int(byte) + int(bit or 0) for byte, bit in places)))
    return found
