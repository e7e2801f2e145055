"""What a player can know about the mines, from the clues that have been shown.

A clue is a number or a blank. A number counts the mines around it. A blank next to the player is a
zero or a mine: either it has no mine around it, or it is one.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from .terrain import START, Cell, Terrain

BLANK = 0

# A search that takes more steps than this proves nothing, so that a hint is always quick.
_MOST_STEPS = 600
# A search tries the layouts of about this many cells at a time.
_FEW_CELLS = 30


class Depth(IntEnum):
    """How hard a deduction is."""

    ONE_CLUE = 1  # one clue decides the cell
    TWO_CLUES = 2  # if we suppose the opposite, what one clue then decides breaks another
    LONG_CHAIN = 3  # the same, but through any number of clues
    EVERY_LAYOUT = 4  # it takes trying the ways in which the mines could lie


class Reason(NamedTuple):
    """Why a cell is safe. `key` names a sentence in `texts.py`, which may speak of a `clue`."""

    key: str
    clue: Cell | None = None


class _Contradiction(Exception):
    def __init__(self, clue: Cell) -> None:
        self.clue = clue


class Knowledge:
    """The clues so far, and all that has been deduced from them. It never sees a mine."""

    def __init__(self, rows: int, columns: int, mine_count: int) -> None:
        self.field = Terrain(rows, columns)
        self.clues: dict[Cell, int] = {}
        self.is_mine = {START: False, self.field.goal: False}
        self.reasons = {START: Reason("visited"), self.field.goal: Reason("goal")}
        self.effort = 0
        self._mine_count = mine_count
        self._neighbors: dict[Cell, list[Cell]] = {}
        self._steps_left = 0

    def neighbors(self, cell: Cell) -> list[Cell]:
        """List the cells next to `cell`."""
        if cell not in self._neighbors:
            self._neighbors[cell] = self.field.around(cell)
        return self._neighbors[cell]

    def add_clue(self, cell: Cell, number: int) -> None:
        """Remember that `cell` showed this number, or `BLANK`."""
        if cell in self.clues:
            return
        self.clues[cell] = number
        if number != BLANK:
            self.learn(cell, False, Reason("numbered"))
        self._follow([cell], [])

    def learn(self, cell: Cell, is_mine: bool, reason: Reason) -> None:
        """Remember a fact, and all that single clues make of it."""
        if cell not in self.is_mine:
            self.is_mine[cell] = is_mine
            self.reasons[cell] = reason
            self._follow(self._clues_about(cell), [])

    def undecided(self, among: Iterable[Cell]) -> list[Cell]:
        """Keep the cells that are not decided, and that some clue speaks of."""
        return [cell for cell in among if cell not in self.is_mine and self._clues_about(cell)]

    def frontier(self) -> list[Cell]:
        """List all such cells of the field."""
        self.effort += len(self.clues)
        near = {cell for clue in self.clues for cell in (clue, *self.neighbors(clue))}
        return sorted(near - self.is_mine.keys())

    def suppose_each(self, cells: Iterable[Cell], depth: Depth) -> bool:
        """Decide each cell of which one supposition contradicts a clue. Tell whether any was."""
        count = len(self.is_mine)
        suppose = self._suppose_briefly if depth is Depth.TWO_CLUES else self._suppose
        for cell in cells:
            for is_mine in True, False:
                if cell in self.is_mine:
                    break
                trail: list[Cell] = []
                clue = suppose(cell, is_mine, trail)
                self._take_back(trail)
                if clue:
                    self.learn(cell, not is_mine, Reason("what if", clue))
        return len(self.is_mine) > count

    def search_for_a_safe_cell(self, cells: list[Cell]) -> bool:
        """Find the first of `cells` that is a mine in no layout. Tell whether there is one."""
        frontier = self.frontier()
        is_small = len(frontier) <= _FEW_CELLS
        self._steps_left = _MOST_STEPS
        for cell in cells if is_small else self.undecided(cells):
            if self._steps_left <= 0:
                break
            if cell in self.is_mine:
                continue
            group = [cell, *frontier] if is_small else self._group_of(cell)
            if not self._has_layout(cell, True, group):
                self.learn(cell, False, Reason("every layout"))
                return True
        return False

    def _has_layout(self, cell: Cell, is_mine: bool, group: list[Cell]) -> bool:
        """Tell whether the cells of `group` can be filled in, with this supposition."""
        self._steps_left -= 1
        if self._steps_left < 0:
            return True
        trail: list[Cell] = []
        try:
            if self._suppose(cell, is_mine, trail) or not self._count_can_fit():
                return False
            following = next((each for each in group if each not in self.is_mine), None)
            if following is None:
                return True
            return any(self._has_layout(following, b, group) for b in (False, True))
        finally:
            self._take_back(trail)

    def _count_can_fit(self) -> bool:
        placed = sum(self.is_mine.values())
        undecided = self.field.rows * self.field.columns - len(self.is_mine)
        return placed <= self._mine_count <= placed + undecided

    def _group_of(self, cell: Cell) -> list[Cell]:
        """List the undecided cells that clues tie to this one, the nearest first."""
        group = [cell]
        for member in group:
            for clue in self._clues_about(member):
                tied = (clue, *self.neighbors(clue))
                group += [each for each in tied if each not in self.is_mine and each not in group]
            if len(group) > _FEW_CELLS:
                break
        return group

    def _suppose(self, cell: Cell, is_mine: bool, trail: list[Cell]) -> Cell | None:
        """Follow a supposition, noting each cell on `trail`. Give a clue that it breaks."""
        self.is_mine[cell] = is_mine
        trail.append(cell)
        try:
            self._follow(self._clues_about(cell), trail)
        except _Contradiction as contradiction:
            return contradiction.clue
        return None

    def _suppose_briefly(self, cell: Cell, is_mine: bool, trail: list[Cell]) -> Cell | None:
        """Do as `_suppose`, but apply only one clue before looking for another that is broken."""
        self.is_mine[cell] = is_mine
        trail.append(cell)
        for first in self._clues_about(cell):
            decided: list[Cell] = []
            try:
                self._apply(first, decided)
                for second in [clue for each in decided for clue in self._clues_about(each)]:
                    list(self._consequences(second))
            except _Contradiction as contradiction:
                return contradiction.clue
            finally:
                self._take_back(decided)
        return None

    def _take_back(self, trail: list[Cell]) -> None:
        for cell in trail:
            del self.is_mine[cell]
            self.reasons.pop(cell, None)

    def _clues_about(self, cell: Cell) -> list[Cell]:
        return [each for each in (cell, *self.neighbors(cell)) if each in self.clues]

    def _follow(self, clues: list[Cell], trail: list[Cell]) -> None:
        """Apply these clues, then those next to each cell that they decide, and so on."""
        while clues:
            self.effort += len(clues)
            decided_from = len(trail)
            for clue in clues:
                self._apply(clue, trail)
            touched = [clue for cell in trail[decided_from:] for clue in self._clues_about(cell)]
            clues = list(dict.fromkeys(touched))

    def _apply(self, clue: Cell, trail: list[Cell]) -> None:
        for cell, is_mine in list(self._consequences(clue)):
            self.is_mine[cell] = is_mine
            self.reasons[cell] = Reason("zero" if self.clues[clue] == BLANK else "full", clue)
            trail.append(cell)

    def _consequences(self, clue: Cell) -> Iterator[tuple[Cell, bool]]:
        """Yield each undecided cell that this one clue decides."""
        around = self.neighbors(clue)
        undecided = [cell for cell in around if cell not in self.is_mine]
        mines = [cell for cell in around if self.is_mine.get(cell)]
        if self.clues[clue] == BLANK and self.is_mine.get(clue, True):
            if mines and clue not in self.is_mine:
                # It has a mine next to it, so it is no zero.
                yield clue, True
            return

        missing = self.clues[clue] - len(mines)
        if not 0 <= missing <= len(undecided):
            raise _Contradiction(clue)
        if missing in (0, len(undecided)):
            yield from ((cell, missing > 0) for cell in undecided)
