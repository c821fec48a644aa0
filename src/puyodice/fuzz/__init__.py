"""Cross-checking engines on random cases, and on every case of a size."""

from puyodice.fuzz._exhaust import exhaust
from puyodice.fuzz._results import Census, Counterexample, Report
from puyodice.fuzz._run import run

__all__ = ["Census", "Counterexample", "Report", "exhaust", "run"]
