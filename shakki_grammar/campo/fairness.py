"""Fair fields: those that can be won with no guess, but not by running straight at the goal."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..diagnostics import counted
from . import rules
from .solver import Depth, Solver
from .terrain import REACH, START, Cell, Terrain, checked_mine_count

# We stop drawing after this much of the solver's effort, which is about a second's worth. It is a
# count and not a time, so that a seed gives the same result on every machine.
_MOST_EFFORT = 250_000
_EFFORT_OF_A_DRAW = 60


class Level(NamedTuple):
    """A size, and the deepest kind of deduction that its fields need."""

    rows: int
    columns: int
    mines: int
    depth: Depth


LEVELS = {
    "easy": Level(7, 7, 9, Depth.ONE_CLUE),
    "medium": Level(8, 9, 16, Depth.TWO_CLUES),
    "hard": Level(9, 10, 20, Depth.LONG_CHAIN),
}


def is_fair(terrain: Terrain) -> bool:
    """Tell whether thought alone wins this field, and a straight run to the goal does not."""
    return not is_won_by_running(terrain) and _solve(terrain, Depth.EVERY_LAYOUT).is_won


def is_won_by_running(terrain: Terrain) -> bool:
    """Tell whether jumping as far as possible towards the goal, every time, misses all mines."""
    return terrain.mines.isdisjoint(_straight_run(terrain))


def fair_terrain(
    rows: int, columns: int, mines: int | None = None, *, seed: int | None = None
) -> Terrain:
    """Draw random fields until one is fair, or raise `ValueError` if we find none."""
    empty = Terrain(rows, columns)
    mines = checked_mine_count(rows, columns, mines, winnable=True)
    effort = 0
    for terrain in _draw_fields(empty, mines, Random(seed)):
        # A field that sends the player back and forth is slow to judge, so we draw another.
        attempt = _solve(terrain, Depth.EVERY_LAYOUT, _MOST_EFFORT // 4)
        if attempt.is_won:
            return terrain
        effort += attempt.effort + _EFFORT_OF_A_DRAW + mines // 2
        if effort > _MOST_EFFORT:
            break
    raise ValueError(f"we found no fair field of {rows}x{columns} with {counted(mines, 'mine')}")


def level_terrain(name: str, seed: int | None) -> Terrain:
    """Draw a fair field that needs the deductions of this level, and no deeper ones."""
    level = LEVELS[name]

    def is_of_the_level(terrain: Terrain) -> bool:
        is_easier = level.depth > 1 and _solve(terrain, Depth(level.depth - 1)).is_won
        return not is_easier and _solve(terrain, level.depth).is_won and is_fair(terrain)

    draws = _draw_fields(Terrain(level.rows, level.columns), level.mines, Random(seed))
    return next(filter(is_of_the_level, draws))


def _straight_run(terrain: Terrain) -> list[Cell]:
    """List the cells that a straight run lands on before the goal."""
    landings = []
    here = START
    while here.distance(terrain.goal) > REACH:
        here = terrain.corners_around(here, REACH)[1]
        landings.append(here)
    return landings


def _draw_fields(empty: Terrain, mines: int, random: Random) -> Iterator[Terrain]:
    """Yield random fields that have a mine on the straight run, if it has room for one."""
    run = _straight_run(empty)
    free = [cell for cell in empty.cells() if cell not in (START, empty.goal)]
    while run:
        drawn = frozenset(random.sample(free, mines))
        if not drawn.isdisjoint(run):
            yield Terrain(empty.rows, empty.columns, drawn)


class _Attempt(NamedTuple):
    is_won: bool
    effort: int


def _solve(terrain: Terrain, depth: Depth, most_effort: float = float("inf")) -> _Attempt:
    """Play the field by following every hint."""
    solver = Solver(terrain.rows, terrain.columns, len(terrain.mines), depth)
    state = rules.start(terrain)
    while state.outcome is None and solver.knowledge.effort < most_effort:
        solver.see(rules.view_of(state))
        hint = solver.hint()
        if hint is None:
            break
        state = rules.move(state, hint.cell)
    return _Attempt(state.outcome is rules.Outcome.WON, solver.knowledge.effort)
