"""Finds a jump that is provably safe and makes progress, knowing only what the player has seen."""

from collections import deque
from typing import NamedTuple

from .knowledge import BLANK, Depth, Knowledge, Reason
from .rules import View
from .terrain import REACH, START, Cell


class Hint(NamedTuple):
    """A safe cell to jump to, why it is safe, and the jumps after it that reach the aim."""

    cell: Cell
    reason: Reason
    onward: tuple[Cell, ...]


class _Stand(NamedTuple):
    """A place to be. A player who has landed on a number that was showing sees nothing there."""

    cell: Cell
    sees: bool


class Solver:
    """Watches one game. Show it each turn with `see`, and ask for a `hint` at any of them."""

    def __init__(
        self, rows: int, columns: int, mine_count: int, depth: Depth = Depth.EVERY_LAYOUT
    ) -> None:
        self.knowledge = Knowledge(rows, columns, mine_count)
        self._depth = depth
        self._goal = self.knowledge.field.goal
        self._stand = _Stand(START, sees=True)
        self._looked_from: set[Cell] = set()
        self._landings_from: dict[Cell, list[Cell]] = {}

    def see(self, view: View) -> None:
        """Remember what one turn shows."""
        here = view.player
        landed_on_a_number = self._stand.sees and self._shows_a_number(self._stand.cell, here)
        self._stand = _Stand(here, sees=not landed_on_a_number)
        self.knowledge.learn(here, False, Reason("visited"))
        self.knowledge.reasons[here] = Reason("visited")
        if self._stand.sees:
            self._looked_from.add(here)
            for cell in self.knowledge.neighbors(here):
                if cell != self._goal:
                    self.knowledge.add_clue(cell, view.numbers.get(cell, BLANK))

    def hint(self) -> Hint | None:
        """Give a safe jump towards the goal, or towards a cell that will show something new."""
        if self._depth >= Depth.TWO_CLUES:
            # Thinking a little harder here is better than a long walk back.
            here = self._stand.cell
            onward = [cell for cell in self._landings(here) if self._far(cell) < self._far(here)]
            if not any(map(self._is_worth_a_visit, onward)):
                self.knowledge.suppose_each(self.knowledge.undecided(onward), self._depth)
        while True:
            hint = self._best_way()
            if hint or not self._think_harder():
                return hint

    def _think_harder(self) -> bool:
        knowledge = self.knowledge
        while self._depth >= Depth.TWO_CLUES and knowledge.suppose_each(
            knowledge.frontier(), self._depth
        ):
            if self._best_aim():
                return True
        if self._depth < Depth.EVERY_LAYOUT:
            return False
        in_reach = {near for cell in self._looked_from for near in self._landings(cell)}
        undecided = in_reach - knowledge.is_mine.keys()
        # A blank that is safe is a zero and clears all around it, so we try the blanks first.
        blanks = undecided & knowledge.clues.keys()
        in_order = sorted(blanks, key=self._far) + sorted(undecided - blanks, key=self._far)
        return knowledge.search_for_a_safe_cell(in_order)

    def _landings(self, cell: Cell) -> list[Cell]:
        if cell not in self._landings_from:
            self._landings_from[cell] = self.knowledge.field.around(cell, REACH)
        return self._landings_from[cell]

    def _far(self, cell: Cell) -> tuple[int, Cell]:
        """Order the cells by how far they are from the goal."""
        return (self._goal.row - cell.row) + (self._goal.column - cell.column), cell

    def _is_safe(self, cell: Cell) -> bool:
        return self.knowledge.is_mine.get(cell) is False

    def _is_worth_a_visit(self, cell: Cell) -> bool:
        """Tell whether a cell is safe, and is the goal or has a neighbor that we have not seen."""
        if not self._is_safe(cell) or cell in self._looked_from:
            return False
        unseen = [
            each for each in self.knowledge.neighbors(cell) if each not in self.knowledge.clues
        ]
        return cell == self._goal or unseen not in ([], [self._goal])

    def _shows_a_number(self, origin: Cell, cell: Cell) -> bool:
        return origin.distance(cell) == 1 and self.knowledge.clues.get(cell, BLANK) != BLANK

    def _best_way(self) -> Hint | None:
        """Find the best cell to aim for, and a shortest safe way to see from it.

        The aim changes only when we learn something, so following the hints never goes in a circle.
        """
        best = self._best_aim()
        way_to_see_from: dict[Cell, tuple[Cell, ...]] = {}
        ways: dict[_Stand, tuple[Cell, ...]] = {self._stand: ()}
        to_visit = deque([self._stand])
        while to_visit and best and best not in way_to_see_from:
            stand = to_visit.popleft()
            self.knowledge.effort += 10
            for cell in filter(self._is_safe, self._landings(stand.cell)):
                is_blind = stand.sees and self._shows_a_number(stand.cell, cell)
                landing = _Stand(cell, sees=not is_blind)
                if landing not in ways:
                    ways[landing] = (*ways[stand], cell)
                    to_visit.append(landing)
                    if landing.sees and self._is_worth_a_visit(cell):
                        way_to_see_from[cell] = ways[landing]

        if not way_to_see_from:
            return None
        aim = min(way_to_see_from, key=self._far)
        first, *onward = way_to_see_from[aim]
        return Hint(first, self.knowledge.reasons[first], tuple(onward))

    def _best_aim(self) -> Cell | None:
        if any(map(self._is_safe, self._landings(self._goal))):
            return self._goal
        safe = [cell for cell, is_mine in self.knowledge.is_mine.items() if not is_mine]
        safe.remove(self._goal)
        self.knowledge.effort += len(safe) // 4
        return next(filter(self._is_worth_a_visit, sorted(safe, key=self._far)), None)
