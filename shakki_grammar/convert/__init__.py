"""Converts to and from the formats of the chess world.

Each format is one module that gives one `Format` value, and `registry.py` lists them. A function
that may have to leave something out takes `on_loss`, and calls it with a sentence for each loss.

>>> to_fen(from_fen("4k3/8/8/8/8/8/8/4K2R b K - 3 40"))
'4k3/8/8/8/8/8/8/4K2R b K - 3 40'
"""

from ..plus_chunks import FULL_NAME, GIVEN_FOR, STATE, FullName, GivenFor, State
from .epd import epd_operations, to_epd
from .fen import from_fen, to_fen
from .json_lines import from_json, to_json
from .pgn import from_pgn, pgn_tags, to_pgn
from .position import full_names, side_to_move
from .python_chess import from_chess, to_chess
from .registry import iter_games

__all__ = [
    "FULL_NAME", "GIVEN_FOR", "STATE", "FullName", "GivenFor", "State", "epd_operations",
    "from_chess", "from_fen", "from_json", "from_pgn", "full_names", "iter_games", "pgn_tags",
    "side_to_move", "to_chess", "to_epd", "to_fen", "to_json", "to_pgn",
]  # fmt: skip
