"""A built-in version of the course's module, used when a student's folder does not have it."""

from typing import TYPE_CHECKING

# As in the course, `from game import *` also imports these two classes. They come from the reader's
# import path, which mypy does not know, so mypy gets the built-in versions.
if TYPE_CHECKING:
    from .board import Board
    from .player import Player
else:
    from board import Board
    from player import Player


class Game:
    """Two players and a board. A new game has none of them."""

    def __init__(self) -> None:
        self._white: Player | None = None
        self._black: Player | None = None
        self._board: Board | None = None

    def add_player(self, player: Player) -> None:
        """Make this the player of its color, replacing any earlier player of that color."""
        if player.get_color() == Player.BLACK:
            self._black = player
        else:
            self._white = player

    def get_white(self) -> Player:
        """Return the white player, or raise `ValueError` if there is none yet."""
        if self._white is None:
            raise ValueError("the game has no white player yet")
        return self._white

    def get_black(self) -> Player:
        """Return the black player, or raise `ValueError` if there is none yet."""
        if self._black is None:
            raise ValueError("the game has no black player yet")
        return self._black

    def get_board(self) -> Board | None:
        """Return the board, or `None` if there is none yet."""
        return self._board

    def set_board(self, board: Board) -> None:
        """Replace the board."""
        self._board = board

    white = property(get_white)
    black = property(get_black)
    board = property(get_board, set_board)
