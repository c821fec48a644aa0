import zlib

import numpy as np
import pytest
from known import by_reference

from puyodice import puyo

ODD = puyo.Rules(width=7, height=9, pop=5, garbage=True, hard=True)


def deep(n, **options):
    return puyo.random_boards(n, **{"seed": 11, "kind": "deep"} | options)


@pytest.mark.parametrize(
    ("options", "pinned"),
    [
        ({}, 0xB66F8C6D),
        ({"rules": puyo.TSU}, 0xDDB6E7EB),
        ({"colors": 3}, 0x06A064F0),
        ({"rules": ODD}, 0xDE7D25EB),
    ],
)
def test_cases_never_change(backend, options, pinned):
    assert zlib.crc32(deep(300, seed=2**64 - 1, start=2**40, **options).tobytes()) == pinned


def test_a_case_is_the_same_from_any_start_and_on_any_thread_count():
    boards = deep(1000, threads=1)
    for start, count in [(0, 1000), (1, 1), (18, 2), (19, 19), (207, 700), (999, 1), (5, 0)]:
        assert np.array_equal(deep(count, start=start, threads=3), boards[start : start + count])
    assert deep(1, start=2**63 - 1).shape == (1, 12, 6)


@pytest.mark.parametrize(
    ("rules", "most"),
    [
        (puyo.BOJ, 18),
        (puyo.TSU, 19),
        (puyo.Rules(colors="RGBY"), 18),
        (puyo.Rules(height=14, hidden=2, garbage=True, clear_hidden_garbage=True), 21),
        (puyo.Rules(height=13, hidden=1, garbage=True, hard=True), 19),
        (ODD, 12),
        (puyo.Rules(pop=3), 24),
        (puyo.Rules(pop=1), 1),
        (puyo.Rules(colors="R"), 1),
        (puyo.Rules(width=1), 3),
        (puyo.Rules(width=1, height=1), 0),
        (puyo.Rules(width=9, height=15, colors="0123456789ABCDEF"), 33),
    ],
)
def test_every_length_comes_about_equally_often(rules, most):
    boards = deep(40 * (most + 1), rules=rules)
    counts = np.bincount(puyo.chains(boards, rules=rules, backend="flood"))
    assert counts.tolist() == pytest.approx([40] * (most + 1), abs=10)
    assert (255 in boards, 254 in boards) == (rules.garbage, rules.hard)


def test_long_chains_are_not_one_board_in_new_colours():
    boards = deep(1900)
    longest = boards[puyo.chains(boards) == 18]
    patterns = {(board[:, 1:] == board[:, :-1]).tobytes() for board in longest}
    assert len(patterns) == len(longest) > 90


def test_steps_have_several_groups_and_gaps_and_the_top_row_matters():
    boards = deep(190)
    steps = [list(enumerate(by_reference(puyo.Board(b)).groups)) for b in boards]

    def gaps(groups):
        gone = set().union(*groups)
        return np.bincount([c for r, c in gone if (r - 1, c) not in gone]).max()

    assert sum(any(len(groups) > 1 for _, groups in chain) for chain in steps) > 70
    assert sum(any(len(groups) > 1 for _, groups in chain[5:]) for chain in steps) > 10
    assert sum(any(gaps(groups) > 1 for _, groups in chain) for chain in steps) > 50
    beheaded = boards * (np.arange(12) > 0)[:, None]
    assert np.count_nonzero(puyo.chains(beheaded) != puyo.chains(boards)) > 50


def test_only_the_colours_asked_for_are_used():
    assert np.unique(deep(50, colors=2)).tolist() == [0, 1, 2]
