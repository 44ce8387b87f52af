"""What show prints from BTF is C, from which clang makes the same BTF again."""

from pathlib import Path

import harness
from btf import bpftool, sample
from tool import INPUTS, checks, text

clang = [harness.require_program("clang"), "-target", "bpf", "-g", "-O2", "-fno-inline",
         "-Werror", "-c"]
if "bpf" not in harness.run([clang[0], "--print-targets"]):
    harness.skip("clang has no BPF target")


def dumped(path):
    """As text, since bpftool's JSON does not escape every name."""
    return harness.run([bpftool(), "btf", "dump", "file", path]).splitlines()


harness.run([*clang, INPUTS / "tagged.c", "-o", "first.o"])
shown = text("show", "first.o", "word", "link", "head", "count", "outside", "imported", "step",
             "entry")
checks.equal("tags", shown.count("_tag("), 13)
# BTF lists only the functions that are defined or called.
for end, body in (("by)", "return count += by;"),
                  ("times)", "return step(times) + imported(from->flag) + outside;")):
    shown = shown.replace(f"{end};", f"{end} {{ {body} }}")
Path("again.c").write_text(shown)
harness.run([*clang, "again.c", "-o", "again.o"])
checks.equal("clang's BTF", dumped("again.o"), dumped("first.o"))

Path("enums.c").write_text(text("show", sample("clang23-linked.o"), "TOP", "LOW", "HIGH") + """
_Static_assert(WIDE == 0x123456789abcdef0 && TOP == ~0ULL && TOP > 0, "");
_Static_assert(LOW == -0x100000000 && HIGH == 0x80000000 && HIGH > 0, "");
""")
harness.run([*clang, "enums.c", "-o", "enums.o"])
checks.finish()
