"""Finds one record of a collection by its number, for `shakki edit`, in constant memory."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....diagnostics import Span, errors_in
from ....extension.grammars import Grammar
from ....reader import headers
from ....reader.reading import Reading
from ....reader.split import read_collection
from ....streams import Cursor
from ....streams.decoding import Decoder
from ...read_back import checksum_of, require_no_stop

# Even a damaged record has a player, or a version and a date. A title such as "CHESS960 games" has
# neither, although the reader takes it for a record.
_IN_A_RECORD = re.compile("(?i:PLR)[0-9]|[A-Z][0-9]{10}")


class Chosen(NamedTuple):
    """A record, and all that it takes to put another in its place."""

    reading: Reading
    text: str  # without what surrounds it
    in_bytes: Span  # where that text lies in the file
    decoder: Decoder
    others_have_bad_bytes: bool
    checksum_of_others: int


def choose_record(cursor: Cursor, number: int, grammars: Sequence[Grammar]) -> Chosen:
    """Read the whole file, and keep record `number`. The first is 1, and a corrupt one counts."""
    chosen = None
    count = 0
    checksum = 0
    bytes_before = 0
    others_have_bad_bytes = False
    for reading in read_collection(cursor, grammars):
        errors = errors_in(reading.diagnostics)
        require_no_stop(reading)
        # A file with nothing like a record in it has its whole text for one.
        is_all_there_is = reading.source.offset == 0 and not cursor.peek(1)
        is_corrupt = errors and (is_all_there_is or _IN_A_RECORD.search(reading.source.text))
        if reading.game or is_corrupt:
            count += 1
            chosen = reading if count == number else chosen
        if chosen is None:
            bytes_before += len(cursor.decoder.encode(reading.source.text))
        checksum += checksum_of(reading.game)
        if reading is not chosen and reading.source.bad_byte():
            others_have_bad_bytes = True
    if chosen is None:
        raise LookupError(f"{cursor.name} has no record {number}; its last is record {count}")

    text = _record_in(chosen)
    before = chosen.source.text[: chosen.source.text.index(text)]
    if chosen.source.bad_byte(start=len(before + text)):
        others_have_bad_bytes = True
    start = bytes_before + len(cursor.decoder.encode(cursor.mark + before))
    end = start + len(cursor.decoder.encode(text))
    others = checksum - checksum_of(chosen.game)
    return Chosen(chosen, text, Span(start, end), cursor.decoder, others_have_bad_bytes, others)


def _record_in(reading: Reading) -> str:
    """Cut the record out of a reading's text."""
    if reading.game is None:
        return reading.source.text.strip(headers.GAP)
    span = reading.game.tree.span
    return reading.source.text[span.start : span.end]
