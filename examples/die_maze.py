"""A rolling-die maze: roll from S to G, never with the 6 up, and arrive with the 1 up."""

import numpy as np

from puyodice import dice

MAZE = """
S....#..
.....#..
#.......
.......#
...#...G
"""
DIE = dice.Die(top=1, bottom=6, north=2, south=5, east=3, west=4)


def way_through(maze: str) -> list[int] | None:
    cells = np.array([list(row) for row in maze.split()])
    (start,), (end,) = np.argwhere(cells == "S"), np.argwhere(cells == "G")
    game = dice.Game(np.zeros(cells.shape, int), start, die=DIE)
    goal = dice.Goal(position=end, top=1)
    return dice.solve(game, goal, walls=cells == "#", stamp=False, never_top=[6])


if __name__ == "__main__":
    moves = way_through(MAZE)
    print("no way" if moves is None else "".join("EWNS"[move - 1] for move in moves))
