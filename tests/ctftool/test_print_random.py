"""print, against what a program prints of its own objects, in either byte order."""

import json
import os
import struct
import sys
from pathlib import Path

import harness
from layouts import object_bytes, probe
from programs import FLOATS, Enum, Number, Pointer, Program, leaves
from tool import INPUTS, call, checks, text

gcc = harness.find_compiler(sys.argv[2])
emulator = {"powerpc64": "qemu-ppc64", "powerpc": "qemu-ppc"}.get(gcc.name)
runner = [harness.require_program(emulator)] if emulator else []


def is_number(leaf, *names):
    return isinstance(leaf.type, Number) and leaf.type.name in names


def told_leaves(type_):
    """Another member of a union leaves no valid float or _Bool."""
    return [leaf for leaf in leaves(type_)
            if not (leaf.is_in_union and is_number(leaf, "_Bool", *FLOATS))]


def teller(name, type_):
    """Fills the object, and prints its bytes and then each of its values."""
    filling, telling = f"FILL({name});\n", f"TELL_BYTES({name});\n"
    for leaf in told_leaves(type_):
        value = name + leaf.path()
        if is_number(leaf, *FLOATS):
            filling += f"{value} = (int)next() * 0x1p-20;\n"
            telling += f"tell_real({value});\n"
        else:
            filling += f"{value} = next() >> 20 & 1;\n" * is_number(leaf, "_Bool")
            cast = "(unsigned long)" * isinstance(leaf.type, Pointer)
            telling += f"TELL({cast}{value});\n"
    return filling + telling


def told_value(word):
    if word[0] == "r":
        return struct.unpack(">d", bytes.fromhex(word[1:]))[0]
    return int(word[1:], 16) - (word[0] == "-") * 2**64


def printed_value(value, leaf):
    for step in leaf.steps:
        if isinstance(value, str):
            value = [byte - 256 * (byte > 127 and is_char_signed)
                     for byte in value.encode()] + [0] * 3
        value = value[step]
    if isinstance(leaf.type, Enum):
        return leaf.type.values.get(value, value)
    return struct.unpack("f", struct.pack("f", value))[0] if is_number(leaf, "float") else value


def check_values(what, printed, expected):
    wrong = [(leaf.path(), printed_value(printed, leaf), value)
             for leaf, value in expected if printed_value(printed, leaf) != value]
    checks.equal(what, wrong[:3], [])


is_char_signed = gcc.macro("__CHAR_UNSIGNED__") != "1"
for seed in range(30 if os.environ.get("LIBCTF_THOROUGH") else 1):
    program = Program(f"print {gcc.name} {seed}", 16)
    objects = {f"v_{each.name}": each for each in program.aggregates}
    body = "".join(teller(name, type_) for name, type_ in objects.items())
    Path("teller.c").write_text(f'{program.source(objects)}#include "teller.h"\n'
                                f"static void tell_all(void) {{\n{body}}}\n")
    gcc.run("-gctf", "-g", "-w", "-fno-pie", *["-mcpu=750"] * (gcc.name == "powerpc"),
            f"-I{INPUTS}", "-c", "teller.c", "-o", "ctf.o")
    gcc.run(*(["-static", "-nostdlib"] if runner else ["-no-pie"]), "ctf.o", "-o", "teller")
    words = iter(harness.run([*runner, "./teller"]).split())
    for name, *options in ["freebsd"], ["btf", "--no-for-kernel"]:
        call("convert", "--format", name, *options, "--into", "ctf.o", "-o", f"{name}.o", "ctf.o")
    sources = [["ctf.o"], ["freebsd.o"], ["--from", "btf", "btf.o"], ["--from", "dwarf", "teller"]]

    initialisers, all_expected = program.definitions(), {}
    for name, type_ in objects.items():
        Path("data").write_bytes(bytes.fromhex(next(words)))
        expected = all_expected[name] = [
            (leaf, told_value(next(words))) for leaf in told_leaves(type_)]
        for source in sources:
            check_values(f"seed {seed}, {name} by {source}",
                         json.loads(text("print", "--json", *source, name, "data")), expected)
        leaf, value = program.random.choice(expected or [(None, None)])
        if leaf and not isinstance(leaf.type, Enum) and not is_number(leaf, "float"):
            part = text("print", "--json", "--path", leaf.path(), "ctf.o", name, "data")
            checks.equal(f"seed {seed}, {name}{leaf.path()}", json.loads(part), value)
        initialisers += probe(type_.declare(""), name, text("print", "ctf.o", name, "data"))

    # The compiler makes the same values of the initialisers. Of a union it keeps one member.
    gcc.run("-w", "-c", "-xc", "-", "-o", "again.o", input=initialisers)
    for name, data in object_bytes("again.o").items():
        Path("data").write_bytes(data)
        check_values(f"seed {seed}, initialiser of {name}",
                     json.loads(text("print", "--json", "ctf.o", name, "data")),
                     [each for each in all_expected.pop(name) if not each[0].is_in_union])
    checks.equal("objects without initialisers", all_expected, {})
checks.finish()
