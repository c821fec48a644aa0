"""The built-in searches: how long they take and, in the long studies, how strong they are."""

import functools
import random
import statistics
import time
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import workloads
from native import plain_clear
from timing import Table, Times, Work, best_cpu_seconds, require_equal

from puyodice import dice, puyo, reference

EMPTY = puyo.Board.empty(rules=puyo.TSU)
MOVES = 50
STUDIO = "https://24ik.github.io/pon2/stable/studio/?"
LENGTHS = {"1 to 5": range(1, 6), "6": [6], "7": [7], "8": [8], "9 to 32": range(9, 33)}
SECONDS_A_PUZZLE = 10


def dice_solve() -> Table:
    def race(grid: np.ndarray, start: tuple[int, int]) -> Times:
        game, goal, filled = dice.Game(grid, start), dice.Goal(clear=True), np.minimum(grid, 1)
        contestants: dict[str, Work] = {
            "plain C breadth-first search": lambda: plain_clear(grid, start),
            "the same, with 1 for every number but 0": lambda: plain_clear(filled, start),
            "`dice.solve`": lambda: dice.solve(game, goal),
        }
        for name, work in contestants.items():
            require_equal(name, work(), dice.solve(game, goal))
        return best_cpu_seconds(contestants, rounds=3)

    rng = np.random.default_rng(0)
    maps = [race(*workloads.map_to_clear(rng)) for _ in range(20)]
    means = {name: statistics.geometric_mean(each[name] for each in maps) for name in maps[0]}
    plain = next(iter(means.values()))
    return {
        name: {"ms a map": seconds * 1e3, "times as fast as plain C": plain / seconds}
        for name, seconds in means.items()
    }


def beam() -> Table:
    """The values of `evaluate` are recorded once and replayed, so that it takes no time itself."""
    queue, values = puyo.game_pairs(1)[:40], []
    build = functools.partial(puyo.build_chain, EMPTY, queue, threads=1)

    def evaluate(boards: np.ndarray) -> np.ndarray:
        found = puyo.features(boards, rules=puyo.TSU)
        links = found["vertical_links"] + found["horizontal_links"]
        values.append(400 * found["trigger_chain"] + 50 * links - 20 * found["bumpiness"])
        return values[-1]

    def replay() -> puyo.Solution:
        recorded = iter(values)
        return build(width=1000, evaluate=lambda _: next(recorded))

    assert build(width=1000, evaluate=evaluate) == replay()
    board = puyo.Board(workloads.mid_game(np.random.default_rng(0), 16)[0], rules=puyo.TSU)
    contestants: dict[str, Work] = {
        "`build_chain`, default width": build,
        "`build_chain`, width 1,000": lambda: build(width=1000),
        "the same, with `weights`": lambda: build(width=1000, weights={"bumpiness": -20}),
        "the same, with `evaluate`, outside that function": replay,
        "`rank_moves`, on a mid-game board": lambda: puyo.rank_moves(board, queue[:2], threads=1),
    }
    return {name: {"ms": s * 1e3} for name, s in best_cpu_seconds(contestants, rounds=5).items()}


def queue_of(seed: int) -> list[str]:
    return ["".join(puyo.TSU.colors[code - 1] for code in pair) for pair in puyo.game_pairs(seed)]


def confirm(queue: Sequence[str], moves: Sequence[puyo.Placement], chains: int, score: int) -> None:
    """The reference must allow every move, and fire that chain."""
    rows, fired = str(EMPTY).split(), []
    for pair, move in zip(queue, moves, strict=False):
        assert move in reference.puyo_placements(rows, pair, hidden=1)
        placed = reference.puyo_place(rows, pair, move)
        *chain, rows, _ = reference.puyo_simulate(placed, hidden=1)
        fired.append(chain)
    assert [chains, score] in fired


def building() -> Table:
    def lengths(pairs: int, games: int, width: int | None = None) -> dict[str, float]:
        chains = []
        for queue in map(queue_of, range(1, games + 1)):
            found = puyo.build_chain(EMPTY, queue[:pairs], width=width)
            confirm(queue, found.placements, found.chains, found.score)
            chains.append(found.chains)
        mean = statistics.fmean(chains)
        return {"games": games, "mean chain": mean, "shortest": min(chains), "longest": max(chains)}

    return {
        "40 pairs, default options": lengths(40, 20),
        "128 pairs, width 12,000": lengths(128, 5, width=12_000),
    }


def best_score(queue: Sequence[str]) -> int:
    """A game stops after a chain of ten steps, since too few moves are left to do better."""
    board, moves, score, chains = EMPTY, [], 0, 0
    while len(moves) < MOVES and not board.dead and chains < 10:
        known = queue[len(moves) : len(moves) + 2]
        moves.append(puyo.rank_moves(board, known)[0][0])
        outcome = board.place(known[0], moves[-1]).simulate()
        board = outcome.board
        score, chains = max((score, chains), (outcome.score, outcome.chains))
    confirm(queue, moves, chains, score)
    return score


def playing(games: int = 50) -> Table:
    scores = [best_score(queue_of(seed)) for seed in range(1, games + 1)]
    figures = {
        "games": games,
        "mean score of the best chain": statistics.fmean(scores),
        "standard error": statistics.stdev(scores) / games**0.5,
        "games that reach 100,000": sum(score >= 100_000 for score in scores),
    }
    return {"`rank_moves`, default options": figures}


def tsu_puzzles(book: Path) -> Iterator[puyo.Puzzle]:
    """The puzzles of pon2's book that have Tsu's rules. The few boards that float are settled."""
    files = sorted(book.glob("*.toml"))
    if not files:
        raise SystemExit(f"{book} holds no .toml file")
    for file in files:
        for entry in tomllib.loads(file.read_text(encoding="utf-8"))["entries"]:
            if "field=0_" in entry["query"]:
                yield puyo.Puzzle.from_url(STUDIO + entry["query"], settle=True)


def pairs_in(puzzle: puyo.Puzzle) -> int:
    return sum(isinstance(step, str) for step in puzzle.queue)


def puzzles(book: Path) -> Table:
    def search(puzzle: puyo.Puzzle) -> Work:
        return lambda: list(puyo.solve(*puzzle, threads=1))

    every, rng, table = list(tsu_puzzles(book)), random.Random(0), {}
    for pairs in (1, 2, 4, 6):
        drawn = rng.sample([puzzle for puzzle in every if pairs_in(puzzle) == pairs], 12)
        seconds = best_cpu_seconds(
            {str(i): search(p) for i, p in enumerate(drawn)}, rounds=2
        ).values()
        table[f"{pairs} pair{'s' * (pairs > 1)}"] = {
            "ms, geometric mean": statistics.geometric_mean(seconds) * 1e3,
            "quickest": min(seconds) * 1e3,
            "slowest": max(seconds) * 1e3,
        }
    return table


def attempt(puzzle: puyo.Puzzle, **options: Any) -> tuple[bool, bool]:
    """Whether a solution was found in time, and whether the search ended."""
    deadline, solved = time.process_time() + SECONDS_A_PUZZLE, False

    def watch(_: float) -> None:
        if time.process_time() > deadline:
            raise TimeoutError

    try:
        for _ in puyo.solve(*puzzle, threads=1, progress=watch, **options):
            solved = True
    except TimeoutError:
        return solved, False
    return solved, True


def whole_book(book: Path) -> Table:
    results = []
    for puzzle in tsu_puzzles(book):
        solved, ended = attempt(puzzle)
        rescued = not (solved or ended) and attempt(puzzle, prove=False)[0]
        results.append((pairs_in(puzzle), solved, ended, rescued))

    def counts(wanted: Callable[[int], bool]) -> dict[str, float]:
        chosen = [result for result in results if wanted(result[0])]
        solved, ended = (sum(result[i] for result in chosen) for i in (1, 2))
        return {"puzzles": len(chosen), "solved": solved, "searched to the end": ended}

    table = {f"{name} pairs": counts(lengths.__contains__) for name, lengths in LENGTHS.items()}
    table["all"] = counts(lambda _: True) | {"more without proof": sum(r[3] for r in results)}
    return table
