"""Measures what loading each library costs ld and readelf."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence

from bench_process import BenchError, Library, Unavailable, run
from bench_report import Outcome

OBJECTS = 8
SONAMES = {"ld": "libctf.so.0", "readelf": "libctf-nobfd.so.0"}


def ld_command(scratch: Path) -> list[str]:
    sources = [scratch / f"plain_{index}.c" for index in range(OBJECTS)]
    for source in sources:
        source.write_text(f"int {source.stem}(int x) {{ return x + 1; }}\n")
    run(["gcc", "-fPIC", "-c", *sources], cwd=scratch)
    objects = [str(source.with_suffix(".o")) for source in sources]
    return ["ld", "-shared", "-o", str(scratch / "plain.so"), *objects]


def environment(library: Library, soname: str, folder: Path) -> dict[str, str]:
    """Gives even the system's library a folder of its own, so that all pay the same search."""
    path = library.path if soname == SONAMES["ld"] else library.path.with_name(soname)
    if not path.exists():
        raise Unavailable(f"there is no {path}")
    folder.mkdir()
    (folder / soname).symlink_to(path.resolve())
    return {**os.environ, "LD_LIBRARY_PATH": str(folder)}


def check_runs(command: list[str], env: dict[str, str], soname: str) -> None:
    """Makes sure that the program loads the library under test, and succeeds on it."""
    listed = subprocess.run(command, env={**env, "LD_TRACE_LOADED_OBJECTS": "1"},
                            capture_output=True, text=True, check=False)
    if f"{env['LD_LIBRARY_PATH']}/{soname}" not in listed.stdout:
        raise Unavailable(f"{command[0]} does not load {soname}")
    done = subprocess.run(command, env={**env, "LC_ALL": "C"}, capture_output=True, text=True,
                          check=False)
    if done.returncode != 0:
        message = done.stderr.strip().partition("\n")[0] or f"status {done.returncode}"
        lacking = "undefined symbol" in message or "version `LIBCTF" in message
        raise (Unavailable if lacking else BenchError)(message)


def time_once(command: list[str], env: dict[str, str]) -> float:
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, env, file_actions=discard), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        raise BenchError(f"{command[0]} ended with status {os.waitstatus_to_exitcode(status)}")
    return seconds


def measure_startup(program: str, libraries: Sequence[Library], runs: int) -> Outcome:
    """The median time of `program`, which is ld or readelf, on each library."""
    outcome = Outcome()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = ld_command(scratch) if program == "ld" else ["readelf", "--version"]
        environments = {}
        for index, library in enumerate(libraries):
            try:
                env = environment(library, SONAMES[program], scratch / str(index))
                check_runs(command, env, SONAMES[program])
                environments[library.label] = env
            except BenchError as error:
                outcome.drop(library.label, error)
        times: dict[str, list[float]] = {label: [] for label in environments}
        order = list(environments)
        for _ in range(runs):
            for label in order:
                times[label].append(time_once(command, environments[label]))
            order = order[1:] + order[:1]
    outcome.values = {label: statistics.median(samples) for label, samples in times.items()}
    return outcome
