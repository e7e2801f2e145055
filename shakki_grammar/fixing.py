"""Mends a whole file, and keeps every character that is not mended.

`reader.repair` finds the edits for one record. This module applies them to each record of a file.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import AnyStr, Generic, NamedTuple

from .diagnostics import CorruptedChessFileError, Diagnostic, errors_in
from .extension import SHAKKI, Grammar
from .reader.reading import Reading
from .reader.repair import edited
from .reader.split import read_collection
from .streams import Cursor


class Fixed(NamedTuple, Generic[AnyStr]):
    """A mended `text`, and its `changes`: a note with the code ``mended`` for each."""

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Mend miscounted sizes and stray line breaks in every record. Bytes keep their encoding.

    A corrupt record with no way to mend it, or with two, raises `CorruptedChessFileError`.

    >>> fix("SHAKKI1205072001PLR07M5MarkoKa4PLR10V5LauriRf1END00").text
    'SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00'
    """
    cursor = Cursor(text, encoding)
    texts = []
    changes: list[Diagnostic] = []
    errors: list[Diagnostic] = []
    for reading in read_collection(cursor, [grammar]):
        mended = _mend(reading)
        texts.append(mended.text)
        changes += mended.changes
        if not mended.changes:
            errors += errors_in(reading.diagnostics)
    if errors:
        raise CorruptedChessFileError(errors)

    whole = cursor.decoder.mark + "".join(texts)
    if isinstance(text, str):
        return Fixed(whole, tuple(changes))
    return Fixed(cursor.decoder.encode(whole), tuple(changes))


@dataclass
class Tally:
    """How many corrupt records were mended, and how many were left as they were."""

    mended: int = 0
    declined: int = 0


def fix_stream(
    cursor: Cursor,
    grammars: Sequence[Grammar],
    write: Callable[[bytes], object],
    report: Callable[[Iterable[Diagnostic]], object],
) -> Tally:
    """Copy a file to `write` in constant memory, mending the records that can be mended.

    `report` gets the changes to each of those, and the diagnostics of each of the others.
    """
    tally = Tally()
    for reading in read_collection(cursor, grammars):
        errors = errors_in(reading.diagnostics)
        if any(error.code == "too-large" for error in errors):
            # Reading may stop here, and then the copy would lack the rest of the file.
            raise CorruptedChessFileError(errors)
        text, changes = _mend(reading)
        report(changes or reading.diagnostics)
        if changes:
            tally.mended += 1
        elif errors:
            tally.declined += 1
        if reading.source.offset == 0:
            text = cursor.decoder.mark + text
        write(cursor.decoder.encode(text))
    return tally


def _mend(reading: Reading) -> Fixed[str]:
    source = reading.source
    notes = [Diagnostic("mended", edit.done, edit.span, "note") for edit in reading.edits]
    return Fixed(edited(source.text, reading.edits), source.locate(notes))
