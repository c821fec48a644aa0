"""Inputs as people paste them: what stands round the data is left out, and no slip is."""

import contextlib
import io
from collections import namedtuple

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from known import lines
from memory import traced

from puyodice import InputError, puyo, reference
from puyodice._base import text as text_module
from puyodice.dice import Game
from puyodice.dice.internal import read_game
from puyodice.fuzz import strategies
from puyodice.puyo._notation import written_codes
from puyodice.puyo.internal import read_board

FULL = "....../" * 10 + "RR..RR/RR..RR"
SHORT = "RR..RR/RR..RR"
GAME = "2 5 0 0 5/0 5 0 0 5/1 2 3 4 4/1 1 3 1 1"
INPUTS = [("puyo", FULL), ("puyo", SHORT), ("dice", GAME), ("dice", GAME.replace("/", " "))]


Reading = namedtuple("Reading", "case notes")


def reader_of(problem):
    return lambda text: Reading(*(read_board if problem == "puyo" else read_game)(text))


def read(problem, text):
    return reader_of(problem)(lines(text))


def assert_left_out(problem, frame, data):
    case, notes = read(problem, frame.format(data))
    assert case == read(problem, data).case
    assert notes[0].startswith("left out line")


@pytest.mark.parametrize(("problem", "data"), INPUTS)
@pytest.mark.parametrize(
    "frame",
    [
        "{}/=> 1",
        "{}//Answer : 1",
        "Counterexample:/{}/답: 1",
        "반례 2/{}/정답 1",
        "[Test case #3]/{}/-> 12",
        "예제 입력 1/{}/예제 출력 1/1",
        "예제 입력 1 복사//{}//예제 출력 1 복사//1",
        "```/{}/```",
        "**Input**/```text/{}/```/**Output**/```/1/```",
        "### 입력/~~~/{}/~~~/### 출력/1",
        "Sample Input 1/------/{}/+------+",
    ],
    ids=lambda frame: ascii(frame[:30]),
)
def test_fences_rulers_and_labels_may_stand_round_any_input(problem, data, frame):
    assert_left_out(problem, frame, data)


@pytest.mark.parametrize(
    "frame",
    [
        "# Test 1 of 2, 2024/Input:/{}",
        "{}/Output:/1/Thanks!",
        "Posted 2024-11-05 09:30/N M x y K/#1/{}",
        "Round 1 game 2 try 3/{}",
        "1./{}",
        "14499/{}",
        "{}/Result/Score: 175080/Time: 1.234s",
        "백준 11559번 Puyo Puyo/2024년 1월 5일/2 초 512 MB 52000 24000 17000/{}",
        "title/" * 100 + "{}",
    ],
    ids=lambda frame: ascii(frame[:30]),
)
def test_other_text_needs_an_input_of_known_size(frame):
    assert_left_out("puyo", frame, FULL)
    assert_left_out("dice", frame, GAME)
    with pytest.raises(InputError, match=r"^line .* remove this line, or give all 12 rows"):
        read("puyo", frame.format(SHORT))


def test_all_the_rows_include_the_hidden_ones():
    assert puyo.Board.parse(lines(f"My board/....../{FULL}"), rules=puyo.TSU).chains() == 1
    with pytest.raises(InputError, match="give all 13 rows"):
        puyo.Board.parse(lines(f"My board/{FULL}"), rules=puyo.TSU)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
@pytest.mark.parametrize(
    "row",
    [
        "RR <- top",
        "ㄲ껗휴..",
        "\u0412\u0412\u0420\u0420\u0423\u0423",
        "R     Input",
        "빨빨초초파파",
    ],
)
def test_a_row_that_cannot_be_read_is_refused_by_its_line(row, encoding):
    for text, line in [(f"{row}/RR....", 1), (f"RR..../{row}", 2), ("....../" * 11 + row, 12)]:
        with pytest.raises(InputError, match=f"^line {line},"):
            puyo.Board.parse(lines(text).encode(encoding))


def test_the_note_names_the_lines():
    assert read("dice", f"Input//{GAME}/Output/0//0").notes == ["left out lines 1, 7-10"]
    assert read("puyo", f"{FULL}/=> 1").notes == ["left out line 13"]
    assert read("dice", GAME).notes == read("puyo", FULL).notes == []


@pytest.mark.parametrize(
    ("problem", "text", "message"),
    [
        ("dice", "2 5 O O 5/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, column 5: .* 'O'"),
        ("dice", "l l O O l/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, column 1: .* 'l'"),
        ("dice", "2 5 zero zero 5/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, column 5"),
        ("dice", "N=2 M=5 x=0 y=0 K=5/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, column 1"),
        ("dice", "2 5/0 0/5/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, .* too few"),
        ("dice", "2/5/0/0/5/1 5 0 0 5/1 2 3 4 4/1 1 3 1 1", "line 1, .* too few"),
        ("dice", "1 2 0 0 1/0 7/3//1", "line 5, .* not the game's answer"),
        ("dice", "2 2 1 0 1/0 7/0 7/3//1", "line 6, .* not the game's answer"),
        ("dice", f"{GAME}//0/0/5/7", "line 9, .* not the game's answer"),
        ("dice", f"{GAME}/Thanks!", "line 5, .* remove it"),
        ("dice", f"{GAME}/l", "line 5, .* too many"),
        ("dice", f"{GAME}//0/0", "line 6, .* too many .* label"),
        ("dice", f"{GAME}/1 2 3 4 1", "line 5, .* too many"),
        ("dice", f"{GAME[:-2]}/Output/1", "line 4, .* too few"),
        ("dice", f"{GAME}//{GAME}", "line 6, .* second game"),
        ("dice", f"Input 1/{GAME}/Output 1/0/Input 2/{GAME}", "line 9, .* second game"),
        ("dice", "y/" * 101 + GAME, "line 1, .* at most 100 lines"),
        *(
            ("puyo", f"{row}/{data}", "line 1, column 1: unknown colour")
            for row in ("####..", "# # # # . .", "######", "XXXXXX", "000000", "ㄲㄲㄲㄲ..")
            for data in (FULL, SHORT)
        ),
        ("puyo", f"{SHORT}/XXXXXX", "line 3, column 1: unknown colour"),
        ("puyo", f"{SHORT}//1", "line 4, .* remove this line"),
        ("puyo", f"RR.... <- top/{FULL}", "line 1, column 8"),
        ("puyo", f"{FULL}//{FULL}", "line 14, .* second board"),
        ("puyo", f"{SHORT}//{SHORT}", "line 4, .* second board"),
        ("puyo", f"{SHORT}//{FULL}", "line 4, .* second board"),
        ("puyo", f"{SHORT}/=> 1/{SHORT}", "line 4, .* second board"),
        ("puyo", f"{FULL}/" + "more/" * 201, "too many lines"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_what_could_be_data_is_never_skipped(problem, text, message):
    with pytest.raises(InputError, match=message):
        read(problem, text)


@pytest.mark.parametrize("frame", ["{}//0/0/5/0", "{}/0 0 5 0", "```/{}/```/```/0/0/5/0/```"])
def test_the_right_answer_of_a_game_needs_no_label(frame):
    assert_left_out("dice", frame, GAME)


@pytest.mark.parametrize("rows", [10, 11])
def test_commands_refuse_a_judges_board_that_may_have_lost_its_end(cli, tmp_path, rows):
    text = lines("/".join((["R.....", "G....."] * 6)[:rows]))
    (tmp_path / "board.txt").write_text(text)
    (tmp_path / "a.py").write_text("print(0)")
    for command in (
        "puyo",
        "puyo --json",
        "solve --rules=boj --queue=RG",
        "check puyo a.py --input",
    ):
        result = cli(*command.split(), "board.txt")
        assert (result.returncode, b"add the rest" in result.stderr) == (2, True)
    assert puyo.Board.parse(text).heights()[0] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("------/" * 10 + "R-----/RRRGBY", "line 11, column 2: unknown colour '-'"),
        ("******/" * 10 + "R*****/RRRGBY", "line 1, column 1: unknown colour '[*]'"),
        ("R..... <- top row here/RRRG..", "line 1, column 8: .* remove this line"),
        ("R...../R...../RRGB.. answer: 1", "line 3, column 8: .* remove this line"),
        ("예제 입력 1 복사R...../RRRG..", "line 1, column 1: .* remove this line"),
        ("     P/G  YXX", "line 2, column 5: unknown colour 'X'"),
        ("~~~~~Y/YPRRYP", "line 1, column 1: unknown colour '~'"),
        ("INPUTR-----/RRRGBY", "line 1, column 1"),
        ("R      is the top row/RRRGBY", "line 1, column 8"),
        ("R R RR is the top row/RRR GB", "line 1, column 8"),
        ("```Y     /RRPBPP", "line 1, column 1"),
        ("R PBPG예제 입력 1 복사/BPPPBP", "line 1, column 7"),
        ("PB RG answer: 1/BBYGPB", "line 1, column 7"),
        ("GGBNBNrow 3/GGGBRB", "line 1, column 4"),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_a_row_is_never_taken_for_a_heading(text, message):
    with pytest.raises(InputError, match=message):
        read("puyo", text)


def test_a_row_of_garbage_and_zeros_is_not_taken_for_a_number():
    with pytest.raises(InputError, match="line 1, column 1"):
        puyo.Board.parse("Input #00000\nRRRGGG", rules=puyo.TSU)


LABELS = st.sampled_from(
    [
        *("<- top row here", "answer: 1", "Input", "INPUT", "input:", "row 3", "the top row is"),
        *(
            "예제 입력 1 복사",
            "입력",
            "入力例",
            "// comment",
            "# note",
            "=> 2",
            "```",
            "1.",
            "(hidden)",
        ),
    ]
)


def with_labels(data, rows):
    """One or two of the lines get words before or after them, glued on or not."""
    rows = list(rows)
    ends = st.sampled_from([0, len(rows) - 1])
    for at in data.draw(st.sets(ends | st.integers(0, len(rows) - 1), max_size=2)):
        parts = data.draw(st.permutations([rows[at], data.draw(LABELS)]))
        rows[at] = data.draw(st.sampled_from(["", " ", "\t"])).join(parts)
    return "\n".join(rows)


@settings(max_examples=600)
@given(st.data(), st.sampled_from([puyo.BOJ, puyo.TSU]), st.booleans())
def test_spoilt_lines_of_a_board_give_the_true_answer_or_a_refusal(data, rules, short):
    board = data.draw(strategies.boards(rules=rules))
    rows = [row for row in str(board).split() if not short or row.strip(".")]
    assume(rows)
    empty = data.draw(st.just(".") | st.sampled_from("_-*0 xX+,~・□○⬜ㅇ"))
    garbage = data.draw(st.just("#") | st.sampled_from("O@oNJ&邪⚪"))
    rows = [row.translate({ord("."): empty, ord("#"): garbage}) for row in rows]
    with contextlib.suppress(InputError):
        assert puyo.Board.parse(with_labels(data, rows), rules=rules) == board


@settings(max_examples=400)
@given(st.data(), strategies.games(max_side=6, max_moves=6, max_cell=4))
def test_spoilt_lines_of_a_game_give_the_true_answer_or_a_refusal(data, game):
    with contextlib.suppress(InputError):
        assert Game.parse(with_labels(data, str(game).splitlines())) == game


def slips(text):
    """The text with one character replaced, added or lost."""
    character = st.sampled_from(".RG#O0123l-=`> \n") | st.characters(exclude_categories=["Cs"])
    return st.builds(
        lambda at, lost, typed: text[:at] + typed + text[at + lost :],
        st.integers(0, len(text)) | st.integers(0, 12),
        st.integers(0, 1),
        character | st.just(""),
    )


@settings(max_examples=400)
@given(st.data(), strategies.boards(), st.booleans())
def test_a_slip_in_a_board_is_refused_or_read_as_typed(data, board, short):
    rows = [row for row in str(board).split() if not short or row.strip(".")]
    typed = data.draw(slips("\n".join(rows)))
    with contextlib.suppress(InputError):
        parsed = puyo.Board.parse(typed)
        text = typed.lstrip("\ufeff").replace("/", "\n")
        text = "".join(s if s.isspace() else ".RGBPY"[written_codes(puyo.BOJ)[s]] for s in text)
        # A space is a cell only where it fills a row, and nothing else stands for empty.
        if "." not in text and all(len(line) in (0, 6) for line in text.splitlines()):
            text = text.replace(" ", ".")
        assert "".join(str(parsed).split()) == "".join(text.split()).rjust(72, ".")
        assert parsed.chains() == reference.puyo_chains(str(parsed).split())


@settings(max_examples=400)
@given(st.data(), strategies.games(max_side=5, max_moves=6, max_cell=4))
def test_a_slip_in_a_game_is_refused_or_read_as_typed(data, game):
    typed = data.draw(slips(str(game)))
    try:
        parsed = Game.parse(typed)
    except InputError:
        return
    assert list(map(int, str(parsed).split())) == list(map(int, typed.lstrip("\ufeff").split()))


@pytest.mark.parametrize("block", range(8, 24))
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \u2028"])
def test_blocks_may_end_anywhere(monkeypatch, block, end):
    monkeypatch.setattr(text_module, "_BLOCK", block)
    wide = GAME.replace(" ", " " * 7)
    for problem, data in [*INPUTS, ("dice", wide), ("puyo", SHORT.replace("R", "R     "))]:
        text = f"\ufeff입력/{data}/출력/0/".replace("/", end)
        assert reader_of(problem)(text.encode()).case == read(problem, data).case
    with pytest.raises(InputError, match="line 4, column 33: a command"):
        Game.parse(f"{wide[:-1]}7".replace("/", end))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_any_encoding_gives_the_same_input(encoding):
    long_game = "1 2 0 0 600000/0 7/" + "1 2 " * 300_000
    for problem, data in [*INPUTS, ("dice", long_game)]:
        stream = io.BytesIO(lines(f"예제 입력 1/{data}/정답: 1").encode(encoding))
        assert reader_of(problem)(stream).case == read(problem, data).case


@settings(max_examples=300)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))
    | st.text("동답치.🔴\uff32")
)
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert text_module.decoded(text.encode()) == text


class Endless(io.RawIOBase):
    def __init__(self, word):
        self.word, self.given = word, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        size = len(buffer) // len(self.word) * len(self.word)
        buffer[:size] = self.word * (size // len(self.word))
        self.given += size
        return size


@pytest.mark.parametrize("problem", ["puyo", "dice"])
@pytest.mark.parametrize(
    "word", [b"y\n", b"12 ", b"1\n", b"\0", b"\n", b" ", b"word ", b"R", b"\xff"]
)
def test_input_that_is_bad_from_its_start_is_refused_there(problem, word):
    source, reader = Endless(word), reader_of(problem)
    read(problem, dict(INPUTS)[problem])
    with traced() as used, pytest.raises(InputError):
        reader(io.BufferedReader(source))
    assert used.peak < 8 << 20
    assert source.given < 3 << 20
