"""The command line: help, the version, and mistakes."""

import re
from pathlib import Path

from tool import INPUTS, checks, fails, has, text

root = INPUTS.parents[2]
version = re.search(r" version: '(.*)'", (root / "meson.build").read_text())[1]
checks.equal("version", text("--version"), f"ctftool {version}\n")
summary = text("--help")
has("help", summary, "show", "dump", "check", "link", "convert")
checks.equal("help after a command", text("link", "-h"), summary)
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
    "check --json a": "check does not take --json",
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
for command in (["dump"], ["check"], ["link", "-o", "x"], ["convert", "-o", "x"]):
    fails([*command, "absent"], "absent: No such file")
    fails([*command, "notes.txt"], "notes.txt: File is not in CTF or ELF format")
checks.finish()
