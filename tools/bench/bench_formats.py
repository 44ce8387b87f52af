"""Just enough ELF, CTF and BTF to prepare inputs without the library under test."""

import struct
import zlib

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
