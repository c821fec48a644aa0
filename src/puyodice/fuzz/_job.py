"""The one loop of `run` and `exhaust`: compare each batch, and tally it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyodice._base.errors import InputError
from puyodice._cases.spaces import Batch
from puyodice._core.backend import FLOOD, choose
from puyodice._core.dispatch import BACKENDS
from puyodice.fuzz._compare import (
    BatchEngine,
    CaseEngine,
    Difference,
    Engine,
    Expected,
    Halt,
    stop_if,
)
from puyodice.fuzz._guard import GuardedEngine
from puyodice.fuzz._sources import Exhaustive, Part, Seeded
from puyodice.fuzz._tally import Tally
from puyodice.fuzz._targets.target import Answers, C, OwnEngines, Target
from puyodice.fuzz._user import User


@dataclass(frozen=True)
class Failure(Generic[C]):
    engine: Engine[C]
    case: C
    difference: Difference
    options: Mapping[str, object]
    """What asks for its batch again."""
    number: int | None = None
    alone: bool = False
    """Whether the case is known to differ without the rest of its batch."""


class Visited(NamedTuple, Generic[C]):
    """A range of cases, as far as its first failure."""

    tally: Tally
    failure: Failure[C] | None


class Result(NamedTuple, Generic[C]):
    visited: Visited[C]
    seconds: float
    files: dict[str, str]
    """Those that the user's function had loaded by then, where it ran."""


@dataclass(frozen=True)
class Job(Generic[C]):
    """It is pickled for other processes, where the back ends may be others."""

    target: Target[C]
    source: Seeded[C] | Exhaustive
    user: User | None = None
    backends: Sequence[str] = ()
    """With none, the best is the oracle, or all are cross-checked."""
    every: int | None = None
    """To cross-check the library: one case in so many goes through its slow engines too."""
    verifies: bool = False
    """Whether each case also goes through a second engine of the library."""

    has_even_pace = True
    """Whether the time that some steps took tells how long the next will."""

    @property
    def steps(self) -> range:
        return self.source.steps

    def visit(self, units: range, halt: Halt) -> Visited[C]:
        """It tallies the same however the steps are grouped."""
        tally = Tally()
        engines, is_first = self.engines(tally), units.start == 0
        for group in self._groups(units):
            if len(group) > 1 and isinstance(command := engines[-1], GuardedEngine):
                command.prepare([expected for _, expected in group], halt)
            for part, expected in group:
                if failure := self._run(part, expected, engines, tally, halt):
                    if is_first:
                        self._refuse_misuse(failure)
                    return Visited(tally, failure)
                is_first = False
        return Visited(tally, None)

    def in_use(self) -> AbstractContextManager[None]:
        return self.user.in_use() if self.user else nullcontext()

    def _groups(self, units: range) -> Iterator[list[tuple[Part, Expected[C]]]]:
        """One part at a time, or as many as the user's engine takes at once."""
        target, backend, step = self.target, self.oracle(), self.steps.step
        answers = target.answers if self.every else target.first_answers
        group, size = [], 0
        for start in units[::step]:
            for part in self.source.parts(range(start, min(start + step, units.stop))):
                expected = Expected(target, backend, part.batch, answers(part.batch, backend))
                group.append((part, expected))
                size += sum(array.nbytes for array in part.batch)
                if not self.user or size >= self.user.bytes_at_once:
                    yield group
                    group, size = [], 0
        yield group

    def oracle(self) -> str:
        return FLOOD if self.every else self.backends[0] if self.backends else choose()

    def engines(self, tally: Tally) -> list[Engine[C]]:
        target, engines = self.target, list[Engine[C]]()
        of_batches, of_cases = OwnEngines[C]({}, {})
        if self.every:
            of_batches, of_cases = target.own_engines(self.backends or BACKENDS)
        if self.verifies:
            of_batches, of_cases = target.second_engines(self.oracle())
        engines += [BatchEngine(*named) for named in of_batches.items()]
        engines += [CaseEngine(*named) for named in of_cases.items()]
        return engines + ([self.user.engine(target, tally.returned)] if self.user else [])

    def _run(
        self, part: Part, expected: Expected[C], engines: list[Engine[C]], tally: Tally, halt: Halt
    ) -> Failure[C] | None:
        target, backend, failure = self.target, self.oracle(), None
        seen = {target.oracle(FLOOD): 0, target.oracle(backend): len(expected)}
        for engine in engines:
            stop_if(halt)
            rows = self._rows_for(engine, part)
            given = expected if rows is None else expected[rows]
            difference = engine.compare(given, halt)
            seen[engine.name] = difference.position + 1 if difference else len(given)
            if difference:
                engine, difference = self._blame(given, halt) or (engine, difference)
                row = difference.position if rows is None else int(rows[difference.position])
                number = None if part.numbers is None else int(part.numbers[row])
                case, difference = target.case(part.batch, row), difference._replace(position=row)
                failure = Failure(engine, case, difference, part.options, number)
                break
        self._count(part, expected, failure, tally)
        if not part.extra:
            tally.engines.update(seen)
        return failure

    def _rows_for(self, engine: Engine[C], part: Part) -> NDArray[np.intp] | None:
        """Counting from the run's start puts a replayed case in the sample."""
        if not (self.every and isinstance(engine, CaseEngine) and isinstance(self.source, Seeded)):
            return None
        numbers = np.arange(len(part.batch[0])) if part.numbers is None else part.numbers
        offsets = numbers.astype(np.uint64) - np.uint64(0 if part.extra else self.source.start or 0)
        return np.flatnonzero(offsets % np.uint64(min(self.every, 2**63)) == 0)

    def _blame(self, given: Expected[C], halt: Halt) -> tuple[Engine[C], Difference] | None:
        """The flood fill confirms a difference, since the quick oracle may be the wrong one."""
        if self.target.oracle(given.backend) == self.target.oracle(FLOOD):
            return None
        quick = BatchEngine(self.target.oracle(given.backend), self.quick_answers)
        fault = quick.compare(Expected.of(self.target, FLOOD, given.batch), halt)
        return fault and (quick, fault)

    def quick_answers(self, batch: Batch) -> Answers:
        """All that a comparison relies on."""
        target, backend = self.target, self.oracle()
        return target.answers(batch, backend) | target.first_answers(batch, backend)

    def _count(
        self, part: Part, expected: Expected[C], failure: Failure[C] | None, tally: Tally
    ) -> None:
        """A census counts the cases that passed, and a random run those that ran."""
        is_census = isinstance(self.source, Exhaustive)
        buckets = self.target.bucket(expected.answers)
        if part.extra:
            tally.extra[part.extra] += len(buckets)
            return
        if failure and is_census:
            buckets = buckets[: failure.difference.position]
        for k, count in enumerate(np.bincount(buckets).tolist()):
            if count and is_census and k not in tally.witnesses:
                first = self.target.case(part.batch, int((buckets == k).argmax()))
                tally.witnesses[k] = self.target.written(first)
            if count:
                tally.histogram[k] += count

    def _refuse_misuse(self, first: Failure[C]) -> None:
        """A result of the wrong kind is misuse if it is the very first, and later a failure.

        A replay's first result was a later one once, so there the seed's first case decides.
        """
        misuse = first.difference.misuse
        if misuse and (batch := self.source.first_ever()):
            again = first.engine.compare(Expected.of(self.target, FLOOD, batch))
            misuse = misuse if again and again.misuse else ""
        if misuse:
            raise InputError(misuse)
