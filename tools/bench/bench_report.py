"""The rows of the speed table, how each is judged, and how they are printed."""

import json
from dataclasses import dataclass, field
from enum import Enum
from typing import Sequence

from bench_process import BenchError, Library, Unavailable

OURS = "ours"
GNU = "GNU"
LIBBPF = "libbpf"
PAHOLE = "pahole"
BPFTOOL = "bpftool"
OUR_MERGE = "our merge"
OUR_BUILD = "our build"


class Measure(Enum):
    SPEEDUP = "speedup"  # the fastest peer's time over ours
    MEMORY = "memory"  # our peak over the first GNU library's, or pahole's
    SIZE = "size"  # our bytes over the fewest of any peer
    COST = "cost"  # our time over the peer's
    DELAY = "delay"  # our time less the fastest GNU library's
    SCALING = "scaling"  # our time on one thread over that on two


IN_BYTES = (Measure.MEMORY, Measure.SIZE)


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    measure: Measure
    target: float | None

    @property
    def peer(self) -> str:
        peers = {"btf": LIBBPF, "dwarf": PAHOLE, "header": BPFTOOL, "diff": OUR_MERGE,
                 "sun": OUR_BUILD}
        return peers.get(self.name.partition("-")[0], GNU)


ROWS = (
    Row("open-compressed", "open, find a member, close", Measure.SPEEDUP, 2),
    Row("open", "the same, uncompressed", Measure.SPEEDUP, 4),
    Row("walk", "every type and member", Measure.SPEEDUP, 1.5),
    Row("lookup", "every member by name", Measure.SPEEDUP, 3),
    Row("aname", "every type's C name", Measure.SPEEDUP, 4),
    Row("dump", "every section", Measure.SPEEDUP, 8),
    Row("build", "add structs, write", Measure.SPEEDUP, 6),
    Row("link", "the corpus, compressed", Measure.SPEEDUP, 55),
    Row("memory", "peak of that link", Measure.MEMORY, 0.45),
    Row("output", "size of that link", Measure.SIZE, 0.48),
    Row("merge", "the corpus into one dict", Measure.SPEEDUP, None),
    Row("ld", "objects with no CTF", Measure.DELAY, 0.3e-3),
    Row("readelf", "--version", Measure.DELAY, 0.3e-3),
    Row("threads", "lookups, two against one", Measure.SCALING, None),
    Row("btf-open", "open, find a struct, close", Measure.SPEEDUP, 1.5),
    Row("btf-open-last", "the same, the last struct", Measure.SPEEDUP, None),
    Row("btf-lookup", "every struct by name", Measure.SPEEDUP, 500),
    Row("btf-merge", "a kernel with its modules", Measure.SPEEDUP, 2),
    Row("btf-merge-files", "the same, from files to BTF", Measure.SPEEDUP, None),
    Row("btf-output", "size of that merge", Measure.SIZE, None),
    Row("header", "a kernel's BTF as C", Measure.SPEEDUP, 3),
    Row("diff", "two kernels' BTF", Measure.COST, 1.5),
    Row("sun", "start-up, in a build of objects", Measure.COST, 0.5),
    Row("dwarf", "a kernel to BTF, two threads", Measure.SPEEDUP, 5),
    Row("dwarf-memory", "peak of that conversion", Measure.MEMORY, 1),
    Row("dwarf-one-thread", "the same, one thread", Measure.SPEEDUP, None),
)


@dataclass
class Outcome:
    """One row's results by library label. Values are seconds, or bytes for memory and size."""

    values: dict[str, float] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
    unavailable: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    one_thread: float | None = None

    def drop(self, label: str, error: BenchError) -> None:
        self.values.pop(label, None)
        self.checksums.pop(label, None)
        (self.unavailable if isinstance(error, Unavailable) else self.failures)[label] = str(error)

    def dropped(self, label: str) -> bool:
        return label in self.unavailable or label in self.failures

    def did_other_work(self) -> bool:
        """GNU's releases differ among themselves, so matching any one of them is enough."""
        theirs = [checksum for label, checksum in self.checksums.items() if label != OURS]
        return bool(theirs) and OURS in self.checksums and self.checksums[OURS] not in theirs


def compare(row: Row, outcome: Outcome, libraries: Sequence[Library]) -> float | None:
    ours = outcome.values.get(OURS)
    theirs = [value for label, value in outcome.values.items() if label != OURS]
    if ours is None:
        return None
    if row.measure is Measure.SCALING:
        return outcome.one_thread / ours if outcome.one_thread else None
    if row.measure is Measure.MEMORY:
        first = outcome.values.get(libraries[0].label if row.peer == GNU else row.peer)
        return ours / first if first else None
    if not theirs:
        return None
    if row.measure in (Measure.SIZE, Measure.COST):
        return ours / min(theirs)
    return ours - min(theirs) if row.measure is Measure.DELAY else min(theirs) / ours


def meets_target(row: Row, outcome: Outcome, result: float | None) -> bool | None:
    if result is None or row.target is None or outcome.did_other_work():
        return None
    return result >= row.target if row.measure is Measure.SPEEDUP else result <= row.target


def value_text(row: Row, outcome: Outcome, label: str) -> str:
    if outcome.dropped(label):
        return "FAILED" if label in outcome.failures else "n/a"
    value = outcome.values.get(label)
    if value is None:
        return ""
    if row.measure is Measure.MEMORY:
        return f"{value / 2**20:.0f} MiB"
    if row.measure is Measure.SIZE:
        return f"{value:,.0f} B"
    return f"{value:.2f} s" if value >= 1 else f"{value * 1e3:.2f} ms"


def result_text(row: Row, result: float | None) -> str:
    if result is None:
        return ""
    if row.measure is Measure.DELAY:
        return f"{result * 1e3:+.2f} ms"
    return f"{result:.2f}" if row.measure in (*IN_BYTES, Measure.COST) else f"{result:.2f}x"


def notes(outcome: Outcome) -> list[str]:
    found = [f"not available for {label}: {why}" for label, why in outcome.unavailable.items()]
    found += [f"failed for {label}: {why}" for label, why in outcome.failures.items()]
    if len(set(outcome.checksums.values())) > 1:
        sums = ", ".join(f"{label} {checksum}" for label, checksum in outcome.checksums.items())
        found.append(f"checksums differ: {sums}")
    return found


def as_table(outcomes: dict[Row, Outcome], libraries: Sequence[Library]) -> str:
    labels = [library.label for library in libraries]
    table = [["row", "workload", *labels, "result", "target", ""]]
    for row, outcome in outcomes.items():
        result = compare(row, outcome, libraries)
        verdict = {True: "met", False: "missed", None: ""}[meets_target(row, outcome, result)]
        table.append([row.name, row.title, *(value_text(row, outcome, label) for label in labels),
                      result_text(row, result), result_text(row, row.target),
                      "DIFFERENT WORK" if outcome.did_other_work() else verdict])
    widths = [max(map(len, column)) for column in zip(*table)]
    aligns = ["<", "<", *">" * (len(labels) + 2), "<"]
    lines = [f"{library.label}: {library.path}" for library in libraries] + [""]
    lines += ["  ".join(f"{cell:{align}{width}}" for cell, align, width
                        in zip(cells, aligns, widths)).rstrip() for cells in table]
    remarks = [f"{row.name}: {note}" for row in outcomes for note in notes(outcomes[row])]
    return "\n".join([*lines, "", *remarks]).rstrip()


def as_json(outcomes: dict[Row, Outcome], libraries: Sequence[Library]) -> str:
    rows = {}
    for row, outcome in outcomes.items():
        result = compare(row, outcome, libraries)
        rows[row.name] = {
            "measure": row.measure.value,
            "unit": "bytes" if row.measure in IN_BYTES else "seconds",
            "values": outcome.values,
            "result": result,
            "target": row.target,
            "met": meets_target(row, outcome, result),
            "checksums": outcome.checksums,
            "different_work": outcome.did_other_work(),
            "unavailable": outcome.unavailable,
            "failures": outcome.failures,
        }
    paths = {library.label: str(library.path) for library in libraries}
    return json.dumps({"libraries": paths, "rows": rows}, indent=2)
