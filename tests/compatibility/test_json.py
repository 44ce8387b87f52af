"""Every file that the release wrote gives each JSON key and value that the release gave.

New keys are allowed. The argument is ctftool.
"""

import json
import sys
from pathlib import Path

import harness

WRITTEN = Path(__file__).resolve().parent / "written"
checks = harness.Checks()


def compare(place, got, expected):
    if isinstance(expected, dict) and isinstance(got, dict):
        for key, value in expected.items():
            compare(f"{place}.{key}", got.get(key, "no such key"), value)
    elif isinstance(expected, list) and isinstance(got, list) and len(got) == len(expected):
        for index, pair in enumerate(zip(got, expected)):
            compare(f"{place}[{index}]", *pair)
    else:
        checks.equal(place, json.dumps(got), json.dumps(expected))


def check(name, recorded, order):
    expected = json.loads((WRITTEN / f"{recorded}.json").read_text()) | {"file": name}
    for each in expected["dicts"]:
        each["byte_order"] = order
        # Sun's symbols have names only beside their symbol table.
        if each["dialect"] == "sun" and not name.endswith(".o"):
            each |= {"objects": [], "functions": []}
    options = ["--parent", name.replace("child", "parent")] if "child" in name else []
    if name.endswith(".ctf"):
        options += ["--pointer-size", "8"]
    command = [Path(sys.argv[1]).resolve(), "dump", "--json", name, *options]
    compare(name, json.loads(harness.our_library().output(command, cwd=WRITTEN)), expected)


dicts = [f"{form}-{role}" for form in ("gnu", "sun", "freebsd") for role in ("parent", "child")]
for stem in dicts:
    check(f"{stem}.o", stem, "little")
for order in ("little", "big"):
    for packing in ("compress", "no-compress"):
        check(f"archive-{order}-{packing}.ctfa", "archive", order)
        for stem in dicts:
            check(f"{stem}-{order}-{packing}.ctf", stem, order)
checks.finish()
