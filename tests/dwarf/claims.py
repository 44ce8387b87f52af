"""Turns our types into statements about a source file, and has the compiler judge them.

The claims of many conversions are judged together, and most are the same, so that costs little.
"""

import collections
import re
import subprocess
import sys
from pathlib import Path

import harness
from elf_symbols import ElfFile
from graphs import (ARRAY, ENUM, FLOAT, FORWARD, FUNCTION, INTEGER, KEYWORDS, POINTER, QUALIFIERS,
                    STRUCT, TYPEDEF, UNION)

SIGNED = 1
# Setting the member to -1 sets exactly these bits.
Bits = collections.namedtuple("Bits", "owner member first count")


def _of(expression):
    return f"__typeof__({expression})"


def _value(spelling):
    return f"(*({_of(spelling)}*)0)"


def _same(left, right):
    """Pointers are compared so that qualifiers count."""
    return f"__builtin_types_compatible_p({_of(left)}*, {_of(right)}*)"


class Claimant:
    """Makes the claims of one graph about one source file."""

    def __init__(self, graph, source):
        self.graph = graph
        # The others are incomplete there, though another unit may have defined them for us.
        self.defined_tags = set(re.findall(
            r"^(?:typedef )?(struct|union|enum) (?:__attribute__\S+ )?(\w+) \{", source, re.M))
        self.claims = set()
        self._named = set()

    def has_type(self, expression, key):
        self.claims.add(_same(expression, self._spell(key, _of(expression))))

    def has_named_type(self, key):
        self._spell(key, None)

    def _spell(self, key, truth):
        """Returns the type in C. A nameless one can only be called what it is taken for."""
        each = self.graph.types[key]
        kind = each["kind"]
        if kind in QUALIFIERS:
            return f"{_of(self._spell(each['type'], truth))} {QUALIFIERS[kind]}"
        if kind == POINTER:
            self.claims.add(f"sizeof(void*) == {each['size']}")
            return _of(self._spell(each["type"], truth and _of(f"*{_value(truth)}"))) + "*"
        if kind == ARRAY:
            return self._spell_array(each, truth)
        if kind == FUNCTION:
            listed = [self._spell(at, None) for at in each["parameters"]]
            # Only a function without a prototype is variadic and has no parameters.
            listed += ["..."] * bool(listed) if each["variadic"] else ["void"] * (not listed)
            return f"{_of(self._spell(each['type'], None))}({', '.join(listed)})"
        if not each["name"]:
            self._define(each, truth)
            return truth
        spelling = self.graph.name(key).replace("complex ", "_Complex ")
        if key not in self._named:
            self._named.add(key)
            if kind not in (*KEYWORDS, FORWARD) or tuple(spelling.split()) in self.defined_tags:
                self._define(each, spelling)
        return spelling

    def _spell_array(self, each, truth):
        self.claims.add(f"{each['stored_bound']} == {each['bounds'][0]}")
        self.claims.add(f"sizeof(long) == {self.graph.types[each['index']]['size']}")
        if truth and each["bounds"][0]:
            self.claims.add(f"sizeof({truth}) == {each['size']}")
        first = truth and _of(_value(truth) + "[0]" * len(each["bounds"]))
        return _of(self._spell(each["type"], first)) + "".join(f"[{n}]" for n in each["bounds"])

    def _define(self, each, spelling):
        kind = each["kind"]
        if kind == TYPEDEF:
            self.claims.add(_same(spelling, self._spell(each["type"], spelling)))
        elif kind == FORWARD:
            self.claims.add(f'!"{spelling} is only declared"')
        elif spelling != "void":
            self.claims.add(f"sizeof({spelling}) == {each['size']}")
        if kind == INTEGER and spelling != "void":
            self.claims.add(f"(({spelling})-1 < 0) == {each['format'] & SIGNED}")
        elif kind == FLOAT:
            self.claims.add(f"__builtin_classify_type(({spelling})0) == "
                            "__builtin_classify_type(0.5)")
        elif kind == ENUM:
            self.claims |= {f"{name} == {value}" for name, value in each["ints"]}
        elif kind in (STRUCT, UNION):
            self.claims.add(f"__builtin_classify_type({_value(spelling)}) == "
                            f"__builtin_classify_type(({KEYWORDS[kind]} {{ int m; }}){{0}})")
            self._define_members(each, spelling, 0)

    def _define_members(self, aggregate, owner, start):
        for name, key, bit, width in aggregate["members"]:
            each, field = self.graph.resolved(key), f"{_value(owner)}.{name}"
            if not name:
                self._define_members(each, owner, start + bit)
            elif width:
                self.claims.add(Bits(owner, name, start + bit, width))
                self.claims.add(f"HAS_DECLARED_TYPE({field}, {self._spell(key, None)})")
            elif self._may_be_a_bit_field(key):
                self.claims.add(Bits(owner, name, start + bit, 8 * each["size"]))
                self.claims.add(f"_Generic({field}, {self._spell(key, None)}: 1, default: 0)")
            else:
                self.claims.add(f"8 * __builtin_offsetof({owner}, {name}) == {start + bit}")
                self.has_type(field, key)

    def _may_be_a_bit_field(self, key):
        """Clang describes one that is as wide as its type as a plain member."""
        each = self.graph.types[key]
        if each["kind"] == TYPEDEF and self.graph.types[each["type"]]["name"]:
            return self._may_be_a_bit_field(each["type"])
        return each["kind"] in (INTEGER, ENUM) and each["name"] not in ("", "_Bool")


# gcc gives each width a type of its own, and does not tell the declared one.
PRELUDE = """
#ifdef __clang__
#define HAS_DECLARED_TYPE(field, ...) _Generic(field, __VA_ARGS__: 1, default: 0)
#else
#define HAS_DECLARED_TYPE(field, ...) 1
#endif
"""


def _set_bits(data, byte_order):
    """The first set bit, in the order in which bit-fields are allocated, and how many there are."""
    number = int.from_bytes(data, byte_order)
    first = (8 * len(data) - number.bit_length() if byte_order == "big"
             else (number & -number).bit_length() - 1)
    return first, number.bit_count()


def refuted(compiler, flags, source, claims):
    """Maps false claims to what the compiler says instead."""
    listed = sorted(claims, key=str)
    lines = [f"const {_of(each.owner)} bits{at} = {{.{each.member} = -1}};"
             if isinstance(each, Bits) else f'_Static_assert({each}, "");'
             for at, each in enumerate(listed)]
    result = subprocess.run(
        [*compiler.command, "-std=gnu11", "-w", *flags, "-c", "-xc", "-", "-o", "claims.o"],
        input=f'{source}{PRELUDE}#line 1 "claims"\n' + "\n".join(lines) + "\n",
        env=harness.plain_environment(), capture_output=True, text=True)
    if result.returncode != 0:
        errors = re.findall(r"^claims:(\d+):\d+: error: (.{,80})", result.stderr, re.M)
        return {listed[int(line) - 1]: text for line, text in errors} or sys.exit(result.stderr)
    elf = ElfFile(Path("claims.o"))
    symbols = elf.symbols()
    found = {each: _set_bits(symbols[f"bits{at}"].data, elf.byte_order)
             for at, each in enumerate(listed) if isinstance(each, Bits)}
    return {each: bits for each, bits in found.items() if bits != (each.first, each.count)}
