"""What the readers of all formats share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from ..combinators import Parser
from ..combinators.failures import explain_failure
from ..cursor import Cursor, too_large
from ..diagnostics import Diagnostic, FormatError, Source, Span, UnwritableError
from ..game import Game
from ..grammars import SHAKKI, Grammar, grammars_with
from ..records import Record, errors
from .position import Details, OnLoss, ignore

T = TypeVar("T")


class Options(NamedTuple):
    details: Details = Details()
    on_loss: OnLoss = ignore
    grammars: tuple[Grammar, ...] = grammars_with(None)


class Fault(Exception):
    """Gives up on one record, with a span in its own text."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def parsed(parser: Parser[T], text: str, code: str, start: int = 0) -> tuple[T, int]:
    """The value and where it ends."""
    result = parser(text, start)
    if not result.status:
        raise Fault(explain_failure(result, text, code))
    return result.value, result.index


def grouped(cursor: Cursor, starts_record: Callable[[str], bool], limit: int) -> Iterator[Source]:
    """The lines of each record, joined."""
    lines: list[str] = []
    first, length = None, 0
    for line in cursor.lines(limit):
        if starts_record(line.text) and first:
            yield first._replace(text="".join(lines))
            lines, first, length = [], None, 0
        first = first._replace(guessed=True) if first and line.guessed else first or line
        lines.append(line.text)
        if (length := length + len(line.text)) > limit:
            raise FormatError(first._replace(text="".join(lines)).locate([too_large("record", limit)]))
    if first:
        yield first._replace(text="".join(lines))


def whole(text: str) -> Span:
    return Span(len(text) - len(text.lstrip()), len(text.rstrip()))


def unwritable(source: Source, error: UnwritableError) -> tuple[Diagnostic, ...]:
    return source.locate([Diagnostic("unwritable", str(error), whole(source.text))])


def attempt(source: Source, games: Callable[[str], Iterator[Game]]) -> Iterator[Record]:
    """A record for each game in the source's text, and one for the fault that stops it."""
    if warnings := source.warnings():
        yield Record(source, SHAKKI, source.locate(warnings))
    try:
        for game in games(source.text):
            yield Record(source, SHAKKI, game=game)
    except Fault as fault:
        yield Record(source, SHAKKI, source.locate([fault.diagnostic]))
    except UnwritableError as error:
        yield Record(source, SHAKKI, unwritable(source, error))


def at_least_one(records: Iterator[Record], name: str) -> Iterator[Record]:
    """The records, and an error if none has either a game or an error."""
    is_empty = True
    for record in records:
        is_empty = is_empty and not record.game and not errors(record.diagnostics)
        yield record
    if is_empty:
        source = Source("", name)
        yield Record(source, SHAKKI, source.locate([Diagnostic("truncated", "there is no position here", Span(0, 0))]))


def only_game(read: Callable[[Cursor, Options], Iterator[Record]], text: str | bytes, options: Options) -> Game:
    cursor = Cursor(text)
    games: list[Game] = []
    for record in at_least_one(read(cursor, options), cursor.name):
        if faults := errors(record.diagnostics):
            raise FormatError(faults)
        if record.game and games:
            message, help = "there is a second position", "read many with convert.iter_games"
            raise FormatError(
                record.source.locate([Diagnostic("trailing-data", message, whole(record.source.text), help=help)])
            )
        games += [record.game] if record.game else []
    return games[0]
