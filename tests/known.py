"""Cases whose answers were worked out from the rules, and ways to ask the reference."""

from hypothesis import strategies as st

from puyodice import puyo, reference
from puyodice.fuzz import strategies

# Rows, chains, score, final rows. Empty top rows are left out.
BOARDS = [
    ("RRR...", 0, 0, "RRR..."),
    ("RRRR..", 1, 40, ""),
    ("RRRRR.", 1, 100, ""),
    ("GR..../RG....", 0, 0, "GR..../RG...."),
    ("RR..RR/RR..RR", 1, 80, ""),
    ("GGGG../RRRR..", 1, 240, ""),
    ("BBBB../GGGG../RRRR..", 1, 720, ""),
    ("YYYY../PPPP../BBBB../GGGG../RRRR..", 1, 4800, ""),
    ("RRR.../RRR.../RRR...", 1, 540, ""),
    ("RRRRR./RRRRRR", 1, 1100, ""),
    ("G...../RGG.../RRRGY.", 2, 360, "....Y."),
    ("R....R/R....R/G....G", 0, 0, "R....R/R....R/G....G"),
    ("G...../G...../G...../G...../R...../R...../R...../R.....", 1, 240, ""),
    ("..G.../.GG.../.BB.../BBG...", 2, 360, ""),
    (".B..../BBB...", 1, 40, ""),
    ("..RR../.RGR../GGGG..", 2, 420, ""),
    (
        "G...../G...../G...../P...../PR..../PB..../RB..../RB..../RB..../PY..../GY..../YP....",
        4,
        2280,
        ".Y..../.Y..../YP....",
    ),
]

# Input and tops.
GAMES = [
    ("1 2 0 1 1/1 0/2", [0]),
    ("1 3 0 0 3/0 2 3/1 1 2", [0, 0, 0]),
    ("2 1 1 0 2/1/0/3 4", [0, 0]),
    ("2 1 0 0 1/0/2/4", [0]),
    ("3 2 1 1 8/0 0/0 0/0 5/4 2 3 1 4 1 3 3", [0] * 7),
    ("1 1 0 0 4/0/1 2 3 4", []),
    ("1 7 0 0 6/0 1 2 3 4 5 6/1 1 1 1 1 1", [0, 0, 1, 2, 3, 4]),
    ("5 1 4 0 5/7/255/8/9/0/3 3 3 3 3", [0, 0, 9, 8]),
    ("1 4 0 0 8/6 0 0 0/1 2 1 1 2 2 1 1", [0, 0, 0, 6, 0, 0, 0, 6]),
]


def lines(text):
    return text.replace("/", "\n") + "\n"


def board(rows, rules=puyo.BOJ):
    return puyo.Board.parse(lines(rows), rules=rules) if rows else puyo.Board.empty(rules=rules)


def by_reference(board):
    rules = board.rules
    return reference.puyo_simulate(
        str(board).split(),
        pop=rules.pop,
        hidden=rules.hidden,
        clear_hidden_garbage=rules.clear_hidden_garbage,
    )


@st.composite
def _rules(draw, width, height, colors, pops):
    rows = draw(st.integers(1, height))
    return puyo.Rules(
        width=draw(st.integers(1, width)),
        height=rows,
        colors="RGBPYadc1"[: draw(st.integers(1, colors))],
        pop=draw(pops),
        hidden=draw(st.integers(0, min(2, rows - 1))),
        garbage=draw(st.booleans()),
        clear_hidden_garbage=draw(st.booleans()),
    )


KERNEL_RULES = st.sampled_from([puyo.BOJ, puyo.TSU]) | _rules(6, 13, 5, st.just(4))
ANY_RULES = KERNEL_RULES | _rules(9, 16, 9, st.integers(1, 6))
ANY_BOARD = ANY_RULES.flatmap(lambda rules: strategies.boards(rules=rules))
