"""`puyodice check`."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from rich.markup import escape

from puyodice import judge
from puyodice._base.errors import InputError
from puyodice._base.files import write_atomically
from puyodice._base.language import LANGUAGES, language_of_locale, say, speaking
from puyodice._base.text import printable
from puyodice.cli import _checked, _pack, _submissions
from puyodice.cli._checked import Checked
from puyodice.cli._common import PROBLEM, json_option, print_json, progress
from puyodice.cli._explain import check_replay_options, show_replay
from puyodice.cli._input import read_file
from puyodice.cli._status import BAD_INPUT, INTERRUPTED, note
from puyodice.judge.internal import (
    DEFAULT_CASES,
    EXHAUST_SECONDS,
    Unrunnable,
    case_budget,
    problem_named,
)

_EXAMPLES = """\b
Examples:
  puyodice check puyo Main.java
  puyodice check puyo week3/ --lang ko
  puyodice check dice solution.py --input counterexample.txt
  puyodice check 14499 dice.cpp --flags "-std=c++20 -include cstring"
  puyodice check dice solution.py --seconds 30 --save test --html replay.html
  puyodice check puyo solution.cpp --exhaust
  puyodice check puyo -- ruby solution.rb
"""


class _CheckCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["puyodice.dashes"] = "--" in args  # The parser does not keep it.
        return super().parse_args(ctx, args)


@click.command("check", cls=_CheckCommand, epilog=_EXAMPLES)
@click.argument("problem", type=PROBLEM)
@click.argument("words", metavar="PATH... | -- COMMAND...", nargs=-1, required=True)
@click.option("--cases", type=int, help=f"Stop after this many cases.  [default: {DEFAULT_CASES}]")
@click.option("--seconds", type=float, help="Stop after this long, once 30 cases have run.")
@click.option(
    "--exhaust",
    is_flag=True,
    help=f"Then run every input of ever larger sizes, until --seconds or {EXHAUST_SECONDS:g}.",
)
@click.option("--seed", default=0, show_default=True, help="Seed of the random cases.")
@click.option(
    "-t",
    "--time-limit",
    type=float,
    help="Seconds for a run.  [default: the judge's]",
)
@click.option("-j", "--jobs", type=int, help="Runs at a time.  [default: one a core, up to 8]")
@click.option("--flags", default="", help="Options for the compiler, as one string.")
@click.option("--input", "input_file", metavar="FILE", help="Run this one input; - is stdin.")
@click.option("--save", metavar="DIR", help="Keep a failing input and its answer.")
@click.option("--html", metavar="OUT.html", help="Write the report as a replay page.")
@click.option("--gif", metavar="OUT.gif", help="Animate the right run of the failing board.")
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="The report's language.  [default: the locale's]",
)
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    /,
    words: tuple[str, ...],
    lang: str | None,
    **options: Any,
) -> None:
    """Find a minimal input that a solution gets wrong.

    A PATH is a source file in Python, C, C++, Java, JavaScript, Kotlin, Rust, Go, C# or Swift, or
    a folder of them; any other program goes after --. Programs run with your rights: this is not
    a sandbox. The exit status is 0 if all pass, and 1 if any does not.
    """
    job = _Job(**options)
    with speaking(lang or language_of_locale()), _terminations_interrupt():
        if _submissions.is_command(words, after_dashes=ctx.meta["puyodice.dashes"]):
            job.prepare(_submissions.files_of_command(words))
            status = job.check_one(words)
        else:
            paths = _submissions.sources(words)
            several = len(words) > 1 or Path(words[0]).is_dir()
            if several and job.gif:
                raise InputError("--gif shows one solution's failure: --html shows a group's")
            job.prepare(paths)
            status = job.check_group(paths) if several else job.check_one(paths[0])
    ctx.exit(status)


@dataclass
class _Job:
    problem: str
    cases: int | None
    seconds: float | None
    exhaust: bool
    seed: int
    time_limit: float | None
    jobs: int | None
    flags: str
    input_file: str | None
    save: str | None
    html: str | None
    gif: str | None
    as_json: bool
    _given: str | None = None
    _interrupted: bool = False

    def prepare(self, files: Sequence[str]) -> None:
        """Read the given input, and refuse now any output that could not be written later."""
        inputs = [*files, self.input_file, *_submissions.files_of_command(_split(self.flags))]
        problem = problem_named(self.problem)
        if self.gif is not None and problem.name != "puyo":
            raise InputError("--gif is for puyo alone: --html shows any replay")
        check_replay_options(inputs, False, self.html, False, self.gif)
        if self.save is not None:
            _pack.checked_folder(self.save)
        if self.input_file is not None:
            self._given = f"{read_file(self.input_file, problem.read)}\n"

    def check_one(self, submission: str | Sequence[str]) -> int:
        checked = self._check(submission)
        try:
            if self.as_json:
                print_json(checked.as_json())
            else:
                _checked.show(checked)
        finally:
            self._keep(checked, among_others=False)
            if self.html:
                write_atomically(Path(self.html), _checked.page(checked))
            if self.gif and (run := _checked.right_run(checked.report)):
                show_replay(lambda: run, checked.name, False, None, self.gif)
            elif self.gif:
                note(f"{self.gif} was not written, as there is no failing input to show")
        return self._status([checked])

    def check_group(self, paths: Sequence[str]) -> int:
        """Neither a source that cannot be run nor Ctrl-C loses the reports of the others."""
        group: list[Checked] = []
        try:
            for checked in self._check_each(paths):
                group.append(checked)
                self._keep(checked, among_others=True)
                if not self.as_json:
                    _checked.show_among_others(checked)
        except KeyboardInterrupt:
            self._interrupted = True
        try:
            if self.as_json:
                print_json([checked.as_json(among_others=True) for checked in group])
            elif group:
                _checked.show_summary(group, unchecked=len(paths) - len(group))
        finally:
            if self.html and group:
                write_atomically(
                    Path(self.html), _checked.group_page(group, len(paths) - len(group))
                )
        if len(group) < len(paths) and not self._interrupted:
            return BAD_INPUT
        return self._status(group)

    def _check_each(self, paths: Sequence[str]) -> Iterator[Checked]:
        for path in paths:
            try:
                yield self._check(path)
            except (Unrunnable, PermissionError) as error:
                note(f"{path} was not checked: {error}")
            if self._interrupted:
                return

    def _check(self, submission: str | Sequence[str]) -> Checked:
        name = submission if isinstance(submission, str) else " ".join(submission)
        is_counted = self._given is None and not self.exhaust
        total = case_budget(self.cases, self.seconds) if is_counted else None
        try:
            with progress(escape(say("Checking {name}", name=printable(name))), total) as update:
                report = judge.check(
                    self.problem,
                    submission,
                    cases=self.cases,
                    seconds=self.seconds,
                    exhaust=self.exhaust,
                    seed=self.seed,
                    time_limit=self.time_limit,
                    jobs=self.jobs,
                    flags=_split(self.flags),
                    input=self._given,
                    progress=update,
                )
        except judge.Interrupted as interruption:
            report, self._interrupted = interruption.report, True
        return Checked(report, name, self._repeating(submission, report))

    def _repeating(self, submission: str | Sequence[str], report: judge.Report) -> str:
        limit, search = (
            self.time_limit,
            [f"--cases={report.cases}"] * (report.cases > DEFAULT_CASES),
        )
        if self.exhaust:
            search = ["--exhaust", *[f"--cases={self.cases}"] * (self.cases is not None)]
            search += [f"--seconds={self.seconds:g}"] if self.seconds else []
        words = [
            *("puyodice", "check", self.problem),
            *([f"--seed={self.seed}"] if self.seed else []),
            *search,
            *([f"--time-limit={limit:g}"] if limit is not None else []),
            *([f"--flags={self.flags}"] if self.flags else []),
            *([f"--input={self.input_file}"] if self.input_file else []),
            *([_as_argument(submission)] if isinstance(submission, str) else ["--", *submission]),
        ]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)

    def _keep(self, checked: Checked, *, among_others: bool) -> None:
        if self.save and checked.report.input is not None:
            saved = _checked.save(checked, Path(self.save), among_others=among_others)
            click.echo(say("Saved {path}", path=printable(str(saved))), err=True)

    def _status(self, group: Sequence[Checked]) -> int:
        if self._interrupted:
            return INTERRUPTED
        return int(not all(checked.report.ok for checked in group))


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
