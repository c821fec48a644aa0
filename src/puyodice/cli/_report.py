"""Printing what `fuzz` and `exhaust` found."""

import click

from puyodice._problems.engines import Words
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


def print_histogram(report: Report, words: Words) -> None:
    header = [words.value, words.cases]
    rows = {k: [str(k), f"{count:,}"] for k, count in enumerate(report.histogram) if count}
    bars = dict.fromkeys([-1, *rows], "")
    if isinstance(report, Census) and report.sampled:
        header, bars[-1] = [*header, "share", "95% from", "to"], "log scale"
        for k, row in rows.items():
            count = report.histogram[k]
            row += [f"{share:.4e}" for share in (count / report.cases, *report.intervals[k])]
            bars[k] = text_bar(count, report.cases, _BAR)
    widths = [max(map(len, column)) for column in zip(header, *rows.values(), strict=True)]
    widths[1] = max(widths[1], len(f"{report.cases:,}"))
    for k, row in ({-1: header} | rows).items():
        click.echo("  ".join([*map(str.rjust, row, widths), bars[k]]).rstrip())
