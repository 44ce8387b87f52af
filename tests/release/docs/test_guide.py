"""The guide's excerpts are in the examples, and its commands print what it shows."""

import re
import shutil
import struct
import sys
import tempfile
from pathlib import Path

from harness import Checks, our_library, run, skip


def blocks(guide, language):
    return re.findall(rf"^```{language}\n(.*?)^```", guide, re.M | re.S)


def unindented(code):
    return re.sub(r"^ +", "", code, flags=re.M)


def main(sanitize, root):
    if struct.calcsize("P") != 8:
        skip("the guide shows a 64-bit machine")
    guide = (root / "docs/guide.md").read_text()
    examples = [unindented(path.read_text()) for path in root.glob("examples/*.c")]
    checks = Checks()
    for excerpt in blocks(guide, "c"):
        found = any(unindented(excerpt) in example for example in examples)
        checks.expect(found, f"no example has this:\n{excerpt}")

    library = our_library()
    flags = f"-std=c99 -Wall -Wextra -Werror -I{root}/include {library.directory}/libctf.so.0"
    flags += f" -Wl,-rpath,{library.directory}"
    if sanitize != "none":
        flags += f" -fsanitize={sanitize}"
    # The examples find the library by their run path, and ld keeps the system's.
    environment = library.environment() | {"CTF": flags, "SAMPLES": str(root / "tests/data/btf")}
    del environment["LD_LIBRARY_PATH"]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(root / "examples", scratch, dirs_exist_ok=True)
        for step in re.split(r"^\$ ", "".join(blocks(guide, "console")), flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            output = run(["bash", "-o", "pipefail", "-c", command], cwd=scratch, env=environment)
            checks.equal(command, output, shown)
    checks.finish()


main(sys.argv[1], Path(sys.argv[2]))
