"""Every exported function is used by the tests' C code."""

import pathlib
import re
import sys

NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', re.S)


def main():
    root = pathlib.Path(sys.argv[1])
    exported = set(re.findall(r"^\s*(ctf_\w+);", (root / "abi/libctf.map").read_text(), re.M))
    if not exported:
        sys.exit("the version script names no function")
    called = set()
    for source in (root / "tests").rglob("*.c"):
        code = NOT_CODE.sub(" ", source.read_text(errors="replace"))
        called.update(re.findall(r"\b(ctf_\w+)\s*\(", code))
    if exported - called:
        sys.exit("never called: " + " ".join(sorted(exported - called)))
    print(f"all {len(exported)} functions are called")


if __name__ == "__main__":
    main()
