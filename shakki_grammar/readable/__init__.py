"""Reads and writes the course's readable format, in which nobody has to count.

`grammar.py` is the format, `meaning.py` turns its tree into a game, and `writer.py` is their
mirror. `docs/readable.md` is the reference.

>>> names = "#Game metadata\\nBlack: Eero\\nWhite: Aino"
>>> game = loads(f"CHESS 1.2 Save file\\n{names}\\n#Black\\n#White")
>>> game.white.name, dumps(game).splitlines()[0]
('Aino', 'CHESS 1.2 Save file')
"""

from .files import dump, dumps, load, loads

__all__ = ["dump", "dumps", "load", "loads"]
