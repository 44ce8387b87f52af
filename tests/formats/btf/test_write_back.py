"""bpftool dumps BTF that was written from BTF exactly as it dumps the original.

Usage: test_write_back.py TOOL samples
       test_write_back.py TOOL kernel
"""

import sys

import bpftool
import btf_files
from btf_files import BASE, BIG, DISTILLED, JOINED, LITTLE, SPLIT
from sun_files import same_items

MAGIC = {LITTLE: b"\x9f\xeb", BIG: b"\xeb\x9f"}


def try_file(tool, checks, path, original, base=None, imports=True):
    """`original` is what bpftool reads in the place of `path`."""
    expected = bpftool.text(original, base)
    with_base = ["-b", base] * bool(base and imports)
    for order, magic in MAGIC.items():
        written = tool.write("again", *order, *with_base, path)
        checks.equal(f"{path.name}: magic", written.path.read_bytes()[:2], magic)
        if imports:
            checks.equal(f"{path.name}: warnings", written.warnings, [])
        if bpftool.refuses_foreign_header(written.path, base):
            print(f"{path.name} {order}: this bpftool can judge it only once it is swapped back")
            native = LITTLE if sys.byteorder == "little" else BIG
            on_base = ["-b", tool.write("base", *order, base).path] if base else []
            written = tool.write("swapped", *native, *on_base, written.path)
        same_items(checks, f"{path.name} {order}", bpftool.text(written.path, base), expected)

    # The rest of the file is untouched by what follows it.
    grown = tool.write("grown", "-a", *with_base, path).path
    dumped = bpftool.text(grown, base)
    same_items(checks, f"{path.name} with more types", dumped[:len(expected)], expected)
    last = int(next(line for line in reversed(expected) if line[0] == "[")[1:].partition("]")[0])
    integer = next(line for line in [*bpftool.text(base or original), *expected]
                   if "] INT 'int' " in line)[1:].partition("]")[0]
    checks.equal(f"{path.name}: the added types", dumped[len(expected):],
                 [f"[{last + 1}] PTR '(anon)' type_id={integer}",
                  f"[{last + 2}] TYPEDEF 'added' type_id={last + 1}"])


def try_samples(tool, checks):
    for path in btf_files.WHOLE + tool.pieces(JOINED):
        try_file(tool, checks, path, path)
    try_file(tool, checks, SPLIT, SPLIT, BASE)
    try_file(tool, checks, DISTILLED, *tool.pieces(DISTILLED), *tool.pieces(DISTILLED, ".BTF.base"),
             imports=False)


def try_kernel(tool, checks):
    kernel, module = map(btf_files.kernel_file, ("vmlinux.btf", "virtio_net.ko"))
    try_file(tool, checks, kernel, kernel)
    try_file(tool, checks, module, module, kernel)


def main(program, subject):
    with btf_files.testing(program) as (tool, checks):
        {"samples": try_samples, "kernel": try_kernel}[subject](tool, checks)


if __name__ == "__main__":
    main(*sys.argv[1:])
