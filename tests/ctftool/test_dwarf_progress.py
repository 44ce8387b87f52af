"""A long conversion shows its progress on a terminal, and nowhere else."""

import os
import re
import threading
import time
from pathlib import Path

import dwarf
from tool import call, checks, on_terminal

DELAY = 0.3
ERASE = b"\r\x1b[K"
unit = dwarf.compiled(dwarf.compiler("gcc"), "first")
os.mkfifo("slow")


def slowly(run, *arguments):
    """The input comes late, which makes a run long on any machine."""
    def feed():
        with open("slow", "wb") as fifo:
            time.sleep(DELAY + 0.05)
            fifo.write(Path(unit).read_bytes())

    threading.Thread(target=feed, daemon=True).start()
    return run(*arguments)


shown = slowly(on_terminal, "stderr", "convert", "-o", "x", "slow", unit)
first, *lines, last = shown.split(ERASE)
checks.equal("what stays on the terminal", (first, last), (b"", b""))
checks.equal("activities", {re.sub(rb": \d+%$", b"", line) for line in lines if line},
             {b"ctftool: converting DWARF", b"ctftool: reading inputs"})
checks.equal("on a pipe", slowly(call, "convert", "-o", "x", "slow", unit).stderr, b"")

# A busy machine can make any one run long.
checks.expect(any(on_terminal("stderr", "convert", "-o", "x", unit) == b"" for _ in range(20)),
              "a short run shows progress")
checks.finish()
