"""ctfdump's options and failures, and the formats that the real ones do not read."""

import re
import shutil
from pathlib import Path

from commands import CLASSIC, SYSTEMS, call, checks, compiled, converted, exists, has, linked, run
from sun_files import FIXTURES

TITLES = ["CTF Header", "Label Table", "Data Objects", "Functions", "Types", "String Table",
          "CTF Statistics"]


def titles(text):
    return re.findall(r"^- (.*?) -+$", text, re.M)


core, plugin = FIXTURES / "illumos-core.so", FIXTURES / "illumos-plugin.so"
for system in SYSTEMS:
    whole = call(system, f"ctfdump {core}")
    checks.equal(f"{system}: parts", titles(whole), TITLES)
    checks.equal(f"{system}: order of options", call(system, f"ctfdump -Sst {core} -fdlh"), whole)
    for letter, title in zip("hldftsS", TITLES):
        checks.equal(f"{system}: -{letter}", titles(call(system, f"ctfdump -{letter} {core}")),
                     [title])
    has("a raw dict", call(system, f"ctfdump -d {FIXTURES}/illumos-core.ctf"), "\n  [1] 4\n")

    call(system, f"ctfdump -h {compiled('plain.c', 'int x;')}", 1, "File does not contain CTF data")
    call(system, "ctfdump plain.c", 1, "not in CTF or ELF format")
    call(system, "ctfdump absent", 1, "absent: No such file")
    Path("short").write_bytes((FIXTURES / "illumos-core.ctf").read_bytes()[:900])
    call(system, "ctfdump -u out short", 1, "overruns")
    exists("after a failure", "out", False)
    shutil.copy(core, "copy")
    call(system, "ctfdump -u copy copy", 1, "would replace the file")
    call(system, f"ctfdump -u /dev/full {core}", 1, "No space left")

source = call("illumos", f"ctfdump -c {core}")
checks.equal("parts of -c", re.findall(r"^/\* (.*) \*/$", source, re.M),
             ["Types", "Data Objects", "Functions"])
has("-c", source, "struct node { /* 0x28 bytes */\n", "\tword_t key; /* offset: 24 bytes */\n",
    " f; /* offset: 4 bytes (38 bits) */\n", "\tint grid[3][5]; /* offset: 12 bytes */\n",
    "\tint (*cb3)(node_t *, int, char); /* offset: 96 bytes */\n", "typedef struct node node_t;\n",
    "enum colour {\n\tRED = 0,\n", "\nunion opaque_u;\n", "extern const int table[7];\n",
    "extern void no_args(void);\n", "extern int with_dots(const char *, ...);\n")
checks.equal("order of -c", re.findall(r"^extern .*?(\w+)(?:\[7\])?;", source, re.M),
             "hidden last_obj root table the_flags the_mixed the_value wave".split())
shapes = converted("illumos", "shapes.c", """
typedef struct { char c; } lone_t; typedef enum __attribute__((packed)) { A } small_t;
lone_t lone; small_t small; int (*rows)[3]; void (*const table[2])(int) = {0};""")
has("-c", call("illumos", f"ctfdump -c {shapes}"),
    "typedef struct { /* 0x1 bytes */\n\tchar c; /* offset: 0 bytes */\n} lone_t;\n",
    "typedef enum {\n\tA = 0,\n} /* 0x1 bytes */ small_t;\n", "extern int (*rows)[3];\n")
has("-c -p", call("illumos", f"ctfdump -c -p {core} {plugin}"),
    "\tnode_t link; /* offset: 0 bytes */\n", "extern plugin_t first_plugin;\n")
call("illumos", f"ctfdump -c -t {core}", 2, "Usage: ctfdump")
for system in CLASSIC:
    call(system, f"ctfdump -c {core}", 2, "Usage: ctfdump")

call("illumos", f"ctfdump -p {core} {core}", 1, "has no parent")
call("illumos", f"ctfdump -p {FIXTURES}/freebsd2-twolabels.so {plugin}", 1,
     ["'core-2'", "'core-1'"])
shutil.copy(plugin, "orphan")
has("a child alone", call("illumos", "ctfdump -t orphan", says="WARNING"),
    "[32775] (unknown pointer) refers to 6\n", "[32777] struct plugin * refers to 32769\n")
shutil.copy(FIXTURES / "freebsd2-twolabels.so", "illumos-core.so")
has("another file of the parent's name", call("illumos", "ctfdump -c orphan", says="is not given"),
    "\tunknown_t link;")

call("illumos", f"ctfconvert {compiled('bare.c', 'int x;')}")
for options, status in ("", 1), ("-l", 1), ("-S", 1), ("-hdfts", 0):
    text = call("illumos", f"ctfdump {options} bare.o", status, "labels" if status else ())
    checks.expect(titles(text), f"{options} without labels prints nothing")
call("freebsd", "ctfdump bare.o")

# objcopy puts the local symbols first, so the entries no longer follow the table.
moved = converted("freebsd", "moved.c", "int first; char second;")
run(f"objcopy -L second {moved}")
checks.expect("first" not in call("freebsd", f"ctfdump -d {moved}", says="has changed"),
              "stale names")

call("freebsd", f"ctfconvert -l 'a\x1b[2J\nb' {compiled('odd.c', 'int x;')}")
has("control codes", call("freebsd", "ctfdump -l odd.o"), "a\\x1b[2J\\x0ab\n")

PROGRAM = """struct s { unsigned bits : 3; short grid[2][5]; } thing;
int call(struct s *p, ...) { return 0; }"""
for flag, magic in ("-gctf", "0xdff2"), ("-gbtf", "0xeb9f"):
    other = compiled("other.c", PROGRAM, flag)
    text = call("illumos", f"ctfdump {other}")
    has(flag, text, f"cth_magic    = {magic}\n", "struct s (24 bytes)\n", " off=16\n",
        "short int [2][5] ", "unsigned int:3 encoding=0x0 offset=0 bits=3\n", " thing\n",
        "] call returns: ", ", ...)\n")
    has(flag, call("freebsd", f"ctfdump -ft {other}"), "STRUCT s (24 bytes)\n",
        "FUNC (call) returns")
    has(flag, call("illumos", f"ctfdump -c {other}"), "extern int call(struct s *, ...);\n")
rivals = [
    compiled(f"{name}.c", f"struct s {{ {name} x; }} of_{name};", "-gctf")
    for name in ("int", "long")
]
text = call("freebsd", f"ctfdump -t {linked('rivals.so', *rivals)}")
checks.equal("an archive", sorted(re.findall(r"STRUCT s \((\d+) bytes", text)), ["4", "8"])
checks.equal("its members", sum("Archive Member" in title for title in titles(text)), 3)

run(f"ar rc lib.a {shapes}")
call("illumos", "ctfdump -h lib.a", 1, "static library")
run(f"objcopy -R .SUNW_ctf --add-gnu-debuglink={shapes} {shapes} stripped.o")
call("illumos", "ctfdump -h stripped.o", 1, "does not contain CTF")

both = converted("illumos", "both.c", PROGRAM, "-g -gctf")
has("both kinds of CTF", call("illumos", f"ctfdump -h {both}"), "0xcff1")
has("GNU's is kept", run(f"objdump --ctf {both}"), "struct s")
checks.finish()
