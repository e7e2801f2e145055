"""Finds one record of a collection by its number, for `shakki edit`, in constant memory."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..diagnostics import FormatError, Span, errors_in
from ..extension import Grammar
from ..streams import Cursor
from ..streams.decoding import Decoder
from ..streams.guessing import as_escapes
from . import headers
from .read_back import checksum_of
from .reading import Reading
from .split import read_collection

# Even a damaged record has a player, or a version and a date. A title such as "CHESS960 games" has
# neither, although the reader takes it for a record.
_IN_A_RECORD = re.compile("(?i:PLR)[0-9]|[A-Z][0-9]{10}")


class Chosen(NamedTuple):
    """A record, and all that it takes to put another in its place."""

    reading: Reading
    text: str  # without what surrounds it
    in_bytes: Span  # where that text lies in the file
    decoder: Decoder
    is_windows_1252: bool
    checksum_of_others: int


def choose(cursor: Cursor, number: int, grammars: Sequence[Grammar]) -> Chosen:
    """Read the whole file, and keep record `number`. The first is 1, and a corrupt one counts."""
    chosen = None
    count = 0
    checksum = 0
    bytes_before = 0
    any_is_guessed = False
    for reading in read_collection(cursor, grammars):
        errors = errors_in(reading.diagnostics)
        if any(error.code == "too-large" for error in errors):
            # Reading may stop here, and then we could not check the rest of the file.
            raise FormatError(errors)
        # A file with nothing like a record in it has its whole text for one.
        is_all_there_is = reading.source.offset == 0 and not cursor.peek(1)
        is_corrupt = errors and (is_all_there_is or _IN_A_RECORD.search(reading.source.text))
        if reading.game or is_corrupt:
            count += 1
            chosen = reading if count == number else chosen
        if chosen is None:
            bytes_before += _byte_count(reading, len(reading.source.text), cursor.decoder)
        checksum += checksum_of(reading.game)
        any_is_guessed |= bool(reading.source.guessed)
    if chosen is None:
        raise LookupError(f"{cursor.name} has no record {number}; its last is record {count}")

    span = _span_of(chosen)
    bytes_before += len(cursor.decoder.encode(cursor.decoder.mark))
    start = bytes_before + _byte_count(chosen, span.start, cursor.decoder)
    end = bytes_before + _byte_count(chosen, span.end, cursor.decoder)
    # A record of plain ASCII takes the encoding of the rest of its file.
    source = chosen.source
    is_guessed = any_is_guessed if source.text.isascii() else bool(source.guessed)
    text = source.text[span.start : span.end]
    others = checksum - checksum_of(chosen.game)
    return Chosen(chosen, text, Span(start, end), cursor.decoder, is_guessed, others)


def _span_of(reading: Reading) -> Span:
    if reading.game:
        return reading.game.tree.span
    text = reading.source.text
    return Span(len(text) - len(text.lstrip(headers.GAP)), len(text.rstrip(headers.GAP)))


def _byte_count(reading: Reading, length: int, decoder: Decoder) -> int:
    """Count the bytes that the first `length` characters of a reading have in the file."""
    text = as_escapes(reading.source.text, reading.source.guessed)
    return len(decoder.encode(text[:length]))
