"""A case on which an engine differs, shrunk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from puyodice._base.shrink import shrink
from puyodice._base.stored import public_in
from puyodice._problems.case import Case
from puyodice._problems.engines import Difference, Engine, Target, compare_alone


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


def shrunk(
    target: Target, engine: Engine, case: Case, seen: Difference, replay: Callable[[bool], str]
) -> Counterexample:
    """`replay` is told whether the case differs alone, or only among those that ran with it."""
    latest = compare_alone(target, engine, case)
    alone, crashed = latest is not None, isinstance(seen.actual, Exception)

    def first_failing(candidates: Iterator[Case]) -> Case | None:
        nonlocal latest
        for candidate in candidates:
            difference = compare_alone(target, engine, candidate)
            # A wrong answer must not turn into a crash on the way, nor the other way round.
            if difference and isinstance(difference.actual, Exception) == crashed:
                latest = difference
                return candidate
        return None

    if alone:
        case = shrink(case, target.smaller, first_failing)
    _, what, right, wrong = latest or seen
    return Counterexample(
        case, engine.name, target.oracle, what, right, wrong, replay(alone), alone
    )
