"""A report for people: on the terminal, as a replay page, and as files."""

import hashlib
import json
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from puyodice._base.files import write_atomically
from puyodice._base.text import printable
from puyodice._problems import problem_named
from puyodice.judge._report import Report, Verdict
from puyodice.judge.pack import Example, write_example
from puyodice.render import html, terminal

_MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.RE: "runtime error",
    Verdict.TLE: "time limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.CE: "compile error",
}
_MOST_LINES = 40
_MOST_COLUMNS = 300
_MOST_STEPS = 60


def command_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def as_json(report: Report, command: str) -> dict[str, object]:
    return {**asdict(report), "command": command}


def show(report: Report, command: str) -> None:
    """The run comes first and the verdict last, where it stays in sight."""
    out = terminal.console()

    def write(text: str, style: str = "") -> None:
        out.print(
            _printable(text).encode(out.encoding, "backslashreplace").decode(out.encoding),
            style=style,
        )

    if report.input is not None:
        replay = problem_named(report.problem).read(report.input).case._replay()
        write("The right run", "bold cyan")
        if len(replay.frames) <= _MOST_STEPS:
            terminal.explain(replay)
        else:
            write(f"It has {len(replay.frames):,} steps; --html OUT replays them.\n")
    for heading, text in _notes(report, command):
        write(heading, "bold cyan")
        write(f"{text}\n")
    write(_headline(report), "bold green" if report.verdict is Verdict.AC else "bold red")


def page(report: Report, command: str, solution: str) -> str:
    problem = problem_named(report.problem)
    notes = [("Verdict", _headline(report)), *_notes(report, command)]
    if report.input is None:
        _, case = next(islice(problem.judging().directed(), 5, None))
        notes.append(("Replay", "There is no failing input, so this is an example."))
    else:
        case = problem.read(report.input).case
    return html.page(
        case._replay(),
        title=_printable(f"{solution}: {_MEANINGS[report.verdict]}"),
        notes=[(heading, _printable(text)) for heading, text in notes],
    )


def save(report: Report, command: str, folder: Path) -> Path | None:
    """Keep a failing input as a test, beside its report. Returns the input's path."""
    if report.input is None or report.expected is None:
        return None
    name = f"{report.problem}-failure-{hashlib.sha256(report.input.encode()).hexdigest()[:8]}"
    write_example(folder, Example(name, report.input, report.expected))
    write_atomically(folder / f"{name}.json", json.dumps(as_json(report, command), indent=2) + "\n")
    return folder / f"{name}.in"


def _headline(report: Report) -> str:
    return f"{report.verdict} ({_MEANINGS[report.verdict]}): {report.message}"


def _notes(report: Report, command: str) -> Iterator[tuple[str, str]]:
    if report.input is not None:
        shrunk = "shrunk from" if report.minimal else "not fully shrunk, from"
        yield f"Input ({shrunk} case {report.cases:,}, {report.case})", report.input.rstrip()
        yield "Expected output", _excerpt(report.expected, report.line)
        yield "Actual output", _excerpt(report.actual, report.line)
    if report.stderr:
        heading = "Compiler output" if report.verdict is Verdict.CE else "Error output"
        yield heading, _excerpt(report.stderr, None)
    if diagnosis := report.diagnosis:
        yield f"Diagnosis ({diagnosis.name})", f"{diagnosis.summary}\n{diagnosis.advice}"
    elif report.verdict in (Verdict.WA, Verdict.RE):
        yield "Diagnosis", "The cause is unknown: no usual mistake explains every run."
    for warning in report.warnings:
        yield "Warning", warning
    if report.input is not None:
        yield "To repeat", command


def _excerpt(text: str | None, focus: int | None) -> str:
    """Long output is cut down to its ends, and the lines round `focus`."""
    lines = (text or "").rstrip("\n").split("\n")
    if lines == [""]:
        return "(nothing)"
    keep = set(range(len(lines)))
    if len(lines) > _MOST_LINES:
        half = _MOST_LINES // 2 if focus is None else 5
        around = range(focus - 6, focus + 5) if focus else ()
        keep &= {*range(half), *around, *range(len(lines) - half, len(lines))}
    shown = []
    for index, line in enumerate(lines):
        if index in keep:
            shown.append(line if len(line) <= _MOST_COLUMNS else f"{line[:_MOST_COLUMNS]} [...]")
        elif index - 1 in keep:
            shown.append("[...]")
    return "\n".join(shown)


def _printable(text: str) -> str:
    return printable(text, keep="\n\t")
