"""The README's picture is the product's own. Run this file to draw it again."""

from pathlib import Path

import pytest

from puyodice import puyo
from puyodice.render import svg

PICTURE = Path(__file__).parents[2] / "docs" / "chain.svg"


def drawn():
    return svg.chain(puyo.Board.parse(".Y....\n.YG...\nRRYG..\nRRYGG.")._replay())


@pytest.mark.skipif(not PICTURE.parent.exists(), reason="needs the docs")
def test_the_picture_is_current():
    assert PICTURE.read_text(encoding="utf-8") == drawn()


if __name__ == "__main__":
    PICTURE.write_bytes(drawn().encode())
