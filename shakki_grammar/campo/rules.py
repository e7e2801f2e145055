"""The game as pure functions from state to state."""

from dataclasses import dataclass, replace
from enum import Enum

from .terrain import REACH, START, Cell, Terrain


class Outcome(Enum):
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class State:
    terrain: Terrain
    player: Cell = START
    showing: frozenset[Cell] = frozenset()  # the cells whose numbers show
    outcome: Outcome | None = None


def start(terrain: Terrain) -> State:
    return reveal_around(State(terrain))


def is_legal_move(state: State, target: Cell) -> bool:
    return state.outcome is None and target in state.terrain and 1 <= state.player.distance(target) <= REACH


def move(state: State, target: Cell) -> State:
    """The state after a legal move. When the game ends, the player stays on the cell that it jumped from."""
    if not is_legal_move(state, target):
        raise ValueError(f"the player cannot move from {state.player} to {target}")
    if target in state.terrain.mines:
        return replace(state, outcome=Outcome.LOST)
    if target == state.terrain.goal:
        return replace(state, outcome=Outcome.WON)
    moved = hide(replace(state, player=target))
    return moved if is_number_showing(state, target) else reveal_around(moved)


def is_number_showing(state: State, cell: Cell) -> bool:
    return cell in state.showing


def hide(state: State) -> State:
    return replace(state, showing=frozenset())


def reveal_around(state: State) -> State:
    terrain = state.terrain
    free = (cell for cell in terrain.around(state.player) if cell not in terrain.mines and cell != terrain.goal)
    return replace(state, showing=state.showing | {cell for cell in free if terrain.mines_near(cell)})
