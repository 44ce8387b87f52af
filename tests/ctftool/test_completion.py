"""Types at a real shell that has our completion script, and sees what the tab key makes of it.

Usage: test_completion.py CTFTOOL bash|zsh
"""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import harness
from tool import checks, fails, text

shell = sys.argv[2]
start, set_up = {
    "bash": (["--norc", "-i"], "source ./_ctftool"),
    "zsh": (["-f", "-i"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
}[shell]
Path("_ctftool").write_text(text("--generate-completion", shell))
Path("types.btf").touch()

expected = {
    "con\t": "convert",
    "--json con\t": "--json convert",
    "--vers\t": "--version",
    "show ty\t": "show types.btf",
    "show --cache\t 0": "show --cache-line 0",
    "dump --cache\t": "dump --cache",
    "dump con\t": "dump con",
    "convert --format fr\t": "convert --format freebsd",
    "convert --format=fr\t": "convert --format freebsd",
    "convert --format ty\t": "convert --format ty",
    "convert -o ty\t": "convert -o types.btf",
    "list --limit ty\t": "list --limit ty",
    "list --sort pa\t": "list --sort padding",
    "list --kind struct,un\t": "list --kind struct,union",
    "--from dw\t sh\t": "--from dwarf show",
}
for command in re.findall(r"^(?:Usage:)? +ctftool (\w+)", text("--help"), re.M):
    options = set(re.findall(r"^ +(?:-., )?(--[a-z-]+)", text(command, "--help"), re.M))
    for option in sorted(options):
        if sum(other.startswith(option[:-1]) for other in options) == 1:
            expected[f"{command} {option[:-1]}\t"] = f"{command} {option}"

terminal, line = pty.openpty()
with subprocess.Popen([harness.require_program(shell), *start], stdin=line, stdout=line,
                      stderr=line, start_new_session=True,
                      env={"PATH": os.environ["PATH"], "HOME": os.getcwd(), "TERM": "vt100"}):

    def enter(keys):
        """Waits for the next prompt, since keys that are typed ahead may not reach the editor."""
        os.write(terminal, f"{keys}\n".encode())
        shown = b""
        while b"ready42" not in shown:
            shown += os.read(terminal, 4096)

    try:
        enter(f'{set_up}; ctftool() {{ echo "$*" >>lines; }}; PS1=ready$((6 * 7))')
        for keys in expected:
            enter(f"ctftool {keys}")
    finally:
        os.write(terminal, b"\nexit\n")

# zsh joins an option to its value with a sign.
typed = [re.sub(r"[= ]+", " ", words).strip() for words in Path("lines").read_text().splitlines()]
checks.equal("lines", len(typed), len(expected))
for (keys, words), got in zip(expected.items(), typed):
    checks.equal(repr(keys), got, words)
fails(["--generate-completion", "fish"], "bash, zsh", status=2)
checks.finish()
