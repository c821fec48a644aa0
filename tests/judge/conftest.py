import pytest

from puyodice.judge import _runner
from puyodice.judge._process import process, warm


@pytest.fixture
def fresh(monkeypatch):
    """The inputs that fresh processes get. One pass is proof enough here, and no wait is short."""
    inputs, run = [], process.run

    def noting(command, text, **options):
        inputs.extend([text] if text else [])
        return run(command, text, **options)

    monkeypatch.setattr(process, "run", noting)
    monkeypatch.setattr(warm, "_FRESH_PASSES_FIRST", 1)
    monkeypatch.setattr(_runner, "_SHORTEST_WAIT", 60)
    return inputs
