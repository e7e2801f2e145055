"""Tells whether a new copy of a file holds the games that were meant, before it replaces the file.

A record that is right on its own may read otherwise as bytes, or among its neighbors. A file may
have any number of games, so we compare a sum of their hashes and not the games.
"""

from collections.abc import Sequence
from typing import IO

from ..diagnostics import FormatError, errors_in
from ..extension.grammars import Grammar
from ..game import Game
from ..reader.headers import GAP
from ..reader.reading import Reading
from ..reader.record import read_record
from ..reader.split import read_collection
from ..repair.edits import edited
from ..streams import Cursor
from ..writer import write_record
from .console import Console
from .progress import with_progress


def checksum_of(game: Game | None) -> int:
    """Return what one record adds to the checksum of its file. A corrupt one adds nothing."""
    return hash(write_record(game.tree)) if game else 0


def require_no_stop(reading: Reading) -> None:
    """Raise at a record that is too large. Reading may stop there, and a copy would end too."""
    if any(each.code == "too-large" for each in reading.diagnostics):
        raise FormatError(errors_in(reading.diagnostics))


def reads_back(
    copy: IO[bytes],
    checksum: int,
    encoding: str | None,
    grammars: Sequence[Grammar],
    console: Console | None = None,
) -> bool:
    """Tell whether the games of `copy`, from its start, add up to `checksum`.

    A `console` is shown how far the reading has come.
    """
    copy.seek(0)
    cursor = Cursor(copy, encoding)
    readings = read_collection(cursor, grammars)
    if console:
        readings = with_progress(readings, cursor, console, "reading back: ")
    try:
        return checksum == sum(checksum_of(reading.game) for reading in readings)
    except FormatError:
        return False


def read_repaired(reading: Reading) -> Reading:
    """Read a record as it is after its edits, if it has any."""
    if not reading.edits:
        return reading
    text = edited(reading.source.text, reading.edits)
    source = reading.source._replace(text=text)
    record = source._replace(text=text.rstrip(GAP))
    return read_record(record, reading.grammar)._replace(source=source)
