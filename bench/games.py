"""Times the functions for whole games, on a batch and on one board."""

import argparse
import functools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import workloads
from native import plain_chains
from timing import Work, best_cpu_seconds, figure, machine, print_table

import puyodice
from puyodice import puyo

GAMES = 4096

# Runs in either installation, so it uses only what every release has.
ONE_BOARD = """
import json, time, timeit
import numpy as np
from puyodice import puyo
board = puyo.Board.parse(".YG...\\nRRYG..\\nRYYGG.", rules=puyo.TSU)
cells = np.array([board])
calls = [
    "board.potential(2)", "puyo.expand([board], 'RB')", "puyo.expand(cells, 'RB', rules=puyo.TSU)"
]
timers = {call: timeit.Timer(call, timer=time.process_time, globals=globals()) for call in calls}
print(json.dumps({call: min(timer.repeat(15, 100)) / 100 for call, timer in timers.items()}))
"""


def games_in_play(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Boards, pairs and actions, drawn from all the moves of games of random legal play."""
    boards = np.zeros((GAMES // 8, 13, 6), np.uint8)
    queues, seen = puyo.game_pairs(rng.integers(0, 65_536, len(boards))), []
    for turn in range(128):
        masks = puyo.legal(boards, rules=puyo.TSU)
        seen.append((boards, queues[:, turn], (rng.random(masks.shape) * masks).argmax(axis=1)))
        moved = puyo.step(*seen[-1], rules=puyo.TSU)
        boards, queues = moved.boards[~moved.dead], queues[~moved.dead]
    every = [np.concatenate(arrays) for arrays in zip(*seen, strict=True)]
    chosen = rng.choice(len(every[0]), GAMES, replace=False)
    return every[0][chosen], every[1][chosen], every[2][chosen]


def print_batches(backend: str, rounds: int) -> None:
    rng = np.random.default_rng(0)
    (cells, pairs, actions), ragged = games_in_play(rng), workloads.ragged(rng, GAMES)
    packed, numbers = puyo.pack(cells, rules=puyo.TSU), rng.integers(0, 31, GAMES)
    on_one_core = functools.partial(functools.partial, rules=puyo.TSU, threads=1, backend=backend)
    contestants: dict[str, Work] = {
        "plain C flood fill, ragged boards": lambda: plain_chains(ragged),
        "`legal`, packed": on_one_core(puyo.legal, packed),
        "`step`, packed": on_one_core(puyo.step, packed, pairs, actions),
        "`step`, uint8": on_one_core(puyo.step, cells, pairs, actions),
        "`drop_garbage`, 0 to 30": on_one_core(puyo.drop_garbage, packed, numbers),
        "`expand`, a pair for each board": on_one_core(puyo.expand, packed, pairs),
        "`triggers`, k = 2": on_one_core(puyo.triggers, packed, 2),
        "`potential`, k = 2": on_one_core(puyo.potential, packed, 2),
        "`features`": on_one_core(puyo.features, packed),
        "`game_pairs`, for each seed": lambda: puyo.game_pairs(np.arange(GAMES), threads=1),
    }
    seconds = best_cpu_seconds(contestants, rounds)
    plain = next(iter(seconds.values()))
    print_table(
        [f"{GAMES:,} boards, {backend}", "ns a board", "times the flood fill's rate"],
        ([name, figure(s / GAMES * 1e9), figure(plain / s)] for name, s in seconds.items()),
    )


def print_one_board(baseline: Path | None, rounds: int) -> None:
    # Isolated, so that the other installation cannot pick this one up.
    commands = [[sys.executable], *([[baseline, "-I"]] if baseline else [])]
    runs = [
        [json.loads(subprocess.check_output([*command, "-c", ONE_BOARD])) for command in commands]
        for _ in range(-(-rounds // 3))
    ]
    rows = []
    for call in runs[0][0]:
        now, *before = (min(run[call] for run in each) for each in zip(*runs, strict=True))
        rows.append([f"`{call}`", figure(now * 1e6), *(figure(old / now) for old in before)])
    print_table(["one board", "µs", *(["times the baseline"] if baseline else [])], rows)


def print_own_evaluation(rounds: int) -> None:
    """The values are recorded once and replayed, so that the evaluation itself takes no time."""
    queue, empty, values = puyo.game_pairs(1)[:40], puyo.Board.empty(rules=puyo.TSU), []
    build = functools.partial(puyo.build_chain, empty, queue, width=1000, threads=1)

    def evaluate(boards: np.ndarray) -> np.ndarray:
        found = puyo.features(boards, rules=puyo.TSU)
        links = found["vertical_links"] + found["horizontal_links"]
        values.append(400 * found["trigger_chain"] + 50 * links - 20 * found["bumpiness"])
        return values[-1]

    def replay() -> puyo.Solution:
        recorded = iter(values)
        return build(evaluate=lambda _: next(recorded))

    assert build(evaluate=evaluate) == replay()
    contestants: dict[str, Work] = {
        "built in": build,
        "with `weights`": lambda: build(weights={"bumpiness": -20}),
        "with `evaluate`, outside that function": replay,
    }
    seconds = best_cpu_seconds(contestants, rounds)
    print_table(
        ["`build_chain`, 40 pairs at width 1,000", "ms", "times the built-in search"],
        ([name, figure(s * 1e3), f"{s / seconds['built in']:.2f}"] for name, s in seconds.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default=puyodice.backends()[0], choices=puyodice.backends())
    parser.add_argument("--baseline", type=Path, help="a Python that has another release installed")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    print(machine())
    print_batches(options.backend, options.rounds)
    print_own_evaluation(options.rounds)
    print_one_board(options.baseline, options.rounds)


if __name__ == "__main__":
    main()
