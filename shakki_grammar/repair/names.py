"""Finds where a player's name may end, when the stored name length may be stale.

The pieces follow the name with no separator. So ``M5EeroKa4`` can mean "Eero" with a king on a4, or
"EeroK" with a pawn on a4.

Each name length that is tried gets penalty points, both for the edits that the user would have had
to make and for anything unusual in the result. A length is *plausible* unless another length has at
least two points fewer. In ``PLR10M5EeroKa4``, "Eero" gets 1 point and "EeroK" gets 3, so the record
is repaired as a rename to "Eero".

The points have a limit: a new name that ends in a whole piece, such as "MarkoDh8", is read as a
name and a piece. The same can happen to a new name that ends in a part of a piece, such as "AinoL",
if that player's pieces were edited too.

The points apply only to the built-in ``plr-data`` rule. If a user's grammar replaces any part of
that rule, repair never changes a name length, and `has_unambiguous_name` is used instead.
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

# In the built-in PLR chunk, the name comes after the color and the name length.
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
# A capital letter this close to the end of a word is probably the letter of a piece, as in "MarkoH"
# or "MarkoKel".
_STRAY_CAPITAL = re.compile(r"(?:[^\WA-Z_][A-Z]|\w[A-Z][a-z]{1,2})[0-9]*\Z")

_PAWN = re.compile(f"[{FILES}][{RANKS}]")
_HALF_A_PAWN = re.compile(f"[{FILES}{RANKS}]")
# Text that may be typed by mistake before a square: any one character, or the start of a move such
# as exd5.
_WRONG_LETTER = re.compile(f".|[{FILES}]x")
# No game has a pawn on the first or last rank, so the a1 of "Anna1" is probably part of the name.
_UNLIKELY_PAWN = re.compile(f"[{FILES}][{RANKS[0]}{RANKS[-1]}]")


def plausible_lengths(data: str, growth: int, spelling: Spelling) -> list[int]:
    """Return the name lengths that the user may have meant, the most likely first.

    `growth` is the length of the data minus its declared size. Some of the returned lengths may be
    invalid, because they leave a mistyped piece or make the name too long. The list is empty if no
    length is worth offering.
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
        # The line break is almost certainly stray, so we do not extend a name over it.
        return [stored] if is_valid or stored == piece_starts[0] else []
    if _are_pieces(text, data, spelling):
        # All the text after the name length is pieces, so the name may have been deleted. We do not
        # repair this player, because that would turn pieces into a name.
        return [stored] if is_valid else []
    king = spelling.letters[Kind.KING]
    return _EditedPlayer(text, stored, growth, piece_starts, king).plausible_lengths()


def _are_pieces(text: str, data: str, spelling: Spelling) -> bool:
    """Return whether `text` parses as the pieces of the player whose data is `data`.

    The test parses that player with a one-letter name followed by `text`.
    """
    with_a_short_name = with_name_length(data[:NAME_START], 1) + "A"
    return parse_all(spelling.parser, with_a_short_name + text).status


class _EditedPlayer(NamedTuple):
    """A player's name and pieces as one `text`, and the evidence of where the name ends."""

    text: str
    stored: int  # the name length that is written in the chunk
    growth: int
    piece_starts: list[int]  # the offsets from which the rest of the text is valid pieces
    king: str

    def plausible_lengths(self) -> list[int]:
        points = {length: self._points(length) for length in self._lengths_to_try()}
        fewest = min(points.values())
        plausible = [length for length in points if points[length] <= fewest + 1]
        is_a_rename = self.stored + self.growth in plausible
        if self.stored in self.piece_starts and self.stored not in plausible and not is_a_rename:
            # A stored length that parses stays plausible whatever its points are, unless a rename
            # explains the change in size.
            plausible.append(self.stored)
        if not any(map(self._is_worth_offering, plausible)):
            return []
        return sorted(plausible, key=lambda length: points[length])

    def _is_worth_offering(self, length: int) -> bool:
        """Return whether a name of this length is valid and there is a reason to suggest it.

        The reason is that the stored length or the change in size implies this length, or that the
        result looks like a name.
        """
        if length not in self.piece_starts or length > MAX_NAME:
            return False
        is_implied = length in (self.stored, self.stored + self.growth)
        return is_implied or _looks_like_a_name(self._strip_piece_ending(length))

    def _strip_piece_ending(self, length: int) -> str:
        """Return the name without a last character that may be a piece's, like the 2 of "Kone2"."""
        includes_a_piece = length > self.piece_starts[0]
        return (
            self.text[: length - 1].rstrip(_BETWEEN_WORDS)
            if includes_a_piece
            else self.text[:length]
        )

    def _lengths_to_try(self) -> list[int]:
        """Return the name lengths to try.

        - The stored name length.
        - The length of the *shortest name*, which is the name that leaves the most pieces.
        - The length that explains the change in size, as it would after a rename.
        - The shortest name plus the pawn after it, as in "Kone2".
        - For a name in capitals, the shortest name plus one letter. A name such as "DAVID" often
          ends in the letter of a piece.
        """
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
            lengths.append(shortest + 1)
        # Past the first piece's file, a name could only end in the middle of a valid piece.
        before_a_typo = range(1, min(shortest + 1, self.piece_starts[-1]) + 1)
        return [each for each in lengths if each in self.piece_starts or each in before_a_typo]

    def _points(self, length: int) -> int:
        """Return the penalty points for a name of this length. Fewer points mean more likely."""
        return (
            self._points_for_edits(length)
            + self._points_for_the_name(length)
            + self._points_for_the_pieces(length)
            + self._points_for_a_typo(length)
        )

    def _points_for_edits(self, length: int) -> int:
        """Return the points for the edits that the user would have made.

        A changed name length costs 1 point. If the name does not explain the whole change in size,
        the pieces were edited too. That costs 1 point, or 2 if it takes several pieces.
        """
        renames = 0 if length == self.stored else 1
        pieces_growth = self.growth - (length - self.stored)
        # A correct size may have been updated by hand, so it says nothing about the pieces.
        if self.growth == 0 or pieces_growth == 0:
            return renames
        is_several_pieces = abs(pieces_growth) > len("Dc7") and length in self.piece_starts
        return renames + (2 if is_several_pieces else 1)

    def _points_for_the_name(self, length: int) -> int:
        """Return the points for an unusual name.

        Each piece letter ("EeroK") or square ("Kone2") that the name includes beyond the shortest
        name costs 1 point. A new name that fails `_looks_like_a_name` costs 2 points.
        """
        shortest = self.piece_starts[0]
        # Each capital is the letter of a piece, and each digit is the end of a square.
        taken = self.text[shortest:length]
        points = sum(not character.islower() for character in taken)
        # An unusual name such as "R2D2" costs nothing if it may be the player's original name.
        is_the_old_name = length == self.stored and not taken
        if not (is_the_old_name or _looks_like_a_name(self._strip_piece_ending(length))):
            points += 2
        return points

    def _points_for_the_pieces(self, length: int) -> int:
        """Return 1 point for having no king, plus 2 if the first piece is a pawn on rank 1 or 8."""
        pieces = self.text[length:]
        points = 0 if self.king in pieces.upper() else 1
        if length in self.piece_starts and _UNLIKELY_PAWN.match(pieces):
            points += 2
        return points

    def _points_for_a_typo(self, length: int) -> int:
        """Return the points for any text between the name and the first valid piece.

        Half of a pawn's square, a wrong piece letter or a separator costs 1 point. Other text costs
        2 points if it starts with a capital letter, and 3 points if it does not.
        """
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
    """Return whether the text is one or more words, with an optional number such as 1 or 42.

    "Marko," and "R2D2" do not pass. Neither does a name that ends in a stray capital, as "MarkoH"
    does.
    """
    name = unicodedata.normalize("NFC", text)
    return bool(_NAME.fullmatch(name)) and not _STRAY_CAPITAL.search(name)


def with_name_length(data: str, length: int) -> str:
    """Return a copy of a player's data in which the name length is `length`."""
    digits = str(length).zfill(NAME_START - LENGTH_START)
    return data[:LENGTH_START] + digits + data[NAME_START:]


def has_unambiguous_name(data: str, growth: int, spelling: Spelling) -> bool:
    """Return whether a player parses with a user's grammar, and its name cannot be misread.

    Only then may the player's size be repaired. After a rename, the old name length either makes
    pieces a part of the name or turns the end of the name into a piece.

    A name that has an end marker cannot be misread. Any other name can be misread in these cases:

    - A pawn on rank 1 or 8 comes directly after it.
    - It ends in text that could also come after a name.
    - The data has grown by exactly the letter or the square that comes after it.
    """
    outline = spelling.outline(data)
    if outline.name is None or outline.error is not None:
        return False
    name = outline.name.span
    before, after = data[: name.end], data[name.end :]
    has_an_end_marker = not before.endswith(outline.name_text)
    if has_an_end_marker:
        return True
    if _UNLIKELY_PAWN.match(after):
        return False
    # Try each suffix of the name after the name as well. If that parses, the suffix may not belong
    # to the name.
    other_texts = [before + data[at:] for at in range(name.start + 1, name.end)]
    # A letter or a square that the data has gained may be the end of a new name, as in "Kone2".
    if 0 < growth <= len("e2"):
        other_texts.append(before + after[growth:])
    return not any(parse_all(spelling.parser, text).status for text in other_texts)
