"""What a run reports."""

from dataclasses import dataclass

from puyodice._base.stored import public_in
from puyodice.dice import Game
from puyodice.puyo import Board

Case = Board | Game


@public_in("puyodice.fuzz")
@dataclass(frozen=True)
class Counterexample:
    """A case on which `engine` and `oracle` give different values of `what`.

    `actual` is the exception if the engine raised one. `replay` runs the unshrunk case again.
    """

    case: Case
    engine: str
    oracle: str
    what: str
    expected: object
    actual: object
    replay: str
    shrunk: bool

    def __str__(self) -> str:
        lines = [
            f"{self.engine} differs from {self.oracle} on:",
            str(self.case),
            f"{self.what} by {self.oracle}: {self.expected!r}",
            f"{self.what} by {self.engine}: {self.actual!r}",
            *([] if self.shrunk else ["It is not shrunk, since it does not differ on its own."]),
            f"Replay: {self.replay}",
        ]
        return "\n".join(lines)


@public_in("puyodice.fuzz")
@dataclass(frozen=True)
class Report:
    """`engines` counts the cases that each engine saw.

    `histogram[k]` counts the boards with k chains, or the games whose last top face is k.
    """

    cases: int
    engines: dict[str, int]
    histogram: list[int]
    seconds: float
    counterexample: Counterexample | None

    @property
    def ok(self) -> bool:
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.ok

    def check(self) -> None:
        """Raise `AssertionError` with the counterexample, if there is one."""
        __tracebackhide__ = True
        if found := self.counterexample:
            cause = found.actual if isinstance(found.actual, Exception) else None
            raise AssertionError(str(found)) from cause


@public_in("puyodice.fuzz")
@dataclass(frozen=True)
class Census(Report):
    """A report on a whole space. `witnesses[k]` is one of the cases that `histogram[k]` counts."""

    witnesses: dict[int, Case]
