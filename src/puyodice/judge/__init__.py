"""Check anyone's solution: find a minimal input that it gets wrong, and say why."""

from puyodice.judge._check import check
from puyodice.judge._report import Diagnosis, Hint, Interrupted, Report, Verdict

__all__ = ["Diagnosis", "Hint", "Interrupted", "Report", "Verdict", "check"]
