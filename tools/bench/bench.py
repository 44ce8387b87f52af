"""Measures this library against GNU libctf, libbpf, bpftool and pahole, in a speed table.

Times are compared with the fastest GNU library given, and memory with the first. The exit status
is 1 if a workload fails or ours does other work than its peer; a missed target is only reported.
The environment, LIBCTF_THREADS and LIBCTF_COMPAT included, reaches the libraries unchanged,
except that the DWARF rows set the number of threads. Those, header and diff run the build
directory's ctftool, and sun its ctfconvert and ctfmerge.
Worker commands are shown on standard error: add --repeat N to one to run it under a profiler.
"""

import argparse
import fnmatch
import shutil
import sys
from pathlib import Path

from bench_chart import as_chart
from bench_commands import Commands
from bench_corpus import Corpus
from bench_dwarf import Converters
from bench_kernel import RUNNING_KERNEL, Kernel
from bench_measure import DEFAULT_RUNS, WHOLE_JOB_RUNS, TIME_BUDGET, Bench
from bench_process import BenchError, Library, progress, run
from bench_report import BPFTOOL, GNU, LIBBPF, OUR_BUILD, OUR_MERGE, OURS, PAHOLE
from bench_report import ROWS, Row, as_json, as_table
from bench_sun import SunBuild

ROOT = Path(__file__).resolve().parents[2]
WORKER = "tools/bench/bench-worker"
CTFTOOL = "tools/ctftool/ctftool"


def positive(text: str) -> int:
    if int(text) <= 0:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def fraction(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError("must be above 0 and at most 1")
    return float(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).absolute()


def existing_directory(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a directory")
    return Path(text).resolve()


def existing_path(text: str) -> Path:
    return existing_directory(text) if Path(text).is_dir() else existing_file(text)


def row_list(text: str) -> list[Row]:
    names, patterns = [row.name for row in ROWS], text.split(",")
    if unknown := [pattern for pattern in patterns if not fnmatch.filter(names, pattern)]:
        raise argparse.ArgumentTypeError(f"no such row: {', '.join(unknown)}")
    return [row for row in ROWS if any(fnmatch.fnmatch(row.name, each) for each in patterns)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="?", type=existing_directory, metavar="CORPUS_DIR",
        help="objects or raw dicts, searched recursively (default: generated with gcc -gctf)")
    add("--gnu", action="append", type=existing_file, metavar="LIB",
        help="a GNU libctf.so.0; may be repeated (default: the system's)")
    add("--library", type=existing_file, metavar="OURS",
        help="our libctf.so.0 (default: the build directory's)")
    add("--libbpf", type=existing_file, metavar="LIB",
        help="a libbpf.so.1 (default: the system's, if it has one)")
    add("--btf", type=existing_file, metavar="FILE",
        help=f"a kernel's raw BTF (default: {RUNNING_KERNEL}, with the modules beside it)")
    add("--modules", type=existing_path, metavar="PATH",
        help="its modules' raw BTF: a directory, a tarball or one file")
    add("--other-btf", type=existing_file, metavar="FILE",
        help="a second kernel's raw BTF, for the diff row (default: the running kernel's)")
    add("--btf-struct", default="task_struct", metavar="NAME",
        help="the struct in the btf-open row (default: %(default)s)")
    add("--dwarf", type=existing_file, metavar="VMLINUX",
        help="a kernel with DWARF (default: the DWARF rows are skipped)")
    add("--pahole", type=existing_file, default=shutil.which("pahole"), metavar="PROGRAM",
        help="the pahole to compare with (default: the one on PATH, if there is one)")
    add("--only", type=row_list, default=ROWS, metavar="ROW,...",
        help="patterns like 'btf-*', or any of: " + ", ".join(row.name for row in ROWS))
    add("--runs", type=positive, metavar="N",
        help=f"take the best of N (default: {DEFAULT_RUNS}, or as many as start "
             f"within {TIME_BUDGET:g} s; {WHOLE_JOB_RUNS} for DWARF and sun)")
    add("--startup-runs", type=positive, default=400, metavar="N",
        help="take the median of N for ld and readelf (default: %(default)s)")
    add("--structs", type=positive, default=50000, metavar="N",
        help="structs in the build row (default: %(default)s)")
    add("--fraction", type=fraction, default=1.0, metavar="F",
        help="use this part of the corpus, such as 0.1")
    add("--build-dir", type=Path, default=ROOT / "build", metavar="DIR",
        help="the meson build directory (default: build)")
    add("--no-build", action="store_true", help="use the build directory as it is")
    add("--cache", type=Path, metavar="DIR",
        help="where prepared inputs are kept (default: bench-cache in the build directory)")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--chart", type=Path, metavar="FILE", help="also draw the speedups, as SVG")
    return parser.parse_args()


def build(directory: Path, targets: list[str]) -> None:
    """No targets means all."""
    progress(f"building in {directory}")
    if not (directory / "build.ninja").exists():
        run(["meson", "setup", directory, ROOT])
    run(["ninja", "-C", directory, *targets])


def system_library(soname: str) -> Path | None:
    """The compiler's search ignores LD_LIBRARY_PATH, which may well point at ours."""
    path = Path(run(["gcc", f"-print-file-name={soname}"]).strip())
    return path.parent.resolve() / path.name if path.is_absolute() else None


def gnu_libraries(paths: list[Path] | None) -> list[Library]:
    if not paths:
        if not (system := system_library("libctf.so.0")):
            raise BenchError("the system has no libctf.so.0: name a GNU library with --gnu")
        paths = [system]
    return [Library(GNU if len(paths) == 1 else f"{GNU} {number}", path)
            for number, path in enumerate(paths, 1)]


def find_libbpf(path: Path | None) -> Library | None:
    path = path or system_library("libbpf.so.1")
    return Library(LIBBPF, path) if path else None


def main() -> int:
    arguments = parse_arguments()
    build_dir = arguments.build_dir.resolve()
    peers = {row.peer for row in arguments.only}
    converts = PAHOLE in peers and arguments.dwarf
    programs = [WORKER, CTFTOOL] if converts else [WORKER]
    if not arguments.no_build:
        build(build_dir, programs if arguments.library else [])
    worker = build_dir / WORKER
    gnu = gnu_libraries(arguments.gnu) if GNU in peers else []
    libbpf = find_libbpf(arguments.libbpf) if LIBBPF in peers else None
    pahole = Library(PAHOLE, arguments.pahole) if converts and arguments.pahole else None
    ours = Library(OURS, arguments.library or build_dir / "libctf/libctf.so.0")
    for path in *(build_dir / program for program in programs), ours.path:
        if not path.exists():
            raise BenchError(f"{path} has not been built")
    cache = (arguments.cache or build_dir / "bench-cache").resolve()
    cache.mkdir(parents=True, exist_ok=True)

    corpus = Corpus(arguments.corpus, arguments.fraction, cache, worker, [*gnu, ours])
    kernel = Kernel(arguments.btf, arguments.modules, cache)
    converters = Converters(arguments.dwarf, build_dir / CTFTOOL, arguments.pahole)
    commands = Commands(build_dir / CTFTOOL, kernel, Kernel(arguments.other_btf, None, cache))
    sun = SunBuild(build_dir, cache, arguments.fraction)
    bench = Bench(worker, [*gnu, ours], libbpf, corpus, kernel, converters, commands, sun,
                  arguments.runs, arguments.startup_runs, arguments.structs, arguments.btf_struct)
    programs_beside = [Library(label, Path(path)) for label, path in (
        (BPFTOOL, commands.bpftool), (OUR_MERGE, commands.ctftool), (OUR_BUILD, str(sun.programs)))
        if path and label in peers]
    libraries = [*gnu, *filter(None, [libbpf, pahole]), *programs_beside, ours]
    outcomes = {row: bench.measure(row) for row in arguments.only}
    print((as_json if arguments.json else as_table)(outcomes, libraries))
    if arguments.chart:
        arguments.chart.write_text(as_chart(outcomes, libraries), encoding="utf-8")
    return int(any(each.failures or each.did_other_work() for each in outcomes.values()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as failure:
        sys.exit(f"bench: {failure}")
