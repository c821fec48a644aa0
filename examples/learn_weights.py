"""Learns weights for `build_chain` from nothing, by nudging them at random and keeping what helps.

python examples/learn_weights.py [ROUNDS]
"""

import sys

import numpy as np

from puyodice import puyo

EMPTY = puyo.Board.empty(rules=puyo.TSU)
NAMES = list(puyo.features(EMPTY))
PAIRS, WIDTH = 30, 16
REPORTED_SEEDS, TRAINING_SEEDS = range(100), range(1000, 65_536)


def named(weights: np.ndarray) -> dict[str, int]:
    return dict(zip(NAMES, weights.round().astype(int).tolist(), strict=True))


def chain(weights: dict[str, int], seed: int) -> int:
    queue = puyo.game_pairs(seed)[:PAIRS]
    return puyo.build_chain(EMPTY, queue, width=WIDTH, weights=weights, threads=1).chains


def learn(rounds: int) -> dict[str, int]:
    rng, weights = np.random.default_rng(0), np.zeros(len(NAMES))
    for rate in np.geomspace(0.1, 0.01, rounds):
        nudge, seed = 30 * rng.normal(size=len(NAMES)), TRAINING_SEEDS[rng.integers(60_000)]
        gain = chain(named(weights + nudge), seed) - chain(named(weights - nudge), seed)
        weights = np.clip(weights + rate * gain / 2 * nudge, -1000, 1000)
    return named(weights)


if __name__ == "__main__":
    learned = learn(int(sys.argv[1]) if sys.argv[1:] else 3000)
    print(learned)
    for name, weights in [
        ("zeros", dict.fromkeys(NAMES, 0)),
        ("learned", learned),
        ("default", {}),
    ]:
        print(f"{name}: mean chain {np.mean([chain(weights, s) for s in REPORTED_SEEDS]):.1f}")
