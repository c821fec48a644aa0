"""Runs of a Python program under the tracer."""

import marshal
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from puyodice.judge._hints.tracing.traces import Change, Trace, Variable
from puyodice.judge._problems.problem import Case
from puyodice.judge._runner import Runner, until
from puyodice.judge._trial import failed

SECONDS = 5.0
"""No run starts after this long. It allows for a busy machine: all take about one second."""
_SECONDS_FOR_A_RUN = 2.0
_LARGEST_FILE = 8 << 20


def record(runner: Runner, cases: Iterable[Case]) -> Iterator[Trace]:
    """The traces in order, up to the first run that leaves none, or until the time is up."""
    assert runner.program.copy
    script = Path(__file__).with_name("tracer.py").read_text(encoding="utf-8")
    program = runner.program.variant(
        text=script, files={"traced.py": runner.program.copy.read_bytes()}
    )
    assert program.copy
    file = program.copy.with_name("trace")
    with runner.beside(program, limits=runner.hint_limits(_SECONDS_FOR_A_RUN)) as traced:
        for case in until(time.monotonic() + SECONDS, cases):
            file.unlink(missing_ok=True)
            trial = traced.alone(case)
            if runner.trim:
                trial = trial._replace(run=trial.run._replace(stdout=b" ".join(runner.trim(trial))))
            try:
                if file.stat().st_size > _LARGEST_FILE:
                    return
                is_whole, ended, lines, printing, changes = marshal.loads(file.read_bytes())
            except (OSError, EOFError, ValueError, TypeError):
                return
            history: dict[Variable, list[Change]] = {}
            for scope, name, *change in changes:
                history.setdefault(Variable(scope, name), []).append(Change(*change))
            output, passed = trial.run.stdout.split(), not failed(trial)
            yield Trace(case, output, passed, is_whole, ended, lines, printing, history)
