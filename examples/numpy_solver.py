"""The longest chain that a queue can set off: breadth first, merging boards that are equal."""

import numpy as np

from puyodice import puyo


def longest_chain(board: puyo.Board, queue: list[str]) -> int:
    boards, longest = puyo.pack([board]), 0
    for pair in queue:
        children = puyo.expand(boards, pair, packed=True)
        longest = max(longest, int(children.chains.max(initial=0)))
        alive = children.boards[~children.dead]
        _, distinct = np.unique(puyo.hashes(alive), return_index=True)
        boards = alive[distinct]
    return longest


if __name__ == "__main__":
    start = puyo.Board.parse(".YG...\nRRYG..\nRYYGG.", rules=puyo.TSU)
    print(longest_chain(start, ["YY", "BR", "RY", "YY"]))
