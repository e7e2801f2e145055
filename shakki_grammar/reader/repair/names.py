"""Decides where a player's name ends, when its length may be stale.

Pieces follow the name with nothing between, so ``M5EeroKa4`` can be Eero with a king on a4, or
"EeroK" with a pawn there. The counts often tell which: if the size and the name length are both
one too large, the player was renamed.

Those guesses hold only for the format's own PLR. Under a user's, no name length is changed.
"""

import re

from ...combinators.running import parse_all
from ...spelling import Spelling
from ...syntax import MAX_NAME

# In the format's own PLR, the name comes after one letter of color and one digit of length.
NAME_START = 2

# No game has a pawn on the first or last rank, so the a1 of "Anna1" is probably part of the name.
_UNLIKELY_PAWN = re.compile("[a-h][18]")
_MISTYPED_PIECE = re.compile("[A-Z]?[A-Za-z][0-9]")
_HEAD_OR_BREAK = re.compile("[A-Z+][A-Z]{2}[0-9]|[\r\n]")
_ODD_ENDING = re.compile(r"(?:[A-Z][a-z]?[0-9]?|\W)\Z")
_PIECE_LETTERS = "KDTLRQBNP"
_LETTERED_PIECE = len("Ka4")

NEARLY = 3
"""How far off a size is after a slip in counting, or after one piece was added or removed."""


def name_lengths(data: str, growth: int, spelling: Spelling) -> list[int]:
    """List the name lengths that a person may have meant, the likeliest first.

    `growth` is how much longer the data is than its size says.
    """
    if not re.match(".[0-9]", data):
        return []
    stated = int(data[NAME_START - 1])
    text = data[NAME_START:]
    possible = [
        length
        for length in range(1, min(MAX_NAME, len(text)) + 1)
        if parse_all(spelling.parser, with_name_length(data, length)).status
    ]
    if not possible:
        return []
    likely = _likely(text, stated, growth, possible)
    # Dropping only the doubtful reading would leave a less likely one to be taken for certain.
    return [] if any(_swallows(text[stated:length]) for length in likely) else likely


def with_name_length(data: str, length: int) -> str:
    """Give a player's data with another digit for the length of the name."""
    return f"{data[: NAME_START - 1]}{length}{data[NAME_START:]}"


def is_the_only_reading(data: str, spelling: Spelling) -> bool:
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


def _swallows(gained: str) -> bool:
    """Tell whether what a name would gain is a mistyped piece, a chunk's head or a break."""
    return bool(_MISTYPED_PIECE.fullmatch(gained) or _HEAD_OR_BREAK.search(gained))


def _likely(text: str, stated: int, growth: int, possible: list[int]) -> list[int]:
    # Every longer name ends like a piece, or like a piece's letter.
    shortest = possible[0]
    renamed = stated + growth
    if shortest in (stated, renamed):
        return [shortest]

    if _UNLIKELY_PAWN.match(text, shortest):
        return [length for length in (stated, renamed) if length in possible][:1]
    if stated in possible:
        return _with_stated_possible(stated, shortest, growth)
    if renamed in possible and renamed - shortest < _LETTERED_PIECE:
        return [shortest, renamed]
    # Both the name and the pieces were edited, so the counts tell us nothing.
    return [] if _may_hide_a_piece(text, stated, shortest) else [shortest]


def _with_stated_possible(stated: int, shortest: int, growth: int) -> list[int]:
    """Choose between a name that really ends like a piece, and a shorter one that is new."""
    tail = stated - shortest
    if growth == 0 and tail == 1:
        # The counts fit, and a name may well end in a capital.
        return [stated]
    if abs(growth) > NEARLY and tail >= _LETTERED_PIECE:
        # More than one piece's worth was edited, and nobody is called "EeroDc7".
        return [shortest]
    return [stated, shortest]


def _may_hide_a_piece(text: str, stated: int, length: int) -> bool:
    """Tell whether growing the name to `length` may take a mistyped piece into it, as in Ha1."""
    gained = text[stated:length]
    if not gained:
        return False
    if _MISTYPED_PIECE.match(gained) or _ODD_ENDING.search(gained):
        return True
    following = text[length : length + 1]
    may_be_a_piece_letter = gained.upper() in _PIECE_LETTERS and following.islower()
    may_be_half_a_square = gained in "abcdefgh" and not following
    return len(gained) == 1 and (may_be_a_piece_letter or may_be_half_a_square or gained.isdigit())
