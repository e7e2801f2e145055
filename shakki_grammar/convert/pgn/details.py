"""What a PGN game's tags mean to a record: its names, its date, its result, and the rest."""

import datetime
import re
from collections.abc import Mapping

from ...boards.placement import write_placement
from ...diagnostics import Diagnostic
from ...pieces import Piece, Square
from ...plus_chunks import EPOCH, GivenDate, Pairs, State, unescaped
from ...syntax import Date
from ..kept import ROSTER, Kept
from ..losses import OnLoss
from ..position import Details
from ..reading import Fault
from .syntax import CODE, GameText, Token

# We act on these, so they may come only once. Their letter case is free.
_USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
SPELLINGS = {name.lower(): name for name in (*ROSTER, *_USED_TAGS, "PlyCount")}
VALID_NAME = re.compile("[A-Za-z0-9][A-Za-z0-9_]*")
"""The name of a tag in the standard's export format."""
_LINE_BREAKS = re.compile(r"[\r\n]+")
_DATE = re.compile(r"([0-9]{4}|\?+)(?:[./-]([0-9]{1,2}|\?+)(?:[./-]([0-9]{1,2}|\?+))?)?")

STANDARD = ("", "?", "standard", "chess", "classical", "normal", "illegal", "fromposition")
CHESS960 = ("chess960", "fischerandom", "fischerrandom", "freestyle", "wild/fr")
# These "wild" games of the chess servers are standard chess from another starting position.
WILD = tuple(f"wild/{number}" for number in (*"012345678", "8a"))
VARIANTS = (*STANDARD, *CHESS960, *WILD)


def by_name(found: GameText, on_loss: OnLoss) -> dict[str, Token]:
    """Give the value of each tag, as it is written."""
    tags: dict[str, Token] = {}
    for name, value in found.tags:
        if value.kind == "bad_tag":
            continue
        name = SPELLINGS.get(name.lower(), name)
        if name in tags and tags[name].text != value.text:
            if name in _USED_TAGS:
                raise Fault(Diagnostic(CODE, f"this game has a second {name} tag", value.span))
            on_loss("of a PGN tag that comes twice, the first is left out")
        tags[name] = value
    return tags


def variant_of(tags: Mapping[str, Token]) -> str:
    """Return the name of the game's variant, as `variant_key` spells it."""
    return variant_key(tags["Variant"].text) if "Variant" in tags else ""


def variant_key(name: str) -> str:
    """Return the name of a variant in lower case and without spaces."""
    return name.lower().replace(" ", "")


def values_of(tags: Mapping[str, Token]) -> dict[str, str]:
    """Give the text that each tag stands for."""
    return {name: on_one_line(unescaped(value.text)) for name, value in tags.items()}


def on_one_line(text: str) -> str:
    """Put a space in the place of each line break, since PGN's lines are only its layout."""
    return _LINE_BREAKS.sub(" ", text)


def details_of(values: Mapping[str, str], given: Details) -> Details:
    """Give the names and the date. `given` fills in for what the tags do not say."""

    def name(tag: str, otherwise: str) -> str:
        return values[tag] if values.get(tag, "").strip("? ") else otherwise

    year, month, day = _date_parts(values.get("Date", "")) or (0, 0, 0)
    date = Date(day or given.date.day, month or given.date.month, year or given.date.year)
    return Details(name("White", given.white), name("Black", given.black), date)


def _date_parts(text: str) -> tuple[int, int, int] | None:
    """Read the year, month and day, if the text is a date. A part that is not known is 0."""
    found = _DATE.fullmatch(text.strip())
    if found is None:
        return None
    year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups("?"))
    return (year, month, day) if month <= 12 and day <= 31 else None


def standard_date(text: str) -> str:
    """Spell a date as the standard does. A text that we cannot read as one stays as it is."""
    parts = _date_parts(text)
    if parts is None:
        return text
    widths = zip(parts, (4, 2, 2), strict=True)
    return ".".join(str(part).zfill(width) if part else "?" * width for part, width in widths)


def kept_of(
    values: Mapping[str, str], pieces: Mapping[Square, Piece], state: State, details: Details
) -> Kept:
    """Give what the tags say beyond the position and the `details`."""
    others = dict(values)
    if "FEN" in values and not has_an_idle_square(values["FEN"], pieces, state):
        del others["FEN"]
    return Kept(tags=_tags_to_keep(others, details), date=date_to_keep(values, details.date))


def has_an_idle_square(fen: str, pieces: Mapping[Square, Piece], state: State) -> bool:
    """Tell whether a FEN is this position, with an en passant square where no capture is legal."""
    ours, theirs = f"{write_placement(pieces)} {state}".split(" "), fen.split(" ")
    return ours != theirs and ours[:3] + ours[4:] == theirs[:3] + theirs[4:]


def date_to_keep(values: Mapping[str, str], stored_as: Date | datetime.date) -> GivenDate | None:
    """Keep the source's own words for a date, unless the record's date says just the same."""
    text = values.get("Date", "?")
    date = Date(stored_as.day, stored_as.month, stored_as.year)
    is_unknown = "?" in text and not text.strip("?.")
    is_the_same = text == str(date).replace("-", ".") and date != EPOCH
    return None if is_unknown or is_the_same else GivenDate(date, text)


def _tags_to_keep(values: Mapping[str, str], details: Details) -> Pairs:
    """Keep each tag that we could not write again from the rest of the record."""
    kept = {name: value for name, value in values.items() if value != ROSTER.get(name)}
    for name in "Date", "SetUp":
        kept.pop(name, None)
    # A name is in the record itself, unless it is one that we take for no name.
    for name, in_the_record in ("White", details.white), ("Black", details.black):
        if in_the_record != name:
            kept.pop(name, None)
    roster = [(name, kept.pop(name)) for name in ROSTER if name in kept]
    return (*roster, *kept.items())
