"""Just enough ELF, CTF and BTF to prepare inputs and check outputs without our library."""

import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from bench_process import BenchError

ELF_MAGIC = b"\x7fELF"
ELF_RELOCATABLE = 1
ELF_EXTENDED_INDEX = 0xFFFF
DICT_MAGICS = (b"\xf2\xdf", b"\xdf\xf2")
BTF_MAGIC = struct.pack("=H", 0xEB9F)
ARCHIVE_MAGIC = struct.pack("<Q", 0x8B47F2A4D7623EEB)
ARCHIVE_HEADER = struct.Struct("<5Q")
ARCHIVE_ENTRY = struct.Struct("<2Q")
MEMBER_PREFIX_SIZE = 8
DICT_HEADER_SIZE = 52
FLAGS_OFFSET = 3
FLAG_COMPRESSED = 1
BTF_RECORD_SIZE = 12
BTF_STRUCT_OR_UNION = (4, 5)
# By kind: the bytes after a record, and those of each of its items.
BTF_EXTRA_BYTES = {1: 4, 3: 12, 14: 4, 17: 4}
BTF_ITEM_BYTES = {4: 12, 5: 12, 6: 8, 13: 8, 15: 12, 19: 12}


class Layout(NamedTuple):
    name: str
    size: int
    members: int


def read_magic(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(ARCHIVE_MAGIC))


def is_ctf(data: bytes) -> bool:
    return data.startswith((*DICT_MAGICS, ARCHIVE_MAGIC))


def is_btf(data: bytes) -> bool:
    return data.startswith(BTF_MAGIC)


def ctf_section(elf: bytes) -> bytes | None:
    """The .ctf section of a relocatable object; linked files keep strings outside it."""
    try:
        order = "<" if elf[5] == 1 else ">"
        word = "I" if elf[4] == 1 else "Q"
        kind, table, entry_size, count, names_index = struct.unpack_from(
            f"{order}H6x{2 * struct.calcsize(word)}x{word}10x3H", elf, 16)
        if kind != ELF_RELOCATABLE or table == 0:
            return None
        entry = struct.Struct(f"{order}I{4 + 2 * struct.calcsize(word)}x2{word}I")
        if entry_size < entry.size:
            raise BenchError("its section headers are too small")
        _, _, extended_count, extended_index = entry.unpack_from(elf, table)
        sections = [entry.unpack_from(elf, table + index * entry_size)
                    for index in range(count or extended_count)]
        names = sections[extended_index if names_index == ELF_EXTENDED_INDEX else names_index][1]
    except (IndexError, OverflowError, struct.error) as error:
        raise BenchError("its ELF headers are cut short or corrupt") from error
    for name, offset, size, _ in sections:
        if elf.startswith(b".ctf\0", names + name):
            section = elf[offset:offset + size]
            if len(section) != size or not is_ctf(section):
                raise BenchError("its .ctf section is cut short or is not CTF")
            return section
    return None


def parent_member(linked: bytes) -> bytes:
    """The link's output from the start of its parent dict. With no conflicts that is all of it."""
    if not linked.startswith(ARCHIVE_MAGIC):
        return linked
    _, _, count, names, dicts = ARCHIVE_HEADER.unpack_from(linked)
    for index in range(count):
        name, offset = ARCHIVE_ENTRY.unpack_from(
            linked, ARCHIVE_HEADER.size + index * ARCHIVE_ENTRY.size)
        if linked.startswith(b".ctf\0", names + name):
            return linked[dicts + offset + MEMBER_PREFIX_SIZE:]
    raise BenchError("the linked archive has no parent dict")


def parent_forms(linked: bytes) -> tuple[bytes, bytes]:
    """The parent dict of a link's output, compressed and uncompressed."""
    member = parent_member(linked)
    header, body = bytearray(member[:DICT_HEADER_SIZE]), member[DICT_HEADER_SIZE:]
    if header[FLAGS_OFFSET] & FLAG_COMPRESSED:
        body = zlib.decompressobj().decompress(body)
    strings_offset, strings_size = struct.unpack("=2I", header[-8:])
    body = body[:strings_offset + strings_size]
    header[FLAGS_OFFSET] |= FLAG_COMPRESSED
    compressed = bytes(header) + zlib.compress(body)
    header[FLAGS_OFFSET] &= ~FLAG_COMPRESSED
    return compressed, bytes(header) + body


def btf_layouts(btf: bytes) -> set[Layout]:
    """The named structs and unions of raw BTF in either byte order. It must have some."""
    if not btf.startswith((BTF_MAGIC, BTF_MAGIC[::-1])):
        raise BenchError("its output is not BTF")
    order = "<" if btf[0] < btf[1] else ">"
    found = set()
    try:
        start, types, types_size, strings, strings_size = struct.unpack_from(f"{order}5I", btf, 4)
        at, names = start + types, start + strings
        if names + strings_size > len(btf):
            raise BenchError("its output is cut short")
        while at < start + types + types_size:
            name, info, size = struct.unpack_from(f"{order}3I", btf, at)
            kind, items = info >> 24 & 0x1F, info & 0xFFFF
            if kind in BTF_STRUCT_OR_UNION and name:
                text = btf[names + name:btf.index(0, names + name)]
                found.add(Layout(text.decode(errors="replace"), size, items))
            at += BTF_RECORD_SIZE + BTF_EXTRA_BYTES.get(kind, 0)
            at += items * BTF_ITEM_BYTES.get(kind, 0)
    except (ValueError, struct.error) as error:
        raise BenchError("its output is corrupt") from error
    if not found:
        raise BenchError("its output has no struct or union")
    return found
