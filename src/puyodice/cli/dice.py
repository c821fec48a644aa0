"""`puyodice dice`."""

import sys

import click

from puyodice._problems.dice import DICE
from puyodice.cli._common import file_argument, json_option, print_json
from puyodice.cli._input import read_game
from puyodice.cli._replay import explain_option, html_option, show_replay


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
    if not as_json:
        sys.stdout.buffer.writelines(DICE.output(game))
        return
    outcome = game.run()
    die = outcome.die._asdict()
    print_json(
        {"tops": outcome.tops, "grid": outcome.grid, "die": die, "position": outcome.position}
    )
