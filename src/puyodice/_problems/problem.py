"""A row of the table of problems, and the parts of the folder that has its name."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from puyodice._problems.case import Case, Reading

if TYPE_CHECKING:
    from puyodice._base.text import Text
    from puyodice._problems.engines import Target
    from puyodice._problems.judging import Judging
    from puyodice._problems.spaces import Plan, Space


class Problem(NamedTuple):
    """Each part is imported on first use, to keep start-up short."""

    name: str
    number: int
    """The judge's."""

    def read(self, text: Text) -> Reading:
        """The judge's input, as people paste it."""
        return Reading(*self._part("").read(text))

    def output(self, case: Case) -> Iterator[bytes]:
        """The judge's output, a part at a time."""
        yield from self._part("").output(case)

    def judging(self) -> Judging:
        """What `check` and `gen` need."""
        judging: Judging = self._part(".judging").JUDGING
        return judging

    def target(self, **options: object) -> Target:
        """What `fuzz` runs."""
        target: Target = self._part(".target").target(**options)
        return target

    def space(self, plan: Plan, **options: object) -> Space:
        """What `exhaust` visits."""
        space: Space = self._part(".space").space(plan, **options)
        space.refuse_if_too_large()
        return space

    def options(self, part: str) -> list[str]:
        """Those of its "target" or its "space": that function's keyword-only parameters."""
        return list(getattr(self._part(f".{part}"), part).__kwdefaults__ or ())

    def _part(self, suffix: str) -> Any:
        return import_module(f"{__package__}.{self.name}{suffix}")
