"""Seeded random programs: those of two other folders, joined, with symbols that trouble DWARF.

Each static has a global alias, its marker. Its address shows which unit a symbol came from.
"""

import dataclasses
import random
import re
from pathlib import Path

import program
import random_program

# The length of a function's static tells its unit, for nothing outside can refer to it.
LENGTHS = (7, 11, 13, 17)
OPTIMISED = """
__attribute__((cold, noinline)) void rare{n}(void) {{ __asm__ volatile("" ::: "memory"); }}
static __attribute__((noinline)) long fcloned(int fixed, const long* place) {{
  return *place * fixed;
}}
static int shrunk;
static struct {{ int first; long second; }} divided;
long fdriver{n}(const long* place, int raises) {{
  static __attribute__((used)) {tally};
  if (raises) {{
    rare{n}(); shrunk = 5; divided.first += raises; divided.second = *place; rare{n}();
  }}
  return fcloned(9, place) + fcloned(9, place + 1) + shrunk + divided.first * divided.second;
}}
extern {witness};
"""


@dataclasses.dataclass(frozen=True)
class Declared:
    """What should leave a symbol."""

    unit: int
    name: str
    # An expression of its type, at the end of the unit.
    witness: str
    marker: str = ""
    is_alias: bool = False
    is_tls: bool = False


@dataclasses.dataclass
class Unit:
    path: str
    has_types: bool
    source: str
    declared: list


class _Writer:
    def __init__(self, number):
        self.number, self.text, self.declared = number, "", []

    def note(self, name, is_static, is_tls=False, witness=None):
        witness, marker = witness or name, f"mark{self.number}_{name}" * is_static
        self.declared.append(Declared(self.number, name, witness, marker, is_tls=is_tls))
        if is_static:
            self.add_alias(marker, name, witness, is_tls)

    def add_alias(self, name, target, witness, is_tls=False):
        self.text += (f"extern {'__thread ' * is_tls}__typeof__({witness}) {name} "
                      f'__attribute__((alias("{target}")));\n')
        self.declared.append(Declared(self.number, name, witness, is_alias=True, is_tls=is_tls))

    def add_namesakes(self, unit):
        aliases = [each for each in unit.symbols if each.linkage == "alias"]
        unit.symbols = [each for each in unit.symbols if each.linkage != "alias"]
        self.text += unit.source()
        for each in unit.symbols:
            if each.linkage in ("static", "global"):
                self.note(each.name, each.linkage == "static")
        for each in aliases:
            self.add_alias(each.name, each.target, each.target)

    def add_rich_types(self, source):
        # gcc's DWARF can lack a qualifier that is put on a typedef.
        source = re.sub(r"(const |volatile )+(?=t\d)", "", source)
        self.text += re.sub(r"^__attribute__\(\(weak\)\).*\n", "", source, flags=re.M)
        for name in re.findall(r"\b(?:local|[abxyz]\d_)\d\b", source):
            self.note(name, name.startswith("local"))

    def add_extras(self, rng, aggregates, has_tls):
        def some_type():
            return rng.choice([*aggregates, program.Number(rng.choice(list(program.INTEGERS)))])

        used, n = "static __attribute__((used))", self.number
        self.text += f'{some_type().declare(f"in_source{n}")} __asm__("in_object{n}") = {{0}};\n'
        self.text += f'short fin_source{n}(char a) __asm__("fin_object{n}");\n'
        self.text += f"short fin_source{n}(char a) {{ return a + {n}; }}\n"
        self.text += f'{used} {some_type().declare("unlabelled")} __asm__("labelled") = {{0}};\n'
        self.text += f"extern short completed{n}[];\nshort completed{n}[{n + 2}];\n"
        self.note(f"in_object{n}", False, witness=f"in_source{n}")
        self.note(f"fin_object{n}", False, witness=f"fin_source{n}")
        self.note(f"completed{n}", False)
        self.note("labelled", True, witness="unlabelled")
        if has_tls:
            self.text += f"__thread {rng.choice(list(program.INTEGERS))} threaded{n} = 1;\n"
            self.text += f"{used} __thread {some_type().declare('per_thread')};\n"
            self.note(f"threaded{n}", False, is_tls=True)
            self.note("per_thread", True, is_tls=True)
        tally = program.Array(program.Number(rng.choice(["char", "short", "float"])), LENGTHS[n])
        self.text += OPTIMISED.format(n=n, tally=tally.declare("tally"),
                                      witness=tally.declare("like_tally"))
        self.note(f"rare{n}", False)
        self.note(f"fdriver{n}", False)


class Program:
    def __init__(self, seed, is_plain=False):
        """A plain one has only what clang can compile for BPF."""
        rng = random.Random(seed)
        rich = list(random_program.generate(seed, local_types=False).sources.values())
        self.units, self.overridden, self.unused = [], set(), set()
        for number, unit in enumerate(program.random_units(seed)):
            writer = _Writer(number)
            writer.add_namesakes(unit)
            if number < len(rich) and not is_plain:
                writer.add_rich_types(rich[number])
            writer.add_extras(rng, unit.aggregates, not is_plain)
            self.units.append(Unit(unit.path, unit.has_types, writer.text, writer.declared))
            self.overridden |= {each.name for each in unit.symbols if each.linkage == "overridden"}
            self.unused |= {each.name for each in unit.symbols if each.linkage == "unused"}
            Path(unit.path).parent.mkdir(exist_ok=True)
            Path(unit.path).write_text(writer.text)
