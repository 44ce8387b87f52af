"""C spellings are found and declarations are valid, with the compiler as the judge.

Usage: test_names.py PROBE plain|sanitized COMPILER SUBJECT
"""

import re
import sys
from pathlib import Path

import real_files as real

TESTS = Path(__file__).parent.parent
SPELLINGS_SOURCE = real.INPUTS / "spellings.c"
SOURCES = [
    SPELLINGS_SOURCE,
    *(TESTS / "toolchain" / "inputs" / f"{name}.c" for name in ("layouts", "symbols")),
    *(TESTS / "gnu/differential/inputs" / f"{name}.c" for name in ("declarators", "aggregates")),
]

SPELLINGS = [
    "long", "signed long", "int long signed", "short", "unsigned", "signed", "unsigned long",
    "long unsigned", "unsigned long int", "unsigned short", "long long", "long int long",
    "unsigned long long", "char signed", "char unsigned", "double long", "double _Complex",
    "  unsigned \n long  ", "unsigned long*", "char const *", "char const*", "struct   item  *",
    "int[7]", "int [ 0x7 ]", "item_t [3]", "short [2][3]", "short[3][2]", "char *[4]",
    "int (*)[7]", "int (*[2][5])[3][4]", "void (*)(int, ...)", "void(*)(int code,...)",
    "int (*)(const void *, const void *)", "int (*)(void const *a, void const *b)",
    "int (*)(void *, void *)", "long (*)(void)", "long (void)",
    "void (*(*)(int, void (*)(int)))(int)", "void (*(*)(int, void handler(int)))(int)",
    "char (*(*(*)(void))[5])(unsigned)", "int (*)(short [][2][3], item_t [], enum colour)",
]
NO_TYPE = "!No type found corresponding to name."
MISSES = [
    "int [8]", "short [2][2]", "int (*)(int)", "long (*)(int)", "long long long", "long char",
    "signed unsigned", "int (*", "int [7", "int [7] x", "union item *", "struct absent [2]",
    "int " + "(" * 5000 + "*" + ")" * 5000,
]


def compatible(one, other):
    """Pointers are compared because the builtin ignores outermost qualifiers."""
    test = f"__builtin_types_compatible_p(__typeof__({one})*, __typeof__({other})*)"
    return f'_Static_assert({test}, "{" ".join(one.split())} against {other}");'


def compile_claims(case, source, claims):
    """Each claim has its own scope, since a declaration can define enumerators."""
    blocks = "".join(f"{{ {claim} }}\n" for claim in claims)
    text = f'#include "{source}"\nvoid claims(void) {{\n{blocks}}}\n'
    case.compiler.run("-std=gnu11", "-w", "-fsyntax-only", "-xc", "-", input=text)
    case.expect(claims, f"{source.name}: nothing to compile")
    print(f"{source.name}: the compiler accepts {len(claims)} claims")


def spellings(case):
    unit = case.compiler.compile(SPELLINGS_SOURCE, case.directory)
    for path in (unit, case.link("linked.so", [unit])):
        claims = []
        for text in SPELLINGS:
            # The probe repeats the query, so the answer is on the last line.
            answers = case.ask(path, f"name={text}")
            found = list(answers.values())[-1][0]
            case.expect(not found.startswith("!"), f"{path.name}: {text}: {found}")
            claims += [] if found.startswith("!") else [compatible(text, found)]
        compile_claims(case, SPELLINGS_SOURCE, claims)
        answers = case.ask(path, *(f"name={text}" for text in MISSES))
        for text in MISSES:
            case.equal(text[:40], answers[f"name={text}"], [NO_TYPE])


def unqualified(text):
    return re.sub(r"\b(const|volatile|restrict)\b|\s", "", text)


def declarations(case):
    for source in SOURCES:
        claims = []
        path = case.compiler.compile(source, case.directory)
        for line in case.ask(path, "declarations")["declarations"]:
            role, original, name, declaration, found = line.split("\t")
            is_bit_field = re.search(r" : \d+$", declaration)
            claims.append(f"typedef __typeof__({name}) named;")
            claims.append(f"struct {{ {declaration}; }};" if is_bit_field
                          else f"typedef {declaration};")
            # A body written out again is a new type in C, and has no name to look up.
            if "{" in name:
                continue
            if not is_bit_field:
                claims[-1] += compatible("declared", name)
                claims[-1] += compatible(original, name) if role == "original" else ""
            # GNU's answer ignores the qualifiers of a name without brackets, and is kept.
            same = str if re.search(r"[(\[]", name) else unqualified
            case.equal(f"{source.name}: lookup", same(found), same(name))
        compile_claims(case, source, claims)


def archive_search(case):
    path = case.link("linked.so", case.objects(names=("first", "second", "third")))
    expected = {
        "variant": [real.NARROW, real.WIDE, "union variant", "variant"],
        "struct variant": [real.NARROW, real.WIDE],
        "union  variant": ["union variant"],
        "enum variant": [],
        "point": [real.POINT],
        "struct point *": ["struct point *"],
        "long": ["long int"],
        "unsigned": ["unsigned int"],
        "absent": [],
    }
    answers = case.ask(path, *(f"search={text}" for text in expected))
    for text, matches in expected.items():
        case.equal(text, sorted(answers[f"search={text}"]), sorted(matches))


if __name__ == "__main__":
    real.main([spellings, declarations, archive_search], *sys.argv[1:])
