"""ctfdump beside the text of the real ones. The second argument is "fixtures" or "samples"."""

import collections
import re
import sys
from pathlib import Path

import sun_decoder
import sun_files
from commands import call, checks
from sun_decoder import ENUM, STRUCT, UNION

KINDS = ("unknowns (holes)", "integers", "floats", "pointers", "arrays", "func types", "structs",
         "unions", "enums", "forward tags", "typedefs", "volatile types", "const types",
         "restrict types")


def figures_of(container, is_illumos):
    """What the statistics must say, but for the strings."""
    counts = collections.Counter(record.kind for record in container.types)
    lists = [len(entry[2]) - 1 - (is_illumos and len(entry[2]) > 1 and entry[2][-1] == 0)
             for entry in container.functions if entry]
    figures = {
        "total number of data objects": len(container.objects),
        "total number of functions": len(lists),
        "total number of function arguments": sum(lists),
        "maximum argument list length": max(lists, default=0),
        "average argument list length": lists,
        "total number of types": len(container.types),
    } | {f"total number of {name}": counts[kind] for kind, name in enumerate(KINDS)}
    for kind, word in (STRUCT, "struct"), (UNION, "union"), (ENUM, "enum"):
        items = [record.vlen for record in container.types if record.kind == kind]
        sizes = [record.size_or_type for record in container.types if record.kind == kind]
        figures |= {f"total number of {word} members": sum(items),
                    f"maximum number of {word} members": max(items, default=0),
                    f"average number of {word} members": items}
        if kind != ENUM:
            figures |= {f"total size of all {word}s": sum(sizes),
                        f"maximum size of a {word}": max(sizes, default=0),
                        f"average size of a {word}": sizes}
    return {caption: sum(value) / len(value) if isinstance(value, list) else value
            for caption, value in figures.items() if value != []}


def check_statistics(path, system, options, says):
    container = sun_decoder.decode(path)
    text = call(system, f"ctfdump -sS {options} {path}", says=says)
    strings = re.findall(r"^  \[(\d+)\] (.*)$", text, re.M)
    stored = [(str(match.start()), match[1].decode() or "\\0")
              for match in re.finditer(rb"([^\0]*)\0", container.strings)]
    sun_files.same_items(checks, f"{path.name}: strings", strings, stored)

    lengths = [len(each) + 1 for each in container.strings.split(b"\0")[:-1]]
    unique = "" if system == "illumos" else "unique "
    expected = figures_of(container, system == "illumos") | {
        f"total number of {unique}strings": len(lengths), "bytes of string data": sum(lengths),
        "maximum string length": max(lengths), "average string length": sum(lengths) / len(lengths)}
    printed = {caption.rstrip(): value for caption, value
               in re.findall(r"^  ([a-z].{35})= (\d+(?:\.\d\d)?)$", text, re.M)}
    checks.equal(f"{path.name}: captions", sorted(printed), sorted(expected))
    for caption, value in expected.items():
        room = 0.0051 + value / 1e7 if "average" in caption else 0
        checks.expect(abs(float(printed.get(caption, -1)) - value) <= room,
                      f"{path.name}: {caption} is {printed.get(caption)}, not {value}")


def warnings_for(path):
    if path.name in ("freebsd3-unmerged.so", "netbsd-hello"):
        return "joins several CTF containers"
    return "entries for 24 symbols" if "armv6" in path.name else ()


compared = 0
for path in sun_files.find(sys.argv[2]):
    says = warnings_for(path)
    parent = "".join(f"-p {each}" for each in sun_files.parent_of(path))
    for system, suffix in (("freebsd", "ctfdump"), ("netbsd", "ctfdump"),
                           ("illumos", "illumos-ctfdump")):
        real = path.with_name(f"{path.name}.{suffix}")
        if not real.exists():
            continue
        compared += 1
        runs = {"": says}
        if system == "illumos" and parent:
            runs = {parent: (), "": "is taken for it"}
        for options, messages in runs.items():
            text = call(system, f"ctfdump -hldft {options} {path}", says=messages)
            sun_files.same_items(checks, f"{system}: {real.name}", text.split("\n"),
                                 real.read_text().split("\n"))
    check_statistics(path, "freebsd", "", says)
    check_statistics(path, "illumos", parent, says)

    if path.suffix == ".ctf" and (whole := path.with_suffix(".so")).exists():
        for system in "illumos", "freebsd":
            checks.equal("the text of -u", call(system, f"ctfdump -u plain {whole}"), "")
            checks.expect(Path("plain").read_bytes() == path.read_bytes(), f"-u of {whole.name}")
checks.expect(compared >= {"fixtures": 20, "samples": 38}[sys.argv[2]], f"only {compared} dumps")
checks.finish()
