"""Times `dice.solve` beside a plain breadth-first search in C, clearing random 4 x 4 maps."""

import argparse
import statistics

import numpy as np
import workloads
from native import plain_clear
from timing import best_cpu_seconds, figure, machine, print_table

from puyodice import dice

PLAIN, SOLVE = "plain C breadth-first search", "`dice.solve`"


def race(grid: np.ndarray, start: tuple[int, int], rounds: int) -> tuple[int, dict[str, float]]:
    """The length of the answer, and each contestant's seconds."""
    game, goal, filled = dice.Game(grid, start), dice.Goal(clear=True), np.minimum(grid, 1)
    contestants = {
        PLAIN: lambda: plain_clear(grid, start),
        "the same, with 1 for every number but 0": lambda: plain_clear(filled, start),
        SOLVE: lambda: dice.solve(game, goal),
    }
    first, *others = (work() for work in contestants.values())
    if any(answer != first for answer in others):
        raise SystemExit(f"the answers differ for {game!r}")
    return len(first), best_cpu_seconds(contestants, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--maps", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    lengths, times = zip(
        *(race(*workloads.map_to_clear(rng), options.rounds) for _ in range(options.maps)),
        strict=True,
    )

    def row(name: str) -> list[str]:
        ratios = [seconds[name] / seconds[SOLVE] for seconds in times]
        mean = statistics.geometric_mean(seconds[name] for seconds in times)
        spread = f"{figure(min(ratios))} to {figure(max(ratios))}"
        return [name, figure(mean * 1e3), figure(statistics.geometric_mean(ratios)), spread]

    print(machine())
    print(f"answers of {min(lengths)} to {max(lengths)} moves")
    print_table(["geometric means", "ms a map", "times as long", "range"], map(row, times[0]))


if __name__ == "__main__":
    main()
