"""Random cases through every engine."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._base.parallel import for_each_slice
from puyodice._base.seeds import checked_cases, checked_seed
from puyodice._core import backend as _backend
from puyodice._core.dispatch import BACKENDS
from puyodice._problems import problem_named
from puyodice._problems.engines import Difference, Engine, Subject, part_of, shrunk_finding
from puyodice.fuzz._results import Case, Counterexample, Report
from puyodice.puyo import BOJ, TSU, Rules
from puyodice.puyo.internal import Kind, name_of


def run(
    problem: str,
    *,
    cases: int = 10_000,
    seed: int = 0,
    start: int = 0,
    engine: Callable[..., Any] | None = None,
    batch: bool = False,
    rules: Rules = BOJ,
    kind: Kind = "mixed",
    colors: int | None = None,
    backends: Sequence[str] | None = None,
    reference_every: int = 1000,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Cross-check cases `start` to `start + cases - 1` of a seed, up to the first difference.

    `engine` is your own function, tested in place of the back ends on the calling thread. It takes
    a `Board` and returns the chain count, or takes a `Game` and returns the tops. With `batch`, it
    takes what `puyo.chains` or `dice.run` takes, and returns the counts or the (G, K) tops.
    `progress` is called with the number of leading cases that have passed.
    """
    named = problem_named(problem)
    seed = checked_seed(seed)
    start, cases = checked_cases(start, whole_number("cases", cases, 1))
    subject = named.fuzzing(rules=rules, kind=kind, colors=colors)
    if engine is not None and not callable(engine):
        raise InputError(f"engine must be a function, not {brief(engine)}")
    if isinstance(backends, str):
        backends = [backends]
    chosen = dict.fromkeys(map(_backend.choose, backends or BACKENDS))
    engines = subject.engines(list(chosen))
    if engine is not None:
        engines, threads = [subject.user_engine(engine, batch)], 1

    every = whole_number("reference_every", reference_every, 1)
    tally = _Run(subject, engines, seed, start, every, progress)
    began, found = time.perf_counter(), None
    try:
        for_each_slice(tally.check, cases, subject.piece, threads)
    except _Differs as differs:
        piece, index = differs.piece, differs.index

        def replay(alone: bool) -> str:
            first, count = (index, 1) if alone else (start + piece.start, piece.stop - piece.start)
            options = {"seed": seed, "start": first, "cases": count, "kind": kind, "colors": colors}
            return _replay(named.name, options, rules, engine, batch)

        found = Counterexample(
            *shrunk_finding(subject, differs.engine, differs.case, differs.difference, replay)
        )
    spread = [tally.spread[value] for value in range(max(tally.spread) + 1)]
    return Report(sum(spread), dict(tally.seen), spread, time.perf_counter() - began, found)


def _replay(
    name: str, options: dict[str, object], rules: Rules, engine: object, batch: bool
) -> str:
    given = {key: value for key, value in options.items() if value not in (None, "mixed")}
    if engine is None and rules in (BOJ, TSU):
        flags = " ".join(f"--{key} {value}" for key, value in given.items())
        return f"puyodice fuzz {name} {flags}" + " --rules tsu" * (rules == TSU)
    arguments = [repr(name), *(f"{key}={value!r}" for key, value in given.items())]
    arguments += [f"rules=puyo.{name_of(rules)}"] * (rules != BOJ)
    if engine is not None:
        function = getattr(engine, "__name__", "")
        arguments += [
            f"engine={function if function.isidentifier() else '...'}",
            *["batch=True"] * batch,
        ]
    return f"fuzz.run({', '.join(arguments)})"


@dataclass
class _Differs(Exception):
    engine: Engine
    case: Case
    difference: Difference
    index: int
    piece: slice


@dataclass
class _Run:
    subject: Subject
    engines: list[Engine]
    seed: int
    start: int
    every: int
    progress: Callable[[int], object] | None
    seen: Counter[str] = field(default_factory=Counter)
    spread: Counter[int] = field(default_factory=Counter)
    passed: int = 0
    passed_ahead: dict[int, int] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def check(self, piece: slice) -> None:
        subject, first = self.subject, self.start + piece.start
        for indices, batch in subject.batches(self.seed, first, piece.stop - piece.start):
            answers = subject.answers(batch)
            counts = np.bincount(subject.spread(answers)).tolist()
            with self.lock:
                self.seen[subject.oracle] += len(indices)
                self.spread.update(dict(enumerate(counts)))
            # Counting from `start` puts a replayed case in the sample.
            offsets = indices - np.uint64(self.start)
            sample = np.flatnonzero(offsets % np.uint64(min(self.every, 2**63)) == 0)
            for engine in self.engines:
                rows = sample if engine.sampled else slice(None)
                part, expected = part_of(batch, answers, rows)
                difference = engine.compare(subject, part, expected)
                with self.lock:
                    self.seen[engine.name] += (
                        difference.position + 1 if difference else len(part[0])
                    )
                if difference:
                    at = difference.position
                    raise _Differs(
                        engine, subject.case(part, at), difference, int(indices[rows][at]), piece
                    )
        with self.lock:
            self.passed_ahead[piece.start] = piece.stop
            while self.passed in self.passed_ahead:
                self.passed = self.passed_ahead.pop(self.passed)
            if self.progress:
                self.progress(self.passed)
