"""Dice rolling."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from puyodice._base.parts import in_parts
from puyodice._problems.problem import Problem, Reading

if TYPE_CHECKING:
    from puyodice._problems.engines import Subject
    from puyodice._problems.judging import Judging
    from puyodice._problems.spaces import Space
    from puyodice.dice import Game


class _Dice(Problem):
    name, number = "dice", 14499

    def read(self, text: str | bytes | BinaryIO) -> Reading:
        from puyodice.dice.internal import read_game

        return Reading(*read_game(text))

    def output(self, case: Game) -> Iterator[bytes]:
        lines = [b"%d\n" % face for face in range(256)]
        for tops in in_parts(case.run().tops):
            yield b"".join(map(lines.__getitem__, tops))

    def judging(self) -> Judging:
        from puyodice._problems.dice.judging import JUDGING

        return JUDGING

    def fuzzing(self, **options: Any) -> Subject:
        from puyodice._problems.dice.fuzzing import subject_for

        return subject_for(**options)

    def space(self, **options: Any) -> Space:
        from puyodice._problems.dice.space import space_for

        return space_for(**options)


DICE = _Dice()
