"""The course's readable format, as one to convert to and from."""

from collections.abc import Iterator

from ..game import Game
from ..readable.files import dumps, read_games
from ..reader.reading import Reading
from ..streams import Cursor
from ..syntax import ENGLISH, FINNISH
from .format import Format, Options
from .losses import OnLoss


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    return read_games(cursor, options.grammars)


def _write(game: Game, on_loss: OnLoss) -> str:
    if game.tree.dialect not in (FINNISH, ENGLISH):
        on_loss("the readable format has no words for this dialect, so it is written in Finnish")
    return dumps(game, on_loss=on_loss).removesuffix("\n")


def _with_blank_lines(texts: Iterator[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        yield f"\n{text}" if index else text


READABLE_FORMAT = Format(_write, _read, document=_with_blank_lines)
