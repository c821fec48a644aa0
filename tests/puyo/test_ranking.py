import numpy as np
import pytest
from known import board

from puyodice import InputError, puyo
from puyodice.puyo._search import rank_moves as ranking
from puyodice.puyo._search import rollouts
from puyodice.puyo._search.beam import BoardBeam

EMPTY = puyo.Board.empty(rules=puyo.TSU)
STAIRS = board("GBY.../RGBY../RGBY../RGBY..", puyo.TSU)


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(ranking, "_BUILDING", ranking._Effort(16, 36))
    monkeypatch.setattr(ranking, "_FINISHING", ranking._Effort(16, 64, 64))


def after(start, pair, placement):
    return start.place(pair, placement).simulate()


@pytest.mark.parametrize("known", ["RG", "RR BY", [(1, 2), (3, 3), (4, 1)], ["RG", "BY"] * 30])
def test_every_placement_is_ranked_once_and_the_best_first(known, quick):
    ranked = puyo.rank_moves(STAIRS, known)
    first = known[:2] if isinstance(known, str) else known[0]
    assert sorted(move for move, _ in ranked) == STAIRS.placements(first)
    values = [value for _, value in ranked]
    assert values == sorted(values, reverse=True)
    assert np.isfinite(values).all()
    assert values[0] > values[-1]


def test_the_ranking_is_the_same_on_every_back_end_and_thread_count(backend, quick, monkeypatch):
    ranked = puyo.rank_moves(STAIRS, "RG BY", seed=3, threads=3)
    monkeypatch.delenv("PUYODICE_BACKEND")
    assert ranked == puyo.rank_moves(STAIRS, "RG BY", seed=3, threads=1)
    assert ranked != puyo.rank_moves(STAIRS, "RG BY", seed=4, threads=1)


def test_it_builds_a_long_chain_and_fires_by_itself(monkeypatch):
    monkeypatch.setattr(ranking, "_BUILDING", ranking._Effort(32, 72))
    monkeypatch.setattr(ranking, "_FINISHING", ranking._Effort(24, 128, 64))
    start, queue, longest = EMPTY, puyo.game_pairs(2000).tolist(), 0
    for move in range(50):
        (placement, _), *_ = puyo.rank_moves(start, queue[move : move + 2], threads=1)
        outcome = after(start, queue[move], placement)
        start, longest = outcome.board, max(longest, outcome.chains)
        if longest >= 10:
            break
    assert longest >= 12


def test_it_waits_while_there_is_room_but_fires_on_the_last_move(quick):
    start = board(".GBY../.RGBY./.RGBY./.RGBY.", puyo.TSU)
    assert after(start, "RP", puyo.rank_moves(start, "RP GG")[0][0]).chains == 0
    (placement, _), *_ = puyo.rank_moves(start, "RP GG", moves_left=1)
    assert after(start, "RP", placement).chains == 4


def test_a_move_that_ends_the_game_comes_last(quick):
    start = board("/".join(["..R...", "..G..."] * 5 + ["..B..."]), puyo.TSU)
    deaths = [after(start, "YP", move).board.dead for move, _ in puyo.rank_moves(start, "YP")]
    assert deaths == sorted(deaths)
    assert set(deaths) == {False, True}


@pytest.mark.parametrize("rules", [puyo.Rules(width=7, height=5), puyo.Rules(width=2, height=5)])
def test_other_rules(rules, quick):
    start = puyo.Board.empty(rules=rules).place("RR", (1, 0))
    (placement, _), *_ = ranked = puyo.rank_moves(start, "RR GB", moves_left=1)
    assert after(start, "RR", placement).chains == 1
    assert len(ranked) == len(puyo.rank_moves(start, "RR GB")) == len(start.placements("RR"))


@pytest.mark.parametrize("moves_left", [None, 4], ids=["building", "finishing"])
def test_luck_is_evened_out_while_building_and_lifelike_at_the_end(moves_left, quick, monkeypatch):
    """Droughts would hide what a board can become, but they decide how a game should end."""
    dealt, advance = {}, BoardBeam.advance

    def spy(beam, pair):
        dealt.setdefault(beam, []).extend(pair)
        return advance(beam, pair)

    monkeypatch.setattr(BoardBeam, "advance", spy)
    puyo.rank_moves(STAIRS, "RG", moves_left=moves_left, threads=1)
    _, *sampled = dealt.values()
    assert len(sampled) > 1
    assert all(len(set(puyos[:4])) == 4 for puyos in sampled) == (moves_left is None)


def test_the_future_has_the_colours_in_sight():
    assert rollouts.palette_of(STAIRS, [(1, 1)], 4) == [1, 2, 3, 5]
    assert rollouts.palette_of(STAIRS, [(1, 4)], 4) == [1, 2, 3, 4, 5]
    assert rollouts.palette_of(EMPTY, [(5, 5)], 3) == [5, 1, 2]


@pytest.mark.parametrize(
    ("start", "known", "options", "message"),
    [
        ("......", "RG", {}, "expected a puyo.Board"),
        (EMPTY, "", {}, "queue is empty"),
        (EMPTY, "RG #111111", {}, "cannot hold garbage"),
        (EMPTY, "RG", {"seed": -1}, "seed"),
        (EMPTY, "RG", {"threads": 0}, "threads"),
        (EMPTY, "RG", {"colors": 0}, "colors"),
        (EMPTY, "RG", {"moves_left": 0}, "moves_left"),
        (board("/".join(["..R...", "..G..."] * 6)), "RG", {}, "dead"),
    ],
)
def test_refusals(start, known, options, message):
    with pytest.raises(InputError, match=message):
        puyo.rank_moves(start, known, **options)
