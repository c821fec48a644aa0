"""Times `solve` on puzzles drawn from pon2's book, beside another puyodice and pon2 itself.

python bench/solve.py PON2/assets/grimoire --older PYTHON [--peer PROGRAM]

PYTHON has the older puyodice. PROGRAM reads lines of a number of repeats and a puzzle's query. For
each it prints how many solutions pon2 finds, and the CPU seconds of one repeat.
"""

import argparse
import math
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from book import STUDIO, pairs_in, timed_search, tsu_entries
from timing import figure, machine, print_table

import puyodice
from puyodice import InputError, puyo

# Trees this small can be searched to the end by all three.
SMALL_TREE = 15_000_000
LONG_SECONDS = 4
REPEATS = {1: 500, 2: 50}


def seconds_here(url: str, repeats: int, limit: float, **options: int) -> tuple[int, float, bool]:
    """Solutions, CPU seconds, and whether those are scaled up from the share done at `limit`."""
    puzzle = puyo.Puzzle.from_url(url)
    if repeats == 1:
        run = timed_search(puzzle, limit, **options)
        return run.solutions, run.seconds / run.share, run.share < 1
    solutions, began = len(list(puyo.solve(*puzzle))), time.process_time()
    for _ in range(repeats):
        list(puyo.solve(*puzzle))
    return solutions, (time.process_time() - began) / repeats, False


def seconds_of(command: list[str], line: str) -> tuple[int, float, bool]:
    output = subprocess.run(command, input=line, capture_output=True, text=True, check=True).stdout
    solutions, seconds, *scaled = output.split()
    return int(solutions), float(seconds), scaled == ["True"]


def plain_puzzles(folder: Path) -> list[tuple[int, str, puyo.Puzzle]]:
    """Those that the older puyodice can express too."""
    plain = []
    for number, query in tsu_entries(folder):
        try:
            puzzle = puyo.Puzzle.from_url(STUDIO + query)
        except InputError:
            continue
        is_plain = not (puzzle.board.rules.hard or puzzle.goal.measure)
        if is_plain and len(pairs_in(puzzle)) == len(puzzle.queue):
            plain.append((number, query, puzzle))
    return plain


def tree_size(puzzle: puyo.Puzzle) -> int:
    return math.prod(11 if pivot == child else 22 for pivot, child in puzzle.queue)


def compare(name: str, puzzles: list, older: list[str], peer: list[str], limit: float) -> None:
    rows, ratios = [], []
    for number, query, puzzle in puzzles:
        url, repeats = puzzle.to_url(), REPEATS.get(len(puzzle.queue), 1)
        here, by_peer = [], []
        for _ in range(5 if repeats > 1 else 1):  # In turns, so that a busy spell hits both.
            here.append(seconds_here(url, repeats, limit, threads=1))
            by_peer += [seconds_of(peer, f"{repeats} {query}\n")] if peer else []
        runs = [min(here), seconds_of(older, f"{url} {repeats} {limit}"), *sorted(by_peer)[:1]]
        if len({solutions for solutions, _, scaled in runs if not scaled}) > 1:
            print(f"They differ on the solutions of puzzle {number}: {runs}")
        ratios.append([seconds / runs[0][1] for _, seconds, _ in runs[1:]])
        times = [f"{1000 * seconds:,.3f}{'*' * scaled}" for _, seconds, scaled in runs]
        rows.append([str(number), str(len(puzzle.queue)), *times])
    means = [f"{figure(statistics.geometric_mean(each))} x" for each in zip(*ratios, strict=True)]
    header = [name, "pairs", "ms here", "older", *["pon2"] * bool(peer)]
    print_table(header, [*rows, ["geometric mean", "", "", *means]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--older", required=True)
    parser.add_argument("--peer")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    older, peer = [arguments.older, "-E", __file__], [arguments.peer] * bool(arguments.peer)
    plain, rng = plain_puzzles(arguments.folder), random.Random(arguments.seed)

    def drawn(count: int, pairs: int, most_paths: float = math.inf) -> list:
        fitting = [p for p in plain if len(p[2].queue) == pairs and tree_size(p[2]) <= most_paths]
        return rng.sample(fitting, count)

    print(f"{machine()}, {puyodice.backends()[0]}. * Scaled up from {LONG_SECONDS} seconds.")
    compare("one pair", drawn(6, 1), older, peer, math.inf)
    compare("two pairs", drawn(6, 2), older, peer, math.inf)
    compare("long", drawn(4, 6) + drawn(4, 7) + drawn(4, 8), older, [], LONG_SECONDS)
    compare("to the end", drawn(5, 6, SMALL_TREE), older, peer, math.inf)


if __name__ == "__main__":
    if sys.argv[1:]:
        main()
    else:  # As the older puyodice.
        url, repeats, limit = input().split()
        print(*seconds_here(url, int(repeats), float(limit)))
