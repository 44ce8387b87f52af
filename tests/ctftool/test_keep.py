"""--keep and --keep-exported, as GNU's objdump and bpftool read the results; link --parent-name."""

import re
from pathlib import Path

import harness
from btf import records
from tool import built, call, checks, dicts, fails, gnu_dump, gnu_symbols, has, text

SOURCES = {
    "api": """struct session; struct options { unsigned quiet : 1; short grid[2][3]; };
              int open_session(struct session *s, struct options *o) { return 0; }
              struct version { int major; } version;
              static struct counter { int n; } counter __attribute__((used));""",
    "inner": """struct buffer { char *bytes; }; struct session { struct buffer *buffer; };
                struct scratch { double d; };
                #pragma GCC visibility push(hidden)
                enum mode { FAST, SAFE } mode;
                int helper(struct session *s, struct scratch *t) { return 0; }""",
}
EXPORTED = {"session", "options", "buffer", "version"}
units = [built(name, source, "-gctf", "-g") for name, source in SOURCES.items()]
harness.find_compiler("gcc").link_shared(units, "lib.so")


def tags(path):
    return set(re.findall(r"\(kind [678]\) (?:struct|enum) (\w+) \(", gnu_dump(path)))


for command in "link", "convert":
    for inputs in units, ["lib.so"], ["--from", "dwarf", "lib.so"]:
        what = f"{command} {inputs}"
        call(command, "--keep-exported", "--into", "lib.so", "-o", "out.so", *inputs)
        checks.equal(what, tags("out.so"), EXPORTED)
        checks.equal(what, gnu_symbols("out.so"), {
            "version": "struct version",
            "open_session": "int (*) (struct session *, struct options *)"})
        call("diff", "--exported", "lib.so", "out.so")
        has(what, text("show", "out.so", "options"), "grid[2][3];", "quiet : 1;")
    for names, expected in {
        ("struct session",): {"session", "buffer"}, ("helper",): {"session", "buffer", "scratch"},
        ("SAFE", "count*"): {"mode", "counter"},
    }.items():
        call(command, *(f"--keep={name}" for name in names), "--into", "api.o", "-o", "out.o",
             *units)
        checks.equal(f"{command} {names}", tags("out.o"), expected)
    call(command, "--keep-exported", "-o", "out.ctf", *units)
    checks.equal("without --into",
                 text("list", "--kind", "struct", "out.ctf").split()[4::5], sorted(EXPORTED))
    call(command, "--keep-exported", "--keep", "mode", "--into", "lib.so", "-o", "out.so", *units)
    checks.equal("both", tags("out.so"), EXPORTED | {"mode"})
    Path("names").write_bytes(b"\xef\xbb\xbfscratch\r\n\r\n struct version \r\n")
    call(command, "--keep", "@names", "--into", "api.o", "-o", "out.o", *units)
    checks.equal("a list", tags("out.o"), {"scratch", "version"})
    fails([command, "--keep", "version", "--keep", "sesion", "-o", "none", *units],
          "is called 'sesion'")
    Path("empty").write_text("\n")
    fails([command, "--keep", "@empty", "-o", "none", *units], "empty: the list has no names")

call("convert", "--from", "dwarf", "--format", "btf", "-o", "all.btf", "lib.so")
call("convert", "--keep", "version", "--keep", "open_session", "-o", "part.btf", "all.btf")
kept = records("part.btf")
checks.equal(
    "BTF", {(each["kind"], each["name"])
            for each in kept if each["kind"] in ("STRUCT", "FUNC", "VAR", "DATASEC")}, {
                *(("STRUCT", name) for name in EXPORTED), ("FUNC", "open_session"),
                ("VAR", "version"), ("DATASEC", ".bss")})
checks.equal("its section", [len(each["vars"]) for each in kept if each["kind"] == "DATASEC"], [1])
has("its parameters", text("show", "part.btf", "open_session"),
    "(struct session *s, struct options *o)")

rival = built("rival", "struct version { long number; } rival; struct unused { int i; } *unused;")
call("link", "--parent-name", "shared_ctf", "-o", "named.ctfa", *units, rival)
members = dicts("named.ctfa")
has("the parent's name", members, "shared_ctf")
checks.equal("as its children have it",
             {each["parent_name"] for name, each in members.items() if name != "shared_ctf"},
             {"shared_ctf"})
has("their parent's types", text("show", "named.ctfa", "struct version"), "long int number;",
    "int major;")
call("link", "--keep", "struct version", "-o", "part.ctfa", "named.ctfa")
checks.equal("a part of an archive",
             text("list", "--kind", "struct", "part.ctfa").split()[4::5], ["version"] * 2)

# GNU's linker makes both functions cite one forward.
twins = [built(name, f"struct twin {{ {type_} x; }}; int {name}(struct twin *t) {{ return 0; }}")
         for name, type_ in (("narrow", "char"), ("wide", "long"))]
harness.find_compiler("gcc").link_shared(twins, "twins.so")
for command in ["link"], ["convert", "--format", "btf"]:
    call(*command, "--keep-exported", "-o", "twins.abi", "twins.so")
    has(command, text("show", "twins.abi", "struct twin"), "char x;", "long int x;")
checks.finish()
