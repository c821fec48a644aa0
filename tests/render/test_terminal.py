import re
import sys

import pytest
from render.sample_replays import (
    SHORT_GAME,
    THREE_CHAINS,
    WITH_GARBAGE,
    dice_replay,
    on_a_huge_map,
    puyo_replay,
)

from puyodice.render.terminal import explain


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Call it inside the test, once pytest has replaced standard output."""

    def pretend():
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("TERM", "xterm-256color")
        monkeypatch.setenv("COLUMNS", "100")
        monkeypatch.delenv("NO_COLOR", raising=False)

    return pretend


def test_plain_text_marks_what_pops_and_the_hidden_row(capsys):
    explain(WITH_GARBAGE)
    assert capsys.readouterr().out.splitlines() == [
        "Chain 1                End",
        ": R  .  . :            : .  .  . :",
        "|[R][#] . |            | .  .  . |",
        "|[R][R][R]|            | R  .  . |",
        "+---------+            +---------+",
        "4 R, 1 garbage: +40    1 chain, score 40",
        "",
    ]


def test_a_hard_puyo_is_drawn(capsys):
    explain(SHORT_GAME.moves[1].chain)
    assert "|[R][R] %  #  # |      | G  .  #  #  # |" in capsys.readouterr().out


def test_the_net_stands_beside_the_map(capsys):
    explain(dice_replay([[0, 7]], (0, 0), [1, 1, 2]))
    assert capsys.readouterr().out.split("\n\n")[1:4] == [
        "Command 1: east (1). Cell (0, 1) gives its 7 to the bottom and becomes 0. Prints 0.\n"
        "   0 [0]         N:0\n"
        "            W:0 [T:0] E:0\n"
        "                 S:0\n"
        "                 B:7",
        "Command 2: east (1). Off the map: ignored, nothing is printed.",
        "Command 3: west (2). Cell (0, 0) is 0 and copies the bottom's 0. Prints 0.\n"
        "  [0] 0          N:0\n"
        "            W:0 [T:0] E:7\n"
        "                 S:0\n"
        "                 B:0",
    ]


def test_an_empty_board_is_one_row(capsys):
    explain(puyo_replay(["..."] * 12))
    assert capsys.readouterr().out == "End\n| .  .  . |\n+---------+\n0 chains, score 0\n\n"


@pytest.mark.parametrize(
    ("row", "caption"),
    [("7777......", "4 of colour 7: +40"), ("RRRRGGGG" * 3, "24 puyos in 6 groups")],
)
def test_captions_stay_clear_with_digits_and_many_groups(capsys, row, caption):
    explain(puyo_replay([row]))
    assert caption in capsys.readouterr().out


def test_a_huge_map_shows_a_window(capsys):
    explain(on_a_huge_map())
    text = capsys.readouterr().out
    assert "rows 2990-3009, columns 1991-2010" in text
    assert "[208]" in text
    assert len(text) < 6000


@pytest.mark.skipif(sys.platform == "win32", reason="a legacy console takes no escape codes")
def test_a_terminal_gets_the_same_text_in_colour(capsys, terminal):
    explain(THREE_CHAINS)
    plain = capsys.readouterr().out
    terminal()
    explain(THREE_CHAINS)
    colored = capsys.readouterr().out
    assert colored != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", colored) == plain


def test_no_color_means_no_escape_codes(capsys, terminal, monkeypatch):
    terminal()
    monkeypatch.setenv("NO_COLOR", "1")
    explain(THREE_CHAINS)
    assert "\x1b" not in capsys.readouterr().out


def test_a_pipe_is_plain_even_under_force_color(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    explain(THREE_CHAINS)
    assert "\x1b" not in capsys.readouterr().out


def test_steps_wrap_to_a_narrow_terminal(capsys, terminal, monkeypatch):
    terminal()
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "45")
    explain(THREE_CHAINS)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 45
    assert "Chain 3                End" in lines
