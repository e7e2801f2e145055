"""Read, check, repair and write SHAKKI, a chunk-based text format for chess positions.

To see how the library works, start with `grammar.py`, which defines the format. `syntax.py` defines
the tree that the grammar returns, `checker.py` checks the semantic rules, and `api.py` has `load`
and `dump`.
"""

from .api import Fixed, check, diagnose, dump, dump_all, dumps, fix, iter_load, load, loads, parse
from .boards import Board, ChessBoard, DraughtsBoard
from .checker import Rule
from .diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Location,
    Related,
    Span,
    UnwritableError,
)
from .extension.chunk_types import ChunkType
from .extension.grammars import CHESS, SHAKKI, Grammar
from .game import Game
from .pieces import Color, Kind, Piece, Square, create_piece
from .syntax import UNKNOWN, ChessFile, Chunk, Comment, Date, Dialect, Player

__version__ = "0.8.0"

__all__ = [
    "CHESS", "SHAKKI", "UNKNOWN", "Board", "ChessBoard", "ChessFile", "Chunk", "ChunkType", "Color",
    "Comment", "CorruptedChessFileError", "Date", "Diagnostic", "Dialect", "DraughtsBoard", "Fixed",
    "FormatError", "Game", "Grammar", "Kind", "Location", "Piece", "Player", "Related", "Rule",
    "Span", "Square", "UnwritableError", "check", "create_piece", "diagnose", "dump",
    "dump_all", "dumps", "fix", "iter_load", "load", "loads", "parse",
]  # fmt: skip
