"""Random cases through every engine."""

import functools
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from puyodice._base.errors import InputError, brief, whole_number
from puyodice._base.parallel import for_each_slice, thread_count
from puyodice._base.seeds import checked_cases, checked_seed
from puyodice._core.backend import choose
from puyodice._core.dispatch import BACKENDS
from puyodice._problems import problem_named
from puyodice._problems.engines import (
    BatchEngine,
    Batches,
    Difference,
    Engine,
    Halt,
    Subject,
    part_of,
    shrunk_finding,
    stop_if,
)
from puyodice._problems.problem import Problem
from puyodice.fuzz._results import Case, Counterexample, Report
from puyodice.puyo import BOJ, Rules
from puyodice.puyo.internal import Kind

_LARGE_BLOCK = 1 << 22
_LONG_RUN = 32  # Pieces. From here, the cost of each call of a fast function shows.


def run(
    problem: str,
    *,
    cases: int = 10_000,
    seed: int = 0,
    start: int | None = None,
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

    Unless `start`, `kind` or `colors` is chosen, the cases count from 0, and extra ones follow
    them: the directed cases of `check`, and `deep` boards.

    `engine` is your own function, tested in place of the back ends on the calling thread. It takes
    a `Board` and returns the chain count, or takes a `Game` and returns the tops. With `batch`, it
    takes what `puyo.chains` or `dice.run` takes, and returns the counts or the (G, K) tops.
    `progress` is called with the number of leading cases that have passed.
    """
    named, seed = problem_named(problem), checked_seed(seed)
    first, cases = checked_cases(0 if start is None else start, whole_number("cases", cases, 1))
    subject = named.fuzzing(rules=rules, kind=kind, colors=colors)
    if engine is not None and not callable(engine):
        raise InputError(f"engine must be a function, not {brief(engine)}")
    if isinstance(backends, str):
        backends = [backends]
    chosen = list(dict.fromkeys(map(choose, backends or BACKENDS)))
    every, threads = whole_number("reference_every", reference_every, 1), thread_count(threads)
    if engine is None:
        checker = _Checker(subject, subject, subject.engines(chosen), seed, every)
    else:
        quick = subject.quick(chosen[0] if backends else choose())
        checker = _Checker(subject, quick, [subject.user_engine(engine, batch)], seed, every)
        if batch and cases >= _LONG_RUN * subject.piece:
            checker.pieces_at_once = 4
    if engine is not None or not subject.suits_threads:
        threads = 1

    # Once a large block is freed, glibc stops returning each piece's pages to the system.
    np.empty(_LARGE_BLOCK, np.uint8)
    numbered, extras = _Count(progress), dict[str, _Count]()
    began, found = time.perf_counter(), None
    try:
        checker.run(subject, first, cases, numbered, threads)
        if start is None and subject.is_default:
            checker.check(
                subject.directed(directed_cases(named)), extras.setdefault("directed", _Count()), 0
            )
            for name, rare, count in subject.extras(cases):
                checker.run(rare, 0, count, extras.setdefault(name, _Count()), threads)
    except _Differs as differs:
        source, index, piece = differs.source or subject, differs.index, differs.piece

        def replay(alone: bool) -> str:
            options = {"seed": seed, "cases": 1}  # The directed cases follow that one.
            if piece:
                at, count = (index, 1) if alone else (piece.start, len(piece))
                options = {"seed": seed, "start": at, "cases": count}
            return _replay(named.name, options, source, engine, batch)

        found = Counterexample(
            *shrunk_finding(subject, differs.engine, differs.case, differs.difference, replay)
        )
    spread = [numbered.spread[value] for value in range(max(numbered.spread) + 1)]
    return Report(
        sum(spread),
        dict(numbered.seen),
        spread,
        time.perf_counter() - began,
        found,
        extra={name: count.spread.total() for name, count in extras.items()},
    )


@functools.cache
def directed_cases(problem: Problem) -> list[Case]:
    return [case for _, case in problem.judging().directed()]


def _replay(
    name: str, options: dict[str, int], source: Subject, engine: object, batch: bool
) -> str:
    if engine is None and source.flags is not None:
        flags = (f"--{key} {value}" for key, value in options.items())
        return " ".join(["puyodice fuzz", name, *flags, *source.flags])
    arguments = [repr(name), *(f"{key}={value}" for key, value in options.items())]
    arguments += source.arguments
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
    source: Subject | None = None
    piece: range | None = None
    """The numbered cases of `source` that ran together with it."""


@dataclass
class _Count:
    progress: Callable[[int], object] | None = None
    seen: Counter[str] = field(default_factory=Counter)
    spread: Counter[int] = field(default_factory=Counter)
    passed: int = 0
    passed_ahead: dict[int, int] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def saw(self, engine: str, cases: int) -> None:
        with self.lock:
            self.seen[engine] += cases

    def finished(self, piece: slice) -> None:
        with self.lock:
            self.passed_ahead[piece.start] = piece.stop
            while self.passed in self.passed_ahead:
                self.passed = self.passed_ahead.pop(self.passed)
            if self.progress:
                self.progress(self.passed)


@dataclass
class _Checker:
    """Engines are compared with `quick`, and a difference is confirmed by `trusted`."""

    trusted: Subject
    quick: Subject
    engines: list[Engine]
    seed: int
    every: int
    pieces_at_once: int = 1
    halt: Halt = field(default_factory=lambda: Halt(1))

    def run(self, source: Subject, start: int, cases: int, count: _Count, threads: int) -> None:
        def work(part: slice) -> None:
            piece = range(start + part.start, start + part.stop)
            try:
                self.check(source.batches(self.seed, piece.start, len(piece)), count, start)
                count.finished(part)
            except _Differs as differs:
                differs.source, differs.piece = source, piece
                raise
            except KeyboardInterrupt:
                self.halt[0] = 1  # Now, since the other threads are waited for.
                raise

        try:
            for_each_slice(work, cases, source.piece * self.pieces_at_once, threads)
        except BaseException:
            self.halt[0] = 1
            raise

    def check(self, batches: Batches, count: _Count, start: int) -> None:
        quick, trusted = self.quick, self.trusted
        for indices, batch in batches:
            answers = quick.answers(batch)
            counts = np.bincount(quick.spread(answers)).tolist()
            with count.lock:
                count.seen.update({trusted.oracle: 0} | {quick.oracle: len(indices)})
                count.spread.update(dict(enumerate(counts)))
            sample = None
            for engine in self.engines:
                stop_if(self.halt)
                if engine.sampled and sample is None:
                    # Counting from `start` puts a replayed case in the sample.
                    offsets = indices - np.uint64(start)
                    sample = np.flatnonzero(offsets % np.uint64(min(self.every, 2**63)) == 0)
                rows = sample if engine.sampled and sample is not None else slice(None)
                part, expected = part_of(batch, answers, rows)
                difference = engine.compare(quick, part, expected, self.halt)
                count.saw(engine.name, difference.position + 1 if difference else len(part[0]))
                if not difference:
                    continue
                culprit = engine
                if quick.oracle != trusted.oracle:
                    count.saw(trusted.oracle, len(part[0]))
                    oracle = BatchEngine(quick.oracle, quick.answers)
                    if fault := oracle.compare(trusted, part, trusted.answers(part)):
                        culprit, difference = oracle, fault
                at = difference.position
                raise _Differs(culprit, quick.case(part, at), difference, int(indices[rows][at]))
