"""Explains a record that the grammar or the rules have refused, and tries to repair it.

We read as much of it as we can, so that one pass finds most faults. The header's fields have fixed
places, so a bad one need not hide what follows it. The chunks are read while their sizes lead on.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import checker, frames
from ..combinators import Parser
from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, Source, Span, errors_in
from ..diagnostics.model import capped
from ..extension.grammars import Grammar, faults_of, spelling_of, with_long_values
from ..messages.table import TRUNCATED, explained
from ..repair.overflow import first_overflow
from ..repair.search import Repair, search
from ..syntax import DATE_WIDTH, ChessFile, Chunk, Date
from .flood import chunk_until_flood, parse_record
from .reading import Reading

# The checker needs a date even where the record's own is bad, and no rule objects to this one.
_STAND_IN_DATE = Date(1, 1, 1)


class Field(NamedTuple):
    """A field before the chunks. Its value is a `Diagnostic` if it did not parse."""

    name: str
    span: Span
    value: object


class Remains(NamedTuple):
    """The parts of a record that could be read. `stop` is the offset after the last of them."""

    fields: list[Field]
    chunks: list[Chunk[object]]
    stop: int
    has_end: bool


def refused_by_the_grammar(
    source: Source, start: int, grammar: Grammar, refusal: Diagnostic
) -> Reading:
    """Give the reading of the record at `start`, which does not parse."""
    text = source.text
    # What follows the last END00 is no part of the record.
    end = text.rfind(frames.END) if frames.END in text else len(text)
    if badly_encoded := _badly_encoded(source, Span(start, end), grammar):
        return badly_encoded
    cause = first_overflow(text, start, grammar) or refusal
    faults = _all_faults(text, start, grammar, cause)
    return _reading(source, grammar, faults, search(text, start, grammar))


def refused_by_the_rules(
    tree: ChessFile, source: Source, grammar: Grammar, faults: list[Diagnostic]
) -> Reading:
    """Give the reading of a tree in which the rules have found an error."""
    if badly_encoded := _badly_encoded(source, tree.span, grammar):
        return badly_encoded
    # Sizes can lead to END00 by chance, and a name length can be stale on its own.
    found = search(tree.source[: tree.span.end], tree.span.start, grammar)
    is_last = not any(fault.code == "trailing-data" for fault in faults)
    can_be_repaired = found is not None and bool(found.edits or found.candidates)
    return _reading(source, grammar, faults, found if can_be_repaired and is_last else None)


def _badly_encoded(source: Source, record: Span, grammar: Grammar) -> Reading | None:
    """Return the reading of a corrupt record, if its encoding is the cause."""
    error = _valid_as_utf_8(source, record.start, grammar) or source.bad_byte(end=record.end)
    if error is None:
        return None
    # We do not know what the text is, so there is nothing more to say about it.
    return Reading(source, source.locate([error]), grammar=grammar)


def _valid_as_utf_8(source: Source, start: int, grammar: Grammar) -> Diagnostic | None:
    """Report a record that is corrupt only because the user has named the wrong encoding.

    Its letters are garbled, so its sizes seem stale, and repair would spoil them.
    """
    if source.encoding is None or source.encoding.startswith("utf"):
        return None
    try:
        saved = source.text[start:].encode(source.encoding, "surrogateescape")
    except UnicodeEncodeError:
        # The ISO 2022 codecs decode some junk that they cannot encode again.
        return None
    result = parse_record(saved.decode("utf-8", "surrogateescape"), 0, grammar)
    if not result.status or errors_in(faults_of(result.value, grammar)):
        return None
    message = f"this record is valid as UTF-8, but not as {source.encoding.upper()}"
    help = "leave out --encoding; if the file mixes the two, run migrations/mixed_encodings.py"
    return Diagnostic("bad-encoding", message, Span(start, start + 1), help=help)


def _reading(
    source: Source, grammar: Grammar, faults: list[Diagnostic], found: Repair | None
) -> Reading:
    found = found or Repair([])
    if found.errors:
        # Repair has found the causes, and the other errors are only their echoes.
        warnings = [fault for fault in faults if fault.severity == "warning"]
        faults = found.errors + warnings
    diagnostics = source.locate(capped(faults))
    return Reading(source, diagnostics, None, grammar, found.edits, found.candidates)


def remains_of(text: str, start: int, grammar: Grammar) -> Remains:
    """Read the record at `start` for as long as there is reason to trust what is read."""
    fields = _fields(text, start, grammar)
    magic = fields[0]
    if _is_bad(magic):
        return Remains([magic], [], start, has_end=False)

    chunks = chunk_until_flood(grammar).many()(text, start + grammar.dialect.chunks_offset)
    has_end = text.startswith(frames.END, chunks.index)
    if not has_end:
        # A bad field may have the wrong length, and then all that follows it is out of step.
        for count, field in enumerate(fields, 1):
            if _is_bad(field):
                return Remains(fields[:count], [], field.span.start, has_end=False)
    return Remains(fields, list(with_long_values(grammar, chunks.value)), chunks.index, has_end)


def _fields(text: str, start: int, grammar: Grammar) -> list[Field]:
    dialect, syntax = grammar.dialect, grammar.syntax
    layout: list[tuple[str, Parser[object], int]] = [
        ("header", syntax.magic, len(dialect.magic)),
        ("version", syntax.version, dialect.version_digits),
        ("date", syntax.date, DATE_WIDTH),
    ]
    fields = []
    for name, parser, width in layout:
        result = explained(parser, spelling_of(grammar))(text, start)
        value = result.value if result.status else diagnostic_of(result, text, TRUNCATED.code)
        fields.append(Field(name, Span(start, start + width), value))
        start += width
    return fields


def _is_bad(field: Field) -> bool:
    return isinstance(field.value, Diagnostic)


def _all_faults(text: str, start: int, grammar: Grammar, refusal: Diagnostic) -> list[Diagnostic]:
    """List the faults of the record at `start`, which the grammar has refused with `refusal`."""
    parts = remains_of(text, start, grammar)
    values = [field.value for field in parts.fields]
    # If a field is bad, the refusal is about the first such field, and is among these already.
    syntax_faults = [value for value in values if isinstance(value, Diagnostic)] or [refusal]

    date = values[-1] if isinstance(values[-1], Date) else _STAND_IN_DATE
    span = Span(start, parts.stop + len(frames.END))
    partial_tree = ChessFile(grammar.dialect, 0, date, tuple(parts.chunks), span, text)
    faults = syntax_faults + faults_of(partial_tree, grammar, checker.PARTIAL_RULES)
    if parts.has_end:
        faults += checker.no_player_is_missing(partial_tree)
    return faults
