"""`puyodice gen`."""

import secrets
from itertools import islice
from pathlib import Path

import click

from puyodice._base.errors import InputError, counted, whole_number
from puyodice._base.seeds import checked_seed
from puyodice._base.text import printable
from puyodice._problems import problem_named
from puyodice._problems.judging import DEFAULT_CASES, PLAIN_CASES, as_lines
from puyodice.cli._common import PROBLEM, json_option, print_json, progress
from puyodice.cli._pack import write_test

_MOST_CASES = 100_000

_EXAMPLES = """\b
Examples:
  puyodice gen dice --seed 7
  puyodice gen puyo --chains 18 | puyodice puyo --explain
  puyodice gen puyo --strong --out test && oj test -N -c ./a.out
"""


@click.command("gen", epilog=_EXAMPLES)
@click.argument("problem", type=PROBLEM)
@click.option("--seed", type=int, help="The same seed gives the same inputs.  [default: a new one]")
@click.option("--chains", metavar="K", type=int, help="Boards with exactly K chains, 0 to 18.")
@click.option("--out", metavar="DIR", type=Path, help="Write a pack of NAME.in and NAME.out.")
@click.option(
    "--cases",
    type=int,
    help=f"The size of the pack.  [default: {PLAIN_CASES}, or {DEFAULT_CASES} with --strong]",
)
@click.option("--random", "only_random", is_flag=True, help="Leave directed cases out of the pack.")
@click.option("--strong", is_flag=True, help="Write the cases that `puyodice check` runs.")
@json_option
def command(
    problem: str,
    seed: int | None,
    chains: int | None,
    out: Path | None,
    cases: int | None,
    only_random: bool,
    strong: bool,
    as_json: bool,
) -> None:
    """Print one input, or write a pack of tests with their answers.

    A pack has directed cases, then random ones; --strong adds those that catch the most faults.
    Run it with `oj test -N`, which ignores spaces and line ends, as the judge does.
    """
    if strong and (only_random or chains is not None):
        raise InputError(f"--strong cannot go with {'--random' if only_random else '--chains'}")
    if out is None and (strong or cases not in (None, 1)):
        option = "--strong" if strong else "--cases"
        raise InputError(f"{option} needs --out DIR; without it, one input is printed")
    chosen = secrets.randbelow(10**9) if seed is None else checked_seed(seed)
    total = (DEFAULT_CASES if strong else PLAIN_CASES) if cases is None else cases
    total, judging = whole_number("cases", total, 1, _MOST_CASES), problem_named(problem).judging()
    if chains is not None:
        if judging.with_chains is None:
            raise InputError(f"--chains does not apply: {problem} has no chains")
        named = judging.with_chains(chains, chosen)
    elif only_random or out is None:
        named = judging.random_cases(chosen)
    else:
        named = judging.cases(chosen) if strong else judging.plain_cases(chosen)

    result: dict[str, object] = {"problem": problem, "seed": chosen}
    if out is None:
        _, case = next(named)
        text = f"{case}\n"
        result |= {"input": text, "expected": as_lines(judging.answer(case))}
    else:
        names: list[str] = []
        with progress("Writing", total) as update:
            for name, case in islice(named, total):
                # A name always stands for the same input, so packs can share a folder.
                names.append(f"{problem}-{name}")
                write_test(out, names[-1], f"{case}\n", as_lines(judging.answer(case)))
                update(len(names))
        result |= {"folder": str(out), "names": names}
        text = f"Wrote {counted(total, 'case')} to {printable(click.format_filename(out))}\n"
    if as_json:
        print_json(result)
        return
    click.echo(text, nl=False)
    if seed is None:
        click.echo(f"Made with --seed {chosen}", err=True)
