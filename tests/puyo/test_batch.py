import pickle
import signal
import time
from collections import UserList, deque

import numpy as np
import pytest
from known import board
from memory import traced

from puyodice import InputError, puyo

BOARDS = puyo.random_boards(100, seed=5)
COUNTS = puyo.chains(BOARDS, backend="flood")
READERS = [
    puyo.chains,
    puyo.simulate,
    puyo.pack,
    puyo.heights,
    puyo.hashes,
    lambda boards, **options: puyo.potential(boards, 1, **options),
    lambda boards, **options: puyo.expand(boards, "RG", **options),
    puyo.legal,
    lambda boards, **options: puyo.triggers(boards, 1, **options),
]


@pytest.mark.parametrize("dtype", ["i1", "u2", ">i2", "i4", ">u4", "i8", "u8"])
def test_any_integer_type(dtype):
    assert np.array_equal(puyo.chains(BOARDS.astype(dtype)), COUNTS)


def test_any_layout(backend):
    read_only = np.frombuffer(b"\0" + BOARDS.tobytes(), np.uint8, offset=1).reshape(BOARDS.shape)
    spaced = np.repeat(BOARDS, 2, axis=2)[:, :, ::2]
    for boards in (read_only, spaced, np.asfortranarray(BOARDS), BOARDS.tolist()):
        assert np.array_equal(puyo.chains(boards), COUNTS)
    assert np.array_equal(puyo.chains(BOARDS[::-3]), COUNTS[::-3])
    assert (puyo.chains(np.broadcast_to(BOARDS[4], (20_000, 12, 6))) == COUNTS[4]).all()


@pytest.mark.parametrize("empty", [[], np.empty((0, 12, 6), np.int64), puyo.pack([])])
def test_no_boards(empty):
    assert (puyo.chains(empty).shape, puyo.chains(empty).dtype) == ((0,), np.uint16)
    assert puyo.simulate(empty).boards.shape == puyo.expand(empty, "RG").boards.shape == (0, 12, 6)
    assert pickle.loads(pickle.dumps(puyo.pack(empty))).unpack().shape == (0, 12, 6)


@pytest.mark.parametrize(
    ("code", "dtype"),
    [(6, "u1"), (9, "u1"), (255, "u1"), (257, "i2"), (-1, "i1"), (-255, "i8"), (2**63 + 1, "u8")],
)
def test_an_unknown_code_is_named_and_never_wrapped(backend, code, dtype):
    boards = BOARDS.astype(dtype)
    boards[77, 11, 2] = boards[90, 0, 0] = code
    for read in READERS:
        with pytest.raises(
            InputError, match=f"board 77, row 11, column 2: unknown cell code {code}:"
        ):
            read(boards)


@pytest.mark.parametrize("rules", [puyo.BOJ, puyo.TSU, puyo.Rules(width=3, height=5, colors="RG")])
def test_every_cell_and_every_code_is_checked(backend, rules):
    full = np.ones((33, rules.height, rules.width), np.uint8)
    for index, (row, column) in enumerate(np.ndindex(rules.height, rules.width)):
        for code, problem in [(129, "unknown")] + [(0, "floats")] * (row > 0):
            boards = full.copy()
            boards[index % 33, row, column] = code
            for batch in (boards, boards[index % 33][np.newaxis]):
                with pytest.raises(InputError, match=problem):
                    puyo.chains(batch, rules=rules)
    for code in range(len(rules.colors) + 1, 256 - rules.garbage):
        for count in (1, 33):
            with pytest.raises(InputError, match="unknown"):
                puyo.chains(full[:count] * code, rules=rules)


def test_minus_one_is_not_garbage():
    with pytest.raises(InputError, match="code -1"):
        puyo.chains(np.full((1, 13, 6), -1, np.int8), rules=puyo.TSU)


@pytest.mark.parametrize("threads", [1, 4])
def test_the_first_bad_board_is_named_on_any_thread_count(threads):
    boards = np.zeros((600_000, 12, 6), np.uint8)
    boards[262_143, 3, 4] = boards[262_144:, 0, 0] = 1
    with pytest.raises(InputError, match=r"board 262143, row 3, column 4: .*settle=True"):
        puyo.chains(boards, threads=threads)


def test_every_reader_settles(backend):
    afloat = np.concatenate(
        [BOARDS[:, 6:9], np.zeros((100, 6, 6), np.uint8), BOARDS[:, 9:]], axis=1
    )
    fallen = np.concatenate([np.zeros((100, 6, 6), np.uint8), BOARDS[:, 6:]], axis=1)
    for read in READERS:
        assert pickle.dumps(read(afloat, settle=True)) == pickle.dumps(read(fallen))


@pytest.mark.parametrize(
    "boards",
    [
        BOARDS[0],
        BOARDS[:, 1:],
        BOARDS * 1.0,
        BOARDS > 0,
        "RRRR..",
        None,
        [[1], [1, 2]],
        [[[2**70]]],
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_not_a_batch(boards):
    with pytest.raises(InputError, match="boards must"):
        puyo.chains(boards)


def test_a_batch_brings_its_own_rules():
    case = board("#RRRR#", puyo.TSU)
    for batch in ([case], puyo.pack([case])):
        assert puyo.chains(batch).tolist() == puyo.chains(batch, rules=puyo.TSU).tolist() == [1]
        with pytest.raises(InputError, match="TSU, not BOJ"):
            puyo.chains(batch, rules=puyo.BOJ)
    with pytest.raises(InputError, match="board 1 has rules"):
        puyo.chains([case, board("")])
    with pytest.raises(InputError, match=r"puyo\.Rules"):
        puyo.chains(BOARDS, rules="tsu")


def test_a_packed_batch_is_a_copy_that_any_back_end_reads(backend):
    boards = BOARDS.copy()
    packed = pickle.loads(pickle.dumps(puyo.pack(boards)))
    boards[:] = 9
    assert len(packed) == 100
    for other in ("portable", "flood"):
        assert np.array_equal(puyo.chains(packed, backend=other), COUNTS)


def test_out():
    table = np.full((100, 2), 99, np.uint16)
    for out in (np.empty(100, np.uint16), table[:, 0]):
        assert puyo.chains(BOARDS, out=out) is out
        assert np.array_equal(out, COUNTS)
    assert (table[:, 1] == 99).all()
    inside = BOARDS.reshape(-1).view(np.uint16)[:100]
    for out in (
        np.empty(99, np.uint16),
        np.empty(100, int),
        [0] * 100,
        np.broadcast_to(COUNTS, 100),
        inside,
    ):
        with pytest.raises(InputError, match="out must"):
            puyo.chains(BOARDS, out=out)


def test_the_argument_overrides_the_variable(monkeypatch):
    monkeypatch.setenv("PUYODICE_BACKEND", "mmx")
    assert np.array_equal(puyo.chains(BOARDS, backend="portable"), COUNTS)
    with pytest.raises(InputError, match="PUYODICE_BACKEND is 'mmx', but this CPU runs only"):
        puyo.chains(BOARDS)
    with pytest.raises(InputError, match="backend is 'altivec'"):
        puyo.chains(BOARDS, backend="altivec")


class Indexed:
    """The least that NumPy takes for a sequence."""

    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        deque,
        UserList,
        Indexed,
        lambda boards: np.fromiter(boards, object),
        lambda boards: dict(enumerate(boards)).values(),
    ],
)
def test_rules_travel_with_a_board_in_any_container(container):
    threes = board("RRR...", puyo.Rules(pop=3))
    assert puyo.chains(container([threes, threes])).tolist() == [1, 1]
    assert puyo.pack(container([threes])).rules == threes.rules
    with pytest.raises(InputError, match="board 1 has rules BOJ"):
        puyo.chains(container([threes, board("")]))


def test_a_copy_of_a_board_keeps_its_rules():
    threes = board("RRR...", puyo.Rules(pop=3))
    assert puyo.Board(threes) == threes
    assert puyo.Board(threes, rules=puyo.BOJ) == board("RRR...")


LARGEST = puyo.Rules(width=32, height=256, colors="0123456789ABCDEF", garbage=True)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer of CPU time")
@pytest.mark.parametrize(
    "work",
    [
        lambda boards: puyo.potential(boards, 256, rules=LARGEST),
        lambda boards: puyo.triggers(boards, 256, rules=LARGEST),
        lambda boards: puyo.Board(boards[0], rules=LARGEST).potential(256),
        lambda boards: puyo.expand(boards[:100], "01", rules=LARGEST),
        lambda boards: puyo.step(boards, "01", 0, rules=LARGEST),
        lambda boards: puyo.simulate(boards, rules=LARGEST),
    ],
)
def test_ctrl_c_is_heard_on_the_largest_boards(work):
    """In CPU time, which other programs do not stretch."""
    cells = np.random.default_rng(0).integers(1, 5, (256, 32), np.uint8)
    cells[:128] = 0
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    began = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            work(np.broadcast_to(cells, (20_000, 256, 32)))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert time.process_time() - began < 1


@pytest.mark.parametrize(
    "work",
    [
        lambda boards, ones, **options: puyo.legal(boards, ones, **options),
        lambda boards, ones, **options: puyo.step(boards, ones, ones[:, 0], **options),
        lambda boards, ones, **options: puyo.drop_garbage(boards, ones[:, 0], seed=0, **options),
        lambda boards, ones, **options: puyo.triggers(boards, 1, **options),
    ],
)
def test_memory_is_the_outputs_and_a_fixed_scratch(work):
    def scratch(count):
        boards, ones = np.zeros((count, 13, 6), np.uint8), np.ones((count, 2), np.int64)
        with traced() as used:
            outputs = work(boards, ones, rules=puyo.TSU, threads=1)
        assert len(outputs) == count
        return used.peak - used.kept

    assert scratch(200_000) < scratch(70_000) + 50_000
