"""The symbols that people write, on boards and in queues."""

import pytest
from known import board, lines

from puyodice import InputError, puyo
from puyodice.puyo.internal import read_board

ROWS = "...G../RRRRGG/YYPBBG"
COLORS = ["赤緑青紫黄", "🔴🟢🔵🟣🟡", "🟥🟩🟦🟪🟨", "ＲＧＢＰＹ", "ｒｇｂｐｙ"]  # noqa: RUF001


@pytest.mark.parametrize("top", ["", "....../" * 9])
@pytest.mark.parametrize("empty", "_・□0 \u3000")
def test_other_symbols_for_empty(empty, top):
    parsed, notes = read_board(lines(top + ROWS).replace(".", empty))
    assert (parsed, parsed.chains()) == (board(ROWS), 2)
    assert notes[0] == f"read {empty!r} as '.'"


def test_a_top_row_in_other_symbols_is_no_heading():
    assert board("___G__/RRRRGG/YYYBBG").chains() == 2
    assert board("______/" * 10 + "R_____/RRRGBY").chains() == 1


@pytest.mark.parametrize("colors", COLORS)
def test_other_symbols_for_colours(colors):
    table = str.maketrans("RGBPY", colors)
    parsed, notes = read_board(lines(ROWS).translate(table))
    assert parsed == board(ROWS)
    assert f"{colors[0]!r} as 'R'" in notes[0]
    assert puyo.Replay(parsed, "RGBY PP".translate(table)).queue == ("RG", "BY", "PP")


@pytest.mark.parametrize("garbage", "O@")
def test_other_symbols_for_garbage_need_rules_that_have_it(garbage):
    text = garbage * 6 + "/RRRRBB"
    assert board(text, puyo.TSU) == board("######/RRRRBB", puyo.TSU)
    with pytest.raises(InputError, match=f"line 1, column 1: .*'{garbage}'.* such as tsu"):
        board(text)


def test_a_symbol_that_the_rules_use_keeps_its_meaning():
    rules = puyo.Rules(width=3, height=2, colors="O0R", garbage=True)
    parsed, notes = read_board("...\nO0R", rules)
    assert (str(parsed), notes) == ("...\nO0R", [])


@pytest.mark.parametrize("line", ["______", "      "])
def test_a_line_of_underscores_or_spaces_alone_is_no_row(line):
    assert board(f"{line}/{ROWS}/{line}") == board(ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("000000/004400/554466", "line 2, column 3: unknown colour '4': .* engines number"),
        ("R0..../RRRR..", "line 1, column 2: unknown colour '0'"),
        ("R0OOOO/RRRRBB", "line 1, column 2: unknown colour '0'"),
        ("R&..../RRRR..", "line 1, column 2: .* iron"),
        ("R R.../RRRGGB", "line 1, column 7: this row has 5 cells.* spaces are cells only"),
        ("   G    /RRRRGG", "line 1, column 5: this row has 1 cell.* spaces are cells only"),
        ("RRRRGG/" * 13 + "OBRR&&", "line 14, column 5: .* iron"),
        ("R/RRRR  ", "line 1, column 2: this row has 1 cell"),
    ],
)
def test_what_engines_write_differently_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        board(text, puyo.TSU)


@pytest.mark.parametrize("queue", ["RGBY", "rgby", "RG/BY", "RG, BY", "赤緑青黄", "赤緑、青黄"])
def test_queues(queue):
    assert puyo.Replay(board(""), queue).queue == ("RG", "BY")


@pytest.mark.parametrize("queue", ["RGB", "RGB Y", "1234", "R_"])
def test_a_queue_is_never_guessed(queue):
    with pytest.raises(InputError, match="pair 1 of the queue"):
        puyo.Replay(board(""), queue)
