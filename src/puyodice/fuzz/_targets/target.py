"""What the fuzzer needs to know of a thing that it tests."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from puyodice._base.arrays import integers
from puyodice._cases.spaces import Batch
from puyodice._core import lines

C = TypeVar("C")
"""One case."""

Answers = dict[str, NDArray[Any]]
"""For each output, an array with an entry for each case."""

Batches = Iterator[tuple[NDArray[np.uint64], Batch]]
"""Cases, with their numbers."""

Outputs = Callable[[str], NDArray[Any]]
"""The right answers, by name."""

WIDEST_VECTOR = 32


class Labels(NamedTuple):
    """What a histogram counts, and by what."""

    cases: str
    bucket: str


class Reading(NamedTuple):
    """Of as many of a command's lines as could be read."""

    answers: Answers
    on_every_line: tuple[str, ...]
    lines: int
    end: int


class OwnEngines(NamedTuple, Generic[C]):
    """The library's, by name. Those of one case are slow, and see only a sample."""

    of_batches: Mapping[str, Callable[[Batch], Answers]]
    of_cases: Mapping[str, Callable[[C], dict[str, object]]]


class Target(ABC, Generic[C]):
    """It is pickled for other processes."""

    name: str
    labels: Labels
    outputs: tuple[str, ...]
    """What a function of one case may return. It must give the first."""
    batch_outputs: tuple[str, ...]
    """The same for a function of a batch."""
    batch_form = "an array of integers"
    outputs_on_a_line = 1
    """How many of them a command may give."""
    verified: tuple[str, ...] = ()
    aliases: Mapping[str, str] = {}
    """The key among the answers of each output that has another."""
    options: Mapping[str, object] = {}
    """What asks `fuzz.run` for these cases."""
    chunk = 1 << 14
    """How many random cases to take at once."""
    suits_threads = True
    """Whether one case is brief enough for Ctrl-C to wait for it."""

    @abstractmethod
    def random(self, seed: int, numbers: range) -> Batches: ...

    def directed(self) -> Batches:
        """The cases that were built for a purpose, as far as they fit."""
        return iter(())

    def deep(self) -> "Target[C] | None":
        """One whose random cases have long chains."""
        return None

    def deep_share(self, cases: int) -> int:
        """How many deep cases join a run of so many."""
        return 0

    @abstractmethod
    def oracle(self, backend: str) -> str:
        """The name of what runs when that back end is asked for."""

    @abstractmethod
    def answers(self, batch: Batch, backend: str) -> Answers: ...

    def first_answers(self, batch: Batch, backend: str) -> Answers:
        """At least the first output, if that is quicker."""
        return self.answers(batch, backend)

    @abstractmethod
    def own_engines(self, backends: Sequence[str]) -> OwnEngines[C]: ...

    def second_engines(self, backend: str) -> OwnEngines[C]:
        """Those with which `verify` checks that back end, on the outputs `verified`."""
        return OwnEngines({}, {})

    def bucket(self, answers: Answers) -> NDArray[Any]:
        """Where each case is counted in the histogram."""
        return answers[self.outputs[0]]

    @abstractmethod
    def case(self, batch: Batch, index: int) -> C: ...

    @abstractmethod
    def batch_of(self, case: C) -> Batch: ...

    @abstractmethod
    def smaller(self, case: C) -> Iterator[C]: ...

    def written(self, case: C) -> str:
        """A witness, as a checkpoint holds it."""
        return str(case)

    @abstractmethod
    def read(self, witness: str) -> C: ...

    @abstractmethod
    def lines(self, batch: Batch) -> memoryview:
        """What a command gets."""

    @abstractmethod
    def read_lines(self, text: bytes, at: int, batch: Batch, right: Outputs) -> Reading:
        """What a command gave for that batch, from byte `at` on."""

    def call(self, function: Callable[..., object], batch: Batch) -> object:
        """A user's function gets copies, which it may change."""
        return function(*(array.copy() for array in batch))

    def call_one(self, function: Callable[..., object], case: C) -> object:
        return function(case)

    def plain(self, what: str, value: NDArray[Any], answers: Answers, index: int) -> object:
        """One case's entry, as a function of one case would give it."""
        return value.tolist()

    def tidied(self, what: str, output: Any) -> object:
        """A user's output for one case, in the form of `plain`, or else a `TypeError`."""
        return int(operator.index(output))

    def tidied_batch(self, what: str, output: Any) -> NDArray[Any]:
        """A user's output for a batch, as an array of `batch_form`, or else an `InputError`."""
        return integers(what, output)

    def form(self, what: str) -> str:
        """What `tidied` takes, for a message."""
        return "an integer"

    def masked(self, what: str, unequal: NDArray[Any], answers: Answers) -> NDArray[Any]:
        """Without the entries that mean nothing, where a user's batch may hold anything."""
        return unequal


def as_lines(arrays: Batch, symbols: bytes = bytes(256)) -> memoryview:
    """Of cells, pairs and numbers, of which the last may be left out."""
    count = len(arrays[0])
    nothing = np.empty((count, 0), np.uint8)
    cells, pairs, numbers = map(
        np.ascontiguousarray, (*arrays, nothing, nothing), (np.uint8, np.uint8, np.int32)
    )
    return lines.write(
        count, cells, cells[0].size, pairs, pairs[0].size, numbers, numbers[0].size, symbols
    )
