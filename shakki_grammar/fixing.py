"""Mending a whole file, keeping every character that is not mended."""

from typing import AnyStr, Generic, NamedTuple

from .collection import records
from .cursor import Cursor
from .diagnostics import CorruptedChessFileError, Diagnostic
from .grammars import SHAKKI, Grammar
from .records import Record, errors
from .repair import edited


class Fixed(NamedTuple, Generic[AnyStr]):
    """A mended text, and a note with the code ``mended`` for each change."""

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def mended(record: Record) -> Fixed[str]:
    notes = [Diagnostic("mended", edit.done, edit.span, "note") for edit in record.edits]
    return Fixed(edited(record.source.text, record.edits), record.source.locate(notes) if notes else ())


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Mend miscounted sizes and stray line breaks in every record. Bytes keep their encoding.

    A corrupt record with no way to mend it, or with two, raises `CorruptedChessFileError`.

    >>> fix("SHAKKI1205072001PLR07M5MarkoKa4PLR10V5LauriRf1END00").text
    'SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00'
    """
    cursor = Cursor(text, encoding)
    parts, faults = [], []
    for record in records(cursor, [grammar]):
        parts.append(mended(record))
        faults += [] if record.edits else errors(record.diagnostics)
    if faults:
        raise CorruptedChessFileError(faults)
    whole = cursor.decoder.mark + "".join(part.text for part in parts)
    changes = tuple(change for part in parts for change in part.changes)
    return Fixed(whole, changes) if isinstance(text, str) else Fixed(cursor.decoder.encode(whole), changes)
