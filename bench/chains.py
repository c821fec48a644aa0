"""How strong `build_chain` and `rank_moves` are for their time. docs/chains.md has the results.

    python bench/chains.py build                 # 40 known pairs of the game seeds 1 to 20
    python bench/chains.py build --pairs 128 --width 100000 --games 3
    python bench/chains.py play                  # 50 games of 50 moves, with two pairs known

Time is CPU time on one thread, also given in plain flood fills of a full board, which are timed
before every game. Every game is played again on the reference.
"""

import argparse
import statistics
import time
from collections.abc import Sequence

import numpy as np
from native import plain_chains
from timing import machine, print_table
from workloads import full

import puyodice
from puyodice import puyo, reference

EMPTY = puyo.Board.empty(rules=puyo.TSU)
FULL_BOARDS = full(np.random.default_rng(0), 4096)
MOVES = 50
Game = tuple[list[puyo.Placement], int, int]  # The moves, and the best chain's length and score.


def flood_fill_seconds() -> float:
    plain_chains(FULL_BOARDS[:1])
    began = time.process_time()
    plain_chains(FULL_BOARDS)
    return (time.process_time() - began) / len(FULL_BOARDS)


def build(queue: Sequence[str], options: argparse.Namespace) -> Game:
    found = puyo.build_chain(EMPTY, queue[: options.pairs], width=options.width, threads=1)
    return list(found.placements), found.chains, found.score


def play(queue: Sequence[str], _: argparse.Namespace) -> Game:
    """A game stops after ten steps or more, since too few moves are left to do better."""
    board, moves, score, chains = EMPTY, [], 0, 0
    while len(moves) < MOVES and not board.dead and chains < 10:
        known = queue[len(moves) : len(moves) + 2]
        moves.append(puyo.rank_moves(board, known, threads=1)[0][0])
        outcome = board.place(known[0], moves[-1]).simulate()
        board = outcome.board
        score, chains = max((score, chains), (outcome.score, outcome.chains))
    return moves, chains, score


def on_the_reference(queue: Sequence[str], moves: list[puyo.Placement]) -> list[tuple[int, int]]:
    rows, fired = str(EMPTY).split(), []
    for pair, move in zip(queue, moves, strict=False):
        assert move in reference.puyo_placements(rows, pair, hidden=1)
        placed = reference.puyo_place(rows, pair, move)
        chains, score, rows, _ = reference.puyo_simulate(placed, hidden=1)
        fired.append((chains, score))
    return fired


def main(options: argparse.Namespace) -> None:
    print(f"{machine()}, {puyodice.backends()[0]}")
    rows = []
    for seed in range(options.first, options.first + options.games):
        pairs = puyo.game_pairs(seed).tolist()
        queue = ["".join(puyo.TSU.colors[code - 1] for code in pair) for pair in pairs]
        unit, began = flood_fill_seconds(), time.process_time()
        moves, chains, score = (play if options.job == "play" else build)(queue, options)
        seconds = (time.process_time() - began) / (len(moves) if options.job == "play" else 1)
        assert (chains, score) in on_the_reference(queue, moves)
        rows.append((chains, score, len(moves), seconds, seconds / unit))
        print(f"seed {seed}: {chains} chains, {score:,} points, {len(moves)} moves, ", end="")
        print(f"{seconds:.3f} s, {seconds / unit:,.0f} flood fills", flush=True)

    each = " a move" if options.job == "play" else ""
    formats = [".2f", ",.0f", ".1f", ".3f", ",.0f"]
    print_table(
        ["", "chain", "score", "moves", f"seconds{each}", f"flood fills{each}"],
        (
            [name, *map(format, map(summary, zip(*rows, strict=True)), formats)]
            for name, summary in [("mean", statistics.mean), ("least", min), ("most", max)]
        ),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["build", "play"])
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--games", type=int)
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--width", type=int)
    given = parser.parse_args()
    given.games = given.games or (50 if given.job == "play" else 20)
    main(given)
