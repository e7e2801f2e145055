"""Finds one record of a collection by its number, for `shakki edit`, in constant memory."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ....diagnostics import Span, errors_in
from ....extension.grammars import Grammar
from ....frames import END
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
    is_windows_1252: bool
    checksum_of_others: int


def choose_record(cursor: Cursor, number: int, grammars: Sequence[Grammar]) -> Chosen:
    """Read the whole file, and keep record `number`. The first is 1, and a corrupt one counts."""
    chosen = None
    count = 0
    checksum = 0
    bytes_before = 0
    any_is_guessed = False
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
            bytes_before += len(cursor.decoder.encode(reading.source.as_saved))
        checksum += checksum_of(reading.game)
        any_is_guessed |= _is_windows_1252(reading)
    if chosen is None:
        raise LookupError(f"{cursor.name} has no record {number}; its last is record {count}")

    source = chosen.source
    saved = _record_in(source.as_saved, chosen)
    before = source.as_saved[: source.as_saved.index(saved)]
    start = bytes_before + len(cursor.decoder.encode(cursor.mark + before))
    end = start + len(cursor.decoder.encode(saved))
    # A record of plain ASCII takes the encoding of the rest of its file.
    is_guessed = any_is_guessed if source.text.isascii() else _is_windows_1252(chosen)
    text = _record_in(source.text, chosen) if is_guessed else saved
    others = checksum - checksum_of(chosen.game)
    return Chosen(chosen, text, Span(start, end), cursor.decoder, is_guessed, others)


def _is_windows_1252(reading: Reading) -> bool:
    source = reading.source
    is_damaged_utf_8 = reading.game is None and source.is_mixed(len(source.text))
    return source.text != source.as_saved and not is_damaged_utf_8


def _record_in(text: str, reading: Reading) -> str:
    """Cut the record out of a reading's text, or out of that text as it was saved."""
    if reading.game is None:
        return text.strip(headers.GAP)
    # The two texts may differ in length, but they have the same END00s.
    tree = reading.game.tree
    count = tree.source.count(END, 0, tree.span.end)
    return END.join(text[tree.span.start :].split(END)[:count]) + END
