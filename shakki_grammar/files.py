"""Text, streams and paths, in and out: the core's only I/O."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, TypeAlias, TypeVar, cast

from . import framing
from .atomic import replacing
from .collection import HORIZON, records
from .combinators.failures import explain_failure
from .cursor import Cursor
from .decoding import BOM, Readable
from .diagnostics import CorruptedChessFileError, Diagnostic, FormatError, Source
from .game import Game, translate
from .grammars import SHAKKI, Grammar
from .records import Record, errors, examine, game_or_raise, promoted
from .syntax import MAX_RECORD, ChessFile
from .writer import write_record

Path: TypeAlias = str | os.PathLike[str]
E = TypeVar("E", bound=FormatError)


@contextmanager
def opened(source: Path | Readable, encoding: str | None) -> Iterator[Cursor]:
    """A path is opened as bytes, since a comment may hold CRLF. A stream stays the caller's to close."""
    if isinstance(source, bytes):
        raise TypeError("expected a path or an open stream, not bytes; for a file's content, use loads")
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            yield Cursor(stream, encoding, os.fspath(source))
    else:
        yield Cursor(source, encoding)


def _first_record(text: str | bytes | Cursor, encoding: str | None, grammar: Grammar) -> Source:
    """The text that holds the first record, which is within the limit."""
    if isinstance(text, str) and len(text) <= MAX_RECORD:
        return Source(text.removeprefix(BOM))
    cursor = text if isinstance(text, Cursor) else Cursor(text, encoding)
    if cursor.is_cut_short(HORIZON):
        cursor.finish(CorruptedChessFileError)
    source = cursor.take(HORIZON)
    if len(source.text) > MAX_RECORD:
        again = Cursor(BOM + source.text, name=source.name)  # with a mark to drop, so that offsets stay the same
        first = next(records(again, [grammar]))
        if any(found.code == "too-large" for found in first.diagnostics):
            raise CorruptedChessFileError(first.diagnostics)
    return source


def loads(text: str | bytes, *, strict: bool = False, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Game:
    """The game of the first record in `text`, or `CorruptedChessFileError`. `strict` makes warnings errors.

    >>> loads("SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00").board["f1"]
    <white knight>
    """
    return game_or_raise(examine(_first_record(text, encoding, grammar), grammar), strict)


def load(
    source: Path | Readable, *, strict: bool = False, encoding: str | None = None, grammar: Grammar = SHAKKI
) -> Game:
    """`loads` for a path, or for an open text or binary stream."""
    with opened(source, encoding) as cursor:
        return game_or_raise(examine(_first_record(cursor, encoding, grammar), grammar), strict)


def parse(text: str | bytes, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> ChessFile:
    """The tree of the first record, by syntax alone. A bad body stays in the tree, and bad framing raises."""
    source = _first_record(text, encoding, grammar)
    start = framing.record_start(source.text)
    result = grammar.record(source.text, start)
    if not result.status:
        raise CorruptedChessFileError(source.locate([explain_failure(result, source.text, "truncated")]))
    return replace(result.value, warnings=source.warnings())


def diagnose(
    text: str | bytes, *, strict: bool = False, encoding: str | None = None, grammar: Grammar = SHAKKI
) -> list[Diagnostic]:
    """Every error and warning of every record in `text`, in order. Bad input never raises."""
    found: list[Diagnostic] = []
    try:
        for record in records(Cursor(text, encoding), [grammar]):
            found += record.diagnostics
    except CorruptedChessFileError as error:
        found += error.diagnostics
    return list(promoted(found)) if strict else found


def iter_load(
    source: Path | Readable,
    *,
    on_error: Callable[[CorruptedChessFileError], object] | None = None,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Iterator[Game]:
    """A game for each record of a collection, in constant memory. A bad record raises, or goes to `on_error`."""
    with opened(source, encoding) as cursor:
        yield from games_of(records(cursor, [grammar]), CorruptedChessFileError, on_error, strict=strict)


def games_of(
    found: Iterator[Record], error_type: type[E], on_error: Callable[[E], object] | None, *, strict: bool
) -> Iterator[Game]:
    while True:
        try:
            if (record := next(found, None)) is None:
                return
        except error_type as failure:  # of the stream, so no record follows
            error = failure
        else:
            if not (faults := errors(record.diagnostics, strict)):
                yield from [record.game] if record.game else []
                continue
            error = error_type(faults)
        if on_error is None:
            raise error
        on_error(error)


def dumps(game: Game, *, grammar: Grammar | None = None) -> str:
    """The game's record, in its own dialect or in that of `grammar`."""
    return write_record((translate(game, grammar.dialect) if grammar else game).tree)


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None) -> None:
    """Write the game's record as UTF-8. A path is replaced atomically, and a stream is left open."""
    text = dumps(game, grammar=grammar)
    if isinstance(target, str | os.PathLike):
        with replacing(target) as stream:
            stream.write(text.encode())
        return
    try:  # only trying tells a text stream from a binary one: many are of neither io class
        cast("IO[str]", target).write(text)
    except TypeError:
        cast("IO[bytes]", target).write(text.encode())  # it refused text, so it is binary
