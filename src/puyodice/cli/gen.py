"""`puyodice gen`."""

from pathlib import Path

import click

from puyodice._base.errors import InputError, counted
from puyodice._problems.judging import DEFAULT_CASES
from puyodice.cli._common import PROBLEM, json_option, print_json, progress
from puyodice.judge.pack import examples, fresh_seed, write_pack

_EXAMPLES = """\b
Examples:
  puyodice gen dice --seed 7
  puyodice gen puyo --chains 18 | puyodice puyo --explain
  puyodice gen puyo --out test && oj test -c ./a.out
"""


@click.command("gen", epilog=_EXAMPLES)
@click.argument("problem", type=PROBLEM)
@click.option("--seed", type=int, help="The same seed gives the same inputs.  [default: a new one]")
@click.option("--chains", metavar="K", type=int, help="Boards with exactly K chains, 0 to 18.")
@click.option("--out", metavar="DIR", type=Path, help="Write a pack of NAME.in and NAME.out.")
@click.option("--cases", type=int, help=f"The size of the pack.  [default: {DEFAULT_CASES}]")
@click.option("--random", "only_random", is_flag=True, help="Leave directed cases out of the pack.")
@json_option
def command(
    problem: str,
    seed: int | None,
    chains: int | None,
    out: Path | None,
    cases: int | None,
    only_random: bool,
    as_json: bool,
) -> None:
    """Print one input, or write a pack of tests with their answers.

    A pack has the cases that `puyodice check` runs: directed ones, then random ones.
    """
    chosen = fresh_seed() if seed is None else seed
    result: dict[str, object] = {"problem": problem, "seed": chosen}
    if out is None:
        if cases not in (None, 1):
            raise InputError("--cases needs --out DIR; without it, one input is printed")
        (example,) = examples(problem, 1, seed=chosen, chains=chains, directed=False)
        result |= {"input": example.input, "expected": example.output}
        text = example.input
    else:
        total = DEFAULT_CASES if cases is None else cases
        pack = examples(problem, total, seed=chosen, chains=chains, directed=not only_random)
        with progress("Writing", total) as update:
            result |= {"folder": str(out), "names": write_pack(out, pack, update)}
        text = f"Wrote {counted(total, 'case')} to {click.format_filename(out)}\n"
    if as_json:
        print_json(result)
        return
    click.echo(text, nl=False)
    if seed is None:
        click.echo(f"Made with --seed {chosen}", err=True)
