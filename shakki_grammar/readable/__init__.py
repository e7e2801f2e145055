"""Reads and writes the course's readable format, which has no sizes to count.

`grammar.py` defines the syntax, `sections.py` interprets the parsed sections, and `files.py` builds
a game from them. `writer.py` does the reverse. `docs/readable.md` is the reference.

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
from ..streams import Cursor, InputStream, Path, open_cursor, write_texts
from ..translation import require_loadable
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

    The game is in the dialect of the file's language, or in that of `grammar` if it is passed.
    `on_loss` is accepted because the readers of other formats take it. It is never called, because
    the game keeps all the text of the file.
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
    with open_cursor(source, encoding) as cursor:
        return read_one_game(cursor, strict, grammar)


def dumps(game: Game, *, on_loss: OnLoss | None = None) -> str:
    """Write a game in the readable format, in the language of its dialect.

    The format cannot hold a field that a user's grammar adds to a player. Such a field raises
    `UnwritableError`, unless `on_loss` is passed. In that case it is dropped and reported.

    Kept text is written back in its place. An unknown section goes after the comments, and an
    unknown metadata line goes at the end of the metadata. If any kept text would then be read
    differently, or has a control character other than a tab, all of it is written as +TX lines
    under #Other chunks.

    The Long line lists the long tags of the game's grammar. It also lists an unknown tag if a full
    chunk of that tag is followed by another. If those are really two values, pass the grammar that
    knows the tag, and each value gets its own line.
    """
    require_game(game)
    require_loadable(game)
    report_extras([game.white, game.black], "the readable format", on_loss)
    grammar = game._grammar
    if grammar and grammar.computed_types and not _reads_back_exactly(grammar):
        # The record will not be read back exactly, so the computed chunks could be stale. We omit
        # them, and the reader computes them again.
        tags = {each.tag for each in grammar.computed_types}
        chunks = [chunk for chunk in game.tree.chunks if chunk.tag not in tags]
        game = build(grammar, game.version, game.date, chunks, removed=tags)
    return write_game(game)


def _reads_back_exactly(grammar: Grammar) -> bool:
    return grammar.spelling.is_plain and grammar.dialect in (FINNISH, ENGLISH)


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, on_loss: OnLoss | None = None) -> None:
    """Write a game as UTF-8. A path is replaced atomically, and a stream stays open."""
    write_texts([dumps(game, on_loss=on_loss)], target)
