"""Measures a row by running the worker on each library in turn."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Callable, Sequence

from bench_corpus import Corpus
from bench_process import BenchError, Library, Sample, progress, run_worker
from bench_report import OURS, Outcome, Row
from bench_startup import measure_startup

DEFAULT_RUNS = 25
# Unless a number of runs is given, a library stops repeating a row after this many seconds.
TIME_BUDGET = 4.0

Contenders = dict[str, tuple[Library, list[str]]]


@dataclass
class Bench:
    worker: Path
    libraries: Sequence[Library]  # ours is last
    corpus: Corpus
    runs: int | None
    startup_runs: int
    structs: int

    def interleave(self, contenders: Contenders) -> tuple[Outcome, dict[str, list[Sample]]]:
        outcome = Outcome()
        samples: dict[str, list[Sample]] = {label: [] for label in contenders}
        for _ in range(self.runs or DEFAULT_RUNS):
            for label, (library, arguments) in contenders.items():
                spent = sum(sample.seconds for sample in samples[label])
                if outcome.dropped(label) or (self.runs is None and spent > TIME_BUDGET):
                    continue
                try:
                    sample = run_worker(self.worker, library, arguments)
                    if outcome.checksums.setdefault(label, sample.checksum) != sample.checksum:
                        raise BenchError("its checksum changes from run to run")
                except BenchError as error:
                    outcome.drop(label, error)
                else:
                    samples[label].append(sample)
                    outcome.values[label] = min(each.seconds for each in samples[label])
        return outcome, samples

    def side_by_side(self, *arguments: str) -> tuple[Outcome, dict[str, list[Sample]]]:
        progress(shlex.join([str(self.worker), str(self.libraries[-1].path), *arguments]))
        return self.interleave({each.label: (each, list(arguments)) for each in self.libraries})

    @cached_property
    def link(self) -> tuple[Outcome, dict[str, list[Sample]]]:
        return self.side_by_side("link", str(self.corpus.link_list))

    def of_link(self, measure: Callable[[Sample], int]) -> Outcome:
        timed, samples = self.link
        return replace(timed, values={label: max(map(measure, samples[label]))
                                      for label in timed.values})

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

    def measure(self, row: Row) -> Outcome:
        match row.name:
            case "ld" | "readelf":
                return measure_startup(row.name, self.libraries, self.startup_runs)
            case "threads":
                return self.threads()
            case "memory":
                return self.of_link(lambda sample: 1024 * sample.peak_kib)
            case "output":
                return self.of_link(lambda sample: sample.output_size)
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
