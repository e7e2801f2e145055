"""Draws the state of a game as text, exactly as the course does."""

from string import ascii_uppercase

from ..diagnostics.escaping import paint
from .rules import State, view_of
from .terrain import Cell

_MARGIN = "   "
_STYLES = {"J": "1", "F": "1", "*": "1;31", "1": "36", "2": "32", "3": "31"}
_HIGH_NUMBER_STYLE = "35"


def column_legend(columns: int) -> str:
    """Give the letters that stand above the columns."""
    return "   ".join(ascii_uppercase[:columns])


def draw(state: State, *, legend: bool = True, reveal: bool = False, color: bool = False) -> str:
    """Draw the board. `reveal` shows every mine and number, and `color` uses ANSI escape codes."""
    terrain = state.terrain
    symbols = {
        cell: paint(symbol, _STYLES.get(symbol, _HIGH_NUMBER_STYLE), color)
        for cell, symbol in _symbols(state, reveal).items()
    }
    rows = []
    for row in range(terrain.rows):
        cells = [symbols.get(Cell(row, column), " ") for column in range(terrain.columns)]
        rows.append(f" {' | '.join(cells)} ")
    rule = "+".join(["---"] * terrain.columns)
    if not legend:
        return f"\n{rule}\n".join(rows)

    heading = f"{_MARGIN} {column_legend(terrain.columns)} {_MARGIN}\n"
    numbered_rows = [f"{number:2} {row}{_MARGIN}\n" for number, row in enumerate(rows, 1)]
    return heading + f"{_MARGIN}{rule}{_MARGIN}\n".join(numbered_rows)


def _symbols(state: State, reveal: bool) -> dict[Cell, str]:
    """Give the symbol of each cell that is not blank."""
    terrain = state.terrain
    if reveal:
        symbols = {cell: str(number) for cell, number in terrain.numbers().items()}
        symbols |= dict.fromkeys(terrain.mines, "*")
    else:
        symbols = {cell: str(number) for cell, number in view_of(state).numbers.items()}
    symbols[terrain.goal] = "F"
    symbols[state.player] = "J"
    return symbols
