import pytest

from puyodice._process import process
from puyodice.judge import _runner
from puyodice.judge import _warm as warm


@pytest.fixture
def fresh(monkeypatch):
    """The inputs that new processes get. One pass is proof enough here, and no wait is short."""
    inputs, run = [], process.Runs.run

    def noting(runs, texts, limits, way="new"):
        done = run(runs, texts, limits, way)
        if way == "new" or not runs._command.forks:
            inputs.extend(text.decode() for text in texts[: len(done)] if text)
        return done

    monkeypatch.setattr(process.Runs, "run", noting)
    monkeypatch.setattr(warm, "_FRESH_PASSES_FIRST", 1)
    monkeypatch.setattr(_runner, "_SHORTEST_WAIT", 60)
    return inputs
