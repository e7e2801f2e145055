"""As much of a record as can be read, for one whose framing may be corrupt."""

from __future__ import annotations

from typing import NamedTuple

from . import checker, grammar
from .combinators import Parser
from .combinators.failures import explain_failure
from .diagnostics import Diagnostic, Span
from .grammars import Grammar
from .syntax import DATE_LENGTH, END, ChessFile, Chunk, Date

_STAND_IN_DATE = Date(1, 1, 1)  # for a date that failed; no rule objects to it


class Field(NamedTuple):
    name: str
    span: Span
    value: object  # or the Diagnostic of a field that failed


class Outline(NamedTuple):
    header: list[Field]
    chunks: list[Chunk[object]]
    stop: int  # where the chunks stop
    has_end: bool


def outline(text: str, start: int, language: Grammar) -> Outline:
    """The header's fields have fixed places, so a bad one need not hide what follows it."""
    dialect = language.dialect
    stop = start + dialect.chunks_offset
    version_start, date_start = start + len(dialect.magic), stop - DATE_LENGTH
    header = [_field("header", grammar.magic(dialect), text, start, version_start)]
    if isinstance(header[0].value, Diagnostic):
        return Outline(header, [], start, False)
    header.append(_field("version", grammar.version(dialect), text, version_start, date_start))
    header.append(_field("date", grammar.date, text, date_start, stop))
    chunks = language.chunk.many()(text, stop)
    has_end = text.startswith(END, chunks.index)
    sound = next((n for n, field in enumerate(header) if isinstance(field.value, Diagnostic)), None)
    if sound is not None and not has_end:  # the bad field may have the wrong length, which puts the rest out of step
        return Outline(header[: sound + 1], [], header[sound].span.start, False)
    return Outline(header, chunks.value, chunks.index, has_end)


def _field(name: str, parser: Parser[object], text: str, start: int, end: int) -> Field:
    result = parser(text, start)
    return Field(name, Span(start, end), result.value if result.status else explain_failure(result, text, "truncated"))


def faults(text: str, start: int, language: Grammar, first: Diagnostic) -> list[Diagnostic]:
    """All faults of a record that the grammar refused with `first`."""
    parts = outline(text, start, language)
    in_header = [field.value for field in parts.header if isinstance(field.value, Diagnostic)]
    date = next((field.value for field in parts.header if isinstance(field.value, Date)), _STAND_IN_DATE)
    partial = ChessFile(language.dialect, 0, date, tuple(parts.chunks), Span(start, parts.stop + len(END)), text)
    rules = (*checker.PARTIAL_RULES, checker.at_least_two_players) if parts.has_end else checker.PARTIAL_RULES
    return (in_header or [first]) + checker.apply(rules, partial)
