"""A merge of BTF has an equal of every record of its inputs, no other record, and none twice.

Usage: test_merge.py TOOL samples
       test_merge.py TOOL variants
       test_merge.py TOOL kernel MODULES|all
"""

import itertools
import sys

import bpftool
import btf_files
import harness
from btf_files import BASE, JOINED, SAMPLES, SPLIT, nothing_in
from structure import Finder, Graph

# A merge puts right their signs, sizes and array bounds, so some records have no exact equal.
FLAWED = [SAMPLES / name for name in ("gcc12.o", "clang14-bpfel.o", "gcc16-i386.o")]
RECENT = [SAMPLES / name for name in ("clang23-bpfel.o", "clang23-bpfeb.o", "clang23-linked.o",
                                      "gcc16.o", "pahole124.btf", "pahole131.btf")]
VARIANTS = ['TYPE_TAG="rcu"', 'MEMBER_TAG="free"', 'FUNCTION_TAG="inner"', "PARAMETER=size",
            "UPPER_HALF=2", "LINKAGE=static"]


def graph_of(path):
    return Graph(bpftool.records(path))


def judge(checks, what, merged, sources, base=None, modules=()):
    finder, proven = Finder(graph_of(merged)), set()
    for path in sources:
        nothing_in(checks, f"{what}: lost from {path.name}", finder.missing(graph_of(path)))
    if base:
        base_graph = graph_of(base)
        nothing_in(checks, f"{what}: lost from the base", finder.missing(base_graph, proven))
        for path in modules:
            module = Graph(bpftool.records(path, base), base_graph)
            nothing_in(checks, f"{what}: lost from {path.name}",
                       finder.missing(module, set(proven)))
    nothing_in(checks, f"{what}: invented", finder.unused())
    nothing_in(checks, f"{what}: repeated", finder.graph.repeated())


def names_in(path):
    """Of records, and of their members, parameters and enumerators."""
    return {(record["name"], *(each["name"] for key in ("members", "params", "values")
                               for each in record.get(key, ())))
            for record in bpftool.records(path).values()}


def try_samples(tool, checks):
    for path in FLAWED:
        merged = tool.write("merged", path, path).path
        checks.equal(f"{path.name}: names", names_in(merged), names_in(path))
        nothing_in(checks, f"{path.name}: repeated", graph_of(merged).repeated())
    for paths in [*itertools.combinations_with_replacement(RECENT, 2), RECENT]:
        what = " and ".join(path.name for path in paths)
        judge(checks, what, tool.write("merged", *paths).path, paths)
    judge(checks, "joined", tool.write("merged", JOINED).path, tool.pieces(JOINED))
    judge(checks, "split", tool.write("merged", "-m", "-b", BASE, SPLIT).path, [], BASE, [SPLIT])


def try_variants(tool, checks):
    compiler = harness.find_compiler("reference-gcc")
    paths = [tool.directory / f"{at}.o" for at in range(len(VARIANTS) + 1)]
    for path, definition in zip(paths, ["USUAL", *VARIANTS]):
        compiler.run("-gbtf", f"-D{definition}", "-c", btf_files.INPUTS / "variants.c", "-o", path)
    usual, *others = paths
    for path, definition in zip(others, VARIANTS):
        checks.expect(Finder(graph_of(usual)).missing(graph_of(path)), f"{definition} is no change")
        for pair in ((usual, path), (path, usual)):
            judge(checks, definition, tool.write("merged", *pair).path, pair)
    judge(checks, "all", tool.write("merged", *paths, *paths).path, paths)


def try_kernel(tool, checks, count):
    kernel, modules = btf_files.kernel_file("vmlinux.btf"), btf_files.modules(count)
    judge(checks, "kernel", tool.write("merged", "-b", kernel, *modules).path, [], kernel, modules)


def main(program, subject, *arguments):
    tests = {"samples": try_samples, "variants": try_variants, "kernel": try_kernel}
    with btf_files.testing(program) as (tool, checks):
        tests[subject](tool, checks, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
