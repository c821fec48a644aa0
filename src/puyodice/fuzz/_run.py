"""`run` and `exhaust`."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from puyodice._base.errors import InputError, brief, optional_function
from puyodice._cases.names import BY_WORD, TARGETS
from puyodice._core.backend import FLOOD
from puyodice.dice import Game
from puyodice.fuzz._advice import advice_on
from puyodice.fuzz._checkpoint import CheckpointFile, checkpoint_path
from puyodice.fuzz._command import UserCommand
from puyodice.fuzz._job import Visited
from puyodice.fuzz._plans import Plan, Survey, seeded
from puyodice.fuzz._ranges import run_ranges, workers_for
from puyodice.fuzz._replay import replay_line
from puyodice.fuzz._results import Census, Counterexample, Report
from puyodice.fuzz._targets.dice import DiceTarget
from puyodice.fuzz._targets.legal import LegalTarget
from puyodice.fuzz._targets.puyo import PuyoTarget
from puyodice.fuzz._targets.step import StepTarget
from puyodice.fuzz._targets.target import C, Target
from puyodice.fuzz._user import TIME_LIMIT, Given, user_of
from puyodice.puyo import BOJ, Rules
from puyodice.puyo.internal import Kind, checked_rules


class Sharing(NamedTuple):
    """Where a plan runs, and what it tells meanwhile."""

    checkpoint: str | os.PathLike[str] | None
    executor: Executor | None
    threads: int | None
    progress: Callable[[int], object] | None


def run(
    problem: str,
    *,
    cases: int = 10_000,
    seed: int = 0,
    start: int | None = None,
    engine: Given = None,
    batch: bool = False,
    time_limit: float = TIME_LIMIT,
    rules: Rules = BOJ,
    kind: Kind = "mixed",
    colors: int | None = None,
    backends: Sequence[str] | None = None,
    reference_every: int = 1000,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Cross-check cases `start` to `start + cases - 1` of a seed, up to the first difference.

    Extra cases join them early on: the directed cases of `check`, and `deep` boards. Only the
    replay of one case, which has a `start` and `cases=1`, runs nothing else.

    `engine` is your own function, tested in place of the back ends: on `executor`, or else on the
    calling thread. It takes a `Board` and returns the chain count, or takes a `Game` and returns
    the tops. With `batch`, it takes what `puyo.chains` or `dice.run` takes, and returns the counts
    or the (G, K) tops. To have more compared, return a mapping or an object with the names of
    `Outcome`, or with `batch` those of `Outcomes`.

    For "legal" it takes a `Board` and returns its actions, and for "step" it takes a board, a pair
    and an action, and returns as for "puyo". With `batch`, it is like `puyo.legal` or `puyo.step`.

    A list of words as `engine` is a command, which reads a line for each case and writes one. It
    runs on all cores. In a command, or a function on a `ProcessPoolExecutor`, a crash is a
    counterexample, and so is one case that takes over `time_limit` seconds.

    A run resumes from `checkpoint`, and keeps it up to date; one that other code made is refused.
    `progress` is called with the number of leading cases that have passed.

    Examples:
        >>> found = fuzz.run("puyo", engine=lambda board: min(board.chains(), 1)).counterexample
        >>> found.expected, found.actual
        (2, 1)
    """
    target, user = target_for(problem, rules, kind, colors), user_of(engine, batch, time_limit)
    sharing, began = Sharing(checkpoint, executor, threads, progress), time.perf_counter()

    def report(plan: Plan[C]) -> Report:
        tally, _ = visited = _carry_out(plan, sharing)
        histogram, found = tally.buckets(), _counterexample("run", plan, visited)
        compared = tally.compared() if user else target.outputs
        seconds, extra = time.perf_counter() - began, dict(tally.extra)
        engines = dict(tally.engines)
        return Report(
            sum(histogram), engines, histogram, seconds, found, extra=extra, compared=compared
        )

    return report(seeded(target, user, cases, seed, start, backends, reference_every))


def target_for(
    problem: str, rules: Rules = BOJ, kind: Kind = "mixed", colors: int | None = None
) -> Target[Any]:
    if (name := _target_name(problem)) == "puyo":
        return PuyoTarget(checked_rules(rules), kind, colors)
    if name != "dice":
        kinds = ("mixed", "deep") if name == "step" else ("mixed",)
        if not isinstance(kind, str) or kind not in kinds:
            raise InputError(f"for {name}, kind must be {' or '.join(kinds)}, not {brief(kind)}")
        return (StepTarget if name == "step" else LegalTarget)(checked_rules(rules), kind, colors)
    if rules != BOJ or kind != "mixed" or colors is not None:
        raise InputError("rules, kind and colors apply to puyo, not to dice")
    return DiceTarget()


def _target_name(word: object) -> str:
    if (name := BY_WORD.get(str(word).lower(), str(word).lower())) in TARGETS:
        return name
    raise InputError(
        f"the problem must be puyo, dice, 11559 or 14499, or legal or step, not {brief(word)}"
    )


def exhaust(
    problem: str = "puyo",
    *,
    width: int | None = None,
    height: int | None = None,
    colors: int | None = None,
    rules: Rules | None = None,
    verify: bool = False,
    game: Game | None = None,
    moves: int | None = None,
    engine: Given = None,
    batch: bool = False,
    time_limit: float = TIME_LIMIT,
    sample: int | None = None,
    seed: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Census:
    """Visit every settled board of a size, or every sequence of 1 to `moves` moves on a game's map.

    With `rules`, the boards stand on the floor of that larger one, at each column in turn. For an
    `engine` they also have the rules' garbage, and stand at the ceiling too. "step" plays each move
    on those boards, "legal" visits every skyline, and "dice" without a `game` takes small maps.
    With `sample`, visit only that many, drawn uniformly from `seed`.

    `engine` is your function or command, as for `run`. It gets every case, up to a difference.
    With `verify`, each board also goes through the flood fill, and each sequence through the
    reference, as all do unless there is an `engine` or a `sample`.

    A run resumes from `checkpoint`, and keeps it up to date; one that other code made is refused.
    `progress` is called with an estimate of the cases that are done.

    Examples:
        >>> census = fuzz.exhaust(width=3, height=3, colors=2)
        >>> census.cases, census.histogram
        (3375, [1555, 1684, 136])
    """
    survey = Survey(user_of(engine, batch, time_limit), bool(verify), sample, seed, checkpoint)
    if batch and not survey.user:
        raise InputError("batch applies only to an engine")
    plan = survey_plan(problem, survey, width, height, colors, rules, game, moves)
    return census_of(plan, Sharing(checkpoint, executor, threads, progress))


def survey_plan(
    problem: str,
    survey: Survey,
    width: int | None,
    height: int | None,
    colors: int | None,
    rules: Rules | None,
    game: Game | None,
    moves: int | None,
) -> Plan[Any]:
    if (name := _target_name(problem)) != "dice":
        if game is not None or moves is not None:
            raise InputError(f"game and moves apply to dice, not to {name}")
        if name != "legal":
            of = survey.of_boards if name == "puyo" else survey.of_moves
            return of(width, height, colors, rules)
        if any(option is not None for option in (width, height, colors)):
            raise InputError("legal takes no width, height or colors: its rules give the skylines")
        return survey.of_skylines(BOJ if rules is None else rules)
    if any(option is not None for option in (width, height, colors, rules)):
        raise InputError("width, height, colors and rules apply to puyo, not to dice")
    return survey.of_small_maps(moves) if game is None else survey.of_walks(game, moves)


def census_of(plan: Plan[C], sharing: Sharing) -> Census:
    began, job = time.perf_counter(), plan.job
    tally, _ = visited = _carry_out(plan, sharing)
    cases, engines = tally.histogram.total(), [engine.name for engine in job.engines(tally)]
    return Census(
        cases,
        dict.fromkeys([job.target.oracle(job.oracle()), *engines], cases),
        tally.buckets(),
        time.perf_counter() - began,
        _counterexample("exhaust", plan, visited),
        {k: plan.target.read(witness) for k, witness in sorted(tally.witnesses.items())},
        sampled="sample" in plan.options,
        compared=tally.compared() if job.user else job.target.verified if engines else (),
        covered="" if visited.failure else plan.covered,
    )


def _carry_out(plan: Plan[C], sharing: Sharing) -> Visited[C]:
    job, told = plan.job, optional_function("progress", sharing.progress)
    path, units = checkpoint_path(sharing.checkpoint), job.steps.stop
    return run_ranges(
        job,
        workers_for(job, sharing.executor, sharing.threads),
        CheckpointFile(path, plan.kind, plan.parameters) if path else None,
        told and (lambda done: told(plan.cases * done // units)),
    )


def _counterexample(function: str, plan: Plan[C], visited: Visited[C]) -> Counterexample | None:
    if not (failure := visited.failure):
        return None
    options = plan.options | dict(failure.options)
    if failure.alone and failure.number is not None:
        options |= {"start": failure.number, "cases": 1}
    replay = replay_line(function, plan.target.name, options, plan.job.user)
    _, what, right, wrong, _ = failure.difference
    oracle, engine = plan.target.oracle(FLOOD), failure.engine.name
    advice = advice_on(plan.target, failure) if plan.job.user else ""
    is_command = isinstance(plan.job.user, UserCommand)
    line = bytes(plan.target.lines(plan.target.batch_of(failure.case))) if is_command else b""
    found = failure.case, engine, oracle, what, right, wrong, replay, failure.alone
    return Counterexample(*found, advice=advice, line=line.decode().rstrip())
