"""Real kernels: the "running" one, or the "shared" one with all its modules."""

import os
import re
import sys
from pathlib import Path

import harness
from btf import called, records
from tool import call, checks, text


def check_struct(path, name, base=None):
    (expected,) = called(records(path, base), "STRUCT", name)
    shown = text("show", path, f"struct {name}")
    offsets = re.findall(r"^  (?:[^ /].*)?; /\* offset (\d+)(?:, bit (\d))?", shown, re.M)
    checks.equal(f"offsets in {name}", [int(byte) * 8 + int(bit or 0) for byte, bit in offsets],
                 [member["bits_offset"] for member in expected["members"]])
    checks.equal(f"size of {name}", re.findall(r"^}.* size (\d+)", shown, re.M),
                 [str(expected["size"])])


def check_running():
    kernel = "/sys/kernel/btf/vmlinux"
    if not os.access(kernel, os.R_OK):
        harness.skip(f"{kernel} cannot be read")
    check_struct(kernel, "task_struct")


def check_shared():
    packed = harness.shared_directory() / "btf/kernel-6.12/modules.tar.zst"
    if not packed.exists():
        harness.skip(f"{packed} is missing")
    harness.run(["tar", "-x", "-I", f"{harness.require_program('zstd')} --long=27", "-f", packed])
    os.symlink(packed.with_name("vmlinux.btf"), "modules/vmlinux")
    files = sorted(Path("modules").iterdir())
    checks.equal("check", text("check", *files).count(": OK"), 1139)
    check_struct("modules/virtio_net.btf", "virtnet_info", "modules/vmlinux")
    checks.equal("the base's names", text("show", "modules/virtio_net.btf", "struct file"),
                 "/* in modules/vmlinux */\n" + text("show", "modules/vmlinux", "struct file"))
    call("convert", "-o", "all.btf", *files)
    checks.equal("merged", text("show", "all.btf", "virtnet_probe"),
                 "static int virtnet_probe(struct virtio_device *vdev);\n")


{"running": check_running, "shared": check_shared}[sys.argv[2]]()
checks.finish()
