"""Where the squares of a board of any size are, and which of them are dark."""

from functools import cache
from typing import NamedTuple

from ..pieces import Square

_FILES = "abcdefghijklmnopqrstuvwxyz"


class Cell(NamedTuple):
    """One square as it is drawn."""

    file: str
    rank: int
    is_dark: bool

    @property
    def square(self) -> Square:
        """The name of the square, such as a4."""
        return f"{self.file}{self.rank}"


def rows(size: int, flip: bool = False) -> list[list[Cell]]:
    """List the cells as they are drawn, from the top left. `flip` turns the board round."""
    from_whites_side = [_row(size, rank) for rank in range(size, 0, -1)]
    if flip:
        return [row[::-1] for row in reversed(from_whites_side)]
    return from_whites_side


def _row(size: int, rank: int) -> list[Cell]:
    # a1 is dark, and so is every square whose file number and rank add up to an even number.
    numbered_files = enumerate(_FILES[:size], 1)
    return [Cell(file, rank, (number + rank) % 2 == 0) for number, file in numbered_files]


@cache
def squares(size: int) -> frozenset[Square]:
    """Give the name of every square."""
    if not 1 <= size <= len(_FILES):
        raise ValueError(f"a board has 1 to 26 squares a side, not {size}")
    return frozenset(cell.square for row in rows(size) for cell in row)
