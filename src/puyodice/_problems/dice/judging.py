"""Dice rolling, as the checker sees it."""

from puyodice import dice, reference
from puyodice._problems.dice import cases, mistakes, shrink
from puyodice._problems.judging import Judging

JUDGING = Judging(
    answer=lambda game: reference.dice_tops(game.grid, game.position, game.moves),
    directed=cases.directed,
    random=lambda seed, index: dice.random_game(seed=seed, index=index),
    smaller=shrink.smaller,
    mistakes=mistakes.MISTAKES,
)
