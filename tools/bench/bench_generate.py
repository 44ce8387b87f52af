"""Generates a corpus shaped like a large C program: shared headers and a few conflicting types."""

import os
import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench_process import progress, run

HEADERS = 200
STRUCTS_PER_HEADER = 30
COMMON_HEADERS = 12
OTHER_HEADERS_PER_UNIT = 8
UNITS = 150
SCALARS = ("char", "short", "int", "unsigned", "long", "unsigned long", "double", "void *")
WORDS = ("flags", "count", "owner", "state", "lock", "next", "size", "data", "mode", "index")


def member(rng: random.Random, header: int, index: int, name: str) -> str:
    scalar = rng.choice(SCALARS)
    shared = f"struct record_{rng.randrange(min(header + 1, COMMON_HEADERS))}_0"
    sibling = f"struct record_{header}_{rng.randrange(index + 1)}"
    return rng.choice((
        *[f"{scalar} {name};"] * 6,
        f"{scalar} {name}[{rng.randint(1, 64)}];",
        f"unsigned {name} : {rng.randint(1, 15)};",
        f"enum state_{header} {name};",
        f"{shared} *{name};",
        f"const {sibling} *{name};",
        f"int (*{name})({sibling} *, {scalar});",
        f"union {{ {scalar} {name}; long {name}_raw; }};",
    ))


def header_text(rng: random.Random, header: int) -> str:
    states = ", ".join(f"STATE_{header}_{word.upper()}" for word in WORDS)
    lines = [f"enum state_{header} {{ {states} }};"]
    for index in range(STRUCTS_PER_HEADER):
        tag = f"record_{header}_{index}"
        members = " ".join(member(rng, header, index, f"{rng.choice(WORDS)}_{position}")
                           for position in range(rng.randint(2, 20)))
        lines.append(f"typedef struct {tag} {{ {members} }} {tag}_t;")
    return "\n".join(lines) + "\n"


def unit_text(rng: random.Random, unit: int) -> str:
    others = rng.sample(range(COMMON_HEADERS, HEADERS), OTHER_HEADERS_PER_UNIT)
    lines = [f'#include "header_{header}.h"' for header in (*range(COMMON_HEADERS), *others)]
    # Units disagree about this struct, so the link has to make child dicts.
    lines.append(f"struct context {{ long slots[{unit % 7 + 1}]; }} context_{unit};")
    lines.append(f"int start_{unit}(record_{others[0]}_0_t *record) {{ return !record; }}")
    return "\n".join(lines) + "\n"


def generate_corpus(directory: Path, count: int = UNITS, debug: str = "-gctf") -> None:
    """Creates the directory, whole or not at all."""
    progress(f"generating a corpus in {directory}")
    rng = random.Random(1)
    with tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
        sources = Path(scratch, "corpus")
        sources.mkdir()
        for header in range(HEADERS):
            (sources / f"header_{header}.h").write_text(header_text(rng, header))
        units = [f"unit_{unit:03}.c" for unit in range(count)]
        for unit, name in enumerate(units):
            (sources / name).write_text(unit_text(rng, unit))
        compiler = ["gcc", debug, "-fno-eliminate-unused-debug-types", "-c"]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda name: run([*compiler, name], cwd=sources), units))
        sources.rename(directory)
