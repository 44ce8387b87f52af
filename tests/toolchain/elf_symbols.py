"""Reads the symbols of an ELF file of any class and byte order, without libctf."""

import collections
import struct

SHT_SYMTAB = 2
SHT_NOBITS = 8
SHT_DYNSYM = 11

Section = collections.namedtuple("Section", "name type flags address offset size link")
Symbol = collections.namedtuple("Symbol", "index data")


class ElfFile:
    def __init__(self, path):
        self._bytes = path.read_bytes()
        self.is_64_bit = self._bytes[4] == 2
        self.byte_order = "little" if self._bytes[5] == 1 else "big"
        table, entry_size, count = self._unpack("40xQ10xHH" if self.is_64_bit else "32xI10xHH", 0)
        layout = "IIQQQQI" if self.is_64_bit else "7I"
        self._sections = [
            Section(*self._unpack(layout, table + i * entry_size)) for i in range(count)
        ]

    def _unpack(self, layout, offset):
        order = "<" if self.byte_order == "little" else ">"
        return struct.unpack_from(order + layout, self._bytes, offset)

    def _data(self, section, address, size):
        if section.type == SHT_NOBITS:
            return bytes(size)
        start = section.offset + address - section.address
        return self._bytes[start:start + size]

    def symbols(self):
        """Defined symbols by name, from the dynamic table if there is one."""
        tables = {section.type: section for section in self._sections}
        table = tables.get(SHT_DYNSYM) or tables[SHT_SYMTAB]
        strings = self._sections[table.link].offset
        found = {}
        entries = range(table.offset, table.offset + table.size, 24 if self.is_64_bit else 16)
        for index, at in enumerate(entries):
            if self.is_64_bit:
                name, section, address, size = self._unpack("I2xHQQ", at)
            else:
                name, address, size, section = self._unpack("III2xH", at)
            if 0 < section < len(self._sections):
                text = self._bytes[strings + name:self._bytes.index(0, strings + name)].decode()
                found[text] = Symbol(index, self._data(self._sections[section], address, size))
        return found
