"""BOJ 23288: a die steers by its bottom face, and scores the region of each cell it lands on."""

import functools
import sys

from puyodice.dice import EAST, NORTH, SOUTH, WEST, Die

CLOCKWISE = [(EAST, 1), (SOUTH, 1j), (WEST, -1), (NORTH, -1j)]  # A cell is column + row * 1j.

_, columns, rolls, *numbers = map(int, sys.stdin.read().split())
grid = {complex(i % columns, i // columns): number for i, number in enumerate(numbers)}


@functools.cache
def score(start: complex) -> int:
    region = [start]
    for cell in region:
        beside = {cell + step for _, step in CLOCKWISE}.difference(region)
        region += [other for other in beside if grid.get(other) == grid[start]]
    return grid[start] * len(region)


die, cell, heading, total = Die(top=1, bottom=6, north=2, south=5, east=3, west=4), 0j, 0, 0
for _ in range(rolls):
    if cell + CLOCKWISE[heading][1] not in grid:
        heading = (heading + 2) % 4
    move, step = CLOCKWISE[heading]
    die, cell = die.roll(move), cell + step
    total += score(cell)
    heading = (heading + (die.bottom > grid[cell]) - (die.bottom < grid[cell])) % 4
print(total)
