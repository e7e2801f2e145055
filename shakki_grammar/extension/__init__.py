"""The ways to extend the format: `ChunkType` says what a tag means, and `Grammar` gathers them.

Start with `chunk_types.py` and `grammars.py`. The others lay out what takes more than one plain
chunk (`long_values`, `long_comments`, `nesting`), and give a grammar its own rules and players.
"""

from .chunk_types import ChunkType
from .grammars import CHESS, SHAKKI, Grammar

__all__ = ["CHESS", "SHAKKI", "ChunkType", "Grammar"]
