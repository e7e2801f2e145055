"""Stands in for the course's module of this name, where a student's folder has none."""

from shakki_grammar import course


class Board(course.Board):
    """As in the course's template, which uses lists, a negative index wraps round."""

    def get_piece(self, column: int, row: int) -> course.Piece | None:
        """Give the piece on a square, or `None`."""
        return super().get_piece(range(8)[column], range(8)[row])

    def set_piece(self, piece: course.Piece | None, column: int, row: int) -> None:
        """Put a piece on a free square."""
        super().set_piece(piece, range(8)[column], range(8)[row])
