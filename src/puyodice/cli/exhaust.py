"""`puyodice exhaust`."""

import contextlib

import click

from puyodice import fuzz
from puyodice._problems import problem_named
from puyodice.cli._common import (
    PROBLEM,
    file_argument,
    json_option,
    print_json,
    progress,
    threads_option,
)
from puyodice.cli._input import read_game
from puyodice.cli._report import print_histogram, report_json
from puyodice.cli._status import note
from puyodice.dice import Game
from puyodice.fuzz.cluster import dask_executor


@click.command("exhaust")
@click.argument("problem", type=PROBLEM, default="puyo")
@file_argument
@click.option("--width", type=int, help="For puyo: columns.")
@click.option("--height", type=int, help="For puyo: rows.")
@click.option("--colors", type=int, help="For puyo: how many colours.")
@click.option("--verify", is_flag=True, help="Run each board through the flood fill as well.")
@click.option("--moves", type=int, help="For dice: the longest sequence.")
@click.option("--checkpoint", metavar="FILE", help="Keep progress here, and resume from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@threads_option
@json_option
def command(
    problem: str,
    file: str,
    width: int | None,
    height: int | None,
    colors: int | None,
    verify: bool,
    moves: int | None,
    checkpoint: str | None,
    scheduler: str | None,
    threads: int | None,
    as_json: bool,
) -> int:
    """Visit every board of a size, or every walk on a map.

    For dice, FILE is an input of the judge, whose own commands are not used. Every sequence of 1
    to --moves commands is played by the core and by the reference.

    \b
    Examples:
      puyodice exhaust --width 4 --height 4 --colors 3
      puyodice exhaust --width 5 --height 5 --colors 3 --checkpoint run.json
      puyodice exhaust dice game.txt --moves 8
    """
    if problem == "puyo" and file != "-":
        raise click.UsageError("FILE is only for dice")
    game = read_game(file) if problem == "dice" and moves is not None else None
    size = (
        problem_named(problem)
        .space(width=width, height=height, colors=colors, verify=verify, game=game, moves=moves)
        .size
    )
    noun = "boards" if problem == "puyo" else "sequences"
    if not as_json:
        click.echo(f"{size:,} {noun} to visit.\n")
    cluster = dask_executor(scheduler) if scheduler else contextlib.nullcontext()
    with cluster as executor, progress(f"{size:,} {noun}", size) as update:
        try:
            census = fuzz.exhaust(
                problem,
                width=width,
                height=height,
                colors=colors,
                verify=verify,
                game=game,
                moves=moves,
                checkpoint=checkpoint,
                executor=executor,
                threads=threads,
                progress=update,
            )
        except KeyboardInterrupt:
            if checkpoint:
                note(f"the same command resumes from {checkpoint}")
            raise

    witnesses = {
        value: " ".join(map(str, case.moves)) if isinstance(case, Game) else str(case)
        for value, case in census.witnesses.items()
    }
    if as_json:
        listed = [witnesses.get(value) for value in range(len(census.histogram))]
        print_json({noun: census.cases, "witnesses": listed, **report_json(census)})
        return not census.ok
    print_histogram(census, problem)
    for value, witness in witnesses.items():
        click.echo(f"\n{'chains' if problem == 'puyo' else 'last top'} = {value}:\n{witness}")
    engines = " and ".join(census.engines) + (", which agree" if len(census.engines) > 1 else "")
    summary = f"{census.cases:,} {noun} by {engines} ({census.seconds:.1f} s)."
    click.echo(f"\n{census.counterexample or summary}")
    return not census.ok
