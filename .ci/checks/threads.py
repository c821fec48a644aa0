"""On free-threaded Python, threads share values, and nothing turns the GIL on."""

import importlib
import pkgutil
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import puyodice
from puyodice import dice, puyo

THREADS = 8


def make_values() -> tuple[list[puyo.Board], puyo.Packed, list[puyo.Outcome], list[dice.Game]]:
    cells = puyo.random_boards(400, seed=0, rules=puyo.TSU)
    boards = [puyo.Board(each, rules=puyo.TSU) for each in cells]
    games = [dice.random_game(seed=0, index=index) for index in range(40)]
    return boards, puyo.pack(boards), [board.simulate() for board in boards], games


def use(
    boards: list[puyo.Board],
    packed: puyo.Packed,
    outcomes: list[puyo.Outcome],
    games: list[dice.Game],
) -> list[object]:
    return [
        [(b.chains(), b.simulate().score, b.placements("RG"), hash(b)) for b in boards],
        [[step.board for step in outcome.steps] for outcome in outcomes],
        [puyo.chains(packed, backend=name).tolist() for name in puyodice.backends()],
        puyo.expand(packed, "RG").score.tolist(),
        [game.run().tops for game in games],
    ]


def use_together(values: tuple, start: Barrier) -> list[object]:
    start.wait()
    return use(*values)


for module in pkgutil.walk_packages(
    importlib.import_module("puyodice._core").__path__, "puyodice._core."
):
    importlib.import_module(module.name)
assert not sys._is_gil_enabled(), "the GIL is on"

expected = use(*make_values())
with ThreadPoolExecutor(THREADS) as pool:
    for _ in range(10):
        # Fresh values, so that the threads race to fill whatever is computed on first use.
        shared = make_values(), Barrier(THREADS)
        futures = [pool.submit(use_together, *shared) for _ in range(THREADS)]
        assert all(future.result() == expected for future in futures)
assert not sys._is_gil_enabled(), "the GIL is on"
print(f"{THREADS} threads agreed, with the GIL off")
