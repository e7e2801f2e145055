"""Recognizes and generates fair fields.

A field is fair if it can be won without guessing, but not by a straight run. A straight run jumps
as far as possible towards the goal on every turn.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..diagnostics import counted
from . import rules
from .solver import Depth, Solver
from .terrain import MAX_JUMP, START, Cell, Terrain, resolve_mine_count

# The search for a fair field stops after this much solver effort, which takes about a second.
# Effort counts steps instead of time, so that a seed produces the same result on every machine.
_MAX_EFFORT = 250_000
_EFFORT_PER_FIELD = 60


class Level(NamedTuple):
    """A difficulty level: the field's size, its number of mines, and its hardest deduction."""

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
    """Return whether this field can be won without guessing, but not by a straight run."""
    return not is_won_by_running(terrain) and _solve(terrain, Depth.EVERY_LAYOUT).is_won


def is_won_by_running(terrain: Terrain) -> bool:
    """Return whether always jumping as far as possible towards the goal avoids every mine."""
    return terrain.mines.isdisjoint(_straight_run(terrain))


def fair_terrain(
    rows: int, columns: int, mines: int | None = None, *, seed: int | None = None
) -> Terrain:
    """Generate random fields and return the first fair one. Raise `ValueError` if none is found."""
    empty = Terrain(rows, columns)
    mines = resolve_mine_count(rows, columns, mines, winnable=True)
    effort = 0
    for terrain in _generate_fields(empty, mines, Random(seed)):
        # A field that sends the player back and forth is slow to solve. Each attempt gets only
        # part of the effort, so that there is enough left to try other fields.
        attempt = _solve(terrain, Depth.EVERY_LAYOUT, _MAX_EFFORT // 4)
        if attempt.is_won:
            return terrain
        effort += attempt.effort + _EFFORT_PER_FIELD + mines // 2
        if effort > _MAX_EFFORT:
            break
    raise ValueError(
        f"no fair {rows}x{columns} field with {counted(mines, 'mine')} was found; "
        "try another size or another number of mines"
    )


def level_terrain(name: str, seed: int | None) -> Terrain:
    """Generate a fair field that needs the deductions of this level, but no harder ones."""
    level = LEVELS[name]

    def matches_level(terrain: Terrain) -> bool:
        is_easier = level.depth > 1 and _solve(terrain, Depth(level.depth - 1)).is_won
        return not is_easier and _solve(terrain, level.depth).is_won and is_fair(terrain)

    fields = _generate_fields(Terrain(level.rows, level.columns), level.mines, Random(seed))
    return next(filter(matches_level, fields))


def _straight_run(terrain: Terrain) -> list[Cell]:
    """List the cells that a straight run lands on before the goal."""
    landings = []
    here = START
    while here.distance(terrain.goal) > MAX_JUMP:
        here = terrain.corners_around(here, MAX_JUMP)[1]
        landings.append(here)
    return landings


def _generate_fields(empty: Terrain, mines: int, random: Random) -> Iterator[Terrain]:
    """Yield random fields that have a mine on the straight run.

    Yield nothing if the goal is one jump from the start, because no mine can block that run.
    """
    run = _straight_run(empty)
    free = [cell for cell in empty.cells() if cell not in (START, empty.goal)]
    while run:
        mine_cells = frozenset(random.sample(free, mines))
        if not mine_cells.isdisjoint(run):
            yield Terrain(empty.rows, empty.columns, mine_cells)


class _Attempt(NamedTuple):
    is_won: bool
    effort: int


def _solve(terrain: Terrain, depth: Depth, max_effort: float = float("inf")) -> _Attempt:
    """Play the field by following hints, until the game ends or the hints or effort run out."""
    solver = Solver(terrain.rows, terrain.columns, len(terrain.mines), depth)
    state = rules.start(terrain)
    while state.outcome is None and solver.knowledge.effort < max_effort:
        solver.see(rules.build_view(state))
        hint = solver.hint()
        if hint is None:
            break
        state = rules.move(state, hint.cell)
    return _Attempt(state.outcome is rules.Outcome.WON, solver.knowledge.effort)
