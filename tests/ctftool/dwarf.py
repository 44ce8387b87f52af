"""Files with DWARF for ctftool's tests, and what the compiler says of their types."""

import harness
from tool import INPUTS


def compiler(name):
    if name == "clang":
        return harness.Compiler(name, (harness.require_program("clang"),))
    return harness.find_compiler(name)


def compiled(cc, name, *flags, output=None):
    """An object with DWARF for a file of inputs/."""
    output = output or f"{name}.o"
    cc.run("-g", "-fPIC", *flags, "-c", INPUTS / f"{name}.c", "-o", output)
    return output


def program(cc):
    """Builds prog and its objects. Returns those, and the layout of struct padded that it prints:
    the size, and the offsets of some members in bits."""
    units = [compiled(cc, name) for name in ("first", "second", "main")]
    cc.run("-rdynamic", *units, "-o", "prog")
    size, *offsets = (int(word) for word in harness.run(["./prog"]).split()[2:])
    return units, (size, {name: 8 * at for name, at in zip(("count", "callback", "wide"), offsets)})


def padded_layout(dumped):
    """The same, from a dict of dump --json."""
    types = {entry["id"]: entry for entry in dumped["types"]}
    (padded,) = (entry for entry in types.values() if entry["name"] == "padded")
    offsets = {member["name"]: member["bit_offset"] for member in padded["members"]}
    return padded["size"], {"count": offsets["count"], "callback": offsets["callback"],
                            "wide": offsets[""]}
