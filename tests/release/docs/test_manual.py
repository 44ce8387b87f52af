"""man finds every function that the libraries export, on a page that declares it.

Usage: test_manual.py MANUAL_DIR SHARED_LIBRARY...
"""

import os
import re
import sys
from pathlib import Path

from harness import Checks, require_program, run

manual = Path(sys.argv[1])
man = [require_program("man"), "--manpath", manual]
environment = os.environ | {"LC_ALL": "C", "MANWIDTH": "80"}
functions = {
    function: Path(library).name.partition(".")[0]
    for library in sys.argv[2:]
    for function in re.findall(r" T (ctf_\w+)", run(["nm", "--dynamic", "--defined-only", library]))
}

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
    library = functions[function]
    checks.expect(f"--libs {library})" in texts[Path(page).name], f"{page} links no {library}")
    includes_dwarf = "#include <ctf-dwarf.h>" in synopsis
    checks.equal(f"{page} includes ctf-dwarf.h", includes_dwarf, library == "libctf-dwarf")
    checks.expect(re.search(rf"\b{function}\b", texts["libctf.3"]), f"libctf(3) lacks {function}")
checks.finish()
