"""Converts games to and from other chess formats, such as FEN and PGN.

Each format is a `Format` value, and `registry.py` lists them. A function that may have to drop data
takes `on_loss`, and calls it with one sentence for each loss.

A function that reads FEN, EPD, PGN or a python-chess board builds the game in `grammar`, if you
pass one. The game then has that grammar's default and computed chunks, and its rules are checked.

>>> from shakki_grammar.convert import from_fen, to_fen
>>> to_fen(from_fen("4k3/8/8/8/8/8/8/4K2R b K - 3 40"))
'4k3/8/8/8/8/8/8/4K2R b K - 3 40'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "FULL_NAME", "GIVEN_FOR", "STATE", "FullName", "GivenFor", "State", "epd_operations",
    "from_chess", "from_fen", "from_json", "from_pgn", "full_names", "iter_games", "pgn_tags",
    "side_to_move", "to_chess", "to_epd", "to_fen", "to_json", "to_pgn", "updated",
]  # fmt: skip

if TYPE_CHECKING:
    from ..plus_chunks import FULL_NAME, GIVEN_FOR, STATE, FullName, GivenFor, State
    from .editing import updated
    from .fen import epd_operations, from_fen, to_epd, to_fen
    from .files import iter_games
    from .json import from_json, to_json
    from .pgn import from_pgn, pgn_tags, to_pgn
    from .position import full_names, side_to_move
    from .python_chess import from_chess, to_chess
else:
    # A command needs only one or two formats. To start quickly, we import each of the names above
    # when it is first used.
    _MODULES = [
        "..plus_chunks", ".position", ".files", ".fen", ".python_chess", ".json", ".pgn",
        ".editing",
    ]  # fmt: skip

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(each, __name__) for each in _MODULES)
        defining_module = next(module for module in modules if hasattr(module, name))
        globals()[name] = getattr(defining_module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
