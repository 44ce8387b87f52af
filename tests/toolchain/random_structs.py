"""Writes seeded random structs and unions as C that records the compiler's alignment of each.

Type sN_plain has random members. The same members are in sN_packed and sN_pack1 to sN_pack16, and
in sN_hidden with something added that CTF leaves out. Type vN has a member of a vague type, and
nN holds an earlier type of any sort.
"""

import random
import re

from truths import INPUTS

SCALARS = sorted(set(re.findall(r"TYPE\((\w+),", (INPUTS / "scalars.h").read_text())))
KNOWN = [name for name in SCALARS if name.startswith("known_")]
VAGUE = [name for name in SCALARS if name.startswith("vague_")]
COMMON = ["char", "char", "short", "short", "int", "int", "long", "long long"]
WIDTHS = {"_Bool": 1, "char": 8, "short": 16, "int": 32, "known_enum": 32, "long long": 64}
# On some machines, these unnamed bit-fields raise the alignment.
UNNAMED = [
    "char m0; int : 0; char m1",
    "char m0 : 2; long long : 3; char m1 : 2; char m2[7]",
    "char m0 : 2; int : 0; char m1 : 2; char m2",
    "short m0 : 2; int : 3; short m1 : 2; short m2",
    "char m0[2]; int : 16; char m1[2]",
]
PACK_LIMITS = (1, 2, 4, 8, 16)


def _bit_field(rng, name):
    base, most = rng.choice(list(WIDTHS.items()))
    width = rng.choice([rng.randint(1, most), rng.randint(1, most), 8, 16, 32, most])
    return f"{base} {name} : {min(width, most)}"


def _member(rng, name, earlier):
    if rng.random() < 0.25:
        return _bit_field(rng, name)
    base = rng.choice(rng.choice([COMMON, COMMON, COMMON, KNOWN, earlier or KNOWN]))
    return f"{base} {name}{rng.choice([''] * 12 + ['[0]', '[2]', '[3]', '[2][3]'])}"


def _members(rng, earlier):
    return [_member(rng, f"m{at}", earlier) for at in range(rng.randint(1, 5))]


def _with_hidden_part(rng, members):
    """Returns the attributes of the whole, and its members."""
    at = rng.randrange(len(members))
    before, chosen, after = members[:at], members[at], members[at + 1:]
    aligned = f"__attribute__((aligned({rng.choice([2, 4, 8, 16, 64])})))"
    is_scalar = not re.search(r"[:[]", chosen)
    return rng.choice([
        (aligned, members),
        (f"{aligned} __attribute__((packed))", members),
        ("", [*before, f"{chosen} {aligned}", *after]),
        ("", [*before, f"{chosen} __attribute__((packed))", *after]),
        ("", [*before, f"_Atomic {chosen}" if is_scalar else chosen, *after]),
        ("", [*before, chosen, _bit_field(rng, ""), *after]),
        ("", [*before, chosen, f"{rng.choice(COMMON)} : 0", *after]),
    ])


def _define(name, keyword, members):
    return f"TYPE({name}, {keyword} {{ {'; '.join(members)}; }});"


def source(seed, count):
    rng = random.Random(seed)
    lines = ['#include "scalars.h"']
    for name in SCALARS:
        lines.append(_define(f"only_{name}", "struct", [f"{name} m0"]))
        lines.append(_define(f"after_{name}", "struct", ["char m0", f"{name} m1"]))
    for number, members in enumerate(UNNAMED):
        lines.append(_define(f"unnamed{number}", "struct", members.split("; ")))
    plain = []
    for number in range(count):
        keyword = rng.choice(["struct"] * 6 + ["union"])
        members = _members(rng, plain[:20])
        lines.append(_define(f"s{number}_plain", keyword, members))
        lines.append(_define(f"s{number}_packed", f"{keyword} __attribute__((packed))", members))
        for limit in PACK_LIMITS:
            definition = _define(f"s{number}_pack{limit}", keyword, members)
            lines += [f"#pragma pack({limit})", definition, "#pragma pack()"]
        attributes, changed = _with_hidden_part(rng, members)
        lines.append(_define(f"s{number}_hidden", f"{keyword} {attributes}", changed))
        plain.append(f"s{number}_plain")

        inner = f"s{number}_{rng.choice(['packed', 'pack2', 'pack4', 'hidden'])}"
        vague = f"{rng.choice(VAGUE)} vague{rng.choice(['', '', '', '[0]', '[3]'])}"
        for name, extra in ((f"v{number}", vague), (f"n{number}", f"{inner} inner")):
            others = _members(rng, [])[:3]
            others.insert(rng.randint(0, len(others)), extra)
            lines.append(_define(name, keyword, others))
    return "\n".join(lines) + "\n"
