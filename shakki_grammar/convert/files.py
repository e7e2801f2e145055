"""Reads a file in any format. It also has the helpers that the readers of the formats share."""

import datetime
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..diagnostics import Diagnostic, FormatError, Source, Span, UnwritableError, select_errors
from ..extension.grammars import Grammar
from ..game import Game
from ..plus_chunks import EPOCH
from ..reader import Reading, extract_games
from ..streams import Cursor, InputStream, Path, open_cursor
from ..syntax import Date
from .detecting import detect
from .format import At, Details, OnLoss, Options, Read, ignore, make_options
from .registry import INPUT_FORMATS, FormatName, load_format


class PositionError(Exception):
    """One position of a file cannot be read. The span is relative to that position's text."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def read(cursor: Cursor, format: str | None, options: Options) -> Iterator[Reading]:
    """Read each position of a file. If `format` is `None`, the format is detected."""
    name = detect(cursor) if format is None else format
    read_format = load_format(name).read if name in INPUT_FORMATS else None
    if read_format is None:
        choices = ", ".join(INPUT_FORMATS)
        raise ValueError(f"{name!r} is not a format that can be read; choose from {choices}")
    return _require_a_position(read_format(cursor, options), cursor.name)


def iter_games(
    source: Path | InputStream,
    format: FormatName | None = None,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_error: Callable[[FormatError], object] | None = None,
    on_loss: OnLoss = ignore,
    at: At = "end",
    grammar: Grammar | None = None,
) -> Iterator[Game]:
    """Yield a game for each position of a file in any format, as `iter_load` does for SHAKKI."""
    options = make_options(grammar, Details(white, black, date), on_loss, at)
    with open_cursor(source, encoding) as cursor:
        yield from extract_games(read(cursor, format, options), FormatError, on_error)


def read_one_game(read: Read, text: str | bytes, encoding: str | None, options: Options) -> Game:
    """Read a text that must contain exactly one position, or raise `FormatError`."""
    cursor = Cursor(text, encoding)
    games: list[Game] = []
    for reading in _require_a_position(read(cursor, options), cursor.name):
        errors = select_errors(reading.diagnostics)
        if errors:
            raise FormatError(errors)
        if reading.game:
            games.append(reading.game)
        if len(games) > 1:
            span = trimmed_span(reading.source.text)
            help = "use convert.iter_games to read several positions"
            second = Diagnostic("trailing-data", "there is a second position", span, help=help)
            raise FormatError(reading.source.locate([second]))
    return games[0]


def _require_a_position(readings: Iterator[Reading], file_name: str) -> Iterator[Reading]:
    """Yield the readings, and then an error if none of them had a game or an error."""
    is_empty = True
    for reading in readings:
        if reading.game or select_errors(reading.diagnostics):
            is_empty = False
        yield reading
    if is_empty:
        source = Source("", file_name)
        error = Diagnostic("truncated", "there is no position here", Span(0, 0))
        yield Reading(source, source.locate([error]))


def game_reading(source: Source, game: Game) -> Reading:
    """Return the reading of a converted game.

    The game's warnings point into the record that we built, which the user has not seen. So in the
    reading they point at the user's own text instead.
    """
    if not game.warnings:
        return Reading(source, (), game)
    warnings = [replace(each, span=trimmed_span(source.text)) for each in game.warnings]
    return Reading(source, source.locate(warnings), game)


def error_reading(source: Source, error: PositionError | UnwritableError) -> Reading:
    """Return the reading of a position that is invalid, or that the target format cannot hold."""
    if isinstance(error, PositionError):
        diagnostic = error.diagnostic
    else:
        diagnostic = Diagnostic("unwritable", str(error), trimmed_span(source.text))
    return Reading(source, source.locate([diagnostic]))


def require_decoded(source: Source, start: int = 0, end: int = sys.maxsize) -> None:
    """Raise `PositionError` if a byte from `start` to `end` could not be decoded."""
    bad_byte = source.bad_byte(start, end)
    if bad_byte:
        raise PositionError(bad_byte)


def trimmed_span(text: str) -> Span:
    """Return the span of a text without the white space at its ends."""
    start = len(text) - len(text.lstrip())
    return Span(start, len(text.rstrip()))
