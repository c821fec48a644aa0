"""`puyodice play`."""

from collections.abc import Iterator
from pathlib import Path

import click

from puyodice import puyo
from puyodice._base.errors import counted
from puyodice._base.files import refuse_unwritable, write_atomically
from puyodice.cli._common import json_option, print_json, progress, threads_option
from puyodice.cli._replay import html_option
from puyodice.puyo.internal import page_of

_START = puyo.Board.empty(rules=puyo.TSU)


@click.command("play")
@click.option(
    "--seed", type=click.IntRange(0, 65_535), default=0, help="The game's seed. Default: 0."
)
@click.option("--moves", type=click.IntRange(1, 10_000), default=50, help="Default: 50.")
@click.option(
    "--known",
    type=click.IntRange(1, 8),
    default=2,
    help="The pairs in sight, with the one to place. Default: 2.",
)
@click.option("--colors", type=click.IntRange(3, 5), default=4, help="Default: 4.")
@html_option
@threads_option
@json_option
def command(
    seed: int,
    moves: int,
    known: int,
    colors: int,
    html: str | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Play a solo game of Puyo Puyo Tsu for the best chain, with the future hidden.

    The pairs are the real game's for that seed. It prints the chains that it fired, and a URL
    that replays the game. After Ctrl-C, it reports the moves so far.

    \b
    Examples:
      puyodice play --seed 7
      puyodice play --seed 7 --moves 100 --html game.html
    """
    if html is not None:
        refuse_unwritable(Path(html))
    cycle = puyo.game_pairs(seed, colors=colors).tolist()
    queue = [cycle[number % len(cycle)] for number in range(moves + known - 1)]
    placements: list[puyo.Placement] = []
    interrupted = False
    try:
        with progress("playing", moves) as update:
            for placement in _moves(queue, moves, known, colors, threads):
                placements.append(placement)
                update(len(placements))
    except KeyboardInterrupt:
        interrupted = True

    if placements:
        game = puyo.Replay(_START, queue[: len(placements)], placements)
        _report(game, seed, as_json)
        if html is not None:
            write_atomically(Path(html), page_of(game, f"Puyo Puyo, seed {seed}"))
    if interrupted:
        raise KeyboardInterrupt


def _moves(
    queue: list[list[int]], moves: int, known: int, colors: int, threads: int | None
) -> Iterator[puyo.Placement]:
    board = _START
    for move in range(moves):
        if board.dead:
            return
        in_sight = queue[move : move + known]
        (placement, _), *_ = puyo.rank_moves(
            board, in_sight, seed=move, threads=threads, colors=colors, moves_left=moves - move
        )
        board = board.place(queue[move], placement).simulate().board
        yield placement


def _report(game: puyo.Replay, seed: int, as_json: bool) -> None:
    fired = [
        {"move": move, "chains": outcome.chains, "score": outcome.score}
        for move, outcome in enumerate(game.outcomes, 1)
        if outcome.chains
    ]
    best = max(fired, key=lambda chain: chain["score"], default=None)
    if as_json:
        print_json(
            {
                "seed": seed,
                "queue": game.queue,
                "placements": game.placements,
                "fired": fired,
                "best": best,
                "score": game.score,
                "dead": game.final.dead,
                "board": str(game.final).split(),
                "url": game.to_url(),
            }
        )
        return
    for chain in fired:
        click.echo(
            f"move {chain['move']}: {counted(chain['chains'], 'chain')}, score {chain['score']:,}"
        )
    ending = "Died after" if game.final.dead else "Played"
    top = f"the best chain scored {best['score']:,}" if best else "nothing was fired"
    click.echo(f"{ending} {counted(len(game.placements), 'move')}; {top}.")
    click.echo(game.to_url())
