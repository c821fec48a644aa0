"""Printing what `fuzz` and `exhaust` found."""

import click

from puyodice._problems.engines import Labels
from puyodice.cli._table import aligned
from puyodice.fuzz import Census, Report
from puyodice.render.chart import text_bar

_BAR = 24


def report_json(report: Report) -> dict[str, object]:
    found = report.counterexample
    return {
        "ok": report.ok,
        "engines": report.engines,
        "histogram": report.histogram,
        "seconds": report.seconds,
        "counterexample": found and {**vars(found), "case": str(found.case)},
    }


def print_histogram(report: Report, labels: Labels) -> None:
    header = [labels.bucket, labels.cases.rjust(len(f"{report.cases:,}"))]
    rows = {k: [str(k), f"{count:,}"] for k, count in enumerate(report.histogram) if count}
    numbers = range(2)
    if isinstance(report, Census) and report.sampled:
        header, numbers = [*header, "share", "95% from", "to", "log scale"], range(5)
        for k, row in rows.items():
            count = report.histogram[k]
            row += [f"{share:.4e}" for share in (count / report.cases, *report.intervals[k])]
            row.append(text_bar(count, report.cases, _BAR))
    click.echo("\n".join(aligned([header, *rows.values()], right=numbers)))
