"""Reads a file in any format."""

import datetime
from collections.abc import Callable, Iterator

from ..diagnostics import FormatError
from ..game import Game
from ..plus_chunks import EPOCH
from ..reader.reading import Reading, games_of
from ..streams import Cursor, InputStream, Path, opened
from ..syntax import Date
from .detecting import detect
from .format import At, Options, require_at
from .losses import OnLoss, ignore
from .position import Details
from .reading import at_least_one
from .registry import READ, format_named


def read(cursor: Cursor, format: str | None, options: Options) -> Iterator[Reading]:
    """Read each position of a file, in the format of this name or else in the one detected."""
    name = detect(cursor) if format is None else format
    read_format = format_named(name).read if name in READ else None
    if read_format is None:
        choices = ", ".join(READ)
        raise ValueError(f"{name!r} is not a format that can be read; choose from {choices}")
    return at_least_one(read_format(cursor, options), cursor.name)


def iter_games(
    source: Path | InputStream,
    format: str | None = None,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_error: Callable[[FormatError], object] | None = None,
    on_loss: OnLoss = ignore,
    at: At = "end",
) -> Iterator[Game]:
    """Yield a game for each position of a file in any format, as `iter_load` does for SHAKKI."""
    options = Options(Details(white, black, date), on_loss, at=require_at(at))
    with opened(source, encoding) as cursor:
        yield from games_of(read(cursor, format, options), FormatError, on_error)
