"""Seeded random C programs whose files share some types and disagree about others.

Functions define local types under names that are in use outside them. No file defines an
enumerator twice, no two files have one name, and no symbol has two versions: on such programs GNU
fails or loses data, and we differ from it on purpose.
"""

import dataclasses
import random

INTEGERS = {"char": 8, "unsigned char": 8, "short": 16, "int": 32, "unsigned": 32, "long long": 64}
SCALARS = [*INTEGERS, "_Bool", "long", "unsigned long", "float", "double", "long double"]
TAGS = [f"struct s{n}" for n in range(10)] + [f"union u{n}" for n in range(3)]
ENUM_TAGS = [f"enum e{n}" for n in range(5)]
TYPEDEFS = [f"t{n}" for n in range(10)]
ENUMERATORS = [f"K{n}" for n in range(24)]
STATICS = [f"local{n}" for n in range(8)]


class Scope:
    """Writes declarations, knowing what the earlier ones have defined."""

    def __init__(self, rng, outer=None):
        self.rng = rng
        self.complete = list(outer.complete) if outer else []
        self.enumerators = list(outer.enumerators) if outer else []
        self.members = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def base(self):
        name = self.rng.choice(self.complete if self.complete and self.chance(0.55) else SCALARS)
        return self.rng.choice([""] * 8 + ["const ", "volatile ", "const volatile "]) + name

    def parameters(self, depth):
        declared = [self.declare(f"p{n}", depth + 1) for n in range(self.rng.randrange(4))]
        return ", ".join(declared + ["..."] * self.chance(0.15)) if declared else "void"

    def declare(self, name, depth=0):
        """Declares the name with a random complete type."""
        roll = self.rng.random() if depth < 3 else 1
        if roll < 0.2:
            pointee = self.rng.choice(TAGS + ENUM_TAGS[:2] + ["void"])
            return f"{pointee} *{self.rng.choice(['', '', '', 'const ', 'restrict '])}{name}"
        if roll < 0.3:
            return self.declare(f"(*{name})", depth + 1)
        if roll < 0.42:
            return self.declare(f"{name}[{self.rng.randint(1, 4)}]", depth + 1)
        if roll < 0.5:
            result = self.rng.choice(["void", "int", f"{self.base()} *"])
            return f"{result} (*{name})({self.parameters(depth)})"
        if roll < 0.54 and depth == 0:
            return f"struct {self.body(2)} {name}"
        return f"{self.base()} {name}"

    def member(self, depth):
        self.members += 1
        name = f"m{self.members}"
        if self.chance(0.2):
            enums = [(tag, 8) for tag in self.complete if tag in ENUM_TAGS]
            base, bits = self.rng.choice([*INTEGERS.items(), *enums])
            return f"{base} {name} : {self.rng.randint(1, bits)};"
        if depth < 2 and self.chance(0.12):
            return f"{self.rng.choice(['struct', 'union'])} {self.body(depth + 1)};"
        return f"{self.declare(name, depth)};"

    def body(self, depth=0):
        return "{ " + " ".join(self.member(depth) for _ in range(self.rng.randint(1, 5))) + " }"

    def enum_body(self):
        free = [name for name in ENUMERATORS if name not in self.enumerators]
        fresh = f"L{len(self.enumerators)}"
        names = self.rng.sample(free + [fresh], min(len(free) + 1, self.rng.randint(1, 3)))
        self.enumerators += names
        return "{ " + ", ".join(f"{name} = {self.rng.randint(-1, 3)}" for name in names) + " }"

    def definition(self):
        """Defines a type that this scope does not have yet."""
        free = [name for name in TAGS + ENUM_TAGS + TYPEDEFS if name not in self.complete]
        return self.define(self.rng.choice(free))

    def define(self, name):
        packed = " __attribute__((packed))" * self.chance(0.12)
        self.members = 0
        if name in TAGS:
            text = f"{name} {self.body()}{packed};"
        elif name in ENUM_TAGS:
            text = f"{name} {self.enum_body()}{packed};"
        elif self.chance(0.2):
            text = f"typedef enum {self.enum_body()} {name};"
        else:
            text = f"typedef {self.declare(name)};"
        self.complete.append(name)
        return text

    def definitions(self, most):
        return [self.definition() for _ in range(self.rng.randint(0, most))]

    def symbol(self, name, storage):
        self.members = 0
        if self.chance(0.4):
            result = self.rng.choice(["void", "int", f"{self.base()} *"])
            return f"{storage}{result} {name}({self.parameters(0)}) {{ for (;;); }}"
        return f"{storage}{self.declare(name)};"


class FunctionScope(Scope):
    """Writes a function whose parameters and blocks hide the file's types with their own."""

    def __init__(self, rng, file):
        super().__init__(rng, file)
        self.enumerators = file.enumerators
        self.hidden = []

    def hide(self, names):
        """Takes a name, most often one of a few, so that the functions of a file meet."""
        free = [name for name in names if name not in self.hidden]
        name = self.rng.choice(free[::5] if self.chance(0.7) else free)
        self.hidden.append(name)
        self.complete = [other for other in self.complete if other != name]
        return name

    def local_definition(self, name):
        """A few bodies recur, which gives a file equal types of one name."""
        if name in ENUM_TAGS or self.chance(0.7):
            return self.define(name)
        self.complete.append(name)
        scalar = self.rng.choice(["int", "char"])
        return f"{name} {{ {scalar} m1; }};" if name in TAGS else f"typedef {scalar} {name};"

    def parameter(self, name):
        definition = self.local_definition(self.hide(TAGS + ENUM_TAGS))
        return f"{definition.removesuffix(';')} {self.rng.choice(['', '*'])}{name}"

    def statement(self, name):
        if self.chance(0.2):
            tag = self.hide(TAGS + ENUM_TAGS)
            return f"{tag}; static __attribute__((used)) {tag} *{name};"
        hidden = self.hide(TAGS + ENUM_TAGS + TYPEDEFS)
        definition = self.local_definition(hidden)
        declarator = self.rng.choice([name, f"*{name}", f"{name}[2]", f"const {name}"])
        return f"{definition} static __attribute__((used)) {hidden} {declarator};"

    def function(self, name):
        parameters = [self.parameter(f"q{n}") for n in range(self.rng.randrange(3))]
        body = [self.statement(f"{name}_{n}") for n in range(self.rng.randrange(4))]
        return f"void {name}({', '.join(parameters) or 'void'}) {{ {' '.join(body)} }}"


@dataclasses.dataclass
class Program:
    sources: dict  # Text by file name.
    version_script: str


def generate(seed, local_types=True):
    """The rest of a seed's program is the same with and without local types."""
    rng, local_rng = random.Random(seed), random.Random(f"local {seed}")
    common = Scope(rng)
    preamble = [f"{tag};" for tag in TAGS + ENUM_TAGS] + common.definitions(6)
    # Rival headers are each shared by some of the files.
    headers = [Scope(rng, common) for _ in range(rng.randint(1, 3))]
    texts = [preamble + header.definitions(7) for header in headers]

    sources, exported = {}, []
    for number in range(rng.randint(3, 7)):
        which = rng.randrange(len(headers))
        scope = Scope(rng, headers[which])
        lines = texts[which] + scope.definitions(4)
        for name in rng.sample(STATICS, rng.randint(0, 4)):
            lines.append(scope.symbol(name, "static __attribute__((used)) "))
        for at in range(rng.randint(1, 9)):
            exported.append(f"{rng.choice('abxyz')}{number}_{at}")
            lines.append(scope.symbol(exported[-1], ""))
        if scope.chance(0.4):
            lines.append(scope.symbol("overridable", "__attribute__((weak)) "))
        for at in range(local_rng.randint(0, 4) if local_types else 0):
            lines.append(FunctionScope(local_rng, scope).function(f"scoped{number}_{at}"))
        sources[f"unit{number}.c"] = "\n".join(lines) + "\n"

    first, *others = rng.sample(exported, rng.randint(2, len(exported)))
    script = f"V1 {{ global: {first}; local: *; }};\nV2 {{ global: {'; '.join(others)}; }} V1;\n"
    return Program(sources, script)


def compile_program(program, compilers, directory):
    """Compiles the files with each of the compilers in turn, and returns the objects' names."""
    for name, text in program.sources.items():
        (directory / name).write_text(text)
    for at, compiler in enumerate(compilers):
        names = list(program.sources)[at::len(compilers)]
        compiler.run("-std=gnu11", "-gctf", "-fPIC", "-w", "-c", *names, cwd=directory)
    return [name.removesuffix(".c") + ".o" for name in program.sources]
