"""Campo DEISIado: a terminal game in which the player crosses a hidden minefield.

`terrain.py` defines the field, and `rules.py` defines the moves. `solver.py` finds hints, and
`dialogue.py` handles the player's input and the output. `files.py` reads terrain files in the same
two steps as SHAKKI files: a grammar parses the text, and then a checker looks for errors.

>>> state = move(start(loads_terrain("J, ,*,\\n , , ,F")), Cell(1, 2))
>>> draw(state, legend=False).splitlines()
['   | 1 |   | 1 ', '---+---+---+---', '   | 1 | J | F ']
"""

from .dialogue import column_legend, draw, is_valid_name, parse_cell
from .fairness import fair_terrain, is_fair
from .files import dumps_terrain, load_terrain, loads_terrain
from .rules import (
    Outcome,
    State,
    hide,
    is_legal_move,
    is_number_showing,
    move,
    reveal_around,
    start,
)
from .terrain import Cell, Terrain, default_mines, has_route, is_valid_mine_count, random_terrain
from .texts import menu

__all__ = [
    "Cell", "Outcome", "State", "Terrain", "column_legend", "default_mines", "draw",
    "dumps_terrain", "fair_terrain", "has_route", "hide", "is_fair", "is_legal_move",
    "is_number_showing", "is_valid_mine_count", "is_valid_name", "load_terrain", "loads_terrain",
    "menu", "move", "parse_cell", "random_terrain", "reveal_around", "start",
]  # fmt: skip
