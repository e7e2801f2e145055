"""Interprets a PGN game's tags: the names, the date, the result, and the other tags to store."""

import datetime
import re
from collections.abc import Mapping

from ...boards.placement import write_placement
from ...pieces import Piece, Square
from ...plus_chunks import EPOCH, GivenDate, Pairs, State
from ...syntax import Date
from ..format import Details
from .words import RESULTS

ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
"""PGN's Seven Tag Roster in its order. Each tag has the value that means "unknown"."""

USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
"""The tags that affect the conversion. None of them may have two different values in a game."""

SPELLINGS = {name.lower(): name for name in (*ROSTER, *USED_TAGS, "PlyCount")}
"""The tags whose names may be in any letter case."""

VALID_NAME = re.compile("[A-Za-z0-9][A-Za-z0-9_]*")
"""The name of a tag in the standard's export format."""

_DATE = re.compile(r"([0-9]{4}|\?+)(?:[./-]([0-9]{1,2}|\?+)(?:[./-]([0-9]{1,2}|\?+))?)?")

STANDARD = ("", "?", "standard", "chess", "classical", "normal", "illegal", "fromposition")
CHESS960 = ("chess960", "fischerandom", "fischerrandom", "freestyle", "wild/fr")
# These "wild" games of the chess servers are standard chess from another starting position.
WILD = tuple(f"wild/{number}" for number in (*"012345678", "8a"))
VARIANTS = (*STANDARD, *CHESS960, *WILD)


def standard_name(name: str) -> str:
    """Return the name of a tag in the standard's letter case, if we know the tag."""
    return SPELLINGS.get(name.lower(), name)


def variant_key(name: str) -> str:
    """Return the name of a variant in lower case and without spaces."""
    return name.lower().replace(" ", "")


def standard_result(text: str) -> str:
    """Return a result in the standard's spelling. A nonstandard one, such as 0-0, is unchanged."""
    if not text.strip("? "):
        return "*"
    for standard, spellings in RESULTS.items():
        if re.fullmatch(spellings, text.strip()):
            return standard
    return text


def standard_date(text: str) -> str:
    """Return a date in the standard's spelling. A text that is not a date is unchanged."""
    parts = _date_parts(text)
    if parts is None:
        return text
    widths = zip(parts, (4, 2, 2), strict=True)
    return ".".join(str(part).zfill(width) if part else "?" * width for part, width in widths)


def is_standard_date(text: str) -> bool:
    """Return whether a text is a date with its year first. Some parts may be unknown."""
    return _date_parts(text) is not None


def _date_parts(text: str) -> tuple[int, int, int] | None:
    """Return the year, month and day, or `None` if the text is not a date. Unknown parts are 0."""
    found = _DATE.fullmatch(text.strip())
    if found is None:
        return None
    year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups("?"))
    return (year, month, day) if month <= 12 and day <= 31 else None


def parse_details(values: Mapping[str, str], given: Details) -> Details:
    """Return the names and the date from the tags. Anything unknown is taken from `given`."""

    def name(tag: str, default: str) -> str:
        return values[tag] if values.get(tag, "").strip("? ") else default

    year, month, day = _date_parts(values.get("Date", "")) or (0, 0, 0)
    date = Date(day or given.date.day, month or given.date.month, year or given.date.year)
    return Details(name("White", given.white), name("Black", given.black), date)


def tags_to_keep(
    values: Mapping[str, str], pieces: Mapping[Square, Piece], state: State, details: Details
) -> Pairs:
    """Return the tags to store. Those that the position and `details` determine are omitted."""
    kept = {name: value for name, value in values.items() if value != ROSTER.get(name)}
    for name in "Date", "SetUp":
        kept.pop(name, None)
    if "FEN" in kept and not differs_only_in_en_passant(kept["FEN"], pieces, state):
        del kept["FEN"]
    # The record itself stores the names. But it treats the names White and Black as unknown, so a
    # tag with such a name must be stored too.
    for name, in_the_record in ("White", details.white), ("Black", details.black):
        if in_the_record != name:
            kept.pop(name, None)
    roster = [(name, kept.pop(name)) for name in ROSTER if name in kept]
    return (*roster, *kept.items())


def differs_only_in_en_passant(fen: str, pieces: Mapping[Square, Piece], state: State) -> bool:
    """Return whether a FEN differs from this position in its en passant square, and nothing else.

    This happens when the FEN has an en passant square where no pawn can capture.
    """
    expected, actual = f"{write_placement(pieces)} {state}".split(" "), fen.split(" ")
    return expected != actual and expected[:3] + expected[4:] == actual[:3] + actual[4:]


def date_to_keep(values: Mapping[str, str], stored_as: Date | datetime.date) -> GivenDate | None:
    """Return the Date tag's text to store, or `None` if it adds nothing to the record's date."""
    text = values.get("Date", "?")
    date = Date(stored_as.day, stored_as.month, stored_as.year)
    is_unknown = "?" in text and not text.strip("?.")
    is_the_same = text == str(date).replace("-", ".") and date != EPOCH
    return None if is_unknown or is_the_same else GivenDate(date, text)
