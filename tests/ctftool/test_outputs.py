"""Outputs appear whole or not at all, and failures to write are errors."""

import os
import resource
from pathlib import Path

from tool import call, checks, fails, has, objects, on_terminal

objects("first")
original = Path("first.o").read_bytes()
Path("short.o").write_bytes(original[:-100])
Path("text").write_text("not ELF\n")
os.mkdir("folder")


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


for command in ("link", "convert"):
    start = [command, "first.o", "-o"]
    Path("old").write_text("precious")
    for output in ("old", "new"):
        for into in ([], ["--into", "first.o"]):
            fails([*start, output, *into], f"{output}: File too large", preexec_fn=limit_file_size)
        fails([*start, output, "--into", "text"], "text: --into needs an ELF file")
        fails([*start, output, "--into", "short.o"], "short.o: ")
    checks.equal("old file", Path("old").read_text(), "precious")
    fails([*start, "absent/out"], "absent/out: No such file")
    fails([*start, "folder"], "folder: Is a directory")
    checks.equal("binary on a terminal", on_terminal("stdout", *start, "-", status=1), b"")

    expected = call(*start, "-").stdout
    os.chmod("old", 0o640)
    os.symlink("old", command)
    call(*start, command)
    checks.expect(os.path.islink(command) and Path("old").read_bytes() == expected, "symbolic link")
    checks.equal("mode kept", os.stat("old").st_mode & 0o777, 0o640)
    call(*start, f"{command}.ctf", umask=0o027)
    checks.equal("mode of a new file", os.stat(f"{command}.ctf").st_mode & 0o777, 0o640)

    os.mkfifo(f"{command}.pipe")
    pipe = os.open(f"{command}.pipe", os.O_RDONLY | os.O_NONBLOCK)
    call(*start, f"{command}.pipe")
    checks.equal("pipe", os.read(pipe, 65536), expected)

Path("signed.o").write_bytes(original + b"payload")
result = call("link", "--into", "signed.o", "-o", "copy.o", "first.o")
has("appended data", result.stderr.decode(), "signed.o: warning: the 7 bytes")
checks.expect(Path("copy.o").read_bytes().endswith(b"payload"), "appended data is kept")

with open("/dev/full", "wb") as full:
    for line in ("--help", "dump first.o", "check first.o", "link -o - first.o"):
        fails(line.split(), "standard output: ", stdout=full)
checks.finish()
