"""SHAKKI and its English dialect CHESS, as two formats to convert between."""

from collections.abc import Iterator

from ..api import dumps
from ..extension.grammars import CHESS, SHAKKI, Grammar
from ..game import Game
from ..reader.reading import Reading
from ..reader.split import read_collection
from ..streams import Cursor
from .format import Format, Options
from .losses import OnLoss


def _format_of(own: Grammar) -> Format:
    def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
        # Each header chooses its grammar, but a bad header is explained by the first in the list.
        same = [grammar for grammar in options.grammars if grammar.dialect == own.dialect]
        others = [grammar for grammar in options.grammars if grammar.dialect != own.dialect]
        return read_collection(cursor, same + others)

    def write(game: Game, on_loss: OnLoss) -> str:
        return dumps(game)

    return Format(write, read, dialect=own.dialect)


SHAKKI_FORMAT = _format_of(SHAKKI)
CHESS_FORMAT = _format_of(CHESS)
