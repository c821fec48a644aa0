"""Every case of a space or a uniform sample of it, on any executor, with checkpoints."""

import contextlib
import os
import time
from collections.abc import Callable
from concurrent.futures import Executor

from puyodice._base.errors import InputError, brief, optional_function
from puyodice._base.files import output_file
from puyodice._base.parallel import thread_count
from puyodice._problems import own_options, problem_named
from puyodice._problems.spaces import Sample
from puyodice.dice import Game
from puyodice.fuzz import _checkpoint
from puyodice.fuzz._checkpoint import Checkpoint
from puyodice.fuzz._ranges import in_ranges
from puyodice.fuzz._results import Census

_FEWEST_RANGES = 16
_SECONDS_BETWEEN_SAVES = 0.5


def exhaust(
    problem: str = "puyo",
    *,
    width: int | None = None,
    height: int | None = None,
    colors: int | None = None,
    verify: bool = False,
    game: Game | None = None,
    moves: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Census:
    """Visit every settled board of a size, or every sequence of 1 to `moves` moves on a game's map.

    With `sample`, visit only that many, drawn uniformly from `seed`. With `verify`, each board also
    goes through the flood fill; sequences go through the reference unless sampled without it.
    A run resumes from `checkpoint`, and keeps it up to date. `progress` is called with an estimate
    of the cases that are done.
    """
    named, drawn = problem_named(problem), Sample.of(sample, seed)
    sizes = {"width": width, "height": height, "colors": colors, "game": game, "moves": moves}
    space = named.space(bool(verify), drawn, **own_options(named, "space", sizes))
    progress = optional_function("progress", progress)
    if executor and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise InputError(f"checkpoint must be a path, not {brief(checkpoint)}")
    workers, path = thread_count(threads), None if checkpoint is None else output_file(checkpoint)
    parameters = space.parameters() if path else {}
    if drawn:
        parameters |= {"sample": drawn.cases, "seed": drawn.seed}
    state = _checkpoint.load(path, parameters) if path else Checkpoint(0, {})
    began, found = time.perf_counter(), None
    units, most_at_once = space.units()
    starts = range(state.done, units, min(most_at_once, -(-units // _FEWEST_RANGES)))

    def save() -> float:
        if path:
            _checkpoint.save(path, parameters, state)
        return time.monotonic()

    saved = save()
    with contextlib.ExitStack() as stack:
        stack.callback(save)
        results = in_ranges(space.visitor(), starts, executor or workers)
        for part, (tally, found) in stack.enter_context(contextlib.closing(results)):
            if found:
                break
            state = state.extended(part.stop, tally)
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                saved = save()
            if progress:
                progress(space.cases * state.done // units)

    histogram = [state.tally.get(k, (0, ""))[0] for k in range(max(state.tally, default=-1) + 1)]
    witnesses = {k: space.read(witness) for k, (_, witness) in sorted(state.tally.items())}
    cases, seconds = sum(histogram), time.perf_counter() - began
    return Census(
        cases,
        dict.fromkeys(space.engines, cases),
        histogram,
        seconds,
        found,
        witnesses,
        sampled=bool(drawn),
    )
