"""What the layers above need beside the public names. It may change in any release."""

from typing import TYPE_CHECKING, BinaryIO

from puyodice._base.lazy import on_first_use
from puyodice.dice._game import Game
from puyodice.dice._limits import CELL_LIMIT as CELL_LIMIT
from puyodice.dice._limits import MOVE_LIMIT as MOVE_LIMIT
from puyodice.dice._limits import SIDE_LIMIT as SIDE_LIMIT
from puyodice.dice._limits import TEXT_LIMIT

if TYPE_CHECKING:
    from puyodice.dice._generate import game_in as game_in
    from puyodice.dice._generate import games_by_shape as games_by_shape
else:
    __getattr__, __dir__ = on_first_use(__name__, {"_generate": ["game_in", "games_by_shape"]})


def read_game(text: str | bytes | BinaryIO) -> tuple[Game, list[str]]:
    """A game, and notes on what was left out."""
    return Game.parse(text if isinstance(text, str | bytes) else text.read(TEXT_LIMIT + 1)), []
