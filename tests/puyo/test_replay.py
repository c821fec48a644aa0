import copy
import itertools
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from known import board

from puyodice import InputError, puyo, reference
from puyodice.puyo import TSU, Board, Garbage, Replay, Rules
from puyodice.reference._games import puyo_drop_garbage

HARD_TSU = Rules(height=13, hidden=1, garbage=True, hard=True)
EMPTY = Board.empty(rules=TSU)
STAIRS = Replay(
    board(".B..../.RB.../.RB%../.RB%..", HARD_TSU), "#000011 YY RG PB", [(4, 1), (0, 0)]
)


def random_game(seed, rules=TSU, garbage=1):
    """Up to 40 random moves in three colours, with garbage between some."""
    rng, state = random.Random(seed), Board.empty(rules=rules)
    queue, placements = [], []
    while len(placements) < 40 and not state.dead:
        pair = "".join(rng.choices("RGY", k=2))
        queue.append(pair)
        placements.append(rng.choice(state.placements(pair)))
        if garbage and rng.random() < 0.1:
            queue.append(Garbage([rng.randint(0, garbage) for _ in range(rules.width)]))
        state = Replay(Board.empty(rules=rules), queue, placements).final
    return Replay(Board.empty(rules=rules), queue, placements)


@pytest.mark.parametrize("seed", range(5))
def test_a_game_goes_as_on_the_reference(seed):
    game = random_game(seed, garbage=2)
    rows, score, placements = str(game.board).split(), 0, iter(game.placements)
    for step, outcome in zip(game.queue, game.outcomes, strict=False):
        if isinstance(step, Garbage):
            rows = puyo_drop_garbage(rows, step.counts)
        else:
            rows = reference.puyo_place(rows, step, next(placements))
        result = reference.puyo_simulate(rows, hidden=1)
        rows, score = result.rows, score + result.score
        assert (str(outcome.board).split(), outcome.chains) == (rows, result.chains)
    assert next(placements, None) is None
    assert (str(game.final).split(), game.score) == (rows, score)


def test_the_game_ends_with_the_last_placement():
    queue = "#100000 RG #010000 BB #001000"
    assert Replay(EMPTY, queue, []).final == board("#.....", puyo.TSU)
    assert Replay(EMPTY, queue, [(5, 0)]).final == board(".....G/#....R", TSU)
    assert Replay(EMPTY, queue, [(5, 0), (4, 0)]).final == board("....BG/###.BR", TSU)


def test_without_a_queue_it_is_the_boards_own_chain():
    game = Replay(board(".YG.../RRYG../RRYYGG"))
    assert ([outcome.chains for outcome in game.outcomes], game.final) == ([3], Board.empty())


def test_actions_and_colour_codes_do_as_well():
    expected = Replay(EMPTY, "RG BB", [(2, 1), (0, 0)])
    assert Replay(EMPTY, np.array([[1, 2], [3, 3]]), np.array([9, 0])) == expected
    assert Replay(EMPTY, iter(["rg", "BB"]), np.array([[2, 1], [0, 0]])) == expected


def test_it_is_a_value():
    same = [
        pickle.loads(pickle.dumps(STAIRS)),
        copy.deepcopy(STAIRS),
        eval(repr(STAIRS), {name: getattr(puyo, name) for name in puyo.__all__}),
    ]
    assert {STAIRS, *same} == {STAIRS}
    assert Replay(STAIRS.board, STAIRS.queue, STAIRS.placements[:1]) != STAIRS
    assert b"_replay" not in pickle.dumps(STAIRS)
    with pytest.raises(AttributeError):
        STAIRS.queue = ()
    rebuild, (version, *values) = STAIRS.__reduce__()
    with pytest.raises(InputError, match="newer puyodice"):
        rebuild(version + 1, *values)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("RR....", "RG", []), "expected a puyo.Board"),
        ((EMPTY, "RG", [0, 0]), "more placements than the queue's 1 pair"),
        ((EMPTY, "RG", itertools.repeat(0)), "more placements"),
        ((EMPTY, "RG", 3), "must be a list"),
        ((EMPTY, "RG", (2, 0)), "more placements"),
        ((EMPTY, "RG BB", [0, 1.5]), "move 2: a placement is"),
        ((EMPTY, "RG BB", [0, (6, 0)]), "move 2: the column"),
        ((EMPTY, "RG BB", [0, (5, 1)]), "move 2: .* off the board"),
        ((EMPTY, "RX", []), "pair 1 of the queue"),
        ((EMPTY, ["RG", "BY"] * 4, [8] * 7), "move 7: the game is over"),
        ((EMPTY, [Garbage([0, 0, 12, 0, 0, 0]), "RG"], [0]), "move 1: the game is over"),
        ((EMPTY, [Garbage([0, 13, 0, 0, 0, 0]), "RG"], [0]), "move 1: .* cannot be reached"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        Replay(*arguments)


@pytest.mark.parametrize("site", [None, "ishikawapuyo", "ips", "puyop", "pon2"])
def test_urls_read_back(site):
    for seed in range(3):
        game = random_game(seed, garbage=3 if site in (None, "pon2") else 1)
        game = Replay(game.board, [*game.queue, "PB"], game.placements)
        assert Replay.from_url(game.to_url(site=site)) == game


def test_each_sites_code_for_a_game():
    game = Replay(EMPTY, "BP #010100 RR", [(3, 3)])
    assert game.to_url() == "https://ishikawapuyo.net/simu/pv.html?_QGak01"
    assert game.to_url(site="puyop") == "https://www.puyop.com/s/_eCaU00"
    assert game.to_url(site="pon2").endswith("?mode=4&field=0_&steps=bp43o0_1_0_1_0_0orr&goal=_")
    assert Replay.from_url(STAIRS.to_url()) == STAIRS


def test_a_url_with_a_gap_in_its_placements_is_refused():
    with pytest.raises(InputError, match="pair 2 of the URL has no placement"):
        Replay.from_url("https://ips.karou.jp/simu/pv.html?_000100")


def test_a_game_that_a_site_would_play_differently_is_refused():
    tall = board("/".join(["R.....", "G....."] * 5 + ["R....."]))
    assert Replay.from_url(Replay(tall, "BY", [(0, 1)]).to_url()).placements == ((0, 1),)
    with pytest.raises(InputError, match="under BOJ would go differently"):
        Replay(tall, "BY", [(0, 0)]).to_url()  # The site has a row 13 for the child.


def test_saving_goes_by_the_suffix(tmp_path):
    STAIRS.save(tmp_path / "game.HTML")
    STAIRS.save(str(tmp_path / "game.svg"))
    assert "Move 2, chain 2" in (tmp_path / "game.HTML").read_text(encoding="utf-8")
    assert "Move 2, chain 2" in "".join(
        ElementTree.parse(tmp_path / "game.svg").getroot().itertext()
    )
    with pytest.raises(InputError, match=r"\.html, \.gif or \.svg, not as 'game\.txt'"):
        STAIRS.save(tmp_path / "game.txt")
    assert len(list(tmp_path.iterdir())) == 2


def test_a_game_too_large_to_draw_is_refused(tmp_path):
    rules = Rules(width=32, height=256)
    game = Replay(Board.empty(rules=rules), ["RR"] * 400, [0] * 400)
    with pytest.raises(InputError, match="at most 5,000,000 cells"):
        game.save(tmp_path / "game.html")


def test_a_gif_and_a_notebook_show_the_game(tmp_path):
    assert "Move 2, chain 2" in STAIRS._repr_html_()
    pillow = pytest.importorskip("PIL.Image")
    STAIRS.save(tmp_path / "game.gif")
    with pillow.open(tmp_path / "game.gif") as animation:
        assert animation.n_frames == 12


def test_the_end_of_a_game_is_captioned():
    assert "Move 2: all clear" in Replay(EMPTY, "RR RR", [0, 4])._drawn_as(".html")
    assert "Move 6: game over" in Replay(EMPTY, ["RG", "BY"] * 3, [8] * 6)._drawn_as(".html")
