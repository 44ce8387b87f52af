"""Decodes Sun's CTF, and the ELF file around it, without libctf."""

import collections
import struct
import zlib

(INTEGER, FLOAT, POINTER, ARRAY, FUNCTION, STRUCT, UNION, ENUM, FORWARD, TYPEDEF, VOLATILE, CONST,
 RESTRICT) = range(1, 14)
HEADER_SIZE = 36

Container = collections.namedtuple(
    "Container", "version order compressed parent labels objects functions types strings"
)
Record = collections.namedtuple("Record", "name kind root vlen size_or_type items")


def _string(data, offset):
    return data[offset:data.index(0, offset)].decode()


class Elf:
    def __init__(self, data):
        self.data = data
        self.bits = 32 * data[4]
        self.order = "<" if data[5] == 1 else ">"
        header, entry = ("40xQ10x3H", "II16xQQI") if self.bits == 64 else ("32xI10x3H", "II8x3I")
        table, step, count, names = struct.unpack_from(self.order + header, data)
        rows = [struct.unpack_from(self.order + entry, data, table + step * at)
                for at in range(count)]
        self.sections = {
            _string(data, rows[names][2] + name): data[offset:offset + size]
            for name, _, offset, size, _ in rows
        }

    def symbol_names(self):
        pair = (".symtab", ".strtab") if ".symtab" in self.sections else (".dynsym", ".dynstr")
        table, strings = (self.sections[name] for name in pair)
        layout = self.order + ("I20x" if self.bits == 64 else "I12x")
        return [_string(strings, name) for name, in struct.iter_unpack(layout, table)]


def elf_of(path):
    data = path.read_bytes()
    return Elf(data) if data.startswith(b"\x7fELF") else None


class _Cursor:
    """Reads by struct codes, where T is a field as wide as a type ID."""

    def __init__(self, data, order, version):
        self.data, self.order, self.at = data, order, 0
        self.narrow = version == 2

    def take(self, codes):
        layout = self.order + codes.replace("T", "H" if self.narrow else "I")
        values = struct.unpack_from(layout, self.data, self.at)
        self.at += struct.calcsize(layout)
        return values

    def info(self):
        word, = self.take("T")
        if self.narrow:
            return word >> 11, word >> 10 & 1, word & 0x3FF
        return word >> 26, word >> 25 & 1, word & 0xFFFFFF

    def read_all(self, read):
        items = []
        while self.at < len(self.data):
            items.append(read(self))
        return items


def _signature(cursor):
    kind, root, vlen = cursor.info()
    return (kind, root, cursor.take(f"{vlen + 1}T")) if kind or vlen else None


def _record(cursor, text):
    name, = cursor.take("I")
    kind, root, vlen = cursor.info()
    size, = cursor.take("T")
    if size == (0xFFFF if cursor.narrow else 0xFFFFFFFF):
        high, low = cursor.take("II")
        size = high << 32 | low
    items = ()
    if kind in (INTEGER, FLOAT, ARRAY):
        items = cursor.take("TTI" if kind == ARRAY else "I")
    elif kind == FUNCTION:
        items = cursor.take(f"{vlen + (vlen % 2 if cursor.narrow else 0)}T")
    elif kind in (STRUCT, UNION, ENUM):
        codes = "Ii" if kind == ENUM else "ITT"
        if kind != ENUM and size >= (8192 if cursor.narrow else 1 << 29):
            codes = "IT2xII" if cursor.narrow else "ITII"
        rows = [cursor.take(codes) for _ in range(vlen)]
        items = [(text(first), *rest) for first, *rest in rows]
    return Record(text(name), kind, root, vlen, size, items)


def decode(path):
    """Returns the first container of a raw or ELF file."""
    elf = elf_of(path)
    data = elf.sections[".SUNW_ctf"] if elf else path.read_bytes()
    order = {b"\xf1\xcf": "<", b"\xcf\xf1": ">"}[data[:2]]
    version, flags, label, parent, *starts, length = struct.unpack_from(order + "2xBB8I", data)
    body = data[HEADER_SIZE:]
    if flags:
        body = zlib.decompressobj().decompress(body)
        if flags != 1 or len(body) != starts[-1] + length:
            raise ValueError(f"{path}: bad flags or length")
    if starts[3] % 4:
        raise ValueError(f"{path}: the types are misaligned")

    def text(offset):
        return _string(body, starts[-1] + offset)

    def section(index, read):
        return _Cursor(body[starts[index]:starts[index + 1]], order, version).read_all(read)

    return Container(
        version, order, bool(flags), (text(parent), text(label)),
        [(text(name), last) for name, last in section(0, lambda cursor: cursor.take("II"))],
        section(1, lambda cursor: cursor.take("T")[0]),
        section(2, _signature),
        section(3, lambda cursor: _record(cursor, text)),
        body[starts[-1]:][:length],
    )
