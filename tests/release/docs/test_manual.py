"""man finds every function that the library exports, on a page that declares it."""

import os
import re
import sys
from pathlib import Path

from harness import Checks, our_library, require_program, run

manual = Path(sys.argv[1])
man = [require_program("man"), "--manpath", manual]
environment = os.environ | {"LC_ALL": "C", "MANWIDTH": "80"}
symbols = run(["nm", "--dynamic", "--defined-only", our_library().directory / "libctf.so.0"])
functions = re.findall(r" T (ctf_\w+)", symbols)

checks = Checks()
pages = run([*man, "--where", "3", *functions], env=environment).split()
checks.equal("pages found", len(pages), len(functions))
texts = {}
for page in {*pages, manual / "man3/libctf.3"}:
    # With standard error merged, a complaint from the formatter would come before the title.
    text = run(["sh", "-c", '"$@" 2>&1', "sh", *man, "--warnings", "-l", page], env=environment)
    checks.expect(text.startswith("LIBCTF") and "troff:" not in text, f"{page}:\n{text[:500]}")
    texts[Path(page).name] = text
for function, page in zip(functions, pages):
    synopsis = texts[Path(page).name].partition("\nSYNOPSIS")[2].partition("\nDESCRIPTION")[0]
    checks.expect(f" {function}(" in synopsis, f"{page} does not declare {function}")
    checks.expect(re.search(rf"\b{function}\b", texts["libctf.3"]), f"libctf(3) lacks {function}")
checks.finish()
