"""The classes that the course's programs use, as a thin adapter on the grammar.

A program that was written for the course runs with only its imports changed.
"""

from ..diagnostics import CorruptedChessFileError
from .broken_reader import BrokenReader
from .chunk_io import ChunkIO
from .classes import Board, Game, Piece, Player
from .human_writeable_io import HumanWriteableIO

CorruptedChessFileException = CorruptedChessFileError
"""The name that some editions of the course have for the error."""

__all__ = [
    "Board", "BrokenReader", "ChunkIO", "CorruptedChessFileError", "CorruptedChessFileException",
    "Game", "HumanWriteableIO", "Piece", "Player",
]  # fmt: skip
