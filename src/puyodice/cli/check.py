"""`puyodice check`."""

import os
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from puyodice import judge
from puyodice._base.errors import InputError
from puyodice._base.files import write_atomically
from puyodice._problems.judging import DEFAULT_CASES
from puyodice.cli._common import PROBLEM, json_option, print_json, progress
from puyodice.judge import present
from puyodice.judge.internal import DEFAULT_TIME_LIMIT, case_budget, names_source

_EXAMPLES = """\b
Examples:
  puyodice check puyo Main.java
  puyodice check 14499 dice.cpp --flags "-std=c++20 -include cstring"
  puyodice check dice solution.py --seconds 30 --save test --html replay.html
  puyodice check puyo -- node solution.js
"""


class _CheckCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["puyodice.dashes"] = "--" in args  # The parser does not keep it.
        return super().parse_args(ctx, args)


@click.command("check", cls=_CheckCommand, epilog=_EXAMPLES)
@click.argument("problem", type=PROBLEM)
@click.argument("words", metavar="SOURCE | -- COMMAND...", nargs=-1, required=True)
@click.option("--cases", type=int, help=f"Stop after this many cases.  [default: {DEFAULT_CASES}]")
@click.option("--seconds", type=float, help="Stop looking for a failure after this long.")
@click.option("--seed", default=0, show_default=True, help="Seed of the random cases.")
@click.option(
    "-t", "--time-limit", default=DEFAULT_TIME_LIMIT, show_default=True, help="Seconds for a run."
)
@click.option("-j", "--jobs", type=int, help="Runs at a time.  [default: one a core, up to 8]")
@click.option("--flags", default="", help="Options for the compiler, as one string.")
@click.option("--save", metavar="DIR", type=Path, help="Keep a failing input and its answer.")
@click.option("--html", metavar="OUT", type=Path, help="Write the report as a replay page.")
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    problem: str,
    words: tuple[str, ...],
    cases: int | None,
    seconds: float | None,
    seed: int,
    time_limit: float,
    jobs: int | None,
    flags: str,
    save: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Find a minimal input that a solution gets wrong.

    SOURCE is a Python, C, C++ or Java file; any other program goes after --. It runs with your
    rights: this is not a sandbox. The exit status is 0 if it passes and 1 if it does not.
    """
    is_source = len(words) == 1 and (not ctx.meta["puyodice.dashes"] or names_source(words[0]))
    if not is_source and not ctx.meta["puyodice.dashes"]:
        raise InputError("give one source file, or -- and then a command")
    try:
        with _terminations_interrupt(), progress("Checking", case_budget(cases, seconds)) as update:
            report = judge.check(
                problem,
                words[0] if is_source else words,
                cases=cases,
                seconds=seconds,
                seed=seed,
                time_limit=time_limit,
                jobs=jobs,
                flags=_split(flags),
                progress=update,
            )
        status = 0 if report.verdict is judge.Verdict.AC else 1
    except judge.Interrupted as interruption:
        report, status = interruption.report, 130

    again = present.command_line(
        [
            *("puyodice", "check", problem),
            *([f"--seed={seed}"] if seed else []),
            *([f"--cases={report.cases}"] if report.cases > DEFAULT_CASES else []),
            *([f"--time-limit={time_limit:g}"] if time_limit != DEFAULT_TIME_LIMIT else []),
            *([f"--flags={flags}"] if flags else []),
            *([_as_argument(words[0])] if is_source else ["--", *words]),
        ]
    )
    try:
        if as_json:
            print_json(present.as_json(report, again))
        else:
            present.show(report, again)
    finally:
        if save and (saved := present.save(report, again, save)):
            click.echo(f"Saved {click.format_filename(saved)}", err=True)
        if html:
            write_atomically(html, present.page(report, again, " ".join(words)))
    ctx.exit(status)


def _split(flags: str) -> list[str]:
    try:
        return shlex.split(flags)
    except ValueError as error:
        raise InputError(f"--flags: {str(error).lower()}") from None


def _as_argument(path: str) -> str:
    return f"{os.curdir}{os.sep}{path}" if path.startswith("-") else path


@contextmanager
def _terminations_interrupt() -> Iterator[None]:
    """Programs run in sessions of their own, so only an orderly exit stops them at once."""
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    deadly = [number for number in signals if signal.getsignal(number) is signal.SIG_DFL]
    for number in deadly:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in deadly:
            signal.signal(number, signal.SIG_DFL)
