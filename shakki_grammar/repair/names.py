"""Finds where a player's name may end, when its length may be stale.

Pieces follow the name with nothing between, so ``M5EeroKa4`` can be Eero with a king on a4, or
"EeroK" with a pawn there. Each place where the name could end is a *reading*. A reading gets points
for each edit that it implies, and for each unusual thing in it. It is plausible unless another
reading has at least two points fewer.

The points hold only for the format's own PLR. Under a user's, no name length is changed.
"""

import re
import unicodedata
from typing import NamedTuple

from ..combinators.results import parse_all
from ..frames import MAX_NAME
from ..grammar import FINNISH
from ..messages.spelling import Spelling
from ..pieces import FILES, RANKS, Kind
from .edits import without_breaks

# In the format's own PLR, the name comes after the color and the name's length.
LENGTH_START = len(FINNISH.white)
NAME_START = LENGTH_START + len(str(MAX_NAME))
_NAME_LENGTH = re.compile(f".{{{LENGTH_START}}}([0-9]{{{NAME_START - LENGTH_START}}})")

# We look a little past the longest legal name, since people do type names such as "Tietokone2".
_LONGEST_TYPED_NAME = 2 * MAX_NAME

_WORD = r"[^\W\d_]+"
_BETWEEN_WORDS = " .,'’_-"
# The number of "Player1" or "Team42" cannot be the rank of a pawn, even of a mistyped one.
_NUMBER = f"(?<=[a-z])(?<![{FILES}])(?:1|[0-9]{{2,}})"
_NAME = re.compile(f"{_WORD}(?:[{_BETWEEN_WORDS}]+{_WORD})*(?:{_NUMBER})?")
# A capital so near the end of a word is the letter of a piece, as in "MarkoH" or "MarkoKel".
_ODD_CAPITAL = re.compile(r"(?:[^\WA-Z_][A-Z]|\w[A-Z][a-z]{1,2})[0-9]*\Z")

_PAWN = re.compile(f"[{FILES}][{RANKS}]")
_HALF_A_PAWN = re.compile(f"[{FILES}{RANKS}]")
# This stands before a square: any one character, or the start of a move such as exd5.
_WRONG_LETTER = re.compile(f".|[{FILES}]x")
# No game has a pawn on the first or last rank, so the a1 of "Anna1" is probably part of the name.
_UNLIKELY_PAWN = re.compile(f"[{FILES}][{RANKS[0]}{RANKS[-1]}]")


def plausible_lengths(data: str, growth: int, spelling: Spelling) -> list[int]:
    """Return the name lengths that the user may have meant, the likeliest first.

    `growth` is how much longer the data is than its size says. Some of the lengths may be mistakes,
    which leave a mistyped piece or give too long a name. If all are, the list is empty.
    """
    found = _NAME_LENGTH.match(data)
    if found is None:
        return []
    stored = int(found[1])
    text = data[NAME_START:]
    lengths = range(1, min(_LONGEST_TYPED_NAME, len(text)) + 1)
    piece_starts = [at for at in lengths if _are_pieces(text[at:], data, spelling)]
    if not piece_starts:
        return []
    is_valid = growth == 0 and stored in piece_starts
    if data != without_breaks(data):
        # The line break is almost surely stray, so we do not stretch a name over it.
        return [stored] if is_valid or stored == piece_starts[0] else []
    if _are_pieces(text, data, spelling):
        # The name may have been deleted, and we do not make one of the pieces.
        return [stored] if is_valid else []
    king = spelling.letters[Kind.KING]
    return _EditedPlayer(text, stored, growth, piece_starts, king).plausible_lengths()


def _are_pieces(text: str, data: str, spelling: Spelling) -> bool:
    """Tell whether the player of `data` would parse with a name of one letter, and then `text`."""
    with_a_short_name = with_name_length(data[:NAME_START], 1) + "A"
    return parse_all(spelling.parser, with_a_short_name + text).status


class _EditedPlayer(NamedTuple):
    """A player's name and pieces as one `text`, and the evidence of where the name ends."""

    text: str
    stored: int  # the name length that the chunk has
    growth: int
    piece_starts: list[int]  # the offsets from which the rest of the text is valid pieces
    king: str

    def plausible_lengths(self) -> list[int]:
        points = {length: self._points(length) for length in self._lengths_to_weigh()}
        fewest = min(points.values())
        plausible = [length for length in points if points[length] <= fewest + 1]
        is_a_rename = self.stored + self.growth in plausible
        if self.stored in self.piece_starts and self.stored not in plausible and not is_a_rename:
            # Only a rename that explains the size is reason enough to drop a length that parses.
            plausible.append(self.stored)
        if not any(map(self._is_worth_offering, plausible)):
            return []
        return sorted(plausible, key=lambda length: points[length])

    def _is_worth_offering(self, length: int) -> bool:
        """Tell whether a length parses, and gives a likely name or one that a count points to."""
        if length not in self.piece_starts or length > MAX_NAME:
            return False
        is_counted = length in (self.stored, self.stored + self.growth)
        return is_counted or _looks_like_a_name(self._stem(length))

    def _stem(self, length: int) -> str:
        """Return a name without the end that it has taken from a piece, as in "Kone2"."""
        has_taken = length > self.piece_starts[0]
        return self.text[: length - 1].rstrip(_BETWEEN_WORDS) if has_taken else self.text[:length]

    def _lengths_to_weigh(self) -> list[int]:
        """Return the lengths that a count points to, and those that the text alone suggests."""
        shortest = self.piece_starts[0]
        lengths = [self.stored, shortest]
        # A new name may end like a square or a piece's letter, but nobody is renamed "EeroDc7".
        renamed = self.stored + self.growth
        if renamed <= shortest + len("c7"):
            lengths.append(renamed)
        first_pawn = _PAWN.match(self.text, shortest)
        if first_pawn and first_pawn.end() <= MAX_NAME:
            lengths.append(first_pawn.end())
        if shortest > 1 and self.text[: shortest + 1].isupper():
            # A name in capitals, such as "DAVID", often ends in a piece's letter.
            lengths.append(shortest + 1)
        # Past the first piece's file, a name could only end in the middle of a valid piece.
        before_a_typo = range(1, min(shortest + 1, self.piece_starts[-1]) + 1)
        return [each for each in lengths if each in self.piece_starts or each in before_a_typo]

    def _points(self, length: int) -> int:
        """Count what speaks against a name of this length. `docs/repair.md` has the table."""
        return (
            self._points_for_edits(length)
            + self._points_for_the_name(length)
            + self._points_for_the_pieces(length)
            + self._points_for_a_typo(length)
        )

    def _points_for_edits(self, length: int) -> int:
        """Count the edits that the user would have made: a rename, and changes to the pieces."""
        renames = 0 if length == self.stored else 1
        pieces_growth = self.growth - (length - self.stored)
        # A size that fits may have been put right by hand, so it says nothing about the pieces.
        if self.growth == 0 or pieces_growth == 0:
            return renames
        is_several_pieces = abs(pieces_growth) > len("Dc7") and length in self.piece_starts
        return renames + (2 if is_several_pieces else 1)

    def _points_for_the_name(self, length: int) -> int:
        shortest = self.piece_starts[0]
        # The name takes in a piece's letter for each capital, and a square for each digit.
        taken = self.text[shortest:length]
        points = sum(not character.islower() for character in taken)
        # An odd name such as "R2D2" is no surprise if the player may have had it all along.
        is_the_old_name = length == self.stored and not taken
        if not (is_the_old_name or _looks_like_a_name(self._stem(length))):
            points += 2
        return points

    def _points_for_the_pieces(self, length: int) -> int:
        pieces = self.text[length:]
        points = 0 if self.king in pieces.upper() else 1
        if length in self.piece_starts and _UNLIKELY_PAWN.match(pieces):
            points += 2
        return points

    def _points_for_a_typo(self, length: int) -> int:
        """Weigh the text between a name of this length and the first valid piece."""
        pieces_start = min(start for start in self.piece_starts if start >= length)
        typo = self.text[length:pieces_start]
        if not typo:
            return 0
        is_a_wrong_letter = _WRONG_LETTER.fullmatch(typo) and _PAWN.match(self.text, pieces_start)
        after_separators = typo.lstrip(" ,")
        if is_a_wrong_letter or _HALF_A_PAWN.fullmatch(typo) or not after_separators:
            return 1
        # A capital may start a piece, as in "Queend1". Other text is more likely part of the name.
        return 2 if after_separators[0].isupper() else 3


def _looks_like_a_name(text: str) -> bool:
    name = unicodedata.normalize("NFC", text)
    return bool(_NAME.fullmatch(name)) and not _ODD_CAPITAL.search(name)


def with_name_length(data: str, length: int) -> str:
    """Return a player's data with another length for the name."""
    digits = str(length).zfill(NAME_START - LENGTH_START)
    return data[:LENGTH_START] + digits + data[NAME_START:]


def has_a_sure_name(data: str, growth: int, spelling: Spelling) -> bool:
    """Tell whether the data of a user's PLR parses, with a name that cannot have been misread.

    After a rename, an old length takes pieces into the name, or leaves some of the name as a piece.
    """
    outline = spelling.outline(data)
    if outline.name is None or outline.error is not None:
        return False
    name = outline.name.span
    before, after = data[: name.end], data[name.end :]
    has_an_end_mark = not before.endswith(outline.name_text)
    if has_an_end_mark:
        return True
    if _UNLIKELY_PAWN.match(after):
        return False
    # We put each ending of the name after the name too. If that parses, it may be no part of it.
    other_texts = [before + data[at:] for at in range(name.start + 1, name.end)]
    # A letter or a square that the data has gained may be the end of a new name, as in "Kone2".
    if 0 < growth <= len("e2"):
        other_texts.append(before + after[growth:])
    return not any(parse_all(spelling.parser, text).status for text in other_texts)
