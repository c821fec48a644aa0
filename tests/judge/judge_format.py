"""The judge's input formats, and what may be removed from an input, written out afresh."""

import re
from itertools import product

from puyodice import reference


def answer(problem, text):
    """The right output, once `text` has proved to be exactly what the judge could give."""
    if problem == "puyo":
        assert re.fullmatch(r"([.RGBPY]{6}\n){12}", text)
        assert all("." not in column.lstrip(".") for column in columns_of(text))
        return f"{reference.puyo_chains(text.split())}\n"
    assert re.fullmatch(r"\d+( \d+){4}\n(\d( \d)*\n)+[1-4]( [1-4])*\n", text)
    (n, m, x, y, k), *grid, moves = numbers_of(text)
    assert max(n, m) <= 20
    assert [len(row) for row in grid] == [m] * n
    assert len(moves) == k <= 1000
    assert grid[x][y] == 0
    return "".join(f"{top}\n" for top in reference.dice_tops(grid, (x, y), moves))


def columns_of(text):
    return ["".join(column) for column in zip(*text.split(), strict=True)]


def numbers_of(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


def with_one_thing_removed(problem, text):
    return _without_a_puyo(text) if problem == "puyo" else _without_a_part(text)


def _without_a_puyo(text):
    for row, index in product(range(12), range(6)):
        columns = columns_of(text)
        if columns[index][row] != ".":
            columns[index] = "." + columns[index][:row] + columns[index][row + 1 :]
            yield "".join("".join(line) + "\n" for line in zip(*columns, strict=True))


def _without_a_part(text):
    (n, m, x, y, k), *grid, moves = numbers_of(text)

    def game(grid=grid, x=x, y=y, moves=moves):
        lines = [[len(grid), len(grid[0]), x, y, len(moves)], *grid, moves]
        return "".join(" ".join(map(str, line)) + "\n" for line in lines)

    def drop(items, index):
        return items[:index] + items[index + 1 :]

    yield from (game(moves=drop(moves, i)) for i in range(k) if k > 1)
    yield from (game(drop(grid, r), x=x - (r < x)) for r in range(n) if r != x)
    yield from (game([drop(row, c) for row in grid], y=y - (c < y)) for c in range(m) if c != y)
    for r, c in product(range(n), range(m)):
        if grid[r][c]:
            yield game([*grid[:r], [*grid[r][:c], 0, *grid[r][c + 1 :]], *grid[r + 1 :]])
