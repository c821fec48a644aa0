"""`puyodice dice`."""

import sys

import click

from puyodice.cli._common import json_option, print_json
from puyodice.cli._input import file_argument, read_game
from puyodice.cli._replay import explain_option, html_option, show_replay

_LINES = [b"%d\n" % face for face in range(256)]
_LINES_AT_ONCE = 1 << 16


@click.command("dice")
@file_argument
@explain_option
@html_option
@json_option
def command(file: str, explain: bool, html: str | None, as_json: bool) -> None:
    """Print the top face after each roll (BOJ 14499).

    FILE holds the judge's input. Without it, standard input is read.

    \b
    Examples:
      puyodice dice game.txt
      puyodice dice game.txt --explain
      puyodice dice game.txt --html replay.html
    """
    game = read_game(file)
    show_replay(game._replay, "Dice rolling" if file == "-" else file, explain, html, as_json)
    outcome = game.run()
    if as_json:
        print_json(
            {
                "tops": outcome.tops,
                "grid": outcome.grid,
                "die": outcome.die._asdict(),
                "position": outcome.position,
            }
        )
        return
    for start in range(0, len(outcome.tops), _LINES_AT_ONCE):
        tops = outcome.tops[start : start + _LINES_AT_ONCE]
        sys.stdout.buffer.write(b"".join(map(_LINES.__getitem__, tops)))
