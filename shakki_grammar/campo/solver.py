"""Finds a jump that is provably safe and makes progress, using only what the player has seen.

`Knowledge` deduces where the mines are from the clues, and `Solver` chooses where to go. A clue is
a number or a blank. A number counts the mines around it. A blank next to the player is
either a mine or a zero, which is a safe cell with no mines around it.
"""

from collections import deque
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

from .rules import View
from .terrain import MAX_JUMP, START, Cell, Terrain

BLANK = 0

# A search stops without a result after this many steps, so that a hint is always fast.
_MAX_SEARCH_STEPS = 600
# A search tries the layouts of about this many cells at a time.
_SEARCH_GROUP_SIZE = 30


class Depth(IntEnum):
    """How hard a deduction is."""

    ONE_CLUE = 1  # one clue decides the cell
    TWO_CLUES = 2  # assuming the opposite makes one clue contradict a second clue
    LONG_CHAIN = 3  # assuming the opposite causes a contradiction through any number of clues
    EVERY_LAYOUT = 4  # the possible layouts of the mines must be searched


class Reason(NamedTuple):
    """Why a cell is safe. `key` selects a message in `texts.py`, which may mention `clue`."""

    key: str
    clue: Cell | None = None


class _Contradiction(Exception):
    def __init__(self, clue: Cell) -> None:
        self.clue = clue


class Knowledge:
    """The clues seen so far and the facts deduced from them. It has no access to the real mines."""

    def __init__(self, rows: int, columns: int, mine_count: int) -> None:
        self.field = Terrain(rows, columns)
        self.neighbors = cache(self.field.around)
        self.clues: dict[Cell, int] = {}
        # A dict keeps its order, so an assumption is undone by removing the newest entries.
        self.is_mine = {START: False, self.field.goal: False}
        self.reasons = {START: Reason("visited"), self.field.goal: Reason("goal")}
        self.effort = 0
        self._mine_count = mine_count
        self._steps_left = 0

    def add_clue(self, cell: Cell, number: int) -> None:
        """Remember that `cell` showed this number, or `BLANK`."""
        if cell in self.clues:
            return
        self.clues[cell] = number
        if number != BLANK:
            self.learn(cell, False, Reason("numbered"))
        self._propagate([cell])

    def learn(self, cell: Cell, is_mine: bool, reason: Reason) -> None:
        """Remember whether `cell` is a mine, and deduce what follows from one clue at a time."""
        if cell not in self.is_mine:
            self.is_mine[cell] = is_mine
            self.reasons[cell] = reason
            self._propagate(self._find_nearby_clues(cell))

    def undecided(self, among: Iterable[Cell]) -> list[Cell]:
        """Return the cells in `among` that are undecided and are a clue or are next to one."""
        return [
            cell for cell in among if cell not in self.is_mine and self._find_nearby_clues(cell)
        ]

    def frontier(self) -> list[Cell]:
        """Return all undecided cells of the field that are a clue or are next to one."""
        self.effort += len(self.clues)
        near = {cell for clue in self.clues for cell in (clue, *self.neighbors(clue))}
        return sorted(near - self.is_mine.keys())

    def decide_by_contradiction(self, cells: Iterable[Cell], depth: Depth) -> bool:
        """Try to decide each cell by contradiction, and return whether any cell was decided.

        Assume that the cell is a mine, and then that it is safe. If an assumption contradicts a
        clue, the opposite is true.
        """
        count = len(self.is_mine)
        for cell in cells:
            for is_mine in True, False:
                if cell in self.is_mine:
                    break
                known = len(self.is_mine)
                clue = self._assume(cell, is_mine, depth)
                self._undo(known)
                if clue:
                    self.learn(cell, not is_mine, Reason("what if", clue))
        return len(self.is_mine) > count

    def search_for_a_safe_cell(self, cells: list[Cell]) -> bool:
        """Mark the first of `cells` that is safe in every layout. Return whether one was found."""
        frontier = self.frontier()
        is_small = len(frontier) <= _SEARCH_GROUP_SIZE
        self._steps_left = _MAX_SEARCH_STEPS
        for cell in cells if is_small else self.undecided(cells):
            if self._steps_left <= 0:
                break
            if cell in self.is_mine:
                continue
            group = [cell, *frontier] if is_small else self._find_group(cell)
            if not self._has_layout(cell, True, group):
                self.learn(cell, False, Reason("every layout"))
                return True
        return False

    def _has_layout(self, cell: Cell, is_mine: bool, group: list[Cell]) -> bool:
        """Return whether some layout of `group` matches the clues and the assumption about `cell`.

        Return `True` if the search runs out of steps, because a layout may still exist.
        """
        self._steps_left -= 1
        if self._steps_left < 0:
            return True
        known = len(self.is_mine)
        try:
            if self._assume(cell, is_mine, Depth.LONG_CHAIN) or not self._is_mine_count_possible():
                return False
            following = next((each for each in group if each not in self.is_mine), None)
            if following is None:
                return True
            return any(self._has_layout(following, b, group) for b in (False, True))
        finally:
            self._undo(known)

    def _is_mine_count_possible(self) -> bool:
        placed = sum(self.is_mine.values())
        undecided = self.field.rows * self.field.columns - len(self.is_mine)
        return placed <= self._mine_count <= placed + undecided

    def _find_group(self, cell: Cell) -> list[Cell]:
        """List the undecided cells that are connected to `cell` through clues, nearest first."""
        group = [cell]
        for member in group:
            for clue in self._find_nearby_clues(member):
                connected = (clue, *self.neighbors(clue))
                group += [
                    each for each in connected if each not in self.is_mine and each not in group
                ]
            if len(group) > _SEARCH_GROUP_SIZE:
                break
        return group

    def _assume(self, cell: Cell, is_mine: bool, depth: Depth) -> Cell | None:
        """Assume a value for `cell`, and return a clue that this contradicts, or `None`.

        The caller must remove the assumption and its consequences with `_undo`.
        """
        self.is_mine[cell] = is_mine
        try:
            if depth is Depth.TWO_CLUES:
                self._propagate_one_step(self._find_nearby_clues(cell))
            else:
                self._propagate(self._find_nearby_clues(cell))
        except _Contradiction as contradiction:
            return contradiction.clue
        return None

    def _undo(self, known: int) -> None:
        """Forget all but the first `known` facts."""
        while len(self.is_mine) > known:
            self.is_mine.popitem()

    def _find_nearby_clues(self, cell: Cell) -> list[Cell]:
        return [each for each in (cell, *self.neighbors(cell)) if each in self.clues]

    def _propagate(self, clues: list[Cell]) -> None:
        """Apply these clues, then those next to each cell that they decide, and so on."""
        while clues:
            self.effort += len(clues)
            affected: list[Cell] = []
            for clue in clues:
                affected += self._apply(clue)
            clues = list(dict.fromkeys(affected))

    def _propagate_one_step(self, clues: list[Cell]) -> None:
        """Apply each clue separately. Raise `_Contradiction` if it contradicts a second clue."""
        known = len(self.is_mine)
        for first in clues:
            for second in self._apply(first):
                self._deduce(second)
            self._undo(known)

    def _apply(self, clue: Cell) -> list[Cell]:
        """Remember what one clue decides, and return the clues that involve the decided cells."""
        affected = []
        for cell, is_mine in self._deduce(clue).items():
            self.is_mine[cell] = is_mine
            self.reasons[cell] = Reason("zero" if self.clues[clue] == BLANK else "full", clue)
            affected += self._find_nearby_clues(cell)
        return affected

    def _deduce(self, clue: Cell) -> dict[Cell, bool]:
        """Return the undecided cells that this one clue decides, or raise `_Contradiction`."""
        around = self.neighbors(clue)
        undecided = [cell for cell in around if cell not in self.is_mine]
        mines = [cell for cell in around if self.is_mine.get(cell)]
        if self.clues[clue] == BLANK and self.is_mine.get(clue, True):
            # A blank that has a mine next to it cannot be a zero, so it is a mine.
            return {clue: True} if mines and clue not in self.is_mine else {}

        missing = self.clues[clue] - len(mines)
        if not 0 <= missing <= len(undecided):
            raise _Contradiction(clue)
        return dict.fromkeys(undecided, missing > 0) if missing in (0, len(undecided)) else {}


class Hint(NamedTuple):
    """A safe cell to jump to, why it is safe, and the later jumps that reach the destination."""

    cell: Cell
    reason: Reason
    onward: tuple[Cell, ...]


class _Position(NamedTuple):
    """The player's cell, and whether the player sees the numbers around it.

    `sees` is false after the player lands on a number that was showing.
    """

    cell: Cell
    sees: bool


class Solver:
    """Finds hints for one game. Call `see` on every turn, and call `hint` on any turn.

    The solver knows the clues from each turn and the total number of mines. It does not know what
    "abracadabra" has shown.
    """

    def __init__(
        self, rows: int, columns: int, mine_count: int, depth: Depth = Depth.EVERY_LAYOUT
    ) -> None:
        self.knowledge = Knowledge(rows, columns, mine_count)
        self._depth = depth
        self._goal = self.knowledge.field.goal
        self._position = _Position(START, sees=True)
        self._looked_from: set[Cell] = set()
        self._landings = cache(partial(self.knowledge.field.around, radius=MAX_JUMP))

    def see(self, view: View) -> None:
        """Remember what one turn shows."""
        here = view.player
        landed_on_a_number = self._position.sees and self._shows_a_number(self._position.cell, here)
        self._position = _Position(here, sees=not landed_on_a_number)
        self.knowledge.learn(here, False, Reason("visited"))
        self.knowledge.reasons[here] = Reason("visited")
        if self._position.sees:
            self._looked_from.add(here)
            for cell in self.knowledge.neighbors(here):
                if cell != self._goal:
                    self.knowledge.add_clue(cell, view.numbers.get(cell, BLANK))

    def hint(self) -> Hint | None:
        """Return a safe jump towards the goal, or towards a cell that will show something new."""
        if self._depth >= Depth.TWO_CLUES:
            # Try harder deductions on the cells ahead first, since that may avoid a long walk back.
            here = self._position.cell
            left = self._distance_to_goal(here)
            onward = [cell for cell in self._landings(here) if self._distance_to_goal(cell) < left]
            if not any(map(self._is_worth_a_visit, onward)):
                self.knowledge.decide_by_contradiction(
                    self.knowledge.undecided(onward), self._depth
                )
        while True:
            hint = self._find_hint()
            if hint or not self._try_harder_deductions():
                return hint

    def _try_harder_deductions(self) -> bool:
        knowledge = self.knowledge
        while self._depth >= Depth.TWO_CLUES and knowledge.decide_by_contradiction(
            knowledge.frontier(), self._depth
        ):
            if self._choose_destination():
                return True
        if self._depth < Depth.EVERY_LAYOUT:
            return False
        in_reach = {near for cell in self._looked_from for near in self._landings(cell)}
        undecided = in_reach - knowledge.is_mine.keys()
        # Try the blanks first. A safe blank is a zero, which proves that its neighbors are safe.
        blanks = undecided & knowledge.clues.keys()
        in_order = sorted(blanks, key=self._distance_to_goal)
        in_order += sorted(undecided - blanks, key=self._distance_to_goal)
        return knowledge.search_for_a_safe_cell(in_order)

    def _distance_to_goal(self, cell: Cell) -> tuple[int, Cell]:
        """Return a key that sorts the cells by how far they are from the goal."""
        return (self._goal.row - cell.row) + (self._goal.column - cell.column), cell

    def _is_safe(self, cell: Cell) -> bool:
        return self.knowledge.is_mine.get(cell) is False

    def _is_worth_a_visit(self, cell: Cell) -> bool:
        """Return whether a cell is safe, and either is the goal or has an unseen neighbor."""
        if not self._is_safe(cell) or cell in self._looked_from:
            return False
        unseen = [
            each for each in self.knowledge.neighbors(cell) if each not in self.knowledge.clues
        ]
        return cell == self._goal or unseen not in ([], [self._goal])

    def _shows_a_number(self, origin: Cell, cell: Cell) -> bool:
        return origin.distance(cell) == 1 and self.knowledge.clues.get(cell, BLANK) != BLANK

    def _find_hint(self) -> Hint | None:
        """Choose a destination, and find a shortest safe path that reveals the numbers around it.

        The destination changes only when the solver learns something new, so a player who follows
        the hints never goes in a circle.
        """
        best = self._choose_destination()
        paths_to_destinations: dict[Cell, tuple[Cell, ...]] = {}
        paths: dict[_Position, tuple[Cell, ...]] = {self._position: ()}
        to_visit = deque([self._position])
        while to_visit and best and best not in paths_to_destinations:
            position = to_visit.popleft()
            self.knowledge.effort += 10
            for cell in filter(self._is_safe, self._landings(position.cell)):
                is_blind = position.sees and self._shows_a_number(position.cell, cell)
                landing = _Position(cell, sees=not is_blind)
                if landing not in paths:
                    paths[landing] = (*paths[position], cell)
                    to_visit.append(landing)
                    if landing.sees and self._is_worth_a_visit(cell):
                        paths_to_destinations[cell] = paths[landing]

        if not paths_to_destinations:
            return None
        destination = min(paths_to_destinations, key=self._distance_to_goal)
        first, *onward = paths_to_destinations[destination]
        return Hint(first, self.knowledge.reasons[first], tuple(onward))

    def _choose_destination(self) -> Cell | None:
        if any(map(self._is_safe, self._landings(self._goal))):
            return self._goal
        safe = [cell for cell, is_mine in self.knowledge.is_mine.items() if not is_mine]
        safe.remove(self._goal)
        self.knowledge.effort += len(safe) // 4
        return next(filter(self._is_worth_a_visit, sorted(safe, key=self._distance_to_goal)), None)
