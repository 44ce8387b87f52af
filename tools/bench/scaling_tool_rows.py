"""ctftool's rows of the scaling benchmark."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class ToolRow:
    name: str
    dimension: str
    n: int
    # One of scaling/tool_inputs.cc.
    shape: str
    # What stands in braces is given n times, with 0 to n - 1 for #.
    command: str

    def words(self, n: int) -> list[str]:
        def repeat(part: re.Match[str]) -> str:
            return " ".join(part[1].replace("#", str(k)) for k in range(n))
        return re.sub(r"\{(.*?)\}", repeat, self.command).split()


TOOL_ROWS = [ToolRow(*row) for row in (
    ("show-names", "names", 500, "program", "show in {s# v# E# f#}"),
    ("show-spellings", "names", 1000, "program", "show in {t#* t#*const}"),
    ("show-wide", "members", 5000, "wide", "show in wide call"),
    ("show-unnamed", "members", 2000, "unnamed", "show in outer"),
    ("show-namesakes", "types", 2000, "namesakes", "show in priv"),
    ("show-typedefs", "names", 4000, "typedefs", "show in link0 {int}"),
    ("show-children", "children", 500, "children", "show in priv"),
    ("show-member", "children", 500, "children", "show --member member1 in priv"),
    ("show-parent", "types", 1000, "children", "show --parent parent child0 {int}"),
    ("dump", "types", 500, "program", "dump in"),
    ("dump-wide", "members", 5000, "wide", "dump in"),
    ("dump-children", "children", 300, "children", "dump in"),
    ("dump-library", "inputs", 200, "library", "dump in"),
    ("json", "types", 500, "program", "dump --json --pointer-size 8 in"),
    ("json-wide", "members", 5000, "wide", "dump --json in"),
    ("json-typedefs", "depth", 3000, "typedefs", "dump --json in"),
    ("json-labels", "labels", 3000, "labels", "dump --json in"),
    ("json-children", "children", 300, "children", "dump --json in"),
    ("check", "types", 1000, "program", "check in"),
    ("check-wide", "members", 20000, "wide", "check in in in"),
    ("check-pointers", "depth", 1600, "pointers", "check" + " in" * 15),
    ("check-arrays", "depth", 1600, "arrays", "check" + " in" * 15),
    ("check-typedefs", "depth", 8000, "typedefs", "check in"),
    ("check-nest", "depth", 10000, "nest", "check in"),
    ("check-labels", "labels", 8000, "labels", "check in"),
    ("check-children", "children", 500, "children", "check in"),
    ("check-files", "inputs", 300, "units", "check {unit#}"),
    ("check-with-parent", "inputs", 300, "children", "check --parent parent {child#}"),
    ("link", "types", 1000, "program", "link --no-compress --output out in"),
    ("link-into", "symbols", 1000, "program", "link --compress --no-variables --into in -o - in"),
    ("link-into-sections", "sections", 3000, "sections", "link --into in -o - in"),
    ("link-files", "inputs", 300, "units", "link --share duplicated -o - {unit#}"),
    ("link-library", "inputs", 200, "library", "link -o - in"),
    ("link-joined", "inputs", 300, "units", "link --into in -o - in"),
    ("link-with-parent", "inputs", 300, "children", "link --parent parent -o - {child#}"),
    ("link-maps", "options", 300, "units", "link -o - {unit# --map unit#=child#}"),
    ("convert", "types", 1000, "program", "convert --byte-order big --compress -o - in"),
    ("convert-into", "symbols", 500, "program", "convert --format freebsd --into in -o - in"),
    ("convert-uniquify", "types", 500, "program",
     "convert --uniquify half --parent-name p --parent-label l -o - in"),
    ("convert-files", "inputs", 300, "units", "convert --format freebsd --into in -o - {unit#}"),
    ("convert-children", "children", 300, "children", "convert --format freebsd -o - in"),
    ("convert-with-parent", "inputs", 300, "children", "convert --parent parent -o - {child#}"),
    ("convert-labels", "options", 3000, "labels", "convert -o - in {--label L#=1}"),
    ("convert-no-labels", "labels", 8000, "labels", "convert --no-labels -o - in"),
    ("btf-show", "names", 500, "btf-program", "show --from btf in {s# v# E# f#}"),
    ("btf-show-functions", "names", 2000, "btf-functions", "show in {f#}"),
    ("btf-show-namesakes", "types", 1000, "btf-namesakes", "show in priv init count"),
    ("btf-show-tags", "tags", 600, "btf-tags", "show in wide call"),
    ("btf-show-section", "symbols", 2000, "btf-section", "show in {v#}"),
    ("btf-show-enum64", "members", 6000, "btf-enum64", "show in wide"),
    ("btf-show-module", "names", 1000, "btf-kernel", "show in {m#}"),
    ("btf-show-distilled", "names", 1000, "btf-kernel", "show --parent vmlinux distilled {m#}"),
    ("btf-dump", "types", 500, "btf-program", "dump in"),
    ("btf-dump-tags", "tags", 600, "btf-tags", "dump in"),
    ("btf-dump-joined", "inputs", 300, "btf-joined", "dump in"),
    ("btf-json", "types", 500, "btf-program", "dump --json in"),
    ("btf-json-namesakes", "types", 500, "btf-namesakes", "dump --json in"),
    ("btf-json-tags", "tags", 1000, "btf-tags", "dump --json in"),
    ("btf-json-section", "symbols", 2000, "btf-section", "dump --json in"),
    ("btf-json-enum64", "members", 6000, "btf-enum64", "dump --json in"),
    ("btf-check", "types", 1000, "btf-program", "check in"),
    ("btf-check-namesakes", "types", 1000, "btf-namesakes", "check in"),
    ("btf-check-tags", "tags", 2000, "btf-tags", "check in"),
    ("btf-check-section", "symbols", 5000, "btf-section", "check in"),
    ("btf-check-typedefs", "depth", 5000, "btf-typedefs", "check in"),
    ("btf-check-modules", "inputs", 300, "btf-modules", "check {module#}"),
    ("btf-link", "types", 1000, "btf-program", "link --from btf -o - in"),
    ("btf-from-ctf", "symbols", 500, "program",
     "convert --from ctf --format btf --into in -o - in"),
    ("btf-from-units", "inputs", 300, "units", "convert --format btf --no-for-kernel -o - {unit#}"),
    ("btf-from-children", "children", 300, "children", "convert --format btf -o - in"),
    ("btf-fit", "types", 500, "btf-program", "convert --for-kernel -o - in"),
    ("btf-split", "types", 500, "btf-program", "convert --format btf --uniquify half -o - in"),
    ("btf-to-ctf", "symbols", 500, "btf-program", "convert --format gnu --into in -o - in"),
    ("btf-merge-joined", "inputs", 300, "btf-joined", "convert --into in -o - in"),
    ("btf-merge-modules", "inputs", 300, "btf-modules", "convert -o - vmlinux {module#}"),
    ("repeated-options", "options", 3000, "labels", "show in {int --pointer-size 8}"),
    ("help", "options", 5000, "labels", "{--json x} --help"),
    ("version", "options", 5000, "labels", "{--json x} --version"),
)]

DWARF_TOOL_ROWS = [ToolRow(f"dwarf-{name}", dimension, n, f"dwarf-{shape}", command)
                   for name, dimension, n, shape, command in (
    ("show", "names", 300, "program", "show --from dwarf in {s# v# E# f#}"),
    ("show-unasked", "units", 200, "units", "show in priv {v#}"),
    ("show-members", "members", 5000, "members", "show --from dwarf in wide"),
    ("show-enumerators", "members", 10000, "enumerators", "show --from dwarf in wide"),
    ("show-statics", "symbols", 400, "statics", "show --from dwarf in count init"),
    ("show-aliases", "symbols", 1000, "aliases", "show --from dwarf in {o# f#}"),
    ("dump", "types", 300, "program", "dump --from dwarf in"),
    ("dump-units", "units", 200, "units", "dump --from dwarf in"),
    ("dump-library", "inputs", 200, "library", "dump --from dwarf in"),
    ("json", "types", 300, "program", "dump --from dwarf --json in"),
    ("json-statics", "symbols", 400, "statics", "dump --from dwarf --json in"),
    ("check", "types", 500, "program", "check --from dwarf in"),
    ("check-nest", "depth", 4000, "nest", "check --from dwarf in"),
    ("check-imports", "units", 300, "imports", "check --from dwarf in"),
    ("check-type-units", "units", 500, "type-units", "check --from dwarf in"),
    ("check-files", "inputs", 100, "objects", "check --from dwarf {unit#}"),
    ("link", "types", 500, "program", "link --from dwarf -o - in"),
    ("link-units", "units", 200, "units", "link --from dwarf --into in -o - in"),
    ("link-library", "inputs", 200, "library", "link --from dwarf -o - in"),
    ("link-files", "inputs", 100, "objects", "link --from dwarf -o - {unit#}"),
    ("to-gnu", "units", 200, "units", "convert --from dwarf --format gnu --into in -o - in"),
    ("to-sun", "symbols", 400, "statics", "convert --from dwarf --format sun -o - in"),
    ("to-freebsd", "symbols", 1000, "aliases",
     "convert --from dwarf --format freebsd --into in -o - in"),
    ("to-btf", "types", 500, "program", "convert --from dwarf --format btf -o - in"),
    ("to-btf-units", "units", 200, "units", "convert --from dwarf --format btf -o - in"),
    ("to-btf-statics", "symbols", 400, "statics", "convert --from dwarf --format btf -o - in"),
    ("to-btf-references", "units", 300, "references", "convert --from dwarf --format btf -o - in"),
    ("to-btf-files", "inputs", 100, "objects", "convert --from dwarf --format btf -o - {unit#}"),
    ("to-split-btf", "relocs", 300, "module",
     "convert --from dwarf --format btf --uniquify half -o - in"),
    ("to-child", "relocs", 300, "module",
     "convert --from dwarf --format gnu --uniquify half -o - in"),
)]
