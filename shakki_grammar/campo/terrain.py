"""Defines a field by its size and its mines, and generates random fields."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil
from random import Random
from typing import NamedTuple

MAX_ROWS = 99
MAX_COLUMNS = 26
MIN_CELLS = 3

MAX_JUMP = 2
"""The largest number of rows, and of columns, that one move can cover."""

# Each pair is (free cells, mines). A field with up to that many free cells gets that many mines by
# default. The free cells are all cells except the start and the goal.
_DEFAULT_MINES = [(1, 1), (5, 2), (10, 3), (20, 6), (50, 10)]
_MAX_DEFAULT_MINES = 15


class Cell(NamedTuple):
    """A row and a column. Both count from 0."""

    row: int
    column: int

    def distance(self, other: "Cell") -> int:
        """Count the steps to `other`, where a step may be diagonal."""
        return max(abs(self.row - other.row), abs(self.column - other.column))


START = Cell(0, 0)


@dataclass(frozen=True)
class Terrain:
    """A field. The player starts at its top left, and the goal is at its bottom right."""

    rows: int
    columns: int
    mines: frozenset[Cell] = frozenset()

    def __post_init__(self) -> None:
        if not 1 <= self.rows <= MAX_ROWS or self.columns not in allowed_columns(self.rows):
            raise ValueError(
                f"a field has 1 to {MAX_ROWS} rows, 1 to {MAX_COLUMNS} columns and at least "
                f"{MIN_CELLS} cells, so it cannot be {self.rows}x{self.columns}"
            )
        for mine in self.mines:
            if mine not in self or mine in (START, self.goal):
                raise ValueError(
                    f"a mine cannot be on {mine}: that cell is the start, the goal or off the field"
                )

    @property
    def goal(self) -> Cell:
        """The cell that wins the game."""
        return Cell(self.rows - 1, self.columns - 1)

    def __contains__(self, cell: Cell) -> bool:
        row, column = cell
        return 0 <= row < self.rows and 0 <= column < self.columns

    def cells(self) -> Iterator[Cell]:
        """Yield every cell, row by row."""
        for row, column in product(range(self.rows), range(self.columns)):
            yield Cell(row, column)

    def corners_around(self, cell: Cell, radius: int = 1) -> tuple[Cell, Cell]:
        """Return the top left and bottom right of the square around `cell`, within the field."""
        row, column = cell
        top_left = Cell(max(row - radius, 0), max(column - radius, 0))
        bottom_right = Cell(
            min(row + radius, self.rows - 1), min(column + radius, self.columns - 1)
        )
        return top_left, bottom_right

    def around(self, cell: Cell, radius: int = 1) -> list[Cell]:
        """List the cells of the square around `cell`, except `cell` itself."""
        first, last = self.corners_around(cell, radius)
        rows = range(first.row, last.row + 1)
        columns = range(first.column, last.column + 1)
        return [Cell(row, column) for row in rows for column in columns if (row, column) != cell]

    def mines_near(self, cell: Cell) -> int:
        """Count the mines among the cell's neighbors."""
        return len(self.mines.intersection(self.around(cell)))

    def numbers(self) -> dict[Cell, int]:
        """Return the count of neighboring mines for each mine-free cell that is next to a mine."""
        counts = {cell: self.mines_near(cell) for cell in self.cells() if cell not in self.mines}
        return {cell: count for cell, count in counts.items() if count > 0}


def allowed_columns(rows: int) -> range:
    """Return the numbers of columns that a field of this many rows may have."""
    return range(ceil(MIN_CELLS / rows), MAX_COLUMNS + 1)


def allowed_mines(rows: int, columns: int, *, winnable: bool = False) -> range:
    """Return the numbers of mines that a field of this size may have."""
    # The start and the goal never have a mine. A winnable field also needs a free cell for each
    # other jump of a shortest route.
    kept_free = 1 + (_fewest_jumps(rows, columns) if winnable else 1)
    return range(1, rows * columns - kept_free + 1)


def _fewest_jumps(rows: int, columns: int) -> int:
    return ceil((max(rows, columns) - 1) / MAX_JUMP)


def is_valid_mine_count(rows: int, columns: int, mines: int, *, winnable: bool = False) -> bool:
    """Return whether a field of this size may have this many mines."""
    return mines in allowed_mines(rows, columns, winnable=winnable)


def default_mines(rows: int, columns: int, *, winnable: bool = False) -> int:
    """Return the course's default number of mines for this size.

    With `winnable`, the number is lowered if that many mines would leave no route to the goal.
    """
    free_cells = rows * columns - 2
    usual = next(
        (mines for most, mines in _DEFAULT_MINES if free_cells <= most), _MAX_DEFAULT_MINES
    )
    max_allowed = allowed_mines(rows, columns, winnable=winnable).stop - 1
    return min(usual, max_allowed)


def resolve_mine_count(rows: int, columns: int, mines: int | None, *, winnable: bool) -> int:
    """Return `mines`, or the default if it is `None`. Raise `ValueError` if it is out of range."""
    if mines is None:
        mines = default_mines(rows, columns, winnable=winnable)
    allowed = allowed_mines(rows, columns, winnable=winnable)
    if mines not in allowed:
        raise ValueError(f"this field must have {allowed[0]} to {allowed[-1]} mines, not {mines}")
    return mines


def random_terrain(
    rows: int,
    columns: int,
    mines: int | None = None,
    *,
    winnable: bool = False,
    seed: int | None = None,
) -> Terrain:
    """Place mines uniformly at random. With `winnable`, one random shortest route is kept free."""
    empty = Terrain(rows, columns)
    mines = resolve_mine_count(rows, columns, mines, winnable=winnable)
    random = Random(seed)
    kept_free = {START, empty.goal}
    if winnable:
        kept_free.update(_random_route(empty, random))
    candidates = [cell for cell in empty.cells() if cell not in kept_free]
    return Terrain(rows, columns, frozenset(random.sample(candidates, mines)))


def _random_route(field: Terrain, random: Random) -> Iterator[Cell]:
    here = START
    for jumps_left in reversed(range(_fewest_jumps(field.rows, field.columns))):
        landings = field.around(here, MAX_JUMP)
        close_enough = [
            cell for cell in landings if cell.distance(field.goal) <= MAX_JUMP * jumps_left
        ]
        here = random.choice(close_enough)
        yield here


def has_route(terrain: Terrain) -> bool:
    """Return whether the goal can be reached by a player who knows where the mines are."""
    reached = {START}
    to_visit = [START]
    while to_visit and terrain.goal not in reached:
        for cell in terrain.around(to_visit.pop(), MAX_JUMP):
            if cell not in reached and cell not in terrain.mines:
                reached.add(cell)
                to_visit.append(cell)
    return terrain.goal in reached
