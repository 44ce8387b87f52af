"""What a file's Sun CTF says, read without libctf, in terms that do not depend on type IDs."""

import collections
import re
import struct
from pathlib import Path

import sun_decoder
from sun_decoder import (ARRAY, CONST, ENUM, FLOAT, FORWARD, FUNCTION, INTEGER, POINTER, RESTRICT,
                         STRUCT, UNION, VOLATILE)

KEYWORDS = {STRUCT: "struct", UNION: "union", ENUM: "enum"}
QUALIFIERS = {VOLATILE: "volatile", CONST: "const", RESTRICT: "restrict"}
OBJECT, FUNC, FILE = 1, 2, 4
ABSOLUTE = 0xFFF1

Symbol = collections.namedtuple("Symbol", "name file size type")


def symbols_of(elf):
    """Yields the kind, name, file and size of each symbol that has an entry."""
    table = elf.sections[".symtab" if ".symtab" in elf.sections else ".dynsym"]
    if elf.bits == 64:
        rows = struct.iter_unpack(elf.order + "4xBxHQQ", table)
    else:
        rows = ((info, section, value, size) for value, size, info, section
                in struct.iter_unpack(elf.order + "4xIIBxH", table))
    file = None
    for name, (info, section, value, size) in zip(elf.symbol_names(), rows):
        kind = info & 15
        file = name if kind == FILE else file
        is_mark = (name in ("", "_START_", "_END_")
                   or (kind, section, value) == (OBJECT, ABSOLUTE, 0))
        if kind in (OBJECT, FUNC) and section != 0 and not is_mark:
            yield kind, name, file if info >> 4 == 0 else None, size


class Ctf:
    def __init__(self, path, parent=None):
        self.path = Path(path)
        self.container = sun_decoder.decode(self.path)
        self.labels = self.container.labels
        self.is_child = bool(self.container.parent[0])
        first = 1 + (self.is_child << (15 if self.container.version == 2 else 31))
        self.own = dict(enumerate(self.container.types, first))
        self.records = (Ctf(parent).own if parent else {}) | self.own

    def spell(self, type_id):
        """From the outside in, such as "[3] * const char"."""
        record = self.records[type_id]
        if record.kind == POINTER:
            return "* " + self.spell(record.size_or_type)
        if record.kind in QUALIFIERS:
            return f"{QUALIFIERS[record.kind]} {self.spell(record.size_or_type)}"
        if record.kind == ARRAY:
            return f"[{record.items[2]}] {self.spell(record.items[0])}"
        if record.kind == FUNCTION:
            return self.signature(record.size_or_type, *record.items[:record.vlen])
        if record.kind == FORWARD:
            return f"forward {record.name}"
        return f"{KEYWORDS[record.kind]} {record.name}" if record.kind in KEYWORDS else record.name

    def signature(self, result, *arguments):
        spelled = ", ".join(self.spell(each) if each else "..." for each in arguments)
        return f"({spelled}) {self.spell(result)}"

    def spellings(self):
        return [self.spell(type_id) for type_id in self.own]

    def named(self, spelling):
        """The one type that is spelled so."""
        (record,) = (each for at, each in self.records.items() if self.spell(at) == spelling)
        return record

    def members(self, record):
        """Each as its name, its type and its offset in bits."""
        return [(name, self.spell(type_id),
                 offset[0] if len(offset) == 1 else offset[0] << 32 | offset[1])
                for name, type_id, *offset in record.items]

    def encoding(self, spelling):
        """The flags or format of a number, and its bits."""
        record = self.named(spelling)
        assert record.kind in (INTEGER, FLOAT)
        return record.items[0] >> 24, record.items[0] & 0xFFFF

    def typed_symbols(self):
        entries = {OBJECT: iter(self.container.objects), FUNC: iter(self.container.functions)}
        for kind, *facts in symbols_of(sun_decoder.elf_of(self.path)):
            if entry := next(entries[kind]):
                yield Symbol(*facts,
                             self.spell(entry) if kind == OBJECT else self.signature(*entry[2]))
        assert not any(entry for rest in entries.values() for entry in rest)

    def symbols(self, with_files=False):
        """The types of those that have one. A local's key may be "FILE:NAME"."""
        return {f"{each.file}:{each.name}" if each.file and with_files else each.name: each.type
                for each in self.typed_symbols()}

    def width_of(self, type_id):
        """That of a bit-field, or None."""
        record = self.records[type_id]
        if record.kind != INTEGER:
            return None
        bits = record.items[0] & 0xFFFF
        return bits if re.search(r":\d+$| bitfield$",
                                 record.name) or bits != 8 * record.size_or_type else None
