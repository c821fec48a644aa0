"""What a range of cases adds to a report."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    histogram: Counter[int] = field(default_factory=Counter)
    witnesses: dict[int, str] = field(default_factory=dict)
    """The first case in each bucket, as text."""
    engines: Counter[str] = field(default_factory=Counter)
    """How many cases each engine saw."""
    extra: Counter[str] = field(default_factory=Counter)
    """The cases that are not in the histogram, by kind."""

    def __add__(self, later: "Tally") -> "Tally":
        total = Tally(witnesses=later.witnesses | self.witnesses)
        for part in (self, later):
            total.histogram.update(part.histogram)
            total.engines.update(part.engines)
            total.extra.update(part.extra)
        return total

    def buckets(self) -> list[int]:
        return [self.histogram[k] for k in range(max(self.histogram, default=-1) + 1)]
