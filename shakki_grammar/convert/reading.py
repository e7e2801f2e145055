"""What the readers of the other formats share: turning text and faults into readings."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from ..combinators import Parser
from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, FormatError, Source, Span, UnwritableError, errors_in
from ..game import Game
from ..reader.reading import Reading
from ..streams import Cursor
from .format import Options, Read

T = TypeVar("T")


class Fault(Exception):
    """Gives up on one position. The diagnostic's span counts in that position's own text."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def parsed(parser: Parser[T], text: str, code: str, start: int = 0) -> tuple[T, int]:
    """Give the parser's value and the offset after it, or raise `Fault`."""
    result = parser(text, start)
    if not result.status:
        raise Fault(diagnostic_of(result, text, code))
    return result.value, result.index


def require_decoded(source: Source, start: int = 0, end: int = sys.maxsize) -> None:
    """Raise `Fault` if a byte from `start` to `end` could not be decoded."""
    bad_byte = source.bad_byte(start, end)
    if bad_byte:
        raise Fault(bad_byte)


def span_of_all(text: str) -> Span:
    """Mark all of a text but the white space at its ends."""
    start = len(text) - len(text.lstrip())
    return Span(start, len(text.rstrip()))


def unwritable(source: Source, error: UnwritableError) -> tuple[Diagnostic, ...]:
    """Report a sound position that the target format cannot hold."""
    return source.locate([Diagnostic("unwritable", str(error), span_of_all(source.text))])


def with_errors(source: Source, readings: Iterator[Reading]) -> Iterator[Reading]:
    """Pass on the readings of `source`. If an error ends them, yield a reading for that too."""
    try:
        yield from readings
    except Fault as fault:
        yield Reading(source, source.locate([fault.diagnostic]))
    except UnwritableError as error:
        yield Reading(source, unwritable(source, error))


def reading_of(source: Source, game: Game) -> Reading:
    """Return the reading of a game. Its warnings move from our record to the user's own text."""
    if not game.warnings:
        return Reading(source, (), game)
    warnings = [replace(each, span=span_of_all(source.text)) for each in game.warnings]
    return Reading(source, source.locate(warnings), game)


def at_least_one(readings: Iterator[Reading], file_name: str) -> Iterator[Reading]:
    """Pass the readings on, and add an error if none of them had a game or an error."""
    is_empty = True
    for reading in readings:
        if reading.game or errors_in(reading.diagnostics):
            is_empty = False
        yield reading
    if is_empty:
        source = Source("", file_name)
        fault = Diagnostic("truncated", "there is no position here", Span(0, 0))
        yield Reading(source, source.locate([fault]))


def only_game(read: Read, text: str | bytes, encoding: str | None, options: Options) -> Game:
    """Read a text that must hold exactly one position, or raise `FormatError`."""
    cursor = Cursor(text, encoding)
    games: list[Game] = []
    for reading in at_least_one(read(cursor, options), cursor.name):
        errors = errors_in(reading.diagnostics)
        if errors:
            raise FormatError(errors)
        if reading.game:
            games.append(reading.game)
        if len(games) > 1:
            span = span_of_all(reading.source.text)
            help = "read many with convert.iter_games"
            second = Diagnostic("trailing-data", "there is a second position", span, help=help)
            raise FormatError(reading.source.locate([second]))
    return games[0]
