"""Learns to play from the reward alone, by the cross-entropy method. Takes a number of rounds.

A player is a weight for each feature of the board that a move leaves. Each round, 32 players
play side by side, and the next ones are drawn from round the best quarter.
"""

import sys

import gymnasium
import numpy as np

from puyodice import puyo

PLAYERS, GAMES_EACH, MOVES, FEATURES = 32, 8, 60, 7


def features(after: puyo.Children) -> np.ndarray:
    boards, heights = after.boards, puyo.heights(after.boards, rules=puyo.TSU).astype(np.float32)
    filled = boards > 0
    return np.column_stack(
        [
            after.chains == 1,
            after.chains**2 / 4,
            after.dead * 10,
            ((boards[:, 1:] == boards[:, :-1]) & filled[:, 1:]).sum(axis=(1, 2)),
            ((boards[:, :, 1:] == boards[:, :, :-1]) & filled[:, :, 1:]).sum(axis=(1, 2)),
            heights.std(axis=1),
            heights[:, 2] / 2,
        ]
    )


def play(envs: gymnasium.vector.VectorEnv, seed: int, weights: np.ndarray | None) -> np.ndarray:
    """The points of each game's first episode. With no weights, the moves are random."""
    seen, info = envs.reset(seed=seed)
    rng, points, playing = np.random.default_rng(seed), np.zeros(envs.num_envs), True
    for _ in range(MOVES):
        values = rng.random((envs.num_envs, 24)) + info["action_mask"]
        if weights is not None:
            after = puyo.expand(seen["board"], seen["pairs"][:, 0], rules=puyo.TSU)
            actions = after.placements @ (4, 1)
            values[:] = -np.inf
            values[after.parents, actions] = (features(after) * weights[after.parents]).sum(axis=1)
        seen, rewards, terminated, _, info = envs.step(values.argmax(axis=1))
        points += rewards * playing
        playing = playing & ~terminated
    return points


def main(rounds: int = 12) -> None:
    envs = gymnasium.make_vec("puyodice.env:puyodice/Puyo-v0", num_envs=PLAYERS * GAMES_EACH)
    rng, mean, spread = np.random.default_rng(0), np.zeros(FEATURES), np.ones(FEATURES)
    for number in range(1, rounds + 1):
        players = rng.normal(mean, spread, (PLAYERS, FEATURES))
        points = play(envs, number * envs.num_envs, players.repeat(GAMES_EACH, axis=0))
        best = players[points.reshape(PLAYERS, -1).mean(axis=1).argsort()[-PLAYERS // 4 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        print(f"round {number}: {points.mean():.0f} points", file=sys.stderr)
    # Both are judged on seeds that no round has used.
    print("random", round(play(envs, 0, None).mean()))
    print("learned", round(play(envs, 0, np.tile(mean, (envs.num_envs, 1))).mean()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
