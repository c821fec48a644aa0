import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import board

from puyodice import InputError, puyo
from puyodice.fuzz import strategies
from puyodice.puyo import Board, Goal, Puzzle

SITES = ["puyonexus", "ishikawapuyo", "ips", "puyop"]
IPS, NEXUS, PUYOP = (
    "https://ips.karou.jp/simu/pn.html?",
    "https://puyonexus.com/chainsim/",
    "https://www.puyop.com/s/",
)
EVERY_CODE = board("R...../GBYP#.", puyo.TSU)


@pytest.mark.parametrize(
    "url",
    [
        IPS + "800jBM",
        IPS + "000800jBM_4141__u03",
        IPS + "~1.23456.",
        "http://ishikawapuyo.net/simu/pv.html?800jBM_#top",
        PUYOP + "800jBM",
        PUYOP + "=100000234560_0a",
        NEXUS + "?chain=400000756810",
        NEXUS + "?w=99&h=x&hr=1&chain=400000756810",
        NEXUS + "??400000756810",
        NEXUS + "??(6,12)400000756810",
        " " + NEXUS + "??%286%2C12%2C1%29400000756810\n",
    ],
)
def test_every_form(url):
    assert Board.from_url(url) == EVERY_CODE


def test_writing():
    assert EVERY_CODE.to_url() == NEXUS + "?w=6&h=12&hr=1&chain=400000756810"
    assert EVERY_CODE.to_url(site="puyop") == PUYOP + "800jBM"


@given(
    st.sampled_from([puyo.BOJ, puyo.TSU]).flatmap(lambda r: strategies.boards(rules=r)),
    st.sampled_from(SITES),
)
def test_round_trip(case, site):
    assert Board.from_url(case.to_url(site=site), rules=case.rules) == case


def test_nexus_carries_the_size():
    rules = puyo.Rules(width=3, height=10, hidden=2, garbage=True)
    assert Board.from_url(board("R../G#B", rules).to_url()) == board("R../G#B", rules)


def test_outside_urls(outside_cases):
    entries = [json.loads(line) for line in (outside_cases / "urls.jsonl").read_text().splitlines()]
    assert entries
    for entry in entries:
        text = "\n".join(["......"] * (13 - len(entry["rows"])) + entry["rows"])
        expected = Board.parse(text, rules=puyo.TSU, settle=True)
        assert Board.from_url(entry["url"], settle=True) == expected
        if str(expected) != text:
            with pytest.raises(InputError, match="floats"):
                Board.from_url(entry["url"])


@pytest.mark.parametrize(
    ("tail", "queue", "goal"),
    [
        ("", (), None),
        ("_QG01", ("BP", "RR"), None),
        ("_c1__u03", ("RG",), Goal(chains=3, exact=True)),
        ("___v0c", (), Goal(chains=12)),
        ("__200", (), Goal(clear="all")),
        ("___260", (), Goal(clear="#")),
        ("___w42", (), Goal(chains=2, exact=True, clear="Y")),
        ("___x72", (), Goal(chains=2, clear="colors")),
    ],
)
def test_puzzles(tail, queue, goal):
    assert Puzzle.from_url(IPS + "800jBM" + tail) == (EVERY_CODE, queue, goal)


def test_a_queue_from_puyop():
    assert Puzzle.from_url(PUYOP + "_1eog").queue == ("RG", "PP")


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("https://example.org/simu/pe.html?1", "is not a URL of"),
        ("https://[", "is not a URL of"),
        (NEXUS + "chain/abc", "database"),
        (NEXUS + "?w=6", "no chain="),
        (NEXUS + "?chain=4B", "point puyos"),
        (NEXUS + "?chain=9", "unknown code '9'"),
        (NEXUS + "?chain=" + "4" * 79, "14 rows, but only 13 fit"),
        (IPS + "~9.", "hard puyos"),
        (IPS + "7", "unknown code '7'"),
        (IPS + "1000", "row 11, column 5: this puyo floats"),
        (IPS + "_01yp", "step 2 of the URL's queue drops garbage"),
        (IPS + "_11", "no pair"),
        (IPS + "_Y1", "no pair"),
        (IPS + "_0", "cut off"),
        (IPS + "___E02", "colours in one link"),
        (IPS + "___d0a", "puyos in total"),
        (IPS + "___u0", "unknown"),
        (PUYOP + "=7", "unknown code '7'"),
        ("x" * 100_000, "at most"),
        (None, "text"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals(url, message):
    with pytest.raises(InputError, match=message):
        Puzzle.from_url(url)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (puyo.BOJ, "garbage puyos, which BOJ lacks"),
        (puyo.Rules(colors="RGBY", garbage=True), "purple"),
        (puyo.Rules(width=7), "6 wide"),
        (puyo.Rules(height=1), "only 1 fit"),
    ],
)
def test_cells_that_the_rules_lack(rules, message):
    with pytest.raises(InputError, match=message):
        Board.from_url(EVERY_CODE.to_url(), rules=rules)


@pytest.mark.parametrize(
    ("case", "site"),
    [
        (board("RXR...", puyo.Rules(colors="RX")), "puyonexus"),
        (board("", puyo.Rules(pop=3)), "puyonexus"),
        (board("", puyo.Rules(width=7)), "puyop"),
        (board(""), "elsewhere"),
    ],
)
def test_boards_that_a_site_cannot_show(case, site):
    with pytest.raises(InputError):
        case.to_url(site=site)


@settings(max_examples=300)
@given(st.sampled_from([IPS, NEXUS + "?", PUYOP, ""]), st.text() | st.text("0149aMuv_~=.?(,)%"))
def test_any_url_is_read_or_refused_in_one_line(prefix, tail):
    try:
        shown = repr(Puzzle.from_url(prefix + tail, settle=True))
    except InputError as error:
        shown = str(error)
    assert len(shown.splitlines()) == 1
