"""Decides where a player's name ends, when its length may be stale.

Pieces follow the name with nothing between, so ``M5EeroKa4`` can be Eero with a king on a4, or
"EeroK" with a pawn there. The counts often tell which: if the size and the name length are both
one too large, the player was renamed.

Those guesses hold only for the format's own PLR. Under a user's, no name length is changed.
"""

import re
import unicodedata

from ..combinators.running import parse_all
from ..dialects.spelling import Spelling
from ..pieces import Kind
from ..syntax import MAX_NAME
from .page import without_breaks

# In the format's own PLR, the name comes after one letter of color and one digit of length.
NAME_START = 2

_WORD = r"[^\W\d_]+"
# The number of "Player1" or "Team42" cannot be the rank of a pawn, even of a mistyped one.
_NUMBER = "(?<=[i-z])(?:1|[0-9]{2,})"
_NAME = re.compile(f"{_WORD}(?:[ .'’_-]+{_WORD})*(?:{_NUMBER})?")
# A capital so near the end of a word is the letter of a piece, as in "MarkoH" or "MarkoKel".
_ODD_CAPITAL = re.compile(r"(?:[^\WA-Z_][A-Z]|\w[A-Z][a-z]{1,2})[0-9]*\Z")

_PAWN = re.compile("[a-h][1-8]")
# No game has a pawn on the first or last rank, so the a1 of "Anna1" is probably part of the name.
_UNLIKELY_PAWN = re.compile("[a-h][18]")

NEARLY = 3
"""How far off a size is after a slip in counting, or after one piece was added or removed."""


def name_lengths(data: str, growth: int, spelling: Spelling) -> list[int]:
    """List the name lengths that a person may have meant, the likeliest first.

    `growth` is how much longer the data is than its size says.
    """
    is_wrapped = growth != 0 and data != without_breaks(data)
    if is_wrapped or not re.match(".[0-9]", data):
        return []
    stated = int(data[NAME_START - 1])
    text = data[NAME_START:]
    lengths = range(1, min(MAX_NAME, len(text)) + 1)
    parser = spelling.parser
    possible = [each for each in lengths if parse_all(parser, with_name_length(data, each)).status]
    likely = _likely(text, stated, growth, possible) if possible else []
    changed = [length for length in likely if length != stated]
    if all(_gives_a_name(length, text, stated, growth, spelling) for length in changed):
        return likely
    # Dropping only the doubtful length would leave another one to be taken for certain.
    return [stated, *changed] if stated in possible else []


def with_name_length(data: str, length: int) -> str:
    """Give a player's data with another digit for the length of the name."""
    return f"{data[: NAME_START - 1]}{length}{data[NAME_START:]}"


def has_a_sure_name(data: str, spelling: Spelling) -> bool:
    """Tell whether the data of a user's PLR parses, with a name that cannot have been misread.

    After a rename, an old length takes pieces into the name, or leaves some of the name as a piece.
    """
    outline = spelling.outline(data)
    if outline.name is None or outline.fault is not None:
        return False
    name = outline.name.span
    if _UNLIKELY_PAWN.match(data, name.end):
        return False
    # We put each ending of the name after the name too. If that parses, it may be no part of it.
    with_endings = [data[: name.end] + data[at:] for at in range(name.start + 1, name.end)]
    return not any(parse_all(spelling.parser, text).status for text in with_endings)


def _likely(text: str, stated: int, growth: int, possible: list[int]) -> list[int]:
    """Choose among the `possible` lengths: the stated, the shortest, and that of a rename."""
    # Every longer name ends like a piece, or like a piece's letter.
    shortest = possible[0]
    renamed = stated + growth
    if shortest in (stated, renamed):
        return [shortest]
    ends_in_a_capital = growth == 0 and stated == shortest + 1
    if stated in possible and (ends_in_a_capital or _UNLIKELY_PAWN.match(text, shortest)):
        return [stated]

    rivals = [each for each in possible if growth == 0 or not _UNLIKELY_PAWN.match(text, each)]
    # Nobody is called "EeroDc7", so only counts that nearly fit can speak for such a name.
    plausible = [each for each in rivals if each - shortest < len("Dc7")]
    is_stated_likely = stated in (rivals if abs(growth) <= NEARLY else plausible)
    likely = [stated, shortest] if is_stated_likely else [shortest]
    return [*likely, renamed] if renamed != stated and renamed in plausible else likely


def _gives_a_name(length: int, text: str, stated: int, growth: int, spelling: Spelling) -> bool:
    """Tell whether a new length gives what looks like a name, and so takes in no mistyped piece."""
    name = unicodedata.normalize("NFC", text[:length])
    if not _NAME.fullmatch(name) or _ODD_CAPITAL.search(name) or _UNLIKELY_PAWN.match(text, length):
        return False
    gained = text[stated:length].strip()
    king = spelling.letters[Kind.KING]
    if gained.upper().startswith(king) and king not in text[length:]:
        return False
    # One more letter may be part of a piece: the d of "Markoda4", or a file that lacks its rank.
    if len(gained) == 1 and _PAWN.match(text, length):
        is_of_the_piece = gained.upper() in (*spelling.letters.values(), "P", text[length].upper())
        return length == stated + growth and not (gained.isupper() or is_of_the_piece)
    return length == stated + growth or gained not in set("abcdefgh")
