"""check on the compiler's output, whole and with one field changed at a time."""

import json
import struct
from pathlib import Path

from harness import gnu_dict
from tool import call, checks, dicts, fails, gnu_tool, has, named, objects, only_dict
from tool import section_bytes, text

HEADER_SIZE = 52
units = objects("first", "second")
has("sound files", text("check", *units), "first.o: OK", "second.o: OK")
raw = section_bytes("first.o")
types = named(only_dict("first.o")["types"])
functions_at, _, _, _, types_at, strings_at = (
    HEADER_SIZE + offset for offset in struct.unpack_from("=6I", raw, 24)
)


def record(name):
    """Where the record of the type or member with this name starts."""
    offset = raw.index(b"\0" + name.encode() + b"\0", strings_at) + 1 - strings_at
    word = struct.pack("=I", offset)
    return max(at for at in range(types_at, strings_at, 4) if raw[at:at + 4] == word)


def damaged(at, value, *fragments):
    Path("bad.ctf").write_bytes(raw[:at] + struct.pack("=I", value) + raw[at + 4:])
    fails(["check", "bad.ctf"], "bad.ctf: ", *fragments)


padded, point = types["padded"]["id"], types["point"]["id"]
damaged(record("callback") + 8, 0x999, f"type {padded:#x} (struct padded)", "'callback'", "0x999")
fails(["show", "bad.ctf", "padded"], f"bad.ctf: type {padded:#x}")
damaged(record("callback") + 4, 8000, "(struct padded)", "'callback' ends at byte 100")
damaged(record("small") + 8, types["clash"]["id"], "(struct clash)", "loops")
damaged(record("point") + 8, 0x999, "(typedef point)", "0x999, which does not exist")
damaged(record("point") + 8, point, f"type {point:#x} (typedef point)", "loops")
checks.expect(json.loads(call("dump", "--json", "bad.ctf", status=1).stdout), "JSON of a bad file")
damaged(functions_at, padded, "function symbol 'first_area'", "not a function")
damaged(functions_at, 0x999, "function symbol 'first_area'", "0x999")
damaged(record("callback"), 0x99999, "(struct padded)", "name of a member lies outside")
damaged(record("GREEN"), 0x99999, "(enum colour)", "name of an enumerator lies outside")

# A static library's members are merged before they are checked.
whole = Path("first.o").read_bytes()
at = whole.index(raw) + record("callback")
Path("bad.o").write_bytes(whole[:at] + struct.pack("=I", 0x99999) + whole[at + 4:])
gnu_tool("ar", "rc", "bad.a", "bad.o")
fails(["check", "bad.a"], "(struct padded): the name of a member lies outside")

# The slice of the member "high": a base, then a first bit and a width.
high = named(types["padded"]["members"])["high"]["type"]
(sliced,) = (entry for entry in only_dict("first.o")["types"] if entry["id"] == high)
at = raw.index(struct.pack("=IHH", sliced["type"], 0, 7), types_at)
damaged(at, 0x999, f"type {high:#x} (slice): its target is 0x999, which does not exist")
damaged(at, types["clash"]["id"], f"type {high:#x} (slice): Type is not an integer")
# Opening does not look at a slice's name, which comes three words earlier.
damaged(at - 12, 0x99999, f"type {high:#x} (slice): the name of this type lies outside")
fails(["dump", "bad.ctf"], f"type {high:#x}: String name offset is corrupt")

# FreeBSD's converter writes an enum bit-field like this: the plain enum, at any bit.
at = record("callback") + 4
field = struct.pack("=II", types["padded"]["size"] * 8 - 2, types["colour"]["id"])
Path("enum.ctf").write_bytes(raw[:at] + field + raw[at + 8:])
has("enum bit-field", text("check", "enum.ctf"), "OK")
has("enum bit-field", text("show", "enum.ctf", "padded"), ", bit 6, width at most")

# FreeBSD's converter sign-extends large offsets. The members before such a one are still shown.
names = b"\0char\0vast\0first\0last\0"
records = struct.pack(
    "=15I",
    *(names.index(b"char"), 0x06000000, 1, 0x03000008),
    *(names.index(b"vast"), 0x1A000002, 1 << 29),  # From this size on, offsets have 64 bits.
    *(names.index(b"first"), 0, 1, 0),
    *(names.index(b"last"), 0xFFFFFFFF, 1, 0xFFFFFFF8),
)
Path("vast.ctf").write_bytes(gnu_dict(records, names))
result = call("show", "vast.ctf", "struct vast")
has("vast offset", result.stdout.decode(), "char first; /* offset 0", '/* "last" is left out')
has("vast offset", result.stderr.decode(), "vast.ctf: warning: member 'last' of type 0x")

Path("short.ctf").write_bytes(raw[:-40])
result = call("check", "short.ctf", "first.o", status=1)
has("truncated", result.stderr.decode(), "short.ctf: ", "corrupt")
has("later file", result.stdout.decode(), "first.o: OK")

call("link", "--no-compress", "-o", "both.ctfa", *units)
has("archive", text("check", "both.ctfa"), f"in {len(dicts('both.ctfa'))} dicts")
archive = Path("both.ctfa").read_bytes()
last = archive.rindex(raw[:3])
Path("bad.ctfa").write_bytes(archive[:last] + b"??" + archive[last + 2:])
fails(["check", "bad.ctfa"], "bad.ctfa(", "does not contain CTF")
checks.finish()
