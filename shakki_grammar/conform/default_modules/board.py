"""A built-in version of the course's module, used when a student's folder does not have it."""

from collections.abc import Sequence

from shakki_grammar import course


class Board:
    """The pieces by column and row. As in any list, a negative index counts from the end."""

    column_char_to_integer = staticmethod(course.Board.column_char_to_integer)
    row_char_to_integer = staticmethod(course.Board.row_char_to_integer)

    def __init__(self) -> None:
        self._board: list[list[object]] = [[None] * 8 for _ in range(8)]

    def get_piece(self, column: int, row: int) -> object:
        """Return the piece on a square, or `None`."""
        return self._board[column][row]

    def is_free(self, column: int, row: int) -> bool:
        """Return whether a square is empty."""
        return self.get_piece(column, row) is None

    def set_piece(self, piece: object, column: int, row: int) -> None:
        """Put a piece on a free square."""
        if not self.is_free(column, row):
            raise ValueError(f"the square ({column}, {row}) is occupied")
        self._board[column][row] = piece

    def __getitem__(self, square: Sequence[str]) -> object:
        return self.get_piece(*self._parse_square(square))

    def __setitem__(self, square: Sequence[str], piece: object) -> None:
        self.set_piece(piece, *self._parse_square(square))

    def _parse_square(self, square: Sequence[str]) -> tuple[int, int]:
        column = self.column_char_to_integer(square[0])
        row = self.row_char_to_integer(square[1])
        if column not in range(8) or row not in range(8):
            raise KeyError(square)
        return column, row
