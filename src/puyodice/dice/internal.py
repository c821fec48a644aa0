"""What the layers above need beside the public names. It may change in any release."""

from typing import TYPE_CHECKING

from puyodice._base.lazy import on_first_use
from puyodice._base.text import Text
from puyodice.dice._die import Die
from puyodice.dice._game import Game
from puyodice.dice._limits import CELL_LIMIT as CELL_LIMIT
from puyodice.dice._limits import MOVE_LIMIT as MOVE_LIMIT
from puyodice.dice._limits import SIDE_LIMIT as SIDE_LIMIT

if TYPE_CHECKING:
    from puyodice.dice._all_walks import walk_count as walk_count
    from puyodice.dice._generate import game_in as game_in
    from puyodice.dice._generate import games_by_shape as games_by_shape
    from puyodice.render.replay import DiceReplay
else:
    __getattr__, __dir__ = on_first_use(
        __name__, {"_all_walks": ["walk_count"], "_generate": ["game_in", "games_by_shape"]}
    )


def read_game(text: Text) -> tuple[Game, list[str]]:
    """A game, and notes on what was left out."""
    return Game._read(text)


def game_of(cells: bytes, columns: int, start: tuple[int, int], moves: bytes, die: Die) -> Game:
    """A game from parts that are known to be valid."""
    return Game._of(cells, columns, start, moves, bytes(die))


def map_of(game: Game) -> tuple[bytes, int]:
    """The cells in reading order, and the number of columns."""
    return game._cells, game._columns


def frames_of(game: Game) -> "DiceReplay":
    """The whole run, as the plain values that `render` takes."""
    return game._replay()
