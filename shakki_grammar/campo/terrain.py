"""The field: its size and mines, and how a random one is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

MAX_ROWS, MAX_COLUMNS, MIN_CELLS = 99, 26, 3
REACH = 2  # how far a move goes, in rows and in columns

_DEFAULT_MINES = {1: 1, 5: 2, 10: 3, 20: 6, 50: 10}  # by the most free cells that each is for


class Cell(NamedTuple):
    """Both count from 0."""

    row: int
    column: int

    def distance(self, other: "Cell") -> int:
        return max(abs(self.row - other.row), abs(self.column - other.column))


START = Cell(0, 0)


@dataclass(frozen=True)
class Terrain:
    rows: int
    columns: int
    mines: frozenset[Cell] = frozenset()

    def __post_init__(self) -> None:
        if not 1 <= self.rows <= MAX_ROWS or self.columns not in allowed_columns(self.rows):
            limits = f"1 to {MAX_ROWS} rows, 1 to {MAX_COLUMNS} columns and at least {MIN_CELLS} cells"
            raise ValueError(f"a field has {limits}, so it cannot be {self.rows}x{self.columns}")
        for mine in self.mines:
            if mine not in self or mine in (START, self.goal):
                raise ValueError(f"a mine cannot be on {mine}: that is the start, the goal or off the field")

    @property
    def goal(self) -> Cell:
        return Cell(self.rows - 1, self.columns - 1)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def cells(self) -> Iterator[Cell]:
        return map(Cell._make, product(range(self.rows), range(self.columns)))

    def corners_around(self, cell: Cell, radius: int = 1) -> tuple[Cell, Cell]:
        """The top left and bottom right of the square around `cell`, clipped to the field."""
        row, column = cell
        first = Cell(max(row - radius, 0), max(column - radius, 0))
        return first, Cell(min(row + radius, self.rows - 1), min(column + radius, self.columns - 1))

    def around(self, cell: Cell, radius: int = 1) -> list[Cell]:
        """The other cells of that square."""
        first, last = self.corners_around(cell, radius)
        square = product(range(first.row, last.row + 1), range(first.column, last.column + 1))
        return [Cell(*other) for other in square if other != cell]

    def mines_near(self, cell: Cell) -> int:
        return len(self.mines.intersection(self.around(cell)))

    def numbers(self) -> dict[Cell, int]:
        """The number of each mine-free cell that has one."""
        return {cell: count for cell in self.cells() if cell not in self.mines and (count := self.mines_near(cell))}


def allowed_columns(rows: int) -> range:
    return range(-(-MIN_CELLS // rows), MAX_COLUMNS + 1)


def allowed_mines(rows: int, columns: int, *, winnable: bool = False) -> range:
    # The shortest route lands on max(rows, columns) // 2 cells, the goal among them.
    kept_free = 1 + max(rows, columns) // REACH if winnable else 2
    return range(1, rows * columns - kept_free + 1)


def is_valid_mine_count(rows: int, columns: int, mines: int, *, winnable: bool = False) -> bool:
    return mines in allowed_mines(rows, columns, winnable=winnable)


def default_mines(rows: int, columns: int, *, winnable: bool = False) -> int:
    """The course's number for this size, or as many as leave a route where that is fewer."""
    usual = next((mines for free, mines in _DEFAULT_MINES.items() if rows * columns - 2 <= free), 15)
    return min(usual, allowed_mines(rows, columns, winnable=winnable).stop - 1)


def random_terrain(
    rows: int, columns: int, mines: int | None = None, *, winnable: bool = False, seed: int | None = None
) -> Terrain:
    """Mines placed uniformly at random; with `winnable`, on all but one random shortest route."""
    empty, random = Terrain(rows, columns), Random(seed)
    mines = default_mines(rows, columns, winnable=winnable) if mines is None else mines
    if mines not in (allowed := allowed_mines(rows, columns, winnable=winnable)):
        raise ValueError(f"this field takes {allowed[0]} to {allowed[-1]} mines, not {mines}")
    kept_free = {START, empty.goal, *(_random_route(empty, random) if winnable else ())}
    return Terrain(rows, columns, frozenset(random.sample([c for c in empty.cells() if c not in kept_free], mines)))


def _random_route(field: Terrain, random: Random) -> Iterator[Cell]:
    here = START
    for moves_left in reversed(range(max(field.rows, field.columns) // REACH)):
        here = random.choice([c for c in field.around(here, REACH) if c.distance(field.goal) <= REACH * moves_left])
        yield here


def has_route(terrain: Terrain) -> bool:
    reached, frontier = {START}, [START]
    while frontier and terrain.goal not in reached:
        landings = [c for c in terrain.around(frontier.pop(), REACH) if c not in reached and c not in terrain.mines]
        reached.update(landings)
        frontier += landings
    return terrain.goal in reached
