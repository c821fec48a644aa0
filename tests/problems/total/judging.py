from puyodice._problems.judging import Judging

from . import answer, numbered, smaller

JUDGING = Judging(
    answer=answer,
    directed=lambda: iter([("least", "0 0"), ("most", "9 9")]),
    random=lambda seed, index: numbered(seed + 37 * index),
    smaller=smaller,
)
