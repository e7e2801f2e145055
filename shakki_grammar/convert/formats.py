"""The formats by name, and how to tell which one a file is."""

import datetime
import os
import re
from collections.abc import Callable, Iterator
from itertools import chain

from .. import hints
from ..boards import svg
from ..collection import records
from ..cursor import Cursor
from ..decoding import Readable
from ..diagnostics import FormatError
from ..files import Path, dumps, games_of, opened
from ..game import Game
from ..grammars import CHESS, SHAKKI, Grammar
from ..records import Record
from ..syntax import Date
from . import fen, json_lines, pgn
from .position import EPOCH, Details, OnLoss, full_names, ignore, report_losses
from .reading import Options, at_least_one


def _records_like(first: Grammar) -> Callable[[Cursor, Options], Iterator[Record]]:
    """Each record's header tells its dialect. `first` is the one whose words explain a bad header."""
    return lambda cursor, options: records(cursor, sorted(options.grammars, key=lambda g: g.dialect != first.dialect))


def _to_svg(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "SVG", on_loss, holds=("names",))
    return svg.draw(game.board, game.board.size, flip=False, names=full_names(game, on_loss))


READERS: dict[str, Callable[[Cursor, Options], Iterator[Record]]] = {
    "shakki": _records_like(SHAKKI),
    "chess": _records_like(CHESS),
    "fen": fen.read,
    "epd": fen.read,
    "pgn": pgn.read,
    "json": json_lines.read,
}
WRITERS: dict[str, Callable[[Game, OnLoss], str]] = {
    "shakki": lambda game, _: dumps(game, grammar=SHAKKI),
    "chess": lambda game, _: dumps(game, grammar=CHESS),
    "fen": lambda game, on_loss: fen.to_fen(game, on_loss=on_loss),
    "pgn": lambda game, on_loss: pgn.to_pgn(game, on_loss=on_loss),
    "json": lambda game, _: json_lines.to_json(game),
    "svg": _to_svg,
}
_LOOKS = {"shakki": "(?i:SHAKKI)", "chess": "CHESS[0-9]", "json": hints.JSON, "pgn": hints.PGN, "fen": hints.FEN}
_SAMPLE = 20_000


def detect(cursor: Cursor) -> str:
    """The format by the start of the text, or else by the file's extension, or else SHAKKI."""
    sample = cursor.peek(_SAMPLE).lstrip()
    extension = os.path.splitext(cursor.name)[1][1:].lower().replace("jsonl", "json")
    by_content = (name for name, pattern in _LOOKS.items() if re.match(hints.COMMENT_LINES + pattern, sample))
    by_later_line = (name for name, pattern in _LOOKS.items() if re.search(f"[\r\n]{pattern}", sample))
    return next(chain(by_content, READERS.keys() & {extension}, by_later_line), "shakki")


def read(cursor: Cursor, format: str | None, options: Options) -> Iterator[Record]:
    if format is not None and format not in READERS:
        raise ValueError(f"{format!r} is not a format that can be read; choose from {', '.join(READERS)}")
    return at_least_one(READERS[format or detect(cursor)](cursor, options), cursor.name)


def iter_games(
    source: Path | Readable,
    format: str | None = None,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_error: Callable[[FormatError], object] | None = None,
    on_loss: OnLoss = ignore,
) -> Iterator[Game]:
    """`iter_load` for every format that can be read."""
    with opened(source, encoding) as cursor:
        found = read(cursor, format, Options(Details(white, black, date), on_loss))
        yield from games_of(found, FormatError, on_error, strict=False)
