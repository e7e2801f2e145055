"""Where the squares of a board are."""

from functools import cache
from typing import NamedTuple

from ..pieces import Square

_FILES = "abcdefghijklmnopqrstuvwxyz"


class Cell(NamedTuple):
    file: str
    rank: int
    is_dark: bool

    @property
    def square(self) -> Square:
        return f"{self.file}{self.rank}"


def rows(size: int, flip: bool = False) -> list[list[Cell]]:
    """The cells as they are drawn, from the top left. a1 is dark."""
    files, ranks = list(enumerate(_FILES[:size], 1)), list(range(size, 0, -1))
    order = -1 if flip else 1
    return [[Cell(file, rank, (n + rank) % 2 == 0) for n, file in files[::order]] for rank in ranks[::order]]


@cache
def squares(size: int) -> frozenset[Square]:
    if not 1 <= size <= len(_FILES):
        raise ValueError(f"a board has 1 to 26 squares a side, not {size}")
    return frozenset(cell.square for row in rows(size) for cell in row)
