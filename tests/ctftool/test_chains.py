"""check on chains of derived types, and on several children of one parent."""

import re
import struct
from pathlib import Path

from harness import gnu_dict
from tool import call, checks, fails, has, objects, text

INT = struct.pack("=4I", 1, 0x06000000, 4, 0x01000020)


def pointer(target):
    return struct.pack("=3I", 0, 0x0E000000, target)


def array(element):
    return struct.pack("=6I", 0, 0x12000000, 0, element, 1, 1)


def typedef(target):
    return struct.pack("=3I", 5, 0x2A000000, target)


def complaints(*records):
    """What check says of each type. The first is int, so the records start at ID 2."""
    Path("chain.ctf").write_bytes(gnu_dict(INT + b"".join(records), b"\0int\0t\0"))
    said = call("check", "chain.ctf", status=1).stderr.decode()
    faults = re.findall(r"type (\w+) \(.*?\): (.*)", said)
    return {int(number, 16): fault for number, fault in faults}


LOOPS = "its definition loops"
checks.equal("pointers into a loop, beside sound ones",
             complaints(pointer(3), pointer(4), pointer(5), pointer(4), pointer(1), pointer(6)),
             dict.fromkeys([2, 3, 4, 5], LOOPS))
checks.equal("a loop beneath sound pointers",
             complaints(pointer(3), pointer(4), array(5), typedef(4)), dict.fromkeys([4, 5], LOOPS))
too_long = complaints(*(pointer(target) for target in range(1, 16387)))
checks.equal("pointers beyond the limit", sorted(too_long), [16386, 16387])
has("pointers beyond the limit", too_long[16386], "cannot be checked", "limit of 16384")

objects("first", "second")
for child in "one", "two":
    call("convert", "--uniquify", "first.o", "-o", child, "second.o")
has("children", text("check", "one", "-p", "first.o", "two"), "one: OK", "two: OK")
Path("short").write_bytes(Path("two").read_bytes()[:-40])
fails(["check", "-p", "first.o", "short", "one"], "short: ")
fails(["check", "-p", "absent", "one", "two"], "absent: ")
checks.finish()
