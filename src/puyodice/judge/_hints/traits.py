"""What all the failures have in common: a guess is made, and then attacked."""

import functools
import random
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, cycle, islice

from puyodice._base.language import Message
from puyodice._base.shrink import shrink
from puyodice._problems.case import Case
from puyodice.judge._report import Hint
from puyodice.judge._runner import Runner, until
from puyodice.judge._trial import Trial, failed

_SECONDS = 20
_SECONDS_IF_IT_HANGS = 4
_MOST_TRAITS = 2
_SHRUNK_FAILURES = 4
_ATTACKED_FAILURES = 40
_CUTS_OF_A_FAILURE = 15
_POOL = 6000
_POOL_OF_A_SPACE = 25
_ATTACKS = 2000
_FEWEST_OTHERS = 100
_FEWEST_SPARED = 10
_FEWEST_FAILURES = 3
_FEWEST_OUTCOMES = 20


def shared_traits(runner: Runner, failure: Trial) -> Iterator[Hint]:
    return _Study(runner, failure).hints()


class _Study:
    def __init__(self, runner: Runner, failure: Trial) -> None:
        self._runner, self._judging = runner, runner.judging
        self._hangs = failure.run.exceeded is not None
        self._deadline = time.monotonic() + (_SECONDS_IF_IT_HANGS if self._hangs else _SECONDS)
        self._traits = functools.cache(lambda case: dict.fromkeys(self._judging.traits(case)))
        self._sample = {failure.case: True}
        """What the counts are of, and whether each failed. The runner knows more cases, but
        which it started ahead of need varies with the number of jobs."""
        self._pool: list[Case] = []
        self._unpooled = islice(self._assorted(), _POOL)

    def hints(self) -> Iterator[Hint]:
        if not self._hangs:
            self._add(self._runner.survey())
            for case in self._failures()[:0:-1][:_SHRUNK_FAILURES]:
                self._shrink(case)
        self._add(self._runner.experiment(self._kin(), failures=_FEWEST_FAILURES))
        held: list[str] = []
        while len(held) < _MOST_TRAITS and (trait := self._guess(held)):
            if refutation := self._first_failing(islice(self._lacking(trait), _ATTACKS)):
                self._shrink(refutation)
            elif time.monotonic() < self._deadline or len(self._split(trait)[1]) > _ATTACKS / 4:
                held.append(trait)
            else:
                break
        mostly = list(self._mostly(held))  # First, since its runs may yet refute a trait.
        yield from filter(None, map(self._hint, held))
        yield from mostly

    def _assorted(self) -> Iterator[Case]:
        """The usual cases are large, and have most traits. So small ones take turns with them."""
        usual = (case for _, case in self._judging.cases(self._runner.seed))
        draw, spaces = random.Random(self._runner.seed), list(self._judging.spaces())
        for space in cycle(spaces):
            yield from islice(usual, _POOL_OF_A_SPACE)
            for _ in range(_POOL_OF_A_SPACE):
                index = draw.randrange(space.cases)
                yield space.block(range(index, index + 1)).named(0)[1]
        yield from usual

    def _pooled(self) -> Iterator[Case]:
        yield from self._pool[:]
        for case in self._unpooled:
            self._pool.append(case)
            yield case

    def _mostly(self, held: list[str]) -> Iterator[Hint]:
        """Two faults may share nothing. A trait of the shrunk input can still stand out."""

        def rate(outcomes: list[bool]) -> float:
            return sum(outcomes) / len(outcomes) if len(outcomes) >= _FEWEST_OUTCOMES else 0

        smallest = self._traits(self._failures()[0])
        best = max(smallest, key=lambda trait: rate(self._split(trait)[0]), default=None)
        if best is None:
            return
        if len(self._split(best)[1]) < _FEWEST_OUTCOMES and time.monotonic() < self._deadline:
            more = islice(self._lacking(best), _FEWEST_OUTCOMES)
            self._add(self._runner.experiment(until(self._deadline, more)))
        such, others = self._split(best)
        says_more = all(rate(such) > 1.5 * rate(self._split(trait)[0]) for trait in held)
        if says_more and rate(such) > 3 * rate(others) > 0 and self._stands_out(best):
            text = Message(
                "In these runs it failed most {trait}: on {failed:,} of {such:,} such inputs, "
                "and on {also:,} of {others:,} others.",
                trait=best,
                failed=sum(such),
                such=len(such),
                also=sum(others),
                others=len(others),
            )
            yield Hint(name="mostly-when", text=text)

    def _stands_out(self, trait: str) -> bool:
        """Long runs have most traits, and most failures, whatever the fault.

        So either the trait nearly decides the outcome, or runs of the same length without it were
        spared many failures.
        """
        such, _ = self._split(trait)
        if 4 * sum(such) >= 3 * len(such):
            return True
        runs, failures = Counter[tuple[int, bool]](), Counter[tuple[int, bool]]()
        for case, fails in self._sample.items():
            kind = self._judging.length(case), trait in self._traits(case)
            runs[kind] += 1
            failures[kind] += fails
        expected = sum(
            failures[length, True] / count * runs[length, False]
            for (length, has), count in runs.items()
            if has
        )
        seen = sum(count for (_, has), count in failures.items() if not has)
        return expected >= _FEWEST_SPARED + 3 * seen

    def _split(self, trait: str) -> tuple[list[bool], list[bool]]:
        """Whether each case failed: those with the trait, and those without."""
        outcomes = [(trait in self._traits(case), fails) for case, fails in self._sample.items()]
        return [f for has, f in outcomes if has], [f for has, f in outcomes if not has]

    def _failures(self) -> list[Case]:
        return [case for case, fails in self._sample.items() if fails]

    def _add(self, trials: list[Trial]) -> None:
        self._sample.update((trial.case, failed(trial)) for trial in trials)

    def _first_failing(self, cases: Iterator[Case]) -> Case | None:
        if time.monotonic() > self._deadline:
            return None
        trials = self._runner.experiment(until(self._deadline, cases), failures=1)
        self._add(trials)
        return trials[-1].case if trials and failed(trials[-1]) else None

    def _shrink(self, case: Case) -> None:
        """A small failure has little by accident, so it rules out many guesses."""
        if not self._hangs:
            shrink(case, self._judging.smaller, self._first_failing)

    def _guess(self, held: list[str]) -> str | None:
        """The trait of all failures that the fewest passes have, if it narrows things down."""
        first, *others = map(self._traits, self._failures())
        shared = [t for t in first if t not in held and all(t in other for other in others)]
        passes = [self._traits(case) for case, fails in self._sample.items() if not fails]
        passes = [traits for traits in passes if all(trait in traits for trait in held)]
        left = {trait: sum(trait in traits for traits in passes) for trait in shared}
        best = min(shared, key=left.__getitem__, default=None)
        return best if best and (not held or 8 * left[best] < 7 * len(passes)) else None

    def _kin(self) -> Iterator[Case]:
        failures = sorted(self._failures(), key=lambda case: len(self._traits(case)))
        half = _ATTACKED_FAILURES // 2
        for case in dict.fromkeys([*failures[:half], *failures[-half:]]):
            yield from self._judging.relatives(case)
            yield from islice(self._judging.smaller(case), _CUTS_OF_A_FAILURE)

    def _lacking(self, trait: str) -> Iterator[Case]:
        """New cases that would refute the trait by failing, the likeliest first."""
        seen = set(self._sample)
        for case in until(self._deadline, chain(self._kin(), self._pooled())):
            if case not in seen and trait not in self._traits(case):
                seen.add(case)
                yield case

    def _hint(self, trait: str) -> Hint | None:
        outcomes = {trial.case: failed(trial) for trial in self._runner.so_far()} | self._sample
        if any(fails and trait not in self._traits(case) for case, fails in outcomes.items()):
            return None
        such, others = self._split(trait)
        if sum(such) < _FEWEST_FAILURES or len(others) < _FEWEST_OTHERS:
            return None
        if not self._stands_out(trait):
            return None
        text = Message(
            "Every failure that was seen came {trait}: on {failed:,} of {such:,} such inputs, "
            "and on none of {others:,} others. Inputs that were not tried may fail too.",
            trait=trait,
            failed=sum(such),
            such=len(such),
            others=len(others),
        )
        return Hint(name="only-when", text=text)
