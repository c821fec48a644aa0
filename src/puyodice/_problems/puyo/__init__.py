"""Puyo Puyo chains."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from puyodice._problems.problem import Problem, Reading

if TYPE_CHECKING:
    from puyodice._problems.engines import Subject
    from puyodice._problems.judging import Judging
    from puyodice._problems.spaces import Space
    from puyodice.puyo import Board


class _Puyo(Problem):
    name, number = "puyo", 11559

    def read(self, text: str | bytes | BinaryIO) -> Reading:
        from puyodice.puyo.internal import read_board

        return Reading(*read_board(text))

    def output(self, case: Board) -> Iterator[bytes]:
        yield b"%d\n" % case.chains()

    def judging(self) -> Judging:
        from puyodice._problems.puyo.judging import JUDGING

        return JUDGING

    def fuzzing(self, **options: Any) -> Subject:
        from puyodice._problems.puyo.fuzzing import subject_for

        return subject_for(**options)

    def space(self, **options: Any) -> Space:
        from puyodice._problems.puyo.space import space_for

        return space_for(**options)


PUYO = _Puyo()
