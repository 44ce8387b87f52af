"""Times every family of calls, and every ctftool command and option, at n and at 10n.

The exit status is 1 if a row fails or takes more than 15 times as long at 10n, or if a family,
command or option has no row. Times are processor time on one thread.
"""

import argparse
import fnmatch
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Callable

from bench import CTFTOOL, ROOT, build, positive
from bench_process import BenchError, run
from scaling_tool_rows import DWARF_TOOL_ROWS, SUN_ROWS, TOOL_ROWS, ToolRow

WORKER = "tools/bench/scaling-worker"
LIMIT = 15
# A shared machine's speed drifts, so a row above this is measured again, and the median counts.
DOUBTFUL = 12
ATTEMPTS = 9
TOOL_RUNS = 4
SLOW_SECONDS = 0.5
SMOKE_N = 4


@dataclass(frozen=True)
class Row:
    name: str
    dimension: str
    n: int
    # The family, or the command and options.
    covers: frozenset[str]
    seconds_at: Callable[[int], float]


class Runner:
    def __init__(self, build_dir: Path, scratch: Path, is_smoke: bool) -> None:
        self.worker = build_dir / WORKER
        self.ctftool = build_dir / CTFTOOL
        self.sun_tools = build_dir / "tools/sun"
        self.scratch = scratch
        self.verb, self.tool_runs = ("once", 1) if is_smoke else ("time", TOOL_RUNS)
        self.start_up = self.best_tool_time([self.ctftool, "--version"], scratch,
                                            5 * self.tool_runs)
        self.listing = [line.split() for line in run([self.worker, "list"]).splitlines()]
        self.has_dwarf = any(family == "dwarf" for _, family, _, _ in self.listing)

    def rows(self) -> list[Row]:
        rows = []
        for name, family, dimension, n in self.listing:
            # GNU mode links with other code. For its limit, see docs/performance.md.
            has_gnu_row = family == "link" and dimension != "children"
            for mode in ("", "gnu") if has_gnu_row else ("",):
                rows.append(Row(f"{mode}-{name}" if mode else name, dimension, int(n),
                                frozenset([f"family {family}"]),
                                partial(self.library_time, name, mode)))
        for row in TOOL_ROWS + (DWARF_TOOL_ROWS if self.has_dwarf else []):
            rows.append(Row(f"ctftool-{row.name}", row.dimension, row.n,
                            frozenset(f"ctftool {word}" for word in row.words(1)),
                            partial(self.tool_time, row)))
        for row in SUN_ROWS if (self.sun_tools / "illumos/ctfdump").exists() else []:
            rows.append(Row(f"sun-{row.name}", row.dimension, row.n, frozenset(),
                            partial(self.sun_time, row)))
        return rows

    def subjects(self) -> set[str]:
        """What must have a row."""
        headers = "".join(path.read_text("utf-8") for path in (ROOT / "include").glob("*.h")
                          if self.has_dwarf or path.name != "ctf-dwarf.h")
        usage = run([self.ctftool, "--help"])
        words = re.findall(r"ctftool (\w+) \[", usage) + re.findall(r"--[a-z][a-z-]*", usage)
        # The version takes no input.
        families = set(re.findall(r"@family (\w+):", headers)) - {"version"}
        return {f"family {name}" for name in families} | {f"ctftool {word}" for word in words}

    def library_time(self, name: str, mode: str, n: int) -> float:
        setting = [f"LIBCTF_COMPAT={mode}"] if mode else []
        return float(run(["env", *setting, self.worker, self.verb, name, str(n)]))

    def inputs(self, row: ToolRow, n: int) -> Path:
        directory = self.scratch / f"{row.shape}-{n}"
        if not directory.exists():
            directory.mkdir()
            run([self.worker, "write", row.shape, str(n)], cwd=directory)
        return directory

    def tool_time(self, row: ToolRow, n: int) -> float:
        seconds = self.best_tool_time([self.ctftool, *row.words(n)], self.inputs(row, n),
                                      self.tool_runs)
        # The difference of two short times is mostly noise.
        return max(seconds - self.start_up, self.start_up)

    def sun_time(self, row: ToolRow, n: int) -> float:
        directory = self.inputs(row, n)
        shutil.copy(directory / "in", directory / "out")
        for k in range(n if "#" in row.preparation else bool(row.preparation)):
            program, *words = row.preparation.replace("#", str(k)).split()
            run([self.sun_tools / program, *words], cwd=directory)
        program, *words = row.words(n)
        return self.best_tool_time([self.sun_tools / program, *words], directory, self.tool_runs)

    def best_tool_time(self, words: list[str | Path], directory: Path, runs: int) -> float:
        times: list[float] = []
        while len(times) < runs and sum(times) < SLOW_SECONDS:
            with tempfile.TemporaryFile() as messages, subprocess.Popen(
                    words, cwd=directory, stdout=subprocess.DEVNULL, stderr=messages) as process:
                _, status, usage = os.wait4(process.pid, 0)
                if status != 0:
                    messages.seek(0)
                    raise BenchError(messages.read(400).decode(errors="replace").strip()
                                     or f"{words[0]} ended with wait status {status}")
            times.append(usage.ru_utime + usage.ru_stime)
        return min(times)


def measure(row: Row) -> bool:
    pairs: list[tuple[float, float]] = []
    for _ in range(ATTEMPTS):
        pairs.append((row.seconds_at(row.n), row.seconds_at(10 * row.n)))
        small, large = sorted(pairs, key=lambda pair: pair[1] / pair[0])[len(pairs) // 2]
        if large <= DOUBTFUL * small or large > max(SLOW_SECONDS, 2 * LIMIT * small):
            break
    is_good = large <= LIMIT * small
    print(f"{row.name:32} {row.dimension:9} {row.n:6} {1000 * small:9.3f} {1000 * large:9.3f} "
          f"{large / small:6.1f}{'' if is_good else f'  over {LIMIT}'}", flush=True)
    return is_good


def passes(row: Row, is_smoke: bool) -> bool:
    try:
        return row.seconds_at(SMOKE_N) > 0 if is_smoke else measure(row)
    except BenchError as failure:
        print(f"{row.name}: {failure}", flush=True)
        return False


def chosen(rows: list[Row], patterns: list[str]) -> list[Row]:
    names = [row.name for row in rows]
    if unknown := [pattern for pattern in patterns if not fnmatch.filter(names, pattern)]:
        raise BenchError(f"no such row: {', '.join(unknown)}")
    return [row for row in rows if any(fnmatch.fnmatch(row.name, each) for each in patterns)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench-scaling", description=__doc__)
    add = parser.add_argument
    add("--only", default="*", metavar="ROW,...", help="names of rows, or patterns like 'link-*'")
    add("--scale", type=positive, default=1, metavar="K",
        help="multiply every n by K, to look for faint growth; caches then raise the ratios too")
    add("--smoke", action="store_true", help="only check that the rows run, at a tiny size")
    add("--build-dir", type=Path, default=ROOT / "build", metavar="DIR",
        help="the meson build directory (default: build)")
    add("--no-build", action="store_true", help="use the build directory as it is")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    build_dir = arguments.build_dir.resolve()
    if not arguments.no_build:
        build(build_dir, [])
    os.environ["LIBCTF_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(build_dir, Path(scratch), arguments.smoke)
        if not runner.has_dwarf:
            print("This build has no libctf-dwarf, so its rows are left out.")
        rows = runner.rows()
        if missing := runner.subjects().difference(*(row.covers for row in rows)):
            raise BenchError(f"no row for: {', '.join(sorted(missing))}")
        rows = [replace(row, n=row.n * arguments.scale)
                for row in chosen(rows, arguments.only.split(","))]
        if not arguments.smoke:
            print(f"{'Row':32} {'Grows in':9} {'n':>6} {'ms at n':>9} {'at 10n':>9} {'Ratio':>6}")
        failed = [row.name for row in rows if not passes(row, arguments.smoke)]
    print(f"{len(rows) - len(failed)} of {len(rows)} rows pass.")
    if failed:
        print(f"Failed: {','.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as error:
        sys.exit(f"bench-scaling: {error}")
