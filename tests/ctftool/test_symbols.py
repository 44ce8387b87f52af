"""Symbols that share a name or an address. The last arguments: compiler, plain|sanitized.

../chains/ tries random programs; these are the cases that it does not make.
"""

import shutil
import sys
from pathlib import Path

import harness
from tool import call, checks, dicts, gnu_tool, has, text

gcc = harness.find_compiler(sys.argv[2])
SUN = ["convert", "--format", "sun"]
GNU = ["convert", "--format", "gnu"]


def compiled(name, source, *flags):
    Path(f"{name}.c").write_text(source)
    return gcc.compile(f"{name}.c", ".", *flags).name


def has_no_type(path, symbol):
    typed = [each["name"] for found in dicts(path).values()
             for each in found["objects"] + found["functions"]]
    checks.expect(symbol not in typed, f"{symbol} has a type in {path}")


# The optimiser removes the static, and the global is from a file without types.
gone = compiled("gone", "static long state = 3; long get(void) { return state; }", "-O2")
bare = compiled("bare", "char state[8];", "-gctf0")
if sys.argv[3] == "plain":
    harness.our_library().output([harness.require_program("ld"), "-shared", gone, bare, "-o", "x"])
    has_no_type("x", "state")
gcc.link_shared([gone, bare], "gone.so")
for command in (["link"], SUN):
    call(*command, gone, "--into", "gone.so", "-o", "out.so")
    has_no_type("out.so", "state")
    has(command, text("show", "out.so", "get"), "long")

# A weak definition gives way to a strong one.
weak = compiled("weak", "__attribute__((weak)) char limit[4]; int other;")
strong = compiled("strong", "float limit;")
gcc.link_shared([weak, strong], "strong.so")
for command in (["link"], SUN):
    call(*command, weak, strong, "--into", "strong.so", "-o", "out.so")
    has(command, text("show", "out.so", "limit"), "float limit")

# What wins may be from a file without types, and a library's member may never be linked.
loser = compiled("loser", """
    __attribute__((weak)) int size = 1;
    __attribute__((weak)) int hook(int x) { return x; }""")
unused = compiled("unused", "struct big { long a[9]; } config;")
winner = compiled("winner", "char size[40] = {1}; void hook(void) {} int config = 1;", "-gctf0")
gcc.link_shared([loser, winner], "won.so")
for command in (["link"], SUN, GNU):
    said = call(*command, loser, unused, "--into", "won.so", "-o", "out.so").stderr.decode()
    has(command, said, "3 symbols", "get no type")
    for name in ("size", "hook", "config"):
        has_no_type("out.so", name)

# Of two weak definitions the linker keeps the first, whatever order ctftool is given.
small = compiled("small", "__attribute__((weak)) int pick(int x) { return x; }")
large = compiled("large", "__attribute__((weak)) double pick(double x) { return x * x + x / 3; }")
gcc.link_shared([large, small], "picked.so")
for command in (["link"], SUN, GNU):
    call(*command, small, large, "--into", "picked.so", "-o", "out.so")
    has(command, text("show", "out.so", "pick"), "double pick(double")

# gold lists a hidden global under the last file.
if shutil.which("ld.gold"):
    hidden = compiled("hidden", "double secret = 1;", "-fvisibility=hidden")
    gcc.link_shared([hidden, strong], "gold.so", "-fuse-ld=gold")
    call(*SUN, hidden, strong, "--into", "gold.so", "-o", "out.so")
    has("after gold", text("show", "out.so", "secret"), "double secret")

local = compiled("local", "__thread int each_thread;")
has("TLS", call(*SUN, local, "-o", "x").stderr.decode(), "such as each_thread, get no type")

# Two versions of one name are different functions.
Path("versions").write_text("V1 { global: *; }; V2 { } V1;")
versioned = compiled("versioned", """
    int old_open(int mode) { return mode; }
    long new_open(long mode) { return mode; }
    __asm__(".symver old_open, open_it@V1; .symver new_open, open_it@@V2");""")
gcc.link_shared([versioned], "versioned.so", "-Wl,--version-script=versions")
call(*SUN, versioned, "--into", "versioned.so", "-o", "out.so")
has("versions", text("show", "out.so", "old_open", "new_open"),
    "int old_open(int", "long new_open(")

# A Sun dict lists types in the order of a symbol table, which other tools may change.
plain = compiled("plain", """
    static __attribute__((used)) char first[3];
    double second; short third;
    int twice(int x) { return 2 * x; }""")
gcc.link_shared([plain], "plain.so")
gcc.link_shared([plain], "stripped.so", "-s")
for path in (plain, "plain.so", "stripped.so"):
    call(*SUN, plain, "--into", path, "-o", "sun")
    for options in ([], ["--strip-debug"], ["-N", "first"], ["-L", "third"], ["--strip-unneeded"]):
        gnu_tool("objcopy", *options, "sun", "copy")
        result = call("show", "copy", "second", "twice", status=None)
        what = f"{path} after objcopy {options}"
        if result.returncode == 0 or not options:
            has(what, result.stdout.decode(), "double second", "int twice(int")
        else:
            has(what, result.stderr.decode(), "symbol table")
checks.finish()
