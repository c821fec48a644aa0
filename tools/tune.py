"""Tunes the weights in puyo/_search/weights.py, starting from those that are there.

    python tools/tune.py length --rounds 6000

Each round plays one game twice with a narrow beam, with the weights pushed a random way and the
opposite way, and moves them towards the better. It prints the new weights as JSON. The games'
seeds start at 1,000, above those of the studies in bench/.
"""

import argparse
import json
import sys

import numpy as np

from puyodice import puyo
from puyodice.puyo._search import weights
from puyodice.puyo._search.beam import BoardBeam

EMPTY = puyo.Board.empty(rules=puyo.TSU)
NAMES = list(weights.FOR_LENGTH)
FIRST_SEED = 1000
POINTS_OF_A_STEP = 16_000
# How far each weight is pushed, where that is not 14.
PUSH = {
    **{"spread": 5, "bumpiness": 8, "rest_bumpiness": 8},
    **{"puyos": 20, "walled_off": 20, "danger": 25},
    **{
        "trigger_chain": 40,
        "second_key": 40,
        "third_key": 40,
        "trigger_at_wall": 30,
        "no_trigger": 0,
    },
    **{"inherited": 50, "on_trigger": 60, "beside_trigger": 40, "burn": 120, "trigger_keys": 0},
}


def result(table: np.ndarray, seed: int, options: argparse.Namespace) -> float:
    """The best chain of one game, in steps."""
    queue = puyo.game_pairs(seed)[: options.pairs].tolist()
    for_length = options.aim == "length"
    rounded = dict(zip(NAMES, table.round().astype(int).tolist(), strict=True))
    beam = BoardBeam(EMPTY, options.width, rounded, queue=queue if for_length else None)
    fired = [beam.advance(pair).fired for pair in queue]
    if for_length:
        return max(chain.chains for chain in fired)
    return max(chain.score for chain in fired) / POINTS_OF_A_STEP


def tune(options: argparse.Namespace) -> np.ndarray:
    rng = np.random.default_rng(options.seed)
    start = weights.FOR_LENGTH if options.aim == "length" else weights.FOR_SCORE
    table = np.array([start[name] for name in NAMES], float)
    sizes = np.array([[PUSH.get(name, 14)] for name in NAMES])
    results = []
    for done, rate in enumerate(np.geomspace(options.rate, options.rate / 4, options.rounds), 1):
        # The early and the late value of a weight mostly move together.
        push = sizes * (0.8 * rng.normal(size=sizes.shape) + 0.8 * rng.normal(size=table.shape))
        seed = int(rng.integers(FIRST_SEED, 65_536))
        forth, back = result(table + push, seed, options), result(table - push, seed, options)
        table += rate * np.clip(forth - back, -4, 4) / 2 * push
        results += [forth, back]
        if done % 500 == 0:
            print(f"round {done}: {np.mean(results[-1000:]):.2f}", file=sys.stderr, flush=True)
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aim", choices=["length", "score"])
    parser.add_argument("--rounds", type=int, default=6000)
    parser.add_argument("--width", type=int, default=32)
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--rate", type=float, default=0.02)
    parser.add_argument("--seed", type=int, default=0)
    tuned = tune(parser.parse_args()).round().astype(int).tolist()
    print(json.dumps(dict(zip(NAMES, tuned, strict=True))))
