"""Seeded random C programs with awkward layouts, as objects that a test can walk and change."""

import dataclasses
import random

INTEGERS = {"char": 8, "signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16,
            "int": 32, "unsigned": 32, "long": 32, "unsigned long": 32, "long long": 64,
            "unsigned long long": 64, "_Bool": 1}
FLOATS = ["float", "double", "long double"]


@dataclasses.dataclass
class Number:
    name: str

    def declare(self, inner):
        return f"{self.name} {inner}"


@dataclasses.dataclass
class Pointer:
    target: object

    def declare(self, inner):
        return self.target.declare(f"(*{inner})")


@dataclasses.dataclass
class Array:
    element: object
    count: int

    def declare(self, inner):
        return self.element.declare(f"{inner}[{self.count}]")


@dataclasses.dataclass
class Function:
    result: object
    parameters: list

    def declare(self, inner):
        listed = ", ".join(each.declare(f"a{at}") for at, each in enumerate(self.parameters))
        return self.result.declare(f"{inner}({listed or 'void'})")


@dataclasses.dataclass(eq=False)
class Typedef:
    name: str
    target: object
    keyword = "typedef"

    def declare(self, inner):
        return f"{self.name} {inner}"

    def define(self):
        return f"typedef {self.target.declare(self.name)};"


@dataclasses.dataclass(eq=False)
class Enum:
    name: str
    values: dict
    attribute: str = ""
    keyword = "enum"

    def declare(self, inner):
        return f"enum {self.name} {inner}" if self.name else f"{self.define()[:-1]} {inner}"

    def define(self):
        listed = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        return f"enum {self.attribute} {self.name} {{ {listed} }};"


@dataclasses.dataclass
class Member:
    name: str
    type: object
    width: int = None
    attribute: str = ""

    def declare(self):
        width = "" if self.width is None else f" : {self.width}"
        return f"{self.type.declare(self.name)}{width} {self.attribute};"


@dataclasses.dataclass(eq=False)
class Aggregate:
    keyword: str
    name: str
    members: list
    attribute: str = ""
    pack: int = 0

    def body(self):
        listed = " ".join(member.declare() for member in self.members)
        return f"{self.keyword} {self.attribute} {self.name} {{ {listed} }}"

    def declare(self, inner):
        return f"{self.keyword} {self.name} {inner}" if self.name else f"{self.body()} {inner}"

    def define(self):
        if self.pack:
            return f"#pragma pack({self.pack})\n{self.body()};\n#pragma pack()"
        return f"{self.body()};"


def resolved(type_):
    return resolved(type_.target) if isinstance(type_, Typedef) else type_


@dataclasses.dataclass
class Leaf:
    """A scalar within an object. Its steps are the names and subscripts that lead to it."""

    steps: tuple
    type: object
    width: int = None
    is_in_union: bool = False

    def path(self):
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.steps)


def leaves(type_, steps=(), width=None, is_in_union=False):
    type_ = resolved(type_)
    if isinstance(type_, Array):
        for at in range(type_.count):
            yield from leaves(type_.element, (*steps, at), None, is_in_union)
    elif isinstance(type_, Aggregate):
        for member in type_.members:
            if member.name or member.width is None:
                yield from leaves(member.type, (*steps, member.name) if member.name else steps,
                                  member.width, is_in_union or type_.keyword == "union")
    else:
        yield Leaf(steps, type_, width, is_in_union)


class Program:
    """Each struct and union with a name has a variable v_NAME and a function f_NAME."""

    def __init__(self, seed, count=12):
        self.random = random.Random(seed)
        self.serial = 0
        self.enums = [Enum("up", {"UP0": 0, "UP1": 1, "UP2": 2}),
                      Enum("down", {"DOWN": -1, "LEVEL": 0}),
                      Enum("tiny", {"TINY0": 0, "TINY1": 1}, "__attribute__((packed))")]
        self.typedefs = [
            Typedef("word", Number("unsigned short")),
            Typedef("count_t", Number("int"))]
        self.types = [*self.enums, *self.typedefs]
        self.aggregates = []
        self.symbols = {f"v_{each.name}": each for each in self.types}
        for number in range(count):
            self.add_aggregate(f"s{number}")

    def fresh(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def scalar(self):
        return self.random.choice([
            *(Number(self.random.choice([*INTEGERS, *FLOATS])) for _ in range(4)),
            self.random.choice(self.enums), self.random.choice(self.typedefs)])

    def value(self, depth):
        choice = self.random.random()
        small = [each for each in self.aggregates if len(list(leaves(each))) < 30]
        if choice < 0.5:
            return self.scalar()
        if choice < 0.6 and small:
            return self.random.choice(small)
        if choice < 0.7 and self.aggregates:
            return Pointer(self.random.choice(self.aggregates))
        if choice < 0.75:
            return Pointer(Function(self.scalar(), [Pointer(Number("const char")), self.scalar()]))
        if choice < 0.8 and depth < 2:
            return self.body("", depth + 1)
        if choice < 0.83:
            return Enum("", {self.fresh("E"): value for value in (1, 5)})
        made = self.random.choice([self.scalar(), *small[:1]])
        for _ in range(self.random.choice([1, 1, 2])):
            made = Array(made, self.random.randint(1, 3))
        return made

    def bit_field(self, name):
        bases = [(Number(each), most) for each, most in INTEGERS.items()]
        bases += [(self.enums[0], 32), (self.enums[1], 32), (self.typedefs[0], 16)]
        base, most = self.random.choice(bases)
        return Member(name, base, min(most, self.random.choice([2, 3, 5, 8, 13, 17, 32, 41])))

    def member(self, depth):
        choice = self.random.random()
        if choice < 0.25:
            return self.bit_field(self.fresh("m"))
        if choice < 0.32 and depth < 2:
            return Member("", self.body("", depth + 1))
        attribute = self.random.choice([""] * 16 + ["__attribute__((aligned(16)))",
                                                    "__attribute__((aligned(256)))"])
        return Member(self.fresh("m"), self.value(depth), None, attribute)

    def body(self, name, depth):
        members = [self.member(depth) for _ in range(self.random.randint(2, 6 - 2 * depth))]
        keyword = self.random.choice(["struct"] * 3 + ["union"])
        if keyword == "struct" and self.random.random() < 0.2:
            members.insert(1, self.random.choice([self.bit_field(""),
                                                  Member("", Number("int"), 0)]))
        attribute = self.random.choice([""] * 8 + ["__attribute__((packed))",
                                                   "__attribute__((packed, aligned(4)))"])
        return Aggregate(keyword, name, members, attribute)

    def add_aggregate(self, name):
        if self.random.random() < 0.25:
            made = Typedef(name, self.body("", 0))
        else:
            made = self.body(name, 0)
            made.pack = self.random.choice([0] * 8 + [1, 2, 4])
        self.types.append(made)
        self.aggregates.append(made)
        self.symbols[f"v_{name}"] = made
        self.symbols[f"f_{name}"] = Function(self.scalar(), [Pointer(made), self.scalar()])

    def definitions(self):
        return "".join(each.define() + "\n" for each in self.types)

    def source(self, names=None):
        """With those symbols, or all."""
        text = self.definitions()
        for name in self.symbols if names is None else names:
            type_ = self.symbols[name]
            body = " { return 0; }" if isinstance(type_, Function) else " = {0};"
            text += f"{type_.declare(name)}{body}\n"
        return text
