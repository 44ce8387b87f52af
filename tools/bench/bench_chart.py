"""Draws the speedups of the speed table as bars."""

import math
from typing import Sequence

from bench_process import Library
from bench_report import BPFTOOL, GNU, LIBBPF, PAHOLE, Measure, Outcome, Row, compare

WIDTH = 640
LABEL_WIDTH = 130
LONGEST_BAR = 440
TOP = 62
ROW_HEIGHT = 26
TITLE = "Times faster than GNU libctf, libbpf and bpftool (BTF) or pahole (DWARF)"
LEGEND = "The scale is logarithmic, and the dashed line is their speed."
FILLS = {GNU: "#5b9bd5", LIBBPF: "#70ad47", BPFTOOL: "#70ad47", PAHOLE: "#ed7d31"}


def as_chart(outcomes: dict[Row, Outcome], libraries: Sequence[Library]) -> str:
    speedups = {row: result for row, outcome in outcomes.items()
                if row.measure is Measure.SPEEDUP and (result := compare(row, outcome, libraries))}
    least, most = min([1.0, *speedups.values()]) / 2, max([1.0, *speedups.values()])

    def length_of(speedup: float) -> int:
        return round(LONGEST_BAR * math.log(speedup / least, most / least))

    bottom = TOP + ROW_HEIGHT * len(speedups)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="16" y="24" font-weight="bold">{TITLE}</text>',
        f'<text x="16" y="42">{LEGEND}</text>',
    ]
    for position, (row, speedup) in enumerate(speedups.items()):
        top, length = TOP + ROW_HEIGHT * position, length_of(speedup)
        fill = FILLS[row.peer]
        parts += [
            f'<text x="{LABEL_WIDTH - 8}" y="{top + 14}" text-anchor="end">{row.name}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length}" height="18" fill="{fill}"/>',
            f'<text x="{LABEL_WIDTH + length + 6}" y="{top + 14}">{speedup:.1f}×</text>',
        ]
    parts.append(f'<path d="M{LABEL_WIDTH + length_of(1)} {TOP - 6}V{bottom}" stroke="black" '
                 'stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>", ""])
