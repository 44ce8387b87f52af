"""Seeded random C programs whose symbols share names, and what the compiler says of their types.

A type is described as i4, u1 or f8 (sign and size), *T, [2]T, RESULT(ARGUMENT;), or for a struct
s8/4{name@BIT=T;} (size and alignment; n for a union). A bit-field's T is like u4:3.
"""

import dataclasses
import random
from pathlib import Path

import harness

INTEGERS = {
    "char": 8, "signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16, "int": 32,
    "unsigned": 32, "long": 32, "unsigned long": 32, "long long": 64, "unsigned long long": 64,
    "word": 16, "enum up": 32, "enum down": 32, "enum tiny": 8, "_Bool": 1,
}
PRELUDE = """typedef unsigned short word;
enum up { UP0, UP1 };
enum down { DOWN = -1 };
enum __attribute__((packed)) tiny { TINY };
"""
TRUTH_PRELUDE = """#include <stdio.h>
#include <string.h>
static int first_bit(const void* object, size_t size) {
  for (size_t bit = 0; bit < size * 8; bit++)
    if (((const unsigned char*)object)[bit / 8] >> bit % 8 & 1)
      return bit;
  return -1;
}
"""


@dataclasses.dataclass
class Number:
    name: str

    def declare(self, inner):
        return f"{self.name} {inner}"

    def tell(self, value):
        sign = f"({self.name})-1 < 0 ? 'i' : 'u'" if self.name in INTEGERS else "'f'"
        return f'printf("%c%zu", {sign}, sizeof({value}));\n'


@dataclasses.dataclass
class Pointer:
    target: object

    def declare(self, inner):
        return self.target.declare(f"(*{inner})")

    def tell(self, value):
        return "putchar('*');\n" + self.target.tell(f"(*{value})")


@dataclasses.dataclass
class Array:
    element: object
    count: int

    def declare(self, inner):
        return self.element.declare(f"{inner}[{self.count}]")

    def tell(self, value):
        bound = f'printf("[%zu]", sizeof({value}) / sizeof({value}[0]));\n'
        return bound + self.element.tell(f"{value}[0]")


@dataclasses.dataclass
class Aggregate:
    keyword: str
    tag: str
    members: list  # Of (type, width or None).

    def declare(self, inner):
        return f"{self.keyword} {self.tag} {inner}"

    def define(self):
        lines = [member.declare(f"m{at}") + (f" : {width};" if width else ";")
                 for at, (member, width) in enumerate(self.members)]
        return f"{self.keyword} {self.tag} {{ {' '.join(lines)} }};\n"

    def tell(self, _):
        return f"tell_{self.tag}();\n"

    def teller(self):
        letter = "s" if self.keyword == "struct" else "n"
        body = f'static {self.declare("v")};\n'
        body += f'printf("{letter}%zu/%zu{{", sizeof v, _Alignof({self.declare("")}));\n'
        for at, (member, width) in enumerate(self.members):
            field = f"v.m{at}"
            if width:
                body += f"memset(&v, 0, sizeof v); {field} = -1;\n"
                body += (f'printf("m{at}@%d=%c%zu:{width};", first_bit(&v, sizeof v), '
                         f"{field} < 0 ? 'i' : 'u', sizeof({member.name}));\n")
            else:
                body += f'printf("m{at}@%td=", 8 * ((char*)&{field} - (char*)&v));\n'
                body += member.tell(field) + "putchar(';');\n"
        return f"static void tell_{self.tag}(void) {{\n{body}putchar('}}');\n}}\n"


@dataclasses.dataclass
class Function:
    result: Number
    arguments: list

    def declare(self, inner):
        listed = ", ".join(each.declare(f"a{at}") for at, each in enumerate(self.arguments))
        return self.result.declare(f"{inner}({listed})")

    def tell(self, _):
        parts = [f"{{ {each.declare('a')};\n{each.tell('a')}}}\n"
                 for each in [self.result, *self.arguments]]
        closed = [part + "putchar(';');\n" for part in parts[1:]]
        return parts[0] + "putchar('(');\n" + "".join(closed) + "putchar(')');\n"


@dataclasses.dataclass
class Symbol:
    name: str
    type: object
    # "static", "global", "alias", or for what leaves no symbol, "unused" or "overridden".
    linkage: str
    target: str = ""
    truth: str = ""


@dataclasses.dataclass
class Unit:
    path: str
    has_types: bool
    aggregates: list
    symbols: list

    def types(self):
        return PRELUDE + "".join(each.define() for each in self.aggregates)

    def source(self):
        prefixes = {"static": "static __attribute__((used))", "unused": "static", "global": "",
                    "overridden": "__attribute__((weak))"}
        text = self.types()
        for each in self.symbols:
            if each.linkage == "alias":
                text += f"#pragma weak {each.name} = {each.target}\n"
            else:
                body = " { return 0; }" if isinstance(each.type, Function) else " = {0};"
                text += f"{prefixes[each.linkage]} {each.type.declare(each.name)}{body}\n"
        return text

    def learn_truths(self, compiler, directory):
        text = TRUTH_PRELUDE + self.types() + "".join(each.teller() for each in self.aggregates)
        text += "int main(void) {\n"
        for each in self.symbols:
            value = "" if isinstance(each.type, Function) else f"static {each.type.declare('v')};"
            text += f"{{ {value}\n{each.type.tell('v')}putchar('\\n'); }}\n"
        program = Path(directory).resolve() / "truth"
        # The compiler may be one that cannot link.
        compiler.run("-w", "-std=gnu11", "-fPIC", "-c", "-xc", "-", "-o", f"{program}.o",
                     input=text + "}\n")
        harness.find_compiler("gcc").run(f"{program}.o", "-o", program)
        for each, line in zip(self.symbols, harness.run([program]).splitlines(), strict=True):
            each.truth = line


class _Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.visible = []
        self.shared = [self.aggregate(f"shared{at}") for at in range(3)]

    def number(self):
        return Number(self.random.choice([*INTEGERS, "float", "double", "long double"]))

    def value(self, depth=0):
        choice = self.random.random()
        if choice < 0.4 or depth > 1:
            return self.number()
        if choice < 0.6 and self.visible:
            return self.random.choice(self.visible)
        made = self.value(depth + 1)
        for _ in range(self.random.randint(1, 3 - depth)):
            made = Array(made, self.random.randint(1, 4))
        return Pointer(made) if choice > 0.9 else made

    def member(self):
        if self.random.random() < 0.6:
            return self.value(1 if self.visible else 0), None
        name, most = self.random.choice(list(INTEGERS.items()))
        widths = [width for width in (1, 3, 8, 16, 17, 32, 64) if width <= most]
        return Number(name), self.random.choice(widths)

    def aggregate(self, tag):
        members = [self.member() for _ in range(self.random.randint(1, 6))]
        made = Aggregate(self.random.choice(["struct", "struct", "union"]), tag, members)
        self.visible.append(made)
        return made

    def symbol_type(self, name):
        if not name.startswith("f"):
            return self.random.choice([Number("int"), Number("float"), self.value(), self.value()])
        arguments = [Number("int"), self.number(), Pointer(Array(Array(self.number(), 2), 3))]
        return Function(Number("int"), self.random.sample(arguments, self.random.randint(1, 2)))

    def unit(self, number, path, globals_):
        self.visible = list(self.shared)
        self.aggregate("private")
        symbols = [Symbol(f"own{number}", self.visible[-1], "global"),
                   Symbol(f"grid{number}", Array(Array(self.value(1), 2), 3), "global"),
                   Symbol(f"fown{number}", self.symbol_type("f"), "global"),
                   Symbol(f"fhidden{number}", self.symbol_type("f"), "static")]
        for target in symbols[1:3]:
            symbols.append(Symbol(f"{target.name}_alias", target.type, "alias", target.name))
        for name, owner in globals_.items():
            others = ["static", "static", "unused", None] + ["overridden"] * (owner is not None)
            if linkage := "global" if owner == number else self.random.choice(others):
                symbols.append(Symbol(name, self.symbol_type(name), linkage))
        has_types = number < 2 or self.random.random() < 0.7
        return Unit(path, has_types, self.visible, symbols)


def random_units(seed):
    """The units of one program, in the order in which they are to be linked."""
    generator = _Generator(seed)
    paths = ["a.c", "b.c", "c.c", generator.random.choice(["d.c", "d.c", "sub/a.c"])]
    owners = [*range(len(paths)), None]
    globals_ = {name: generator.random.choice(owners)
                for name in ("count", "state", "table", "finit", "fopen_it")}
    units = [generator.unit(number, path, globals_) for number, path in enumerate(paths)]
    # Once linked, nothing tells such an entry from that of a symbol whose file has no types.
    untyped = {each.name for unit in units if not unit.has_types for each in unit.symbols}
    for unit in units:
        unit.symbols = [each for each in unit.symbols
                        if each.linkage not in ("unused", "overridden") or each.name not in untyped]
    generator.random.shuffle(units)
    return units
