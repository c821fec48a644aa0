"""Generators, `fuzz.run` and `exhaust` against their yardsticks, in CPU time on one core.

The last table needs two idle cores.
"""

import functools
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import workloads
from native import plain_chains
from timing import Work, best_seconds, figure, machine, print_table

import puyodice
from puyodice import dice, fuzz, puyo

CASES = 1 << 20
DEEP = 1 << 13
SEED = 2026
SIZE = {"width": 4, "height": 4, "colors": 3}
AT_ONCE = 1 << 16


def cpu_seconds(works: list[Work], rounds: int = 5) -> list[float]:
    """The best of each. They take turns, so that a busy spell on the machine hits them all."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for i, work in enumerate(works):
            began = time.process_time()
            work()
            best[i] = min(best[i], time.process_time() - began)
    return best


def row(name: str, count: int, work: Work, yardstick: Work, target: str) -> list[str]:
    ours, theirs = cpu_seconds([work, yardstick])
    times = [figure(seconds / count * 1e9) for seconds in (ours, theirs)]
    return [name, *times, figure(ours / theirs), target]


def count_chains(boards: np.ndarray | puyo.Packed) -> np.ndarray:
    return puyo.chains(boards, threads=1)


def deep(name: str, rules: puyo.Rules) -> list[str]:
    full = workloads.full(np.random.default_rng(SEED), DEEP)
    return row(
        f"`deep`, {name} / the plain flood fill of a full board",
        DEEP,
        lambda: puyo.random_boards(DEEP, seed=SEED, kind="deep", rules=rules, threads=1),
        lambda: plain_chains(full),
        "3",
    )


def mixed() -> list[list[str]]:
    boards = puyo.random_boards(CASES, seed=SEED)

    def run() -> None:
        fuzz.run("puyo", cases=CASES, seed=SEED, engine=count_chains, batch=True).check()

    def make() -> None:
        puyo.random_boards(CASES, seed=SEED, threads=1)

    return [
        row("`random_boards` / `puyo.chains`", CASES, make, lambda: count_chains(boards), ""),
        row(
            "`fuzz.run` of `puyo.chains` / that alone",
            CASES,
            run,
            lambda: count_chains(boards),
            "6",
        ),
    ]


def sample(width: int, height: int, colors: int) -> list[str]:
    rng, size = np.random.default_rng(SEED), {"width": width, "height": height, "colors": colors}
    weights = float(colors) ** np.arange(height + 1)
    heights = rng.choice(height + 1, (CASES, 1, width), p=weights / weights.sum())
    cells = rng.integers(1, colors + 1, (CASES, height, width), np.uint8)
    cells *= np.arange(height)[:, None] >= height - heights
    packed = puyo.pack(cells, rules=puyo.Rules(width=width, height=height))
    return row(
        f"a sample of {height}x{width}, {colors} colours / `puyo.chains`, packed",
        4 * CASES,
        lambda: fuzz.exhaust(**size, sample=4 * CASES, seed=SEED, threads=1),
        lambda: [count_chains(packed) for _ in range(4)],
        "3",
    )


def every_board(rules: puyo.Rules | None) -> list[str]:
    """The function alone is timed on 64 slices, spread evenly over the space."""
    boards = puyo.all_boards(**SIZE, rules=rules)
    count = functools.partial(puyo.chains, rules=boards.rules, threads=1)
    slices = [boards[at : at + AT_ONCE] for at in range(0, boards.size, boards.size // 64)][:64]
    cases = boards.size * (boards.rules.width - 3)
    ours, theirs = cpu_seconds(
        [
            lambda: fuzz.exhaust(**SIZE, rules=rules, engine=count, batch=True).check(),
            lambda: [count(part) for part in slices],
        ],
        rounds=1 if rules else 2,
    )
    ours, theirs = ours / cases * 1e9, theirs / (64 * AT_ONCE) * 1e9
    name = f"`exhaust` of 4x4, 3 colours{', in 12x6' if rules else ''}, of `puyo.chains`"
    return [f"{name} / that alone", figure(ours), figure(theirs), figure(ours / theirs), "4"]


def every_walk(side: int, moves: int = 10) -> list[str]:
    grids, starts, _ = dice.random_games(1, seed=SEED, shape=(side, side))
    game, walks = dice.Game(grids[0], starts[0]), dice.all_walks(moves)
    maps, places = (array.repeat(walks.size // 256 + 1, axis=0) for array in (grids, starts))
    parts = np.array_split(walks[:], 256)
    roll = functools.partial(dice.run, threads=1)
    return row(
        f"`exhaust` of {moves} moves on {side}x{side}, of `dice.run` / that alone",
        walks.size,
        lambda: fuzz.exhaust("dice", game=game, moves=moves, engine=roll, batch=True).check(),
        lambda: [len(roll(maps[: len(part)], places[: len(part)], part)) for part in parts],
        "4",
    )


def long_run(executor: Executor | None = None) -> None:
    fuzz.run("puyo", cases=8 * CASES, engine=count_chains, batch=True, executor=executor).check()


def long_sample(executor: Executor | None = None) -> None:
    size = {"width": 6, "height": 12, "colors": 5, "sample": 8 * CASES}
    fuzz.exhaust(**size, engine=count_chains, batch=True, executor=executor).check()


def two_cores(name: str, run: Callable[..., None]) -> list[str]:
    with ProcessPoolExecutor(2) as processes, ThreadPoolExecutor(2) as threads:
        works = {
            "one": run,
            "threads": lambda: run(threads),
            "processes": lambda: run(processes),
            "separate": lambda: list(processes.map(run, [None, None])),
        }
        one, *shared, separate = best_seconds(works, rounds=5).values()
    return [name, *(f"{one / seconds:.2f}" for seconds in (*shared, separate / 2)), "1.7"]


def main() -> None:
    print(f"{machine()}, {puyodice.backends()[0]}")
    rows = [
        deep("`BOJ`", puyo.BOJ),
        deep("`TSU`", puyo.TSU),
        deep("4 colours", puyo.Rules(colors="RGBP")),
        *mixed(),
        *(every_board(rules) for rules in (None, puyo.BOJ)),
        *(every_walk(side) for side in (4, 20)),
        *(sample(*size) for size in [(6, 12, 5), (6, 12, 4), (4, 4, 3)]),
    ]
    print_table(["work / yardstick", "ns a case", "yardstick", "ratio", "target"], rows)
    print_table(
        ["two cores / one", "threads", "processes", "two separate runs", "target"],
        [two_cores("`fuzz.run`", long_run), two_cores("`exhaust`, a sample", long_sample)],
    )


if __name__ == "__main__":
    main()
