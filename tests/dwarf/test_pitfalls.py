"""Where the DWARF or the symbol table misleads, the answer is the compiler's, or there is none.

Usage: test_pitfalls.py TOOL
"""

import sys
from pathlib import Path

import building
import graphs
import harness
from building import command, compiled
from graphs import count_matching

checks = harness.Checks()
TOOL = graphs.Tool(sys.argv[1])


def linked(*objects):
    command("ld", "-shared", *objects, "-o", "linked.so")
    return "linked.so"


def expect_symbols(what, path, **expected):
    for graph in TOOL.converted(path):
        for name, text in expected.items():
            checks.equal(f"{what}, {graph.form}: {name}", graph.symbol(name), text)


def function_without_code():
    for compiler in ("gcc", "clang"):
        empty = compiled("empty.c", "void never(char* p) { __builtin_unreachable(); }", "-g", "-O2",
                         compiler=compiler)
        path = linked(empty, compiled("next.c", "double real(double a) { return a; }", "-O2"))
        addresses = {line.split()[2]: line.split()[0] for line in command("nm", path).splitlines()}
        checks.equal(f"{compiler}: the address of never", addresses["never"], addresses["real"])
        # Clang's DIE has no parameter.
        expect_symbols(compiler, path, never={"gcc": "(*char) void"}.get(compiler), real=None)


def terse_units_after_dwz():
    inlines = [f"static inline int in{n}(volatile int* p) {{ return *p + {n}; }}" for n in range(9)]
    calls = " + ".join(f"in{n}(p)" for n in range(9))
    Path("shared.h").write_text("\n".join(inlines))
    objects = [compiled(f"terse{n}.c",
                        f'#include "shared.h"\nint f{n}(int* p) {{ return {calls}; }}',
                        "-g1", "-O2") for n in range(4)]
    path = linked(*objects, compiled("full.c", "long full;", "-g"))
    command("dwz", path)
    checks.expect("imported_unit" in command("readelf", "-wi", path), "dwz shared nothing")
    expect_symbols("-g1 and dwz", path, f0=None, full="long int")


def static_beside_a_declaration():
    hidden = compiled("bare.c", "static double helper(double a) { return a; } void* kept = helper;")
    user = compiled("user.c", "inline int helper(char* p) { return *p; }\n"
                    "int user(char* p) { return helper(p); }", "-g", "-O2")
    expect_symbols("a static without DWARF", linked(hidden, user), helper=None, user="(*char) int")


def declarations():
    first = compiled("first.c", "int ext(); int one(void) { return ext(1); }", "-g", "-O2")
    second = compiled("second.c", "int ext(int); int two(void) { return ext(2); }", "-g", "-O2")
    expect_symbols("a prototype", linked(first, second), ext="(int) int")

    user = compiled("user.c", 'long quick(char*) __asm__("__GI_quick");\n'
                    'int other(short) __asm__("other64");\n'
                    "long user(char* p) { return quick(p) + other(1); }", "-g", "-O2")
    bare = compiled("bare.c", "long quick(char* p) { return 1; } void other(void) {}")
    expect_symbols("assembler names", linked(user, bare), quick="(*char) long int", other=None)


def copied_variables():
    Path("main.c").write_text("extern int optind; int main(void) { return optind; }")
    command("gcc", "-g", "-fno-pie", "-no-pie", "main.c", "-o", "main")
    for graph in TOOL.converted("main"):
        checks.equal(f"optind, {graph.form}", graph.text(graph.variables["optind"]), "int")


def atomics():
    sizes = (3, 5, 9, 17)
    text = "".join(f"typedef _Atomic struct {{ char b[{n}]; }} t{n}; t{n}* p{n};\n" for n in sizes)
    for triple in ("x86_64", "i386", "aarch64", "armv7", "powerpc", "powerpc64", "s390x", "mips",
                   "mips64", "riscv32", "riscv64", "bpf"):
        target = f"--target={triple}" + "-linux-gnu" * (triple != "bpf")
        (graph,) = TOOL.converted(compiled("atomic.c", text, "-gdwarf-5", target, compiler="clang"),
                                  ["merged"])
        known = [n for n in sizes if graph.resolved(graph.roots[f"t{n}"])["kind"] != graphs.UNKNOWN]
        checks.expect({3, 17} <= set(known), f"{triple}: only {known} have sizes")
        ours = {n: graph.types[graph.roots[f"t{n}"]]["size"] for n in known}
        claims = "".join(f'_Static_assert(sizeof(t{n}) == {ours[n]}, "{triple}");\n' for n in known)
        compiled("claims.c", text + claims, target, compiler="clang")


def packed_fields_of_full_width():
    text = "struct __attribute__((packed)) p { char a:7; long b:64; int c:32; char d:8; } p;"
    by_gcc, by_clang = (TOOL.converted(compiled("packed.c", text, "-g", compiler=compiler),
                                       ["merged"])[0].definition("struct p")
                        for compiler in ("gcc", "clang"))
    checks.expect("b@7:64" in by_gcc and "d@103:8" in by_gcc, by_gcc)
    checks.equal("clang's packed struct", by_clang, by_gcc)


def other_byte_order():
    order = "big-endian" if sys.byteorder == "little" else "little-endian"
    text = f'struct __attribute__((scalar_storage_order("{order}"))) s {{ int a; }} s;'
    for graph in TOOL.converted(compiled("order.c", text, "-g")):
        checks.equal(graph.form, count_matching("other byte order", graph.warnings), 1)


def one_byte_dies():
    """33 million of them, each inside the last, in a file of 33 kB."""
    Path("deep.s").write_text(
        '.section .debug_abbrev\n.byte 1, 0x11, 1, 0, 0, 2, 0x26, 1, 0, 0, 0\n'
        '.section .debug_info\n.4byte 2f - 1f\n1: .2byte 4\n.4byte 0\n.byte 8, 1\n'
        '.fill 33000000, 1, 2\n2:\n')
    command("as", "--compress-debug-sections=zlib", "deep.s", "-o", "deep.o")
    (graph,) = TOOL.graphs("deep.o", ["merged"])
    checks.expect(count_matching("limit", graph.errors), f"{graph.error} {graph.errors}")


if __name__ == "__main__":
    for subject in (function_without_code, terse_units_after_dwz, static_beside_a_declaration,
                    declarations, copied_variables, atomics, packed_fields_of_full_width,
                    other_byte_order, one_byte_dies):
        with building.scratch_directory():
            subject()
    checks.finish()
