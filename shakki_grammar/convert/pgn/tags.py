"""What a PGN game's tags mean to a record: its names, its date, its result, and the rest."""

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
"""PGN's seven tags in their order, each with the value that means that it is not known."""

USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
"""The tags that we act on, and that may therefore come only once."""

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
    """Spell a result as the standard does. One that it does not have, such as 0-0, stays."""
    if not text.strip("? "):
        return "*"
    for standard, spellings in RESULTS.items():
        if re.fullmatch(spellings, text.strip()):
            return standard
    return text


def standard_date(text: str) -> str:
    """Spell a date as the standard does. A text that we cannot read as one stays as it is."""
    parts = _date_parts(text)
    if parts is None:
        return text
    widths = zip(parts, (4, 2, 2), strict=True)
    return ".".join(str(part).zfill(width) if part else "?" * width for part, width in widths)


def _date_parts(text: str) -> tuple[int, int, int] | None:
    """Read the year, month and day, if the text is a date. A part that is not known is 0."""
    found = _DATE.fullmatch(text.strip())
    if found is None:
        return None
    year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups("?"))
    return (year, month, day) if month <= 12 and day <= 31 else None


def parse_details(values: Mapping[str, str], given: Details) -> Details:
    """Return the names and the date. `given` fills in for what the tags do not say."""

    def name(tag: str, otherwise: str) -> str:
        return values[tag] if values.get(tag, "").strip("? ") else otherwise

    year, month, day = _date_parts(values.get("Date", "")) or (0, 0, 0)
    date = Date(day or given.date.day, month or given.date.month, year or given.date.year)
    return Details(name("White", given.white), name("Black", given.black), date)


def tags_to_keep(
    values: Mapping[str, str], pieces: Mapping[Square, Piece], state: State, details: Details
) -> Pairs:
    """Return the tags that we could not write again from the position and the `details`."""
    kept = {name: value for name, value in values.items() if value != ROSTER.get(name)}
    for name in "Date", "SetUp":
        kept.pop(name, None)
    if "FEN" in kept and not adds_only_en_passant(kept["FEN"], pieces, state):
        del kept["FEN"]
    # A name is in the record itself, unless it is one that we take for no name.
    for name, in_the_record in ("White", details.white), ("Black", details.black):
        if in_the_record != name:
            kept.pop(name, None)
    roster = [(name, kept.pop(name)) for name in ROSTER if name in kept]
    return (*roster, *kept.items())


def adds_only_en_passant(fen: str, pieces: Mapping[Square, Piece], state: State) -> bool:
    """Return whether a FEN is this position, but for an en passant square that no pawn can use."""
    ours, theirs = f"{write_placement(pieces)} {state}".split(" "), fen.split(" ")
    return ours != theirs and ours[:3] + ours[4:] == theirs[:3] + theirs[4:]


def date_to_keep(values: Mapping[str, str], stored_as: Date | datetime.date) -> GivenDate | None:
    """Return the source's own words for a date, unless the record's date says just the same."""
    text = values.get("Date", "?")
    date = Date(stored_as.day, stored_as.month, stored_as.year)
    is_unknown = "?" in text and not text.strip("?.")
    is_the_same = text == str(date).replace("-", ".") and date != EPOCH
    return None if is_unknown or is_the_same else GivenDate(date, text)
