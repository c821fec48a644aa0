"""The private core must hold even when it is called wrongly."""

import numpy as np
import pytest

from puyodice import puyo
from puyodice._core.dice import roller as dice
from puyodice._core.puyo import (
    batch,
    enumeration,
    expansion,
    features,
    long_chains,
    moves,
    random_boards,
)
from puyodice._core.puyo.board import NativeBoard
from puyodice._core.puyo.engine import Engine
from puyodice.puyo._rules import engine_for

ENGINE = engine_for(puyo.BOJ)


def space(size=1 << 16):
    return np.zeros(size // 8, np.uint64)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Engine(33, 12, 5, 4, 0, False, False, "flood"),
        lambda: Engine(6, 12, 5, 4, 12, False, False, "flood"),
        lambda: Engine(6, 12, 5, 4, 0, False, False, "mmx"),
        lambda: NativeBoard(None, b"", False),
        lambda: NativeBoard(ENGINE, bytes(71), False),
        lambda: NativeBoard(ENGINE, b"\x09" * 72, False),
        lambda: batch.resolve(ENGINE, bytes(71), False, 1, False, space(), None, None),
        lambda: batch.resolve(ENGINE, space(), False, 2**63, False, space(), None, None),
        lambda: batch.resolve(ENGINE, space(), False, 1, False, bytes(2), None, None),
        lambda: batch.resolve(ENGINE, space(), False, 1, False, space(), None, space()),
        lambda: batch.pack(ENGINE, space(), 1, False, space(8)),
        lambda: batch.unpack(ENGINE, space()[::2], 1, space()),
        lambda: features.potential(ENGINE, space(), 1, 99, space()),
        lambda: expansion.count_children(ENGINE, space(), 1, b"\1"),
        lambda: expansion.expand(ENGINE, space(), 1, b"\1\2", 0, 22, (space(8),) * 6),
        lambda: features.triggers(ENGINE, space(), 1, 13, space()),
        lambda: features.best_rank(ENGINE, bytes(71), 1, True, 0, 1),
        lambda: moves.legal(ENGINE, space(), 9, bytearray(17), space()),
        lambda: moves.step(ENGINE, space(), 1, b"\1\2", b"", *[space()] * 5),
        lambda: moves.step(ENGINE, space(), 1, b"\1\2", b"\0", *[space()] * 3, None, None),
        lambda: moves.drop_garbage(ENGINE, space(), 1, bytes(4), True, 0, 0, space()),
        lambda: moves.game_pairs(space(), 1, 6, space()),
        lambda: enumeration.visit(ENGINE, 0, 1, False),
        lambda: long_chains.lengthen(ENGINE, 0, 0, 1, space(), 0, space(), 1),
        lambda: random_boards.boards(ENGINE, 0, 0, 1, 0, 99, space()),
        lambda: dice.play(bytearray(3), 2, 2, (0, 0), bytes(6), b"\1"),
        lambda: dice.play(bytearray(4), 2, 2, (2, 0), bytes(6), b"\1"),
        lambda: dice.play(bytearray(4), 2, 2, (0, 0), bytes(6), b"\5"),
    ],
)
def test_wrong_arguments_raise(call):
    with pytest.raises((ValueError, TypeError, BufferError)):
        call()


def test_nothing_is_written_past_the_room_given(backend):
    engine, boards = engine_for(puyo.BOJ), puyo.random_boards(64, seed=1)
    packed = np.empty(64 * 72, np.uint8)
    batch.pack(engine, boards, 64, False, packed)
    for count in (1, 9, 33):
        chains, scores, finals = (np.full(64 * size, 0xAA, np.uint8) for size in (2, 8, 72))
        batch.resolve(engine, packed, True, count, False, chains, None, None)
        batch.resolve(engine, packed, True, count, False, chains, scores, finals)
        assert all(
            (out[count * len(out) // 64 :] == 0xAA).all() for out in (chains, scores, finals)
        )
    outs = [np.full(2000 * size, 0xAA, np.uint8) for size in (2, 8, 72, 8, 2, 1)]
    assert expansion.expand(engine, packed, 64, b"\1\2", 0, 30, tuple(outs)) == 30
    assert all((out[30 * len(out) // 2000 :] == 0xAA).all() for out in outs)
