"""`puyodice fuzz`."""

import click

from puyodice import fuzz
from puyodice._base.errors import counted
from puyodice.cli._common import (
    PROBLEM,
    RULE_NAMES,
    json_option,
    print_json,
    progress,
    threads_option,
)
from puyodice.cli._input import named_rules
from puyodice.cli._report import print_histogram, report_json
from puyodice.cli._status import note
from puyodice.puyo.internal import KINDS, Kind


@click.command("fuzz")
@click.argument("problem", type=PROBLEM)
@click.option("--cases", default=100_000, show_default=True, help="How many cases to run.")
@click.option("--seed", default=0, show_default=True, help="A seed always gives the same cases.")
@click.option("--start", default=0, show_default=True, help="The number of the first case.")
@click.option("--rules", type=RULE_NAMES, default="boj", show_default=True)
@click.option("--kind", type=click.Choice(KINDS), default="mixed", show_default=True)
@click.option("--colors", type=int, help="Default: each board draws its own number.")
@click.option("--backend", "backends", multiple=True, help="May be repeated. Default: all.")
@click.option(
    "--reference-every",
    metavar="N",
    default=1000,
    show_default=True,
    help="One case in N also goes through the reference.",
)
@threads_option
@json_option
def command(
    problem: str,
    cases: int,
    seed: int,
    start: int,
    rules: str,
    kind: Kind,
    colors: int | None,
    backends: tuple[str, ...],
    reference_every: int,
    threads: int | None,
    as_json: bool,
) -> int:
    """Cross-check the engines on random cases.

    A difference is shrunk, and printed with the command that replays it.

    \b
    Examples:
      puyodice fuzz puyo --cases 10000000 --seed 7
      puyodice fuzz puyo --rules tsu --backend avx2
      puyodice fuzz dice --seed 7 --start 1234 --cases 1
    """
    passed = 0
    with progress("fuzzing", cases) as update:

        def advance(done: int) -> None:
            nonlocal passed
            update(passed := done)

        try:
            report = fuzz.run(
                problem,
                cases=cases,
                seed=seed,
                start=start,
                rules=named_rules(rules),
                kind=kind,
                colors=colors,
                backends=backends,
                reference_every=reference_every,
                threads=threads,
                progress=advance,
            )
        except KeyboardInterrupt:
            rest = f"--start {start + passed} --cases {cases - passed}"
            note(f"{passed:,} cases passed; go on with {rest}")
            raise

    rate = report.cases / report.seconds
    if as_json:
        print_json({"cases": report.cases, "cases_per_second": rate, **report_json(report)})
        return not report.ok
    names, counts = max(map(len, report.engines)), max(len(f"{report.cases:,}"), 5)
    click.echo(f"{'engine':{names}}  {'cases':>{counts}}")
    for engine, seen in report.engines.items():
        click.echo(f"{engine:{names}}  {seen:>{counts},}")
    click.echo()
    print_histogram(report, problem)
    pace = f"{report.seconds:.1f} s, {rate:,.0f} a second"
    summary = f"No difference in {counted(report.cases, 'case')} ({pace})."
    click.echo(f"\n{report.counterexample or summary}")
    return not report.ok
