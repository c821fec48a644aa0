"""Random cases through every engine."""

import functools
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from puyodice._base.errors import InputError, brief, optional_function, whole_number
from puyodice._base.parallel import for_each_slice, thread_count
from puyodice._base.seeds import checked_cases, checked_seed
from puyodice._core.backend import choose
from puyodice._core.dispatch import BACKENDS
from puyodice._problems import own_options, problem_named
from puyodice._problems.case import Case
from puyodice._problems.counterexample import shrunk
from puyodice._problems.engines import (
    BatchEngine,
    Batches,
    Difference,
    Engine,
    Halt,
    Target,
    part_of,
    stop_if,
    user_engine,
)
from puyodice._problems.problem import Problem
from puyodice.fuzz._results import Report
from puyodice.puyo import BOJ, Rules
from puyodice.puyo.internal import Kind

_LARGE_BLOCK = 1 << 22
_LONG_RUN = 32  # Chunks. From here, the cost of each call of a fast function shows.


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
    options = {"rules": rules, "kind": kind, "colors": colors}
    target = named.target(**own_options(named, "target", options, {"rules": BOJ, "kind": "mixed"}))
    progress = optional_function("progress", progress)
    if engine is not None and not callable(engine):
        raise InputError(f"engine must be a function, not {brief(engine)}")
    if backends is None or isinstance(backends, str):
        backends = [] if backends is None else [backends]
    if not isinstance(backends, Iterable):
        raise InputError(f"backends must be a list of names, not {brief(backends)}")
    asked = list(dict.fromkeys(map(choose, backends)))
    every, threads = whole_number("reference_every", reference_every, 1), thread_count(threads)
    if engine is None:
        fuzzer = _Fuzzer(target, target, target.engines(asked or BACKENDS), seed, every)
    else:
        quick = target.quick(asked[0] if asked else choose())
        fuzzer = _Fuzzer(target, quick, [user_engine(target, engine, batch)], seed, every)
        if batch and cases >= _LONG_RUN * target.chunk:
            fuzzer.chunks_at_once = 4
    if engine is not None or not target.suits_threads:
        threads = 1

    # Once a large block is freed, glibc stops returning each chunk's pages to the system.
    np.empty(_LARGE_BLOCK, np.uint8)
    numbered, extras = _Count(progress), dict[str, _Count]()
    began, found = time.perf_counter(), None
    try:
        fuzzer.run(target, first, cases, numbered, threads)
        if start is None and target.is_default:
            fuzzer.check(
                target.directed(directed_cases(named)), extras.setdefault("directed", _Count()), 0
            )
            for name, rare, count in target.extras(cases):
                fuzzer.run(rare, 0, count, extras.setdefault(name, _Count()), threads)
    except _Differs as differs:
        source, index, chunk = differs.source or target, differs.index, differs.chunk

        def replay(alone: bool) -> str:
            options = {"seed": seed, "cases": 1}  # The directed cases follow that one.
            if chunk:
                at, count = (index, 1) if alone else (chunk.start, len(chunk))
                options = {"seed": seed, "start": at, "cases": count}
            return _replay(named.name, options, source, engine, batch)

        found = shrunk(target, differs.engine, differs.case, differs.difference, replay)
    histogram = [numbered.histogram[value] for value in range(max(numbered.histogram) + 1)]
    return Report(
        sum(histogram),
        dict(numbered.seen),
        histogram,
        time.perf_counter() - began,
        found,
        extra={name: count.histogram.total() for name, count in extras.items()},
    )


@functools.cache
def directed_cases(problem: Problem) -> list[Case]:
    return [case for _, case in problem.judging().directed()]


def _replay(name: str, options: dict[str, int], source: Target, engine: object, batch: bool) -> str:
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
    source: Target | None = None
    chunk: range | None = None
    """The numbered cases of `source` that ran together with it."""


@dataclass
class _Count:
    progress: Callable[[int], object] | None = None
    seen: Counter[str] = field(default_factory=Counter)
    histogram: Counter[int] = field(default_factory=Counter)
    passed: int = 0
    passed_ahead: dict[int, int] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def saw(self, engine: str, cases: int) -> None:
        with self.lock:
            self.seen[engine] += cases

    def finished(self, chunk: slice) -> None:
        with self.lock:
            self.passed_ahead[chunk.start] = chunk.stop
            while self.passed in self.passed_ahead:
                self.passed = self.passed_ahead.pop(self.passed)
            if self.progress:
                self.progress(self.passed)


@dataclass
class _Fuzzer:
    """Engines are compared with `quick`, and a difference is confirmed by `trusted`."""

    trusted: Target
    quick: Target
    engines: list[Engine]
    seed: int
    every: int
    chunks_at_once: int = 1
    halt: Halt = field(default_factory=lambda: Halt(1))

    def run(self, source: Target, start: int, cases: int, count: _Count, threads: int) -> None:
        def work(part: slice) -> None:
            chunk = range(start + part.start, start + part.stop)
            try:
                self.check(source.batches(self.seed, chunk.start, len(chunk)), count, start)
                count.finished(part)
            except _Differs as differs:
                differs.source, differs.chunk = source, chunk
                raise
            except KeyboardInterrupt:
                self.halt[0] = 1  # Now, since the other threads are waited for.
                raise

        try:
            for_each_slice(work, cases, source.chunk * self.chunks_at_once, threads)
        except BaseException:
            self.halt[0] = 1
            raise

    def check(self, batches: Batches, count: _Count, start: int) -> None:
        quick, trusted = self.quick, self.trusted
        for indices, batch in batches:
            answers = quick.answers(batch)
            counts = np.bincount(quick.bucket(answers)).tolist()
            with count.lock:
                count.seen.update({trusted.oracle: 0} | {quick.oracle: len(indices)})
                count.histogram.update(dict(enumerate(counts)))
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
