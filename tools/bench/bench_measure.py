"""Measures a row by running the worker on each library in turn."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Callable, Sequence

from bench_commands import Commands, header_sample, plain_sample
from bench_corpus import Corpus
from bench_dwarf import Converters
from bench_kernel import Kernel
from bench_process import BenchError, Library, Sample, Unavailable, progress, run_worker
from bench_report import BPFTOOL, LIBBPF, OUR_BUILD, OUR_MERGE, OURS, PAHOLE, Outcome, Row
from bench_startup import measure_startup
from bench_sun import SunBuild

DEFAULT_RUNS = 25
# Unless a number of runs is given, a library stops repeating a row after this many seconds.
TIME_BUDGET = 4.0
# That would give pahole, or a whole build, one run and its rival several.
WHOLE_JOB_RUNS = 3

Contenders = dict[str, tuple[Library, list[str]]]
Runs = tuple[Outcome, dict[str, list[Sample]]]


def take_turns(jobs: dict[str, Callable[[], Sample]], runs: int | None) -> Runs:
    outcome = Outcome()
    samples: dict[str, list[Sample]] = {label: [] for label in jobs}
    for _ in range(runs or DEFAULT_RUNS):
        for label, job in jobs.items():
            spent = sum(sample.seconds for sample in samples[label])
            if outcome.dropped(label) or (runs is None and spent > TIME_BUDGET):
                continue
            try:
                sample = job()
                if outcome.checksums.setdefault(label, sample.checksum) != sample.checksum:
                    raise BenchError("its checksum changes from run to run")
            except BenchError as error:
                outcome.drop(label, error)
            else:
                samples[label].append(sample)
                outcome.values[label] = min(each.seconds for each in samples[label])
    return outcome, samples


def largest(runs: Runs, measure: Callable[[Sample], int]) -> Outcome:
    timed, samples = runs
    return replace(timed, values={label: max(map(measure, samples[label]))
                                  for label in timed.values})


@dataclass
class Bench:
    worker: Path
    libraries: Sequence[Library]  # ours is last
    libbpf: Library | None
    corpus: Corpus
    kernel: Kernel
    converters: Converters
    commands: Commands
    sun: SunBuild
    runs: int | None
    startup_runs: int
    structs: int
    struct_name: str

    def interleave(self, contenders: Contenders) -> Runs:
        return take_turns({label: partial(run_worker, self.worker, library, arguments)
                           for label, (library, arguments) in contenders.items()}, self.runs)

    def side_by_side(self, *arguments: str) -> Runs:
        progress(shlex.join([str(self.worker), str(self.libraries[-1].path), *arguments]))
        return self.interleave({each.label: (each, list(arguments)) for each in self.libraries})

    @cached_property
    def link(self) -> Runs:
        return self.side_by_side("link", str(self.corpus.link_list))

    def merge(self) -> Outcome:
        """GNU has no merge, so only ours runs."""
        return self.interleave({OURS: (self.libraries[-1],
                                       ["merge", str(self.corpus.link_list)])})[0]

    def threads(self) -> Outcome:
        """GNU's dicts cannot be shared between threads, so only ours runs."""
        ours, single = self.libraries[-1], "one thread"
        arguments = ["threads", str(self.corpus.parent(compressed=False)), "--threads"]
        outcome, _ = self.interleave({single: (ours, [*arguments, "1"]),
                                      OURS: (ours, [*arguments, "2"])})
        outcome.one_thread = outcome.values.get(single)
        return outcome

    def beside_libbpf(self, *arguments: str) -> Runs:
        progress(shlex.join([str(self.worker), str(self.libraries[-1].path), *arguments]))
        peer = {LIBBPF: (self.libbpf, [*arguments, "--libbpf"])} if self.libbpf else {}
        outcome, samples = self.interleave({**peer, OURS: (self.libraries[-1], list(arguments))})
        if not peer:
            outcome.drop(LIBBPF, Unavailable("the system has none: name one with --libbpf"))
        return outcome, samples

    @cached_property
    def btf_merge_files(self) -> Runs:
        return self.beside_libbpf("btf-merge-files", str(self.kernel.merge_list))

    def measure_btf(self, row: Row) -> Outcome:
        match row.name:
            case "btf-output":
                return largest(self.btf_merge_files, lambda sample: sample.output_size)
            case "btf-merge-files":
                return self.btf_merge_files[0]
            case "btf-merge":
                return self.beside_libbpf(row.name, str(self.kernel.merge_list))[0]
            case "btf-open":
                return self.beside_libbpf(row.name, str(self.kernel.file),
                                          "--struct", self.struct_name)[0]
            case _:
                return self.beside_libbpf(row.name, str(self.kernel.file))[0]

    def beside_pahole(self, threads: int) -> Runs:
        self.converters.announce(threads)
        outcome, samples = take_turns({OURS: partial(self.converters.run_ours, threads),
                                       PAHOLE: partial(self.converters.run_pahole, threads)},
                                      self.runs or WHOLE_JOB_RUNS)
        outcome.checksums.clear()
        self.converters.check_agreement(outcome)
        return outcome, samples

    @cached_property
    def dwarf(self) -> Runs:
        return self.beside_pahole(threads=2)

    def measure_dwarf(self, row: Row) -> Outcome:
        match row.name:
            case "dwarf-one-thread":
                return self.beside_pahole(threads=1)[0]
            case "dwarf-memory":
                return largest(self.dwarf, lambda sample: 1024 * sample.peak_kib)
            case _:
                return self.dwarf[0]

    def header(self) -> Outcome:
        ours = self.commands.our_header()
        progress(shlex.join(ours))
        return take_turns({BPFTOOL: self.commands.their_header, OURS: partial(header_sample, ours)},
                          self.runs)[0]

    def diff(self) -> Outcome:
        return take_turns({
            OUR_MERGE: partial(plain_sample, self.commands.on_both("convert", "-o", "-"), 0),
            OURS: partial(plain_sample, self.commands.on_both("diff"), 1)}, self.runs)[0]

    def measure(self, row: Row) -> Outcome:
        try:
            if row.peer == BPFTOOL:
                return self.header()
            if row.peer == OUR_MERGE:
                return self.diff()
            if row.peer == OUR_BUILD:
                return take_turns({OUR_BUILD: self.sun.build, OURS: self.sun.start_up},
                                  self.runs or WHOLE_JOB_RUNS)[0]
            if row.peer == LIBBPF:
                return self.measure_btf(row)
            if row.peer == PAHOLE:
                return self.measure_dwarf(row)
        except Unavailable as missing_input:
            return Outcome(unavailable={OURS: str(missing_input)})
        match row.name:
            case "ld" | "readelf":
                return measure_startup(row.name, self.libraries, self.startup_runs)
            case "threads":
                return self.threads()
            case "memory":
                return largest(self.link, lambda sample: 1024 * sample.peak_kib)
            case "output":
                return largest(self.link, lambda sample: sample.output_size)
            case "merge":
                return self.merge()
            case "link":
                return self.link[0]
            case "build":
                return self.side_by_side("build", "--structs", str(self.structs))[0]
            case "open-compressed":
                return self.side_by_side("open", str(self.corpus.parent(compressed=True)))[0]
            case _:
                return self.side_by_side(row.name, str(self.corpus.parent(compressed=False)))[0]
