"""Every case of a space, on any executor, with checkpoints."""

import contextlib
import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from puyodice._base.parallel import in_order, thread_count
from puyodice._problems import problem_named
from puyodice._problems.engines import Finding
from puyodice._problems.spaces import Space, Tally
from puyodice.dice import Game
from puyodice.fuzz import _checkpoint
from puyodice.fuzz._checkpoint import Progress
from puyodice.fuzz._results import Census, Counterexample

_RANGES_IN_FLIGHT = 256
_FEWEST_RANGES = 16
_SECONDS_BETWEEN_SAVES = 0.5

_Result = tuple[Tally, Finding | None]


def exhaust(
    problem: str = "puyo",
    *,
    width: int | None = None,
    height: int | None = None,
    colors: int | None = None,
    verify: bool = False,
    game: Game | None = None,
    moves: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Census:
    """Visit every settled board of a size, or every sequence of 1 to `moves` moves on a game's map.

    With `verify`, each board also goes through the flood fill; sequences always go through the
    reference. A run resumes from `checkpoint`, and keeps it up to date. `progress` is called with
    an estimate of the cases that are done.
    """
    space = problem_named(problem).space(
        width=width, height=height, colors=colors, verify=verify, game=game, moves=moves
    )
    workers = thread_count(threads)
    path, parameters = None if checkpoint is None else Path(checkpoint), space.parameters
    state = _checkpoint.load(path, parameters) if path else Progress(0, {})
    began, found, size, units = time.perf_counter(), None, space.size, space.units

    def save() -> float:
        if path:
            _checkpoint.save(path, parameters, state)
        return time.monotonic()

    saved = save()
    with contextlib.ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(save)
        results = stack.enter_context(contextlib.closing(_visits(space, state.done, pool)))
        for stop, (tally, found) in results:
            if found:
                break
            state = state.extended(stop, tally)
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                saved = save()
            if progress:
                progress(size * state.done // units)

    histogram = [state.tally.get(k, (0, ""))[0] for k in range(max(state.tally, default=-1) + 1)]
    witnesses = {k: space.read(witness) for k, (_, witness) in sorted(state.tally.items())}
    cases, seconds = sum(histogram), time.perf_counter() - began
    return Census(
        cases,
        dict.fromkeys(space.engines, cases),
        histogram,
        seconds,
        Counterexample(*found) if found else None,
        {**witnesses},
    )


def _visits(space: Space, first: int, pool: Executor) -> Generator[tuple[int, _Result]]:
    """The end and the result of each range, with only a fixed number of them in memory."""
    units = space.units
    step = min(space.most_at_once, -(-units // _FEWEST_RANGES))
    starts = range(first, units, step)
    futures = (pool.submit(space.visit, start, min(start + step, units)) for start in starts)
    with contextlib.closing(in_order(futures, _RANGES_IN_FLIGHT)) as results:
        for start, result in zip(starts, results, strict=True):
            yield min(start + step, units), result
