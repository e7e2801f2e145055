"""The library's own formats: records in both dialects, and readable files."""

from collections.abc import Iterator

from ..api import dumps
from ..extension.grammars import CHESS, SHAKKI
from ..extension.overrides import ENGLISH
from ..game import Game
from ..grammar import FINNISH
from ..reader import Reading
from ..reader.split import read_collection
from ..streams import Cursor
from ..syntax import Dialect
from .format import Format, OnLoss, Options


def _record_format(dialect: Dialect) -> Format:
    def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
        # Each record's header selects its grammar. The error for a bad header comes from the first
        # grammar in the list, so this dialect's grammar goes first.
        sorted_grammars = sorted(options.grammars, key=lambda grammar: grammar.dialect != dialect)
        return read_collection(cursor, sorted_grammars)

    return Format(lambda game, on_loss: dumps(game), read, dialect=dialect)


def _read_readable(cursor: Cursor, options: Options) -> Iterator[Reading]:
    # `readable` is imported inside the functions, because a file of records does not need it.
    from ..readable.files import read_games

    return read_games(cursor, options.grammars)


def _write_readable(game: Game, on_loss: OnLoss) -> str:
    from .. import readable

    if game.tree.dialect not in (FINNISH, ENGLISH):
        on_loss("the readable format has no words for this dialect, so it is written in Finnish")
    return readable.dumps(game, on_loss=on_loss).removesuffix("\n")


def _with_blank_lines(texts: Iterator[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        yield f"\n{text}" if index else text


SHAKKI_FORMAT = _record_format(SHAKKI.dialect)
CHESS_FORMAT = _record_format(CHESS.dialect)
READABLE_FORMAT = Format(_write_readable, _read_readable, document=_with_blank_lines)
