"""The command line: help, the version, and mistakes."""

import re
from pathlib import Path

from tool import INPUTS, checks, fails, has, text

root = INPUTS.parents[2]
version = re.search(r" version: '(.*)'", (root / "meson.build").read_text())[1]
checks.equal("version", text("--version"), f"ctftool {version}\n")
summary = text("--help")
commands = re.findall(r"^(?:Usage:)? +ctftool (\w+)", summary, re.M)
checks.equal("commands", commands, "show list header diff print dump check link convert".split())
for command in commands:
    own = text(command, "--help")
    has(f"help of {command}", own, f"Usage: ctftool {command} ", f"Example:\n  ctftool {command} ",
        "--json")
    checks.equal(f"-h before {command}", text("-h", command), own)
    checks.equal(f"-o in the help of {command}", "--output" in own, command in ("link", "convert"))
    checks.equal(f"long lines for {command}", [line for line in own.splitlines() if len(line) > 80],
                 [])
manual = (root / "tools/ctftool/ctftool.1").read_text().replace("\\-", "-")
option = r"--[a-z][a-z-]+"
checks.equal("options in the manual", *({*re.findall(option, page)} for page in (manual, summary)))

for line, complaint in {
    "": "no command",
    "frob x": "unknown command 'frob'",
    "dump": "needs a file",
    "dump a b": "takes one file",
    "show a": "needs a name",
    "dump --frob a": "unknown option --frob",
    "dump -x a": "unknown option -x",
    "dump a --parent": "--parent needs a value",
    "check --expand a": "check does not take --expand",
    "diff a": "needs a second file",
    "print a b": "needs the file of data",
    "print a b c d": "'d' follows it",
    "print - b -": "cannot both",
    "print --offset -1 a b c": "'-1' is no number",
    "list --limit 1k a": "'1k' is no number",
    "list --kind struct,class a": "unknown kind 'class'",
    "list --sort age a": "name, kind, size, padding",
    "link --json -o - a": "both need standard output",
    "link a": "needs -o",
    "link -o x --share some a": "unconflicted, duplicated",
    "convert -o x --format stabs a": "gnu, sun, freebsd, btf",
    "dump --from stabs a": "ctf, btf, dwarf",
    "link -o x --for-kernel a": "link does not take --for-kernel",
    "convert -o x --label l --no-labels a": "contradict",
    "convert -o x --uniquify p --parent p a": "only one",
}.items():
    fails(line.split(), complaint, "--help", status=2)

Path("notes.txt").write_text("This is not CTF, though it is long enough to be.\n")
for command in (["dump"], ["check"], ["list"], ["header"], ["link", "-o", "x"],
                ["convert", "-o", "x"]):
    fails([*command, "absent"], "absent: No such file")
    fails([*command, "notes.txt"], "notes.txt: File is not in CTF or ELF format")
fails(["diff", "absent", "notes.txt"], "absent: No such file", status=2)
checks.finish()
