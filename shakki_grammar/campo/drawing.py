"""A state as text."""

from string import ascii_uppercase

from ..diagnostics.escaping import paint
from .rules import State
from .terrain import Cell

_MARGIN = "   "
_STYLES = {"J": "1", "F": "1", "*": "1;31", "1": "36", "2": "32", "3": "31", **dict.fromkeys("45678", "35")}


def column_legend(columns: int) -> str:
    return "   ".join(ascii_uppercase[:columns])


def draw(state: State, *, legend: bool = True, reveal: bool = False, color: bool = False) -> str:
    """The board. `reveal` shows every mine and number, and `color` uses ANSI escape codes."""
    terrain = state.terrain
    shown = terrain.numbers() if reveal else {cell: terrain.mines_near(cell) for cell in state.showing}
    symbols = {cell: str(number) for cell, number in shown.items()}
    symbols |= dict.fromkeys(terrain.mines if reveal else (), "*") | {terrain.goal: "F", state.player: "J"}
    painted = {cell: paint(symbol, _STYLES[symbol], color) for cell, symbol in symbols.items()}
    rows = [
        "|".join(f" {painted.get(Cell(row, column), ' ')} " for column in range(terrain.columns))
        for row in range(terrain.rows)
    ]
    rule = "+".join(["---"] * terrain.columns)
    if not legend:
        return f"\n{rule}\n".join(rows)
    numbered = (f"{number:2} {row}{_MARGIN}\n" for number, row in enumerate(rows, 1))
    return f"{_MARGIN} {column_legend(terrain.columns)} {_MARGIN}\n" + f"{_MARGIN}{rule}{_MARGIN}\n".join(numbered)
