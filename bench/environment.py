"""Times the Gymnasium environments beside the plain flood fill, in CPU time on one core.

frostburn/gym_puyopuyo is timed too, if it can be imported.
"""

import argparse
import importlib.util
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import workloads
from native import plain_chains
from timing import figure, machine, print_table

import puyodice

ENVIRONMENT = "puyodice.env:puyodice/Puyo-v0"
GAMES, STEPS, SINGLE_STEPS = 4096, 100, 2000
PLAIN = "plain C flood fill, a ragged board"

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


def single(reset: Callable[[], object], step: Callable[[int], bool], mask: Callable) -> Trial:
    """`step` says whether the game ended. After a reset, one seeded game is played again."""
    rng, games = np.random.default_rng(1), []
    while sum(map(len, games)) < SINGLE_STEPS:
        reset()
        games.append([int(random_actions(rng, mask()))])
        while not step(games[-1][-1]):
            games[-1].append(int(random_actions(rng, mask())))

    def repeat() -> None:
        for game in games:
            reset()
            for action in game:
                step(action)
                mask()

    return lambda: seconds_each(repeat, sum(map(len, games)))


def ours_alone() -> Trial:
    env, info = gymnasium.make(ENVIRONMENT).unwrapped, {}

    def step(action: int) -> bool:
        *_, terminated, truncated, latest = env.step(action)
        info.update(latest)
        return terminated or truncated

    return single(lambda: info.update(env.reset(seed=1)[1]), step, lambda: info["action_mask"])


def peer() -> Trial:
    from gym_puyopuyo.env.endless import PuyoPuyoEndlessEnv

    env = PuyoPuyoEndlessEnv(height=13, width=6, num_colors=4, num_deals=3, tsu_rules=True)
    return single(
        lambda: (env.seed(1), env.reset()), lambda action: env.step(action)[2], env.get_action_mask
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    boards = workloads.ragged(np.random.default_rng(1))
    trials: dict[str, Trial] = {
        PLAIN: lambda: seconds_each(lambda: plain_chains(boards), len(boards)),
        **{
            f"vector, {name}": vector(backend=name)
            for name in puyodice.backends()
            if name != "flood"
        },
        "vector, same-step autoreset": vector(autoreset_mode="SameStep"),
        "vector, with NumPy choosing the actions": vector(choosing=True),
        "single": ours_alone(),
    }
    if importlib.util.find_spec("gym_puyopuyo"):
        trials["gym_puyopuyo, Tsu"] = peer()
    best = dict.fromkeys(trials, float("inf"))
    for _ in range(rounds):
        for name, trial in trials.items():
            best[name] = min(best[name], trial())
    print(f"{machine()}; the default back end is {puyodice.backends()[0]}")
    print_table(
        ["", "ns a move", "times the flood fill's rate"],
        ([name, figure(each * 1e9), figure(best[PLAIN] / each)] for name, each in best.items()),
    )


if __name__ == "__main__":
    main()
