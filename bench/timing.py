"""Timing contestants side by side, and the table of figures that a benchmark returns."""

import time
from collections.abc import Callable, Mapping

import numpy as np

Work = Callable[[], object]
Times = dict[str, float]
Table = dict[str, dict[str, float | list[float] | str]]
"""For each row, the figure in each column. A list has one number for each workload."""

ROUNDS = 9
TURN_SECONDS = 0.02


def best_seconds(
    contestants: Mapping[str, Work],
    rounds: int = ROUNDS,
    clock: Callable[[], float] = time.perf_counter,
) -> Times:
    """The best time of each. They take turns, so that a busy spell on the machine hits them all."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, work in contestants.items():
            turn_ends = clock() + TURN_SECONDS
            while (began := clock()) < turn_ends:
                work()
                best[name] = min(best[name], clock() - began)
    return best


def best_cpu_seconds(contestants: Mapping[str, Work], rounds: int = ROUNDS) -> Times:
    """For work on one thread of this process, which other programs then disturb less."""
    return best_seconds(contestants, rounds, time.process_time)


def nanoseconds(contestants: Mapping[str, Work], cases: int, rounds: int = ROUNDS) -> Times:
    """The best CPU time of each, for one of its cases."""
    return {name: s / cases * 1e9 for name, s in best_cpu_seconds(contestants, rounds).items()}


def require_equal(name: str, actual: object, expected: object) -> None:
    if not np.array_equal(actual, expected):
        raise SystemExit(f"{name} gave other answers")


def race(contestants: Mapping[str, Work], cases: int, rounds: int = ROUNDS) -> Times:
    """As `nanoseconds`, for contestants whose answers must be equal."""
    expected = next(iter(contestants.values()))()
    for name, work in contestants.items():
        require_equal(name, work(), expected)
    return nanoseconds(contestants, cases, rounds)


def with_ratios(unit: str, workloads: list[Times], *baselines: str | None) -> Table:
    """Each contestant's times, and how many times as fast it is as each baseline that ran."""
    return {
        name: {unit: [times[name] for times in workloads]}
        | {
            f"times as fast as {baseline}": [times[baseline] / times[name] for times in workloads]
            for baseline in baselines
            if baseline
        }
        for name in workloads[0]
    }
