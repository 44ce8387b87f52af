"""bpftool reads the split BTF that we write on its base, and finds all of the source in the two.

Usage: test_split.py TOOL samples
       test_split.py TOOL kernel
"""

import sys

import bpftool
import btf_files
import layouts
import sun_files
from btf_files import BASE, DISTILLED, SAMPLES, SPLIT, TO_GNU, nothing_in
from structure import Finder, Graph


def comparable(records):
    """A base's types serve whatever their arrays' index types, and however they spell integers."""
    for record in records.values():
        if record["kind"] == "ARRAY":
            record["index_type_id"] = 0
        elif record["kind"] == "INT":
            record["name"] = " ".join(sorted(set(record["name"].split()) - {"int"}))
    return records


def shareable(records):
    """A file keeps its variables, sections and tagged functions even if its base has equals."""
    tagged = {record["type_id"] for record in records.values() if record["kind"] == "DECL_TAG"}
    kept = {at for at, record in records.items()
            if record["kind"] in ("VAR", "DATASEC") or (record["kind"] == "FUNC" and at in tagged)}
    return {at: record for at, record in records.items()
            if at not in kept and record.get("type_id") not in kept}


def beyond(tool, checks, whole, base):
    """Writes the whole BTF against the base, and returns its own records."""
    what = f"{whole.name} beyond {base.name}"
    own = comparable(bpftool.records(tool.write("split", "-p", base, whole).path, base))
    base_graph = Graph(comparable(bpftool.records(base)))
    source = Graph(comparable(bpftool.records(whole)))
    nothing_in(checks, f"{what}: lost", Finder(Graph(own, base_graph)).missing(source))
    nothing_in(checks, f"{what}: repeated", Graph(shareable(own), base_graph).repeated())
    return own


def try_module(tool, checks, module, base):
    """pahole has already split it, so the same records must be left."""
    whole = tool.write(f"whole-{module.name}", "-m", "-b", base, module).path
    names = [sorted((each["kind"], each["name"]) for each in shareable(records).values())
             for records in (beyond(tool, checks, whole, base),
                             comparable(bpftool.records(module, base)))]
    sun_files.same_items(checks, f"{module.name}: own records", *names)


def try_child(tool, checks, child, parent, expected):
    base = tool.write("base", parent).path
    split = layouts.Btf(tool.write("split", "-b", parent, child).path, base)
    nothing_in(checks, f"{child.name}: lost", expected - split.layouts())
    checks.expect(split.layouts(split.own), f"{child.name} has no struct of its own")


def try_samples(tool, checks):
    for name in ("clang23-linked.o", "gcc16.o", "pahole124.btf"):
        beyond(tool, checks, SAMPLES / name, BASE)
    beyond(tool, checks, tool.write("joined", btf_files.JOINED).path, BASE)
    try_module(tool, checks, SPLIT, BASE)

    moved = layouts.Btf(tool.write("moved", "-b", BASE, DISTILLED).path, BASE)
    checks.equal("the distilled module on its real base", moved.layouts(),
                 layouts.Btf(SPLIT, BASE).layouts())

    for child in sun_files.find("fixtures"):
        for parent in sun_files.parent_of(child):
            try_child(tool, checks, child, parent, layouts.of_sun(child, parent))
    parent = tool.write("parent.ctf", *TO_GNU, BASE).path
    child = tool.write("child.ctf", *TO_GNU, "-p", parent, "-m", "-b", BASE, SPLIT).path
    try_child(tool, checks, child, parent, layouts.Btf(SPLIT, BASE).layouts())


def try_kernel(tool, checks):
    try_module(tool, checks, *map(btf_files.kernel_file, ("virtio_net.ko", "vmlinux.btf")))


def main(program, subject):
    with btf_files.testing(program) as (tool, checks):
        {"samples": try_samples, "kernel": try_kernel}[subject](tool, checks)


if __name__ == "__main__":
    main(*sys.argv[1:])
