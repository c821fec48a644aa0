"""Generators, `fuzz.run` and samples against their yardsticks, in CPU time on one core."""

import time

import numpy as np
import workloads
from native import plain_chains
from timing import Work, figure, machine, print_table

import puyodice
from puyodice import fuzz, puyo

CASES = 1 << 20
DEEP = 1 << 13
SEED = 2026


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


def main() -> None:
    print(f"{machine()}, {puyodice.backends()[0]}")
    rows = [
        deep("`BOJ`", puyo.BOJ),
        deep("`TSU`", puyo.TSU),
        deep("4 colours", puyo.Rules(colors="RGBP")),
        *mixed(),
        *(sample(*size) for size in [(6, 12, 5), (6, 12, 4), (4, 4, 3)]),
    ]
    print_table(["work / yardstick", "ns a board", "yardstick", "ratio", "target"], rows)


if __name__ == "__main__":
    main()
