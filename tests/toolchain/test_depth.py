"""C that nests thousands deep gets the compiler's answers, on a small stack, in any order of IDs.

Usage: test_depth.py FACTS_PROGRAM CTFTOOL plain|sanitized
"""

import os
import re
import resource
import sys
import tempfile

import harness

# A sanitized build does not keep to a small stack, and is slow.
DEPTH = 400 if sys.argv[-1] == "sanitized" else 2000
# A dump grows with the cube of the depth.
DUMPED_DEPTH = 200
COMPILER = harness.find_compiler("gcc")
checks = harness.Checks()


def tagged_nest(depth, outermost_first):
    """gcc numbers types as it reaches them, so a pointer back to the top reverses the order."""
    target = "context" if outermost_first else "void"
    lines = ["typedef struct top context;", f"struct s0 {{ {target} *pointer; }};"]
    lines += [f"struct s{n} {{ char c; struct s{n - 1} m; }};" for n in range(1, depth + 1)]
    lines += [f"struct top {{ struct s{depth} *m; }} top;", f"typedef struct s{depth} tagged;"]
    return "\n".join([*lines, "tagged a_tagged;", ""])


def other_nests(depth):
    # gcc takes cubic time over typedefs of arrays, so only some of these are arrays.
    suffixes = {n: "[2]" if n % 400 == 0 else "[1]" for n in range(0, depth + 1, 8)}
    arrays = [f"typedef a{n - 1} a{n}{suffixes.get(n, '')};" for n in range(1, depth + 1)]
    bodies = "".join(f"struct {{ char c{n}; " for n in range(depth))
    return "\n".join([
        f"typedef {bodies} double innermost; {'}; ' * (depth - 1)} }} unnamed;",
        "typedef short a0;", *arrays, f"typedef a{depth} arrays;",
        f"typedef long {'*' * depth}stars;",
        f"typedef char bounds{'[1]' * depth};",
        f"typedef void (*parameters)({'void (*)(' * depth}int{')' * depth});",
        f"typedef {'struct { ' * depth} int i; {'} m; ' * (depth - 1)} }} *bodies;",
        "unnamed u; arrays a; stars s; bounds b; parameters p; bodies o;", "",
    ])


def compiled(name, source):
    with open(f"{name}.c", "w") as file:
        file.write(source)
    return COMPILER.compile(f"{name}.c", ".")


def ask_compiler(source, claims):
    text = source + "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    COMPILER.run("-std=gnu11", "-w", "-fsyntax-only", "-xc", "-", input=text)


def main(facts_program, ctftool, build):
    def small_stack():
        if build == "plain":
            resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10))

    def ours(*command, compat=None):
        return harness.our_library(compat).output(command, preexec_fn=small_stack)

    def layouts(output):
        lines = (line.split("\t") for line in output.splitlines())
        return {fact: value for fact, value in lines if fact.startswith(("size ", "align ", "off"))}

    def layout_claims(path, *names):
        facts = layouts(ours(facts_program, path))
        checks.equal(f"{path}: check", ours(ctftool, "check", path).split()[1], "OK,")
        for name in names:
            yield f"sizeof({name}) == {facts['size ' + name]}"
            yield f"_Alignof({name}) == {facts['align ' + name]}"
        if "unnamed" in names:
            bits = facts["offset unnamed innermost"]
            yield f"8 * __builtin_offsetof(unnamed, innermost) == {bits}"

    gnu = harness.gnu_library("system")
    for outermost_first in (False, True):
        source = tagged_nest(DEPTH, outermost_first)
        path = compiled("tagged", source)
        ask_compiler(source, layout_claims(path, "tagged"))
        checks.equal("GNU's rule", layouts(ours(facts_program, path, compat="gnu")),
                     layouts(gnu.output([facts_program, path])))
        if build == "plain":
            objdump = harness.require_program("objdump")
            path = compiled("dumped", tagged_nest(DUMPED_DEPTH, outermost_first))
            checks.expect(ours(objdump, "--ctf", path, compat="gnu")
                          == gnu.output([objdump, "--ctf", path]), "the dump is not GNU's")

    source = other_nests(DEPTH)
    path = compiled("others", source)
    claims = list(layout_claims(path, "unnamed", "arrays", "stars", "bounds", "parameters"))
    offset = re.search(r"innermost; /\* offset (\d+)", ours(ctftool, "show", path, "unnamed"))[1]
    claims.append(f"__builtin_offsetof(unnamed, innermost) == {offset}")
    for name in ("stars", "bounds", "parameters", "bodies"):
        source += ours(ctftool, "show", path, name).replace(name, f"shown_{name}")
        if name != "bodies":
            claims.append(f"__builtin_types_compatible_p({name}, shown_{name})")
    claims.append(f"sizeof((*(shown_bodies)0){'.m' * (DEPTH - 1)}.i) == sizeof(int)")
    ask_compiler(source, claims)
    checks.finish()


if __name__ == "__main__":
    programs = [os.path.abspath(path) for path in sys.argv[1:3]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(*programs, sys.argv[3])
