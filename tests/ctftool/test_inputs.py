"""Every way to give a file reads as the plain file does: pipes, standard input and compression."""

import os
import shutil
import socket
import struct
import subprocess
import zlib
from pathlib import Path

import harness
from tool import call, checks, fails, gnu_dump, gnu_tool, has, objects, section_bytes, sections

PACKERS = {"gz": ["gzip", "-n"], "xz": ["xz", "--check=crc32"], "zst": ["zstd", "-q"]}


def packed(suffix, data):
    name, *flags = PACKERS[suffix]
    command = [harness.require_program(name), *flags]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def output_with(command, name, **options):
    return call(*(word.replace("FILE", name) for word in command.split()), **options).stdout


def through_fifo(command, path):
    os.mkfifo("fifo")
    with subprocess.Popen(["cp", path, "fifo"]):
        output = output_with(command, "fifo")
    os.unlink("fifo")
    return output


def through_socket(command, data):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(data)
        ours.shutdown(socket.SHUT_WR)
        return output_with(command, "/dev/stdin", stdin=theirs)


def after_a_prefix(command, data):
    Path("prefixed").write_bytes(b"read" + data)
    with open("prefixed", "rb", buffering=0) as file:
        file.seek(4)
        return output_with(command, "-", stdin=file)


objects("first", "second")
gnu_tool("ar", "rc", "both.a", "first.o", "second.o")
Path("first.ctf").write_bytes(section_bytes("first.o"))
Path("list").write_text("first.o\nsecond.o\n")
Path("map").write_text("second.o=child\n")
call("convert", "--uniquify", "first.ctf", "-o", "child.ctf", "second.o")

for command, path in [
    ("show FILE padded", "first.o"),
    ("show FILE padded only_second", "both.a"),
    ("dump FILE", "first.ctf"),
    ("dump --parent FILE child.ctf", "first.ctf"),
    ("convert -o - FILE", "first.o"),
    ("convert -o - FILE second.o", "first.o"),
    ("convert -o - --uniquify FILE --parent-name base second.o", "first.ctf"),
    ("convert -o - --format sun --into FILE FILE", "first.o"),
    ("link -o - --into FILE FILE", "first.o"),
    ("link -o - @FILE", "list"),
    ("link -o - --map @FILE first.o second.o", "map"),
]:
    data = Path(path).read_bytes()
    expected = output_with(command, path)
    outputs = {name: output_with(command, name, input=data) for name in ("-", "/dev/stdin")}
    outputs["FIFO"] = through_fifo(command, path)
    outputs["socket"] = through_socket(command, data)
    outputs["partly read file"] = after_a_prefix(command, data)
    for suffix in PACKERS:
        Path("packed").write_bytes(packed(suffix, data))
        outputs[suffix] = output_with(command, "packed")
        outputs[f"piped {suffix}"] = output_with(command, "-", input=packed(suffix, data))
    for way, output in outputs.items():
        checks.expect(expected and output == expected, f"{command}: {way} gives other output")

first = Path("first.o").read_bytes()
checks.equal("check", call("check", "-", "/dev/stdin", input=first).stdout.count(b"OK"), 2)
fails(["dump", "-"], "-: File is not in CTF or ELF format", input=b"")
fails(["dump", "-"], "truncated", input=first[:-100])
fails(["dump", "."], ".: Is a directory")

# Distributions sign a module, and then compress it.
module = first + b"signature" + b"~Module signature appended~\n"
for suffix, (packer, *_) in PACKERS.items():
    name = f"module.ko.{suffix}"
    whole = packed(suffix, module)
    Path(name).write_bytes(whole)
    has(name, call("show", name, "padded").stdout.decode(), "char tag;")
    os.chmod(name, 0o640)
    call("link", "--into", name, "-o", "module.ko", name, "second.o")
    has(f"--into {name}", gnu_dump("module.ko"), "struct padded", "struct only_second")
    checks.equal(f"mode after {name}", os.stat("module.ko").st_mode & 0o777, 0o640)
    for output in (name, f"new.ko.{suffix}"):
        fails(["link", "--into", name, "-o", output, name], "is not compressed", f"run {packer}")
    checks.equal(f"{name} is kept", Path(name).read_bytes(), whole)

    checksum = {"gz": -8, "xz": -25, "zst": -1}[suffix]
    flipped = bytearray(whole)
    flipped[checksum] ^= 1
    for damaged in (whole[:len(whole) // 2], whole[:-2], flipped):
        Path(name).write_bytes(damaged)
        fails(["dump", name], f"{name}: ", "damaged or cut short")

Path("bomb.zst").write_bytes(packed("zst", bytes(1 << 24)) * 65)
fails(["dump", "bomb.zst"], "bomb.zst: ", f"at most {1 << 30} bytes")


def with_compressed_section(path, kind, stream, size):
    """Binutils compress only DWARF's sections, so the header and the flag are set here."""
    is_wide = first[4] == 2
    header = struct.pack("=I4xQQ" if is_wide else "=3I", kind, size, 1)
    Path("section").write_bytes(header + stream)
    gnu_tool("objcopy", "--update-section", ".ctf=section", "first.o", path)
    image = bytearray(Path(path).read_bytes())
    word = "=Q" if is_wide else "=I"
    (table,) = struct.unpack_from(word, image, 40 if is_wide else 32)
    entry = table + sections(path)[".ctf"]["index"] * (64 if is_wide else 40)
    struct.pack_into(word, image, entry + 8, 0x800)
    Path(path).write_bytes(image)


raw = section_bytes("first.o")
expected = call("dump", "first.o").stdout
for kind, name, stream in ((1, "ZLIB", zlib.compress(raw)), (2, "ZSTD", packed("zst", raw))):
    with_compressed_section("small.o", kind, stream, len(raw))
    has("readelf", gnu_tool("readelf", "-tW", "small.o"), name)
    checks.equal(f"{name} section", call("dump", "small.o").stdout, expected)
    gnu_tool("ar", "rc", "small.a", "small.o", "second.o")
    has(f"{name} member", call("show", "small.a", "padded").stdout.decode(), "char tag;")
    shutil.copy("small.o", "copy.o")
    call("link", "--into", "copy.o", "-o", "copy.o", "copy.o")
    has(f"--into with {name}", gnu_dump("copy.o"), "struct padded")
for size, cause in ((len(raw) + 1, "shorter"), (len(raw) - 1, "zstd"), (1 << 31, "limit")):
    with_compressed_section("small.o", 2, packed("zst", raw), size)
    fails(["dump", "small.o"], cause)
checks.finish()
