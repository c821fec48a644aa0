import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known import board

from puyodice import InputError, puyo

SHORT = "G.....\nRGG...\nRRRGY.\n"
CLEAN = "......\n" * 9 + SHORT

FORMS = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "BOM in bytes": CLEAN.encode("utf-8-sig"),
    "lower case": CLEAN.lower(),
    "spaces": " ".join(CLEAN),
    "tabs": "\t".join(CLEAN),
    "wide spaces": "\u3000".join(CLEAN),
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "empty lines": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "no final newline": CLEAN.rstrip(),
    "Korean heading": "예제 입력 1\n" + CLEAN,
    "heading in CP949": ("예제 입력 1\n" + CLEAN).encode("cp949"),
    "two headings": "Puyo Puyo\n\nSample Input 1\n" + CLEAN,
    "no empty rows": SHORT,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_mean_the_same(form):
    assert str(puyo.Board.parse(FORMS[form])) + "\n" == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \r\n\n", "empty"),
        (CLEAN.replace("Y", "X"), "line 12, column 5: unknown colour 'X'"),
        ("R R X . . .", "line 1, column 5: unknown colour 'X'"),
        ("RR#...", "line 1, column 3: .* tsu"),
        ("RRRR.", "line 1, column 6: this row has 5 cells, but the width is 6"),
        ("\nRRRR...", "line 2, column 7: this row has 7 cells"),
        ("......\n" + CLEAN, "line 13, column 1: too many rows"),
        ("..X...\n" + CLEAN, "line 1, column 3: unknown colour"),
        (CLEAN[:-7], "line 11, .* cut off"),
        ("......", "line 1, .* cut off"),
        ("XXXXXX\n" + CLEAN[7:], "line 1, column 1: unknown colour 'X'"),
        (". R . . . .\nR . . . . .", "line 1, column 3: this puyo floats; --settle or settle=True"),
        (CLEAN.encode("utf-16"), "line 1, .* UTF-8"),
        ("." * 2**21, "limit"),
        (["RRRR.."], "must be text"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_refusals_name_the_place(text, message):
    with pytest.raises(InputError, match=message):
        puyo.Board.parse(text)


def test_settle_drops_what_floats():
    assert puyo.Board.parse("RG....\n......\nB.....", settle=True) == board("R...../BG....")


@settings(max_examples=300)
@given(st.text() | st.binary() | st.text(".RGr#x \n\r\t"), st.booleans())
def test_any_text_is_read_whole_or_refused_in_one_line(text, settle):
    with contextlib.suppress(InputError):
        parsed = puyo.Board.parse(text, rules=puyo.Rules(width=2, height=3), settle=settle)
        assert puyo.Board.parse(str(parsed), rules=parsed.rules) == parsed
        return
    with pytest.raises(InputError) as error:
        puyo.Board.parse(text, rules=puyo.Rules(width=2, height=3), settle=settle)
    assert len(str(error.value).splitlines()) == 1
