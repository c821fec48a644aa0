"""The README's picture is the product's own. Run this file to draw it again."""

from pathlib import Path

import pytest

from puyodice import puyo

PICTURE = Path(__file__).parents[2] / "docs" / "chain.svg"


def drawn():
    return puyo.Board.parse(".GB...\nRRGB..\nRRGGBB").simulate()._repr_svg_()


@pytest.mark.skipif(not PICTURE.parent.exists(), reason="needs the docs")
def test_the_picture_is_current():
    assert PICTURE.read_text(encoding="utf-8") == drawn()


if __name__ == "__main__":
    PICTURE.write_bytes(drawn().encode())
