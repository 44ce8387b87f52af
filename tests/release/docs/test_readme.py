"""Runs the commands of the README's table and sessions. scripts/check-readme runs its sh blocks.

Usage: test_readme.py CTFTOOL SOURCE_DIR plain|sanitized
"""

import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

# By how a command starts: a second one that examines what it made, and what the two must print.
OUTCOMES = {
    "ctftool show": ("", "corners[4]; /* offset 24, size 64 */"),
    "ctftool diff": ("test $? = 1", "break: struct shape"),
    "ctftool print": ("", ".fill = BLUE"),
    "ctftool convert --from dwarf --into": ("objdump --ctf prog", "struct shape (size 0x60)"),
    "ctftool convert --from dwarf --format btf":
    ("bpftool btf dump file vmlinux.btf", "STRUCT 'shape' size=96"),
    "ctftool header":
    ("echo 'char a[sizeof(struct shape)];' | gcc -w -include vmlinux.h -S -o - -xc -", "a, 96"),
    "LD_LIBRARY_PATH=": ("objdump --ctf new.so", "struct scene (size 0x18)"),
    "gcc ": ("LD_LIBRARY_PATH=~/libctf/lib ./a.out", "size: CTF 12, compiler 12"),
}


def make_files(root):
    """What the README calls a kernel is one more program here."""
    gcc = harness.find_compiler("gcc")
    shapes = (root / "examples/inputs/shapes.c").read_text()
    gcc.run("-g", "-xc", "-", "-o", "prog", input=shapes + "int main(void) { return 0; }")
    shutil.copy("prog", "vmlinux")
    for name, source in {"old.so": shapes, "new.so": shapes.replace("char tag", "int tag")}.items():
        gcc.run("-g", "-shared", "-fPIC", "-xc", "-", "-o", name, input=source)
    for source in (root / "examples/inputs").glob("*.c"):
        gcc.compile(source, ".")
    Path("shape.bin").write_bytes(struct.pack("=16xi76x", 10))
    shutil.copy(root / "examples/own_types.c", ".")

    libraries = harness.our_library().directory
    Path("libctf").mkdir()
    Path("libctf/lib").symlink_to(libraries)
    Path("libctf.pc").write_text(f"Name: libctf\nDescription:\nVersion: 0\n"
                                 f"Cflags: -I{root}/include\nLibs: -L{libraries} -lctf\n")


def main(ctftool, root, build):
    harness.require_unsanitized(build)
    if struct.calcsize("P") != 8:
        harness.skip("the README shows a 64-bit machine")
    harness.require_program("bpftool")
    make_files(root)
    environment = harness.plain_environment()
    environment["HOME"] = environment["PKG_CONFIG_PATH"] = os.getcwd()
    environment["PATH"] = f"{ctftool.parent}:{environment['PATH']}"

    def run(script):
        return subprocess.run(["bash", "-c", script], env=environment, capture_output=True,
                              text=True)

    checks = harness.Checks()
    readme = (root / "README.md").read_text()
    checks.equal("blocks", re.findall(r"^```(\w+)", readme, re.M), ["sh", "sh", "console"])
    session = re.search(r"^```console\n(.*?)^```", readme, re.M | re.S)[1]
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        checks.equal(command, run(command).stdout, shown)

    table = readme.partition("| I have |")[2].partition("\n\n")[0]
    commands = re.findall(r"\| `([^`]+)` \|$", table, re.M)
    checks.equal("commands in the table", len(commands), len(OUTCOMES))
    for command, (start, (examine, expected)) in zip(commands, OUTCOMES.items()):
        checks.expect(command.startswith(start), f"{command} does not start with {start}")
        result = run(f"{command} {'; ' if '$?' in examine else '&&'} {examine or 'true'}")
        checks.expect(result.returncode == 0 and expected in result.stdout, f"{result}")
    checks.finish()


program, source_dir = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    main(program, source_dir, sys.argv[3])
