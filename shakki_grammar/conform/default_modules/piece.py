"""A built-in version of the course's module, used when a student's folder does not have it."""


class Piece:
    """An owner and a type, neither of which can be changed. The owner is not checked."""

    KING, QUEEN, BISHOP, KNIGHT, ROOK, PAWN = range(6)

    def __init__(self, owner: object, type: int) -> None:
        if type not in range(6):
            raise ValueError("the second argument must be one of Piece.KING to Piece.PAWN")
        self._owner = owner
        self._type = type

    def get_player(self) -> object:
        """Return the piece's owner."""
        return self._owner

    def get_type(self) -> int:
        """Return the piece's type."""
        return self._type

    owner = property(get_player)
    type = property(get_type)
