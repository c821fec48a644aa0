"""The Gymnasium environments beside the plain flood fill."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import workloads
from native import PLAIN, plain_chains
from timing import ROUNDS, Table, with_ratios

import puyodice

ENVIRONMENT = "puyodice.env:puyodice/Puyo-v0"
GAMES, STEPS, SINGLE_STEPS = 4096, 100, 2000

Trial = Callable[[], float]
"""Runs once, and gives its seconds for each board or move."""


def random_actions(rng: np.random.Generator, masks: np.ndarray) -> np.ndarray:
    return (rng.random(masks.shape, np.float32) + masks).argmax(axis=-1)


def quick_random_actions(rng: np.random.Generator, masks: np.ndarray) -> np.ndarray:
    """As uniform, but only the games whose first draw is illegal look at their whole mask."""
    actions = rng.integers(0, 24, len(masks))
    again = np.flatnonzero(masks.ravel()[24 * np.arange(len(masks)) + actions] == 0)
    actions[again] = random_actions(rng, masks[again])
    return actions


def seconds_each(work: Callable[[], object], count: int) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) / count


def vector(*, choosing: bool = False, **options: Any) -> Trial:
    """Games of all ages, resets included. Unless `choosing`, the actions are drawn beforehand."""
    import gymnasium  # The other benchmarks run without this extra.

    envs, rng = gymnasium.make_vec(ENVIRONMENT, GAMES, **options), np.random.default_rng(1)

    def play(steps: int) -> list[np.ndarray]:
        played, masks = [], envs.action_masks()
        for _ in range(steps):
            played.append(quick_random_actions(rng, masks))
            masks = envs.step(played[-1])[-1]["action_mask"]
        return played

    envs.reset(seed=1)
    play(150)
    start, actions = envs.get_state(), play(STEPS)
    end = envs.get_state()

    def repeat() -> None:
        for action in actions:
            _held = envs.step(action)  # A learner still holds one result while the next is made.

    def trial() -> float:
        envs.set_state(start)
        seconds = seconds_each((lambda: play(STEPS)) if choosing else repeat, GAMES * STEPS)
        assert choosing or envs.get_state() == end
        return seconds

    return trial


def single() -> Trial:
    """Every reset deals the same pairs, so the games can be recorded first."""
    import gymnasium

    env, rng, games = gymnasium.make(ENVIRONMENT).unwrapped, np.random.default_rng(1), []
    while sum(map(len, games)) < SINGLE_STEPS:
        info, ended = env.reset(seed=1)[1], []
        games.append([])
        while not any(ended):
            games[-1].append(int(random_actions(rng, info["action_mask"])))
            _, _, *ended, info = env.step(games[-1][-1])

    def repeat() -> None:
        for game in games:
            env.reset(seed=1)
            for action in game:
                env.step(action)

    return lambda: seconds_each(repeat, sum(map(len, games)))


def steps() -> Table:
    boards = workloads.ragged(np.random.default_rng(1))
    trials: dict[str, Trial] = {
        PLAIN: lambda: seconds_each(lambda: plain_chains(boards), len(boards)),
        **{f"vector, {name}": vector(backend=name) for name in puyodice.backends()[:-1]},
        'vector, `"SameStep"`': vector(autoreset_mode="SameStep"),
        "vector, with NumPy choosing the actions": vector(choosing=True),
        "single": single(),
    }
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(ROUNDS)]
    best = {name: min(each[name] for each in rounds) * 1e9 for name in trials}
    return with_ratios("ns a move", [best], PLAIN)
