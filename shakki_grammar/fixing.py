"""Mends a whole file, and keeps every character that is not mended.

`reader.repair` finds the edits for one record. This module applies them to each record of a file.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import AnyStr, Generic, NamedTuple

from .diagnostics import CorruptedChessFileError, Diagnostic, errors_in
from .extension import SHAKKI, Grammar, require_grammar
from .reader.headers import GAP
from .reader.read_back import checksum_of
from .reader.reading import Reading, edited
from .reader.record import read_record
from .reader.split import read_collection
from .streams import Cursor
from .streams.decoding import Decoder
from .streams.guessing import as_escapes


class Fixed(NamedTuple, Generic[AnyStr]):
    """A mended `text`, and its `changes`: a note with the code ``mended`` for each."""

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Mend stale counts and stray line breaks in every record. Bytes keep their encoding.

    A corrupt record with no way to mend it, or with two, raises `CorruptedChessFileError`.

    >>> fix("SHAKKI1205072001PLR07M5MarkoKa4PLR10V5LauriRf1END00").text
    'SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00'
    """
    require_grammar(grammar)
    cursor = Cursor(text, encoding)
    texts = []
    changes: list[Diagnostic] = []
    errors: list[Diagnostic] = []
    for reading in read_collection(cursor, [grammar]):
        mended = mend(reading)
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
    """How many corrupt records were mended or left as they were, and the copy's checksum."""

    mended: int = 0
    declined: int = 0
    checksum: int = 0

    @property
    def is_worth_printing(self) -> bool:
        """Whether the copy is sound, or at least better than the original."""
        return self.mended > 0 or self.declined == 0


def fix_stream(
    readings: Iterable[Reading],
    decoder: Decoder,
    write: Callable[[bytes], object],
    report: Callable[[Iterable[Diagnostic]], object],
    tally: Tally,
) -> None:
    """Copy a file to `write` in constant memory, mending the records that can be mended.

    `report` gets the changes to each record, and the diagnostics that it then still has.
    """
    for reading in readings:
        errors = errors_in(reading.diagnostics)
        if any(error.code == "too-large" for error in errors):
            # Reading may stop here, and then the copy would lack the rest of the file.
            raise CorruptedChessFileError(errors)
        text, changes = mend(reading)
        mended = read_mended(reading)
        report([*changes, *mended.diagnostics])
        tally.checksum += checksum_of(mended.game)
        if changes:
            tally.mended += 1
        elif errors:
            tally.declined += 1
        if reading.source.offset == 0:
            text = decoder.mark + text
        write(decoder.encode(text))


def mend(reading: Reading) -> Fixed[str]:
    """Apply the reading's edits. Guessed characters become escapes, to get their bytes back."""
    source = reading.source
    help = "the record is not UTF-8, so it was counted as Windows-1252" if source.guessed else None
    notes = [Diagnostic("mended", edit.done, edit.span, "note", help) for edit in reading.edits]
    text = as_escapes(source.text, source.guessed)
    return Fixed(edited(text, reading.edits), source.locate(notes))


def read_mended(reading: Reading) -> Reading:
    """Read a record as it is after its edits, if it has any."""
    if not reading.edits:
        return reading
    text = edited(reading.source.text, reading.edits)
    # The notes on the changes have already told of a guessed encoding.
    source = reading.source._replace(text=text, guessed=())
    record = source._replace(text=text.rstrip(GAP))
    return read_record(record, reading.grammar)._replace(source=source)
