import string
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest
from render.sample_replays import SHORT_GAME, SHORT_WALK, THREE_CHAINS, WITH_GARBAGE, on_a_huge_map

from puyodice import InputError
from puyodice.render import svg
from puyodice.render.palette import HARD_SHELL, puyo_colors
from puyodice.render.replay import PuyoFrame, PuyoReplay


def elements(picture, tag):
    return ElementTree.fromstring(picture).findall(f".//{{*}}{tag}")


def texts(picture):
    return [element.text for element in elements(picture, "text")]


def test_every_puyo_shows_its_letter():
    assert Counter(texts(svg.board(THREE_CHAINS.frames[0]))) == {"R": 4, "Y": 4, "G": 4}


@pytest.mark.parametrize(("step", "ringed"), [(0, 5), (1, 0)])
def test_what_pops_is_ringed(step, ringed):
    circles = elements(svg.board(WITH_GARBAGE.frames[step]), "circle")
    assert [circle.get("fill") for circle in circles].count("#fff") == ringed


def test_a_chain_shows_every_step():
    assert {"Chain 1", "Chain 2", "Chain 3", "End"} <= set(texts(svg.chain(THREE_CHAINS)))


def test_a_game_shows_every_step_and_its_hard_puyo():
    picture = svg.chain(SHORT_GAME)
    assert {"Start", "Garbage", "Move 1", "Move 1, chain 1"} <= set(texts(picture))
    shells = [box for box in elements(picture, "rect") if box.get("fill") == HARD_SHELL]
    assert len(shells) == texts(picture).count("%") == 4


def test_a_chain_too_long_to_draw_is_refused():
    with pytest.raises(InputError, match="at most 50,000 cells"):
        svg.chain(PuyoReplay([PuyoFrame(["RG" * 16] * 256)] * 100))


@pytest.mark.parametrize(
    "symbols", ["0123456789abcdef", "RGBPYrgbpy12345A", string.ascii_letters[:16]]
)
def test_sixteen_colours_garbage_and_hard_puyos_all_differ(symbols):
    assert len(set(puyo_colors([symbols, "#%."]).values())) == 18


def test_a_colour_keeps_its_look_when_others_go():
    assert puyo_colors(["Y3"]).items() <= {**puyo_colors(["RGBPY"]), **puyo_colors(["123"])}.items()


def test_a_game_shows_the_map_and_the_net():
    shown = texts(svg.game(SHORT_WALK._replace(faces=(11, 12, 13, 14, 15, 16))))
    assert set("2345678") <= set(shown)
    assert " ".join(shown[-12:]) == "11 top 12 bottom 13 north 14 south 15 east 16 west"


def test_a_huge_map_shows_a_window():
    shown = texts(svg.game(on_a_huge_map()))
    assert {"3000", "2000", "208"} <= set(shown)
    assert len(shown) == 20 * 20 + 2 * 20 + 12


def test_renderers_load_no_engine():
    code = "import sys, puyodice.render.svg, puyodice.render.html; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "puyodice.render.svg" in loaded
    assert not {"numpy", "rich", "PIL", "puyodice.puyo", "puyodice.dice"} & set(loaded)
