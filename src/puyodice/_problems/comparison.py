"""A batch of cases through several engines, up to the first difference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from puyodice._problems.case import Case
from puyodice._problems.engines import (
    Answers,
    Batch,
    BatchEngine,
    Difference,
    Engine,
    Halt,
    Target,
    part_of,
    stop_if,
)


class Failure(NamedTuple):
    """The difference's position is the case's row in its batch."""

    engine: Engine
    case: Case
    difference: Difference
    alone: bool = False
    """Whether the case is known to differ without the rest of its batch."""
    origin: Any = None
    """Whatever the run needs to say how to come to the case again."""


@dataclass(frozen=True)
class Comparison:
    """Engines are compared with `quick`, and a difference is confirmed by `trusted`."""

    trusted: Target
    quick: Target
    engines: Sequence[Engine]

    def run(
        self,
        batch: Batch,
        seen: Counter[str],
        halt: Halt | None = None,
        sample: NDArray[Any] | None = None,
    ) -> tuple[NDArray[Any], Failure | None]:
        """Each case's bucket. The slow engines see only the rows in `sample`, if there is one."""
        quick, trusted = self.quick, self.trusted
        answers = quick.answers(batch)
        buckets = quick.bucket(answers)
        seen.update({trusted.oracle: 0} | {quick.oracle: len(buckets)})
        for engine in self.engines:
            stop_if(halt)
            rows = sample if engine.sampled else None
            part, expected = (batch, answers) if rows is None else part_of(batch, answers, rows)
            difference = engine.compare(quick, part, expected, halt)
            seen[engine.name] += difference.position + 1 if difference else len(part[0])
            if not difference:
                continue
            if quick.oracle != trusted.oracle:
                seen[trusted.oracle] += len(part[0])
                oracle = BatchEngine(quick.oracle, self._all_that_is_relied_on)
                if fault := oracle.compare(trusted, part, trusted.answers(part)):
                    engine, difference = oracle, fault
            if rows is not None:
                difference = difference._replace(position=int(rows[difference.position]))
            return buckets, Failure(engine, quick.case(batch, difference.position), difference)
        return buckets, None

    def _all_that_is_relied_on(self, batch: Batch) -> Answers:
        return self.quick.all_answers(batch) | self.quick.answers(batch)
