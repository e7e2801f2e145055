"""The list of formats, and how to tell which of them a file is in."""

import datetime
import os
import re
from collections.abc import Callable, Iterator

from .. import hints
from ..diagnostics import FormatError
from ..game import Game
from ..plus_chunks import EPOCH
from ..reader.headers import GAP
from ..reader.reading import Reading, games_of
from ..streams import Cursor, Path, Readable, opened
from ..syntax import Date
from . import epd, fen, html, json_lines, pgn, readable, shakki, svg
from .fen_grammar import visible
from .format import At, Format, Options, require_at
from .losses import OnLoss, ignore
from .position import Details
from .reading import at_least_one

# Where a file looks like two formats, the earlier one wins.
_ALL = [
    readable.READABLE,
    shakki.FINNISH,
    shakki.ENGLISH,
    json_lines.JSON,
    pgn.PGN,
    fen.FEN,
    epd.EPD,
    svg.SVG,
    html.HTML,
]
FORMATS = {format.name: format for format in _ALL}
READERS = {format.name: format.read for format in _ALL if format.read}
WRITERS = {format.name: format.write for format in _ALL if format.write}

_SAMPLE_LENGTH = 20_000
# A record and a readable file start alike, so a first line must be whole or this long to tell.
_SHORTEST_START = 30


def detect(cursor: Cursor) -> Format:
    """Tell the format by how the text starts, or else by the suffix, or else by a later line."""
    if is_readable(cursor):
        return readable.READABLE
    while True:
        sample = cursor.arrived(_SAMPLE_LENGTH)
        is_all_we_get = cursor.has_ended or len(sample) == _SAMPLE_LENGTH
        sample = visible(sample).lstrip(GAP).lstrip()
        for format in _ALL:
            if format.sniff and re.match(hints.COMMENT_LINES + format.sniff, sample):
                return format
        if is_all_we_get:
            break
        cursor.wait()
    _, suffix = os.path.splitext(cursor.name)
    for format in _ALL:
        if suffix.lower() in format.suffixes:
            return format
    for format in _ALL:
        if format.sniff and re.search(f"[\r\n]{format.sniff}", sample):
            return format
    return shakki.FINNISH


def is_readable(cursor: Cursor) -> bool:
    """Tell whether a file is in the readable format, and wait for no more than it takes to tell."""
    while True:
        sample = cursor.arrived(_SAMPLE_LENGTH)
        start = sample.lstrip(GAP).lstrip()
        may_tell = len(start) > _SHORTEST_START or "\n" in start
        if may_tell or cursor.has_ended or len(sample) == _SAMPLE_LENGTH:
            return bool(re.match(hints.READABLE, start))
        cursor.wait()


def read(cursor: Cursor, format: str | None, options: Options) -> Iterator[Reading]:
    """Read each position of a file, in the format of this name or else in the one detected."""
    name = detect(cursor).name if format is None else format
    if name not in READERS:
        choices = ", ".join(READERS)
        raise ValueError(f"{name!r} is not a format that can be read; choose from {choices}")
    return at_least_one(READERS[name](cursor, options), cursor.name)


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
    at: At = "end",
) -> Iterator[Game]:
    """Yield a game for each position of a file in any format, as `iter_load` does for SHAKKI."""
    options = Options(Details(white, black, date), on_loss, at=require_at(at))
    with opened(source, encoding) as cursor:
        yield from games_of(read(cursor, format, options), FormatError, on_error)
