"""The rules of the game, as pure functions from one state to the next."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from .terrain import MAX_JUMP, START, Cell, Terrain


class Outcome(Enum):
    """How a game has ended."""

    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class State:
    """A game at one turn. `showing` contains the cells whose numbers the player can see."""

    terrain: Terrain
    player: Cell = START
    showing: frozenset[Cell] = frozenset()
    outcome: Outcome | None = None


class View(NamedTuple):
    """What the player sees at one turn: the player's cell and the numbers that are showing."""

    player: Cell
    numbers: dict[Cell, int]


def build_view(state: State) -> View:
    """Return what the player sees. The view contains no other information about the mines."""
    return View(state.player, {cell: state.terrain.mines_near(cell) for cell in state.showing})


def start(terrain: Terrain) -> State:
    """Return the state before the first move."""
    return reveal_around(State(terrain))


def is_legal_move(state: State, target: Cell) -> bool:
    """Return whether the player can jump to `target`, which must be 1 or 2 cells away."""
    if state.outcome is not None or target not in state.terrain:
        return False
    return 1 <= state.player.distance(target) <= MAX_JUMP


def move(state: State, target: Cell) -> State:
    """Return the state after a move, or raise `ValueError` if the move is not legal.

    If the move ends the game, the player stays on the cell where the jump started.
    """
    if not is_legal_move(state, target):
        raise ValueError(f"the player cannot move from {state.player} to {target}")
    if target in state.terrain.mines:
        return replace(state, outcome=Outcome.LOST)
    if target == state.terrain.goal:
        return replace(state, outcome=Outcome.WON)
    moved = hide(replace(state, player=target))
    if is_number_showing(state, target):
        return moved
    return reveal_around(moved)


def is_number_showing(state: State, cell: Cell) -> bool:
    """Return whether the player can see a number on `cell`."""
    return cell in state.showing


def hide(state: State) -> State:
    """Return a copy of the state with all numbers hidden."""
    return replace(state, showing=frozenset())


def reveal_around(state: State) -> State:
    """Return a copy of the state in which the numbers next to the player are showing."""
    terrain = state.terrain
    numbered = set()
    for cell in terrain.around(state.player):
        can_have_a_number = cell not in terrain.mines and cell != terrain.goal
        if can_have_a_number and terrain.mines_near(cell) > 0:
            numbered.add(cell)
    return replace(state, showing=state.showing | numbered)
