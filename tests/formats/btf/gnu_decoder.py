"""Decodes the types of an uncompressed dict in GNU's version 3, without libctf."""

import struct

import sun_decoder
from sun_decoder import ARRAY, ENUM, FLOAT, FUNCTION, INTEGER, STRUCT, UNION, Record

SLICE = 14
HEADER_SIZE = 52


def decode(path):
    """Returns the records of a raw or ELF file, as sun_decoder gives those of FreeBSD's format."""
    elf = sun_decoder.elf_of(path)
    data = elf.sections[".ctf"] if elf else path.read_bytes()
    order = {b"\xf2\xdf\x04": "<", b"\xdf\xf2\x04": ">"}[data[:3]]
    if data[3] & 1:
        raise ValueError(f"{path} is compressed")
    at, strings = (HEADER_SIZE + start for start in struct.unpack_from(order + "40x2I", data))

    def take(codes):
        nonlocal at
        values = struct.unpack_from(order + codes, data, at)
        at += struct.calcsize(order + codes)
        return values

    def text(offset):
        return data[strings + offset:data.index(0, strings + offset)].decode()

    records = []
    while at < strings:
        name, info, size = take("3I")
        kind, vlen = info >> 26, info & 0xFFFFFF
        if size == 0xFFFFFFFF:
            high, low = take("2I")
            size = high << 32 | low
        items = take({INTEGER: "I", FLOAT: "I", ARRAY: "3I", FUNCTION: f"{vlen + vlen % 2}I",
                      SLICE: "IHH"}.get(kind, ""))
        if kind in (STRUCT, UNION, ENUM):
            codes = "Ii" if kind == ENUM else "4I" if size >= 1 << 29 else "3I"
            rows = [take(codes) for _ in range(vlen)]
            items = [(text(first), *rest[1:2], rest[0], *rest[2:]) for first, *rest in rows]
        records.append(Record(text(name), kind, info >> 25 & 1, vlen, size, items))
    return records
