"""Repairs a whole file, and keeps every other character.

`repair` finds the edits for one record. This module applies them to each record of a file.
"""

from typing import AnyStr, Generic, NamedTuple

from .diagnostics import CorruptedChessFileError, Diagnostic, errors_in
from .extension.grammars import SHAKKI, Grammar, require_grammar
from .reader.reading import Reading
from .reader.split import read_collection
from .repair.edits import edited
from .streams import Cursor


class Fixed(NamedTuple, Generic[AnyStr]):
    """A repaired `text`, and its `changes`: a note with the code ``mended`` for each."""

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Repair stale counts and stray line breaks in every record. Bytes keep their encoding.

    A corrupt record raises `CorruptedChessFileError` unless it has exactly one plausible reading.
    If it has more, the `related` places of an error list the candidate repairs.

    >>> fix("SHAKKI1205072001PLR07M5MarkoKa4PLR10V5LauriRf1END00").text
    'SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00'
    """
    require_grammar(grammar)
    cursor = Cursor(text, encoding)
    texts = []
    changes: list[Diagnostic] = []
    errors: list[Diagnostic] = []
    for reading in read_collection(cursor, [grammar]):
        fixed = apply_edits(reading)
        texts.append(fixed.text)
        changes += fixed.changes
        if not fixed.changes:
            errors += errors_in(reading.diagnostics)
    if errors:
        raise CorruptedChessFileError(errors)

    whole = cursor.mark + "".join(texts)
    if isinstance(text, str):
        return Fixed(whole, tuple(changes))
    return Fixed(cursor.decoder.encode(whole), tuple(changes))


def apply_edits(reading: Reading) -> Fixed[str]:
    """Apply the reading's edits to its text, and make a note of each."""
    source = reading.source
    notes = [Diagnostic("mended", edit.done, edit.span, "note") for edit in reading.edits]
    return Fixed(edited(source.text, reading.edits), source.locate(notes))
