"""The generators, `fuzz.run` and `exhaust`, each beside a yardstick."""

import functools
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import workloads
from native import PLAIN, plain_chains
from timing import Table, Work, best_cpu_seconds, best_seconds, with_ratios

from puyodice import dice, fuzz, puyo

CASES = 1 << 20
DEEP = 1 << 13
SEED = 2026
SIZE = {"width": 4, "height": 4, "colors": 3}
AT_ONCE = 1 << 16


def census() -> Table:
    sample = workloads.small(np.random.default_rng(0))
    visit = functools.partial(fuzz.exhaust, **SIZE, threads=1)
    plain, ours = best_cpu_seconds({PLAIN: lambda: plain_chains(sample), "ours": visit}).values()
    times = {PLAIN: plain / len(sample) * 1e9, "`fuzz.exhaust`": ours / visit().cases * 1e9}
    return with_ratios("ns a board", [times], PLAIN)


def beside(
    name: str,
    work: Work,
    cases: int,
    label: str,
    yardstick: Work,
    its_cases: int = 0,
    rounds: int = 5,
) -> Table:
    ours, theirs = best_cpu_seconds({name: work, label: yardstick}, rounds).values()
    ours, theirs = ours / cases, theirs / (its_cases or cases)
    return {name: {"ns a case": ours * 1e9, "times as long": ours / theirs, "as": label}}


def count_chains(boards: np.ndarray | puyo.Packed) -> np.ndarray:
    return puyo.chains(boards, threads=1)


def deep(name: str, rules: puyo.Rules) -> Table:
    full = workloads.full(np.random.default_rng(SEED), DEEP)
    return beside(
        f"drawing `deep` boards, {name}",
        lambda: puyo.random_boards(DEEP, seed=SEED, kind="deep", rules=rules, threads=1),
        DEEP,
        "plain C on a full board",
        lambda: plain_chains(full),
    )


def mixed() -> Table:
    def run() -> None:
        fuzz.run("puyo", cases=CASES, seed=SEED, engine=count_chains, batch=True).check()

    make = functools.partial(puyo.random_boards, CASES, seed=SEED, threads=1)
    count = functools.partial(count_chains, make())
    return {
        **beside("drawing `mixed` boards", make, CASES, "`puyo.chains` on them", count),
        **beside("`fuzz.run` of `puyo.chains`", run, CASES, "that function alone", count),
    }


def every_board() -> Table:
    """The function alone is timed on 64 slices, spread evenly over the space."""
    boards = puyo.all_boards(**SIZE)
    count = functools.partial(puyo.chains, rules=boards.rules, threads=1)
    slices = [boards[at : at + AT_ONCE] for at in range(0, boards.size, boards.size // 64)][:64]
    return beside(
        "`exhaust` of `puyo.chains`, 4x4 with 3 colours",
        lambda: fuzz.exhaust(**SIZE, engine=count, batch=True).check(),
        boards.size,
        "that function alone",
        lambda: [count(part) for part in slices],
        its_cases=64 * AT_ONCE,
        rounds=2,
    )


def every_walk(side: int, moves: int = 10) -> Table:
    grids, starts, _ = dice.random_games(1, seed=SEED, shape=(side, side))
    game, walks = dice.Game(grids[0], starts[0]), dice.all_walks(moves)
    maps, places = (array.repeat(walks.size // 256 + 1, axis=0) for array in (grids, starts))
    parts = np.array_split(walks[:], 256)
    roll = functools.partial(dice.run, threads=1)
    return beside(
        f"`exhaust` of `dice.run`, {moves} moves on {side}x{side}",
        lambda: fuzz.exhaust("dice", game=game, moves=moves, engine=roll, batch=True).check(),
        walks.size,
        "that function alone",
        lambda: [len(roll(maps[: len(part)], places[: len(part)], part)) for part in parts],
    )


def sample(width: int, height: int, colors: int) -> Table:
    rng, size = np.random.default_rng(SEED), {"width": width, "height": height, "colors": colors}
    weights = float(colors) ** np.arange(height + 1)
    heights = rng.choice(height + 1, (CASES, 1, width), p=weights / weights.sum())
    cells = rng.integers(1, colors + 1, (CASES, height, width), np.uint8)
    cells *= np.arange(height)[:, None] >= height - heights
    packed = puyo.pack(cells, rules=puyo.Rules(width=width, height=height))
    return beside(
        f"a sample of {height}x{width} boards with {colors} colours",
        lambda: fuzz.exhaust(**size, sample=4 * CASES, seed=SEED, threads=1),
        4 * CASES,
        "`puyo.chains` on such boards, packed",
        lambda: [count_chains(packed) for _ in range(4)],
    )


def one_core() -> Table:
    return {
        **deep("`BOJ`", puyo.BOJ),
        **deep("`TSU`", puyo.TSU),
        **mixed(),
        **every_board(),
        **every_walk(4),
        **every_walk(20),
        **sample(6, 12, 5),
        **sample(4, 4, 3),
    }


def long_run(executor: Executor | None = None) -> None:
    fuzz.run("puyo", cases=8 * CASES, engine=count_chains, batch=True, executor=executor).check()


def long_sample(executor: Executor | None = None) -> None:
    size = {"width": 6, "height": 12, "colors": 5, "sample": 8 * CASES}
    fuzz.exhaust(**size, engine=count_chains, batch=True, executor=executor).check()


def two_cores() -> Table:
    def speed_ups(run: Callable[..., None]) -> dict[str, float]:
        with ProcessPoolExecutor(2) as processes, ThreadPoolExecutor(2) as threads:
            works = {
                "one": run,
                "speed-up on two threads": lambda: run(threads),
                "on two processes": lambda: run(processes),
                "of two separate runs": lambda: list(processes.map(run, [None, None])),
            }
            seconds = best_seconds(works, rounds=3)
        one = seconds.pop("one")
        seconds["of two separate runs"] /= 2
        return {name: one / each for name, each in seconds.items()}

    return {"`fuzz.run`": speed_ups(long_run), "`exhaust`, a sample": speed_ups(long_sample)}
