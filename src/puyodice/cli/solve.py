"""`puyodice solve`."""

import contextlib
import itertools
import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from puyodice import puyo
from puyodice._base.errors import counted
from puyodice.cli._common import (
    RULE_NAMES,
    file_argument,
    json_option,
    progress,
    settle_option,
    threads_option,
)
from puyodice.cli._input import is_url, named_rules, read_board
from puyodice.puyo.internal import checked_queue, goal_in, queue_in, read_link


@click.command("solve")
@file_argument
@click.option("--empty", is_flag=True, help="Start from an empty board, in place of FILE.")
@click.option("--queue", metavar="PAIRS", help='Pairs, pivot first, such as "RG BB" or RG,BB.')
@click.option("--chains", type=int, metavar="N", help="Goal: a chain of at least N.")
@click.option("--exact", is_flag=True, help="Goal: exactly that many chains.")
@click.option("--clear", metavar="WHAT", help="Goal: clear all, colors, one colour, or #.")
@click.option("--limit", type=click.IntRange(1, 2**31), metavar="N", help="Stop after N solutions.")
@click.option(
    "--beam",
    type=int,
    metavar="WIDTH",
    help="Build a long chain with a beam this wide, whatever the URL's goal.",
)
@click.option("--rules", type=RULE_NAMES, help="Default: tsu, or the site's for a URL.")
@settle_option
@threads_option
@json_option
def command(
    file: str,
    empty: bool,
    queue: str | None,
    chains: int | None,
    exact: bool,
    clear: str | None,
    limit: int | None,
    beam: int | None,
    rules: str | None,
    settle: bool,
    threads: int | None,
    as_json: bool,
) -> None:
    """Find placements for a board and a queue of pairs.

    With a goal, it lists every solution or proves that there is none. Without one, it builds a
    long chain by beam search. FILE is a board, or a URL, which may bring a queue and a goal.

    A move is printed as PAIR@COLUMN and an arrow from the pivot to the child; columns count from 0.

    \b
    Examples:
      puyodice solve board.txt --queue "RG BB" --chains 3
      puyodice solve "https://ips.karou.jp/simu/pn.html?w02s01j0ajs_A161__u04"
      puyodice solve --empty --queue RG,BB,YR,GG,RB,YY,GB,RR
    """
    if empty and file != "-":
        raise click.UsageError("give FILE or --empty, not both")
    goal = None
    if chains is not None or clear is not None or exact:
        goal = puyo.Goal(chains=chains, exact=exact, clear=clear)
    if goal and beam is not None:
        raise click.UsageError("--beam builds the longest chain that it can, and takes no goal")
    link = read_link(file) if is_url(file) else None
    if queue is None and not (link and link.steps):
        raise click.UsageError("give the pairs with --queue")
    if empty:
        board = puyo.Board.empty(rules=named_rules(rules or "tsu"))
    else:
        board = read_board(file, rules, settle, default="tsu")
    pairs = (
        queue_in(link, board.rules)
        if link and queue is None
        else checked_queue(queue or "", board.rules)
    )
    if link and goal is None and beam is None:
        goal = goal_in(link)

    with contextlib.ExitStack() as bar:
        update = bar.enter_context(progress("searching", 1))
        solutions: Iterator[puyo.Solution] = iter(())
        if goal:
            solutions = itertools.islice(puyo.solve(board, pairs, goal, progress=update), limit)
            first = list(itertools.islice(solutions, 1))
        else:
            width: dict[str, Any] = {} if beam is None else {"width": beam}
            first = [puyo.build_chain(board, pairs, **width, threads=threads, progress=update)]
        if sys.stdout.isatty():
            bar.close()  # It would be drawn over the solutions.
        if as_json:
            _print_as_json(pairs, itertools.chain(first, solutions))
            return
        count = 0
        for solution in itertools.chain(first, solutions):
            count += 1
            click.echo(_described(pairs, solution))
    if goal:
        summary = f"{counted(count, 'solution')}{' (the limit)' * (count == limit)}."
        click.echo(summary if count else "No solution exists.")


def _described(pairs: tuple[str, ...], solution: puyo.Solution) -> str:
    moves = zip(pairs, solution.placements, strict=False)
    written = " ".join(f"{pair}@{column}{'^>v<'[rotation]}" for pair, (column, rotation) in moves)
    return f"{written}  {counted(solution.chains, 'chain')}, score {solution.score:,}"


def _print_as_json(pairs: tuple[str, ...], solutions: Iterator[puyo.Solution]) -> None:
    """Solutions are written as they come, since there may be more than fit in memory."""
    click.echo(f'{{"queue": {json.dumps(pairs)}, "solutions": [', nl=False)
    for index, solution in enumerate(solutions):
        entry = {**vars(solution), "board": str(solution.board).split()}
        click.echo(", " * bool(index) + json.dumps(entry), nl=False)
    click.echo("]}")
