"""Coverage-guided fuzzing: parsers.py PARSER CORPUS [OPTIONS OF LIBFUZZER]

A parser may raise only InputError, and what it accepts must survive being written and read again.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["puyodice", "urllib"]):
    from puyodice import InputError
    from puyodice.dice import Game, random_games
    from puyodice.puyo import BOJ, TSU, Board, Puzzle, Rules, random_boards

RULES = [BOJ, TSU, Rules(width=3, height=2, colors="RG", pop=2), Rules(width=8, height=16)]


def read_board(choice: int, data: bytes) -> None:
    rules = RULES[choice >> 1 & 3]
    try:
        board = Board.parse(data, rules=rules, settle=bool(choice & 1))
    except InputError:
        return
    assert Board.parse(str(board), rules=rules) == board
    board.simulate()


def read_game(choice: int, data: bytes) -> None:
    try:
        game = Game.parse(data.decode(errors="surrogateescape") if choice & 1 else data)
    except InputError:
        return
    assert Game.parse(str(game)) == game
    game.run()


def read_url(choice: int, data: bytes) -> None:
    url, settle = data.decode(errors="surrogateescape"), bool(choice & 1)
    rules = RULES[choice >> 1 & 3] if choice & 8 else None
    with suppress(InputError):
        Puzzle.from_url(url, rules=rules, settle=settle)
    try:
        board = Board.from_url(url, rules=rules, settle=settle)
        written = board.to_url()
    except InputError:
        return
    assert Board.from_url(written, rules=board.rules) == board


def boards() -> list[Board]:
    return [Board(cells) for cells in random_boards(4, seed=0)]


def board_seeds() -> list[str]:
    return [*map(str, boards()), "RG#...\r\nRRGG..", f"Sample 1\n{boards()[0]}"]


def game_seeds() -> list[str]:
    games = zip(*random_games(4, seed=0, shape=(2, 3), moves=6), strict=True)
    return [*(str(Game(*game)) for game in games), "1 2 0 0 2 0 07 1 2", "Input\n1 1 0 0 0\n0"]


def url_seeds() -> list[str]:
    sites = "puyonexus", "ishikawapuyo", "ips", "puyop"
    nexus, ishikawa, _, puyop = (Board.empty().to_url(site=site) for site in sites)
    return [
        *(board.to_url(site=site) for board in boards() for site in sites),
        f"{nexus.partition('?')[0]}??(6,12)4444",
        f"{ishikawa}~12.123456_c1o1__u03",
        f"{puyop}=123456_0a1b",
    ]


PARSERS: dict[str, tuple[Callable[[int, bytes], None], Callable[[], list[str]]]] = {
    "board": (read_board, board_seeds),
    "game": (read_game, game_seeds),
    "url": (read_url, url_seeds),
}

read, seeds = PARSERS[sys.argv.pop(1)]
(corpus := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
for index, seed in enumerate(seeds()):
    (corpus / f"seed-{index}").write_bytes(b"\0" + seed.encode())
# The first byte chooses the parser's options.
atheris.Setup(sys.argv, lambda data: read(data[0], data[1:]) if data else None)
atheris.Fuzz()
