"""Printing what `fuzz` and `exhaust` found."""

import click

from puyodice.fuzz import Report


def report_json(report: Report) -> dict[str, object]:
    found = report.counterexample
    return {
        "ok": report.ok,
        "engines": report.engines,
        "histogram": report.histogram,
        "seconds": report.seconds,
        "counterexample": found and {**vars(found), "case": str(found.case)},
    }


def print_histogram(report: Report, problem: str) -> None:
    heading, noun = ("chains", "boards") if problem == "puyo" else ("last top", "games")
    width = max(len(f"{report.cases:,}"), len(noun))
    click.echo(f"{heading}  {noun:>{width}}")
    for value, count in enumerate(report.histogram):
        if count:
            click.echo(f"{value:>{len(heading)}}  {count:>{width},}")
