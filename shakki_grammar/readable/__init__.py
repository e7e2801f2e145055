"""Reads and writes the course's readable format, in which nobody has to count.

`grammar.py` is the format, `sections.py` reads what its tree says, and `files.py` makes a game of
that. `writer.py` does the reverse. `docs/readable.md` is the reference.

>>> names = "#Game metadata\\nBlack: Eero\\nWhite: Aino"
>>> game = loads(f"CHESS 1.2 Save file\\n{names}\\n#Black\\n#White")
>>> game.white.name, dumps(game).splitlines()[0]
('Aino', 'CHESS 1.2 Save file')
"""

from collections.abc import Callable
from typing import IO

from ..extension.grammars import Grammar
from ..extension.overrides import ENGLISH
from ..extension.players import report_extras
from ..game import Game, build, require_game
from ..grammar import FINNISH
from ..streams import Cursor, InputStream, Path, opened, write_texts
from ..translation import require_that_it_loads
from .files import read_one_game
from .writer import write_game

__all__ = ["dump", "dumps", "load", "loads"]

OnLoss = Callable[[str], object]


def loads(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar | None = None,
    on_loss: OnLoss | None = None,
) -> Game:
    """Read the only game of a readable file, or raise `CorruptedChessFileError` with every error.

    The game is in the dialect of its language, or of `grammar`. It keeps all the text of the file,
    so `on_loss`, which the readers of all formats take, is never called.
    """
    return read_one_game(Cursor(text, encoding), strict, grammar)


def load(
    source: Path | InputStream,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar | None = None,
    on_loss: OnLoss | None = None,
) -> Game:
    """Read the only game of a file, or of an open text or binary stream, as `loads` does."""
    with opened(source, encoding) as cursor:
        return read_one_game(cursor, strict, grammar)


def dumps(game: Game, *, on_loss: OnLoss | None = None) -> str:
    """Write a game in the readable format, in the language of its dialect.

    A player's field of a user's own is an `UnwritableError`, or is dropped if `on_loss` is given.
    """
    require_game(game)
    require_that_it_loads(game)
    report_extras([game.white, game.black], "the readable format", on_loss)
    grammar = game._grammar
    if grammar and grammar.computed_types and not _reads_back_exactly(grammar):
        # The reader computes these for the record that it makes.
        tags = {each.tag for each in grammar.computed_types}
        chunks = [chunk for chunk in game.tree.chunks if chunk.tag not in tags]
        game = build(grammar, game.version, game.date, chunks, removed=tags)
    return write_game(game)


def _reads_back_exactly(grammar: Grammar) -> bool:
    return grammar.spelling.is_plain and grammar.dialect in (FINNISH, ENGLISH)


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, on_loss: OnLoss | None = None) -> None:
    """Write a game as UTF-8. A path is replaced atomically, and a stream stays open."""
    write_texts([dumps(game, on_loss=on_loss)], target)
