"""Outputs appear whole or not at all, and failures to write are errors."""

import os
import resource
import struct
from pathlib import Path

from tool import call, checks, fails, gnu_tool, has, objects, on_terminal, section_bytes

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

    link = Path(f"folder/{command}")
    link.symlink_to(f"{command}.later")
    call(*start, link)
    checks.expect(link.is_symlink() and link.read_bytes() == expected, "link to a new file")
    os.symlink(f"{command}.loop", f"{command}.loop")
    fails([*start, f"{command}.loop"], "ymbolic link")  # As glibc and musl word it.

    os.mkfifo(f"{command}.pipe")
    pipe = os.open(f"{command}.pipe", os.O_RDONLY | os.O_NONBLOCK)
    call(*start, f"{command}.pipe")
    checks.equal("pipe", os.read(pipe, 65536), expected)

# The output is the mapped input, and its second name makes it be written in place, shorter.
Path("ballast").write_bytes(section_bytes("first.o") + bytes(1 << 20))
gnu_tool("objcopy", "--update-section", ".ctf=ballast", "first.o", "large.o")
for command in ("link", "convert"):
    for source, into in (("ballast", []), ("large.o", ["--into", "own"])):
        Path("own").write_bytes(Path(source).read_bytes())
        os.link("own", "twin")
        expected = call(command, "own", *into, "-o", "-").stdout
        call(command, "own", *into, "-o", "own")
        checks.equal(f"{command} {source}: second name", Path("twin").read_bytes(), expected)
        os.unlink("twin")

with open("redirected", "w+b") as file:
    call("link", "first.o", "-o", "/dev/stdout", stdout=file)
    checks.equal("/dev/stdout", file.read(), call("link", "first.o", "-o", "-").stdout)

Path("signed.o").write_bytes(original + b"payload")
result = call("link", "--into", "signed.o", "-o", "copy.o", "first.o")
has("appended data", result.stderr.decode(), "signed.o: warning: the 7 bytes")
checks.expect(Path("copy.o").read_bytes().endswith(b"payload"), "appended data is kept")

# Section 0 is made a copy of the table of names, and the file header points at it.
is_wide = original[4] == 2
(table,) = struct.unpack_from("=Q" if is_wide else "=I", original, 40 if is_wide else 32)
counts_at = 58 if is_wide else 46
size, _, names = struct.unpack_from("=3H", original, counts_at)
damaged = bytearray(original)
damaged[table:table + size] = original[table + names * size:][:size]
struct.pack_into("=H", damaged, counts_at + 4, 0)
Path("zero.o").write_bytes(damaged)
fails(["link", "--into", "zero.o", "-o", "zero.out", "first.o"], "zero.o: ", "section 0")

with open("/dev/full", "wb") as full:
    for line in ("--help", "dump first.o", "check first.o", "link -o - first.o"):
        fails(line.split(), "standard output: ", stdout=full)
checks.finish()
