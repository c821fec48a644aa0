"""Boolean circuits, which a SAT solver can search and NumPy can run. -x is the negation of x."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import numpy as np
from pysat.solvers import Cadical195

TRUE, FALSE = 1, -1


class Circuit:
    def __init__(self) -> None:
        self.size = 1
        self.gates: dict[tuple[str, int, int], int] = {}

    def unknown(self) -> int:
        self.size += 1
        return self.size

    def _gate(self, *gate: str | int) -> int:
        if gate not in self.gates:
            self.gates[gate] = self.unknown()
        return self.gates[gate]

    def both(self, a: int, b: int) -> int:
        if FALSE in (a, b) or a == -b:
            return FALSE
        if TRUE in (a, b) or a == b:
            return b if a == TRUE else a
        return self._gate("and", min(a, b), max(a, b))

    def differ(self, a: int, b: int) -> int:
        sign, (low, high) = (1 if a * b > 0 else -1), sorted((abs(a), abs(b)))
        if low == high:
            return sign * FALSE
        return sign * (-high if low == TRUE else self._gate("xor", low, high))

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise:
            return then
        return self.either(self.both(condition, then), self.both(-condition, otherwise))

    def all_of(self, bits: Iterable[int]) -> int:
        return reduce(self.both, bits, TRUE)

    def any_of(self, bits: Iterable[int]) -> int:
        return reduce(self.either, bits, FALSE)

    def find(self, given: Sequence[int], faults: Iterable[int]) -> set[int] | None:
        """What is true in some case where all of `given` and one of `faults` hold."""
        faults = [fault for fault in faults if fault != FALSE]
        with Cadical195(bootstrap_with=[[TRUE], *([bit] for bit in given)]) as solver:
            for (kind, a, b), out in self.gates.items():
                solver.append_formula(
                    [[-out, a], [-out, b], [out, -a, -b]]
                    if kind == "and"
                    else [[-out, a, b], [-out, -a, -b], [out, -a, b], [out, a, -b]]
                )
            assert solver.solve(), "no board is as given, so anything could be proved"
            for fault in faults:
                if solver.solve([fault]):
                    return set(solver.get_model())
                solver.add_clause([-fault])
        return None

    def run(self, inputs: Mapping[int, np.ndarray], outputs: Sequence[int]) -> np.ndarray:
        """The outputs, from an array of truth values for each unknown."""
        values = {TRUE: np.ones_like(next(iter(inputs.values()))), **inputs}

        def value(bit: int) -> np.ndarray:
            return values[bit] if bit > 0 else ~values[-bit]

        for (kind, a, b), out in self.gates.items():
            values[out] = value(a) & value(b) if kind == "and" else value(a) ^ value(b)
        return np.array([value(bit) for bit in outputs])
