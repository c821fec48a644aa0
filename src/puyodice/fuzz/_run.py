"""Random cases through every engine."""

import functools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from puyodice._base.errors import InputError, brief, optional_function, whole_number
from puyodice._base.parallel import thread_count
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
from puyodice.fuzz._ranges import in_ranges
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
        fuzzer.threads = threads if target.suits_threads else 1
    else:
        quick = target.quick(asked[0] if asked else choose())
        fuzzer = _Fuzzer(target, quick, [user_engine(target, engine, batch)], seed, every)
        if batch and cases >= _LONG_RUN * target.chunk:
            fuzzer.chunks_at_once = 4

    def stages() -> Iterator[tuple[str, Target, _Counts]]:
        yield "numbered", target, fuzzer.run(target, first, cases, progress)
        if start is None and target.is_default:
            yield "directed", target, fuzzer.compare(target.directed(directed_cases(named)), 0)
            for name, rare, count in target.extras(cases):
                yield name, rare, fuzzer.run(rare, 0, count, None)

    # Once a large block is freed, glibc stops returning each chunk's pages to the system.
    np.empty(_LARGE_BLOCK, np.uint8)
    began, found, counts = time.perf_counter(), None, {}
    for name, source, count in stages():
        counts[name] = count
        if failure := count.failure:
            replay = functools.partial(_replay, named.name, seed, source, failure, engine, batch)
            found = shrunk(target, failure.engine, failure.case, failure.difference, replay)
            break
    numbered, seconds = counts.pop("numbered"), time.perf_counter() - began
    histogram = [numbered.histogram[bucket] for bucket in range(max(numbered.histogram) + 1)]
    extra = {name: count.histogram.total() for name, count in counts.items()}
    return Report(sum(histogram), dict(numbered.seen), histogram, seconds, found, extra=extra)


@functools.cache
def directed_cases(problem: Problem) -> list[Case]:
    return [case for _, case in problem.judging().directed()]


class _Failure(NamedTuple):
    engine: Engine
    case: Case
    difference: Difference
    number: int
    chunk: range | None = None
    """The numbered cases that ran together with it."""


def _replay(
    name: str,
    seed: int,
    source: Target,
    failure: _Failure,
    engine: object,
    batch: bool,
    alone: bool,
) -> str:
    options = {"seed": seed, "cases": 1}  # The directed cases follow that one.
    if chunk := failure.chunk:
        start, cases = (failure.number, 1) if alone else (chunk.start, len(chunk))
        options = {"seed": seed, "start": start, "cases": cases}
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
class _Counts:
    """Of the cases up to the first failure."""

    seen: Counter[str] = field(default_factory=Counter)
    histogram: Counter[int] = field(default_factory=Counter)
    failure: _Failure | None = None


@dataclass
class _Fuzzer:
    """Engines are compared with `quick`, and a difference is confirmed by `trusted`."""

    trusted: Target
    quick: Target
    engines: list[Engine]
    seed: int
    every: int
    chunks_at_once: int = 1
    threads: int = 1

    def run(
        self, source: Target, start: int, cases: int, progress: Callable[[int], object] | None
    ) -> _Counts:
        def visit(first: int, stop: int, halt: Halt) -> _Counts:
            return self.compare(source.batches(self.seed, first, stop - first), start, halt)

        starts, total = range(start, start + cases, source.chunk * self.chunks_at_once), _Counts()
        workers = 0 if self.threads == 1 or cases <= starts.step else self.threads
        with closing(in_ranges(visit, starts, workers)) as results:
            for chunk, counts in results:
                total.seen.update(counts.seen)
                total.histogram.update(counts.histogram)
                if counts.failure:
                    total.failure = counts.failure._replace(chunk=chunk)
                    break
                if progress:
                    progress(chunk.stop - start)
        return total

    def compare(self, batches: Batches, start: int, halt: Halt | None = None) -> _Counts:
        quick, trusted, counts = self.quick, self.trusted, _Counts()
        for indices, batch in batches:
            answers = quick.answers(batch)
            counts.seen.update({trusted.oracle: 0} | {quick.oracle: len(indices)})
            counts.histogram.update(dict(enumerate(np.bincount(quick.bucket(answers)).tolist())))
            sample = None
            for engine in self.engines:
                stop_if(halt)
                if engine.sampled and sample is None:
                    # Counting from `start` puts a replayed case in the sample.
                    offsets = indices - np.uint64(start)
                    sample = np.flatnonzero(offsets % np.uint64(min(self.every, 2**63)) == 0)
                rows = sample if engine.sampled and sample is not None else slice(None)
                part, expected = part_of(batch, answers, rows)
                difference = engine.compare(quick, part, expected, halt)
                counts.seen[engine.name] += difference.position + 1 if difference else len(part[0])
                if not difference:
                    continue
                culprit = engine
                if quick.oracle != trusted.oracle:
                    counts.seen[trusted.oracle] += len(part[0])
                    oracle = BatchEngine(quick.oracle, quick.answers)
                    if fault := oracle.compare(trusted, part, trusted.answers(part)):
                        culprit, difference = oracle, fault
                at = difference.position
                case, number = quick.case(part, at), int(indices[rows][at])
                counts.failure = _Failure(culprit, case, difference, number)
                return counts
        return counts
