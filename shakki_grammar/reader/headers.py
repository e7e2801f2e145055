"""Finds where records start, without parsing them or relying on their sizes.

The patterns are built from the dialects and from `frames`. They only propose where to split a file,
and it is still the grammar that accepts a record. `docs/collections.md` has the rules.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from .. import frames
from ..extension.grammars import Grammar
from ..extension.overrides import ENGLISH, any_magic, header_pattern
from ..frames import DATE_WIDTH, USUAL_HEADER
from ..grammar import AFTER_RECORD, BEFORE_RECORD, FINNISH
from ..syntax import Dialect

GAP = BEFORE_RECORD + AFTER_RECORD
"""What may lie between two records, when files have been joined."""

_END = re.escape(frames.END)
_NOT_A_GAP = re.compile(f"[^{GAP}]")
# Someone may have put each chunk on a line of its own.
_NEXT_CHUNK = re.compile(f"[\r\n]*(?:{USUAL_HEADER}|{_END})")


def record_start(text: str) -> int:
    """Skip the white space and byte order marks that may stand before a header."""
    return len(text) - len(text.lstrip(BEFORE_RECORD))


def grammar_at(text: str, at: int, grammars: Sequence[Grammar]) -> Grammar:
    """Choose the grammar whose header is at `at`. The first one explains any other header."""
    chosen, longest = grammars[0], 0
    for grammar in grammars:
        magic = grammar.dialect.magic
        # One magic word may be the start of another.
        if len(magic) > longest and text.startswith(magic, at):
            chosen, longest = grammar, len(magic)
    return chosen


@cache
def header_finder(*dialects: Dialect) -> "HeaderFinder":
    """Return the finder for these dialects and our own two."""
    return HeaderFinder([FINNISH, ENGLISH, *dialects])


class HeaderFinder:
    """Finds the headers of some dialects, whole or damaged."""

    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self._words = sorted({dialect.magic for dialect in dialects})
        self._version_widths = [dialect.version_digits for dialect in dialects]
        self.width = max(len(dialect.magic) + dialect.version_digits for dialect in dialects)
        self.header = header_pattern(*self._words)

    def next_line(self, text: str, start: int = 0) -> int | None:
        """Find the line break before the next line that starts with a header."""
        found = re.compile(f"\r?[\r\n][\ufeff \t]*{self.header.pattern}").search(text, start)
        return found.start() if found else None

    def after_valid(self, text: str, end: int = 0) -> int | None:
        """Find the next record, when another has come to its end marker at `end`."""
        after = _skip_gap(text, end)
        if after == len(text):
            return None
        if self._starts_record(text, after):
            return after
        # Other text follows the record.
        return self._search(text, end, end)

    def after_corrupt(self, text: str, start: int) -> int | None:
        """Find the record after the one at `start`, whose sizes do not lead to an end marker."""
        return self._search(text, start, start + self.width)

    def _search(self, text: str, start: int, after_own_header: int) -> int | None:
        """Find the first record by any of three signs. Each is looked for only before the last."""
        # A line that starts with a header.
        first = self.next_line(text, start)

        # A header and a date anywhere in a line.
        end = len(text) if first is None else first
        for header in self._inline_header.finditer(text, after_own_header, end):
            if not _is_quoted(text, header.start()):
                first = end = header.start()
                break

        # A record right after an end marker.
        for marker in re.compile(_END).finditer(text, start, end):
            after = _skip_gap(text, marker.end())
            if self._starts_record(text, after) and not _is_quoted(text, marker.start()):
                return after
        return first

    def _starts_record(self, text: str, at: int) -> bool:
        """Tell whether a record starts at `at`, which comes after another. It may be damaged."""
        if self.header.match(text, at) or self._inline_header.match(text, at):
            return True
        # A whole line that ends in an end marker is a record with a damaged header.
        damaged_line = f"(?<![^\r\n\ufeff])[^\r\n\ufeff]*{_END}[ \t]*(?![^\r\n])"
        return bool(re.compile(damaged_line).match(text, at))

    @cached_property
    def _inline_header(self) -> re.Pattern[str]:
        """A header and a date before a chunk header, even if the word or the number is damaged."""
        shortest_version, longest_version = min(self._version_widths), max(self._version_widths)
        # The word is right but for its case, and half a date's worth of digits is left in a row.
        damaged_number = (
            f"(?i:{any_magic(*self._words)})[0-9A-Za-z]{{0,{longest_version + 1}}}"
            f"[0-9]{{{DATE_WIDTH // 2}}}[0-9A-Za-z]{{0,{DATE_WIDTH}}}?"
        )
        # The digits are right, and the word has wrong letters or has lost one.
        lengths = [len(word) for word in self._words]
        # A letter before a whole magic word belongs to the record before, which is cut short.
        no_whole_word = f"(?![A-Za-z]{{1,{max(lengths)}}}{self.header.pattern})"
        damaged_word = no_whole_word + (
            f"[A-Za-z]{{{max(min(lengths) - 1, 1)},{max(lengths)}}}"
            f"[0-9]{{{shortest_version + DATE_WIDTH},{longest_version + DATE_WIDTH}}}"
        )
        before_a_chunk = f"(?:{damaged_number}|{damaged_word})(?={USUAL_HEADER})"
        wrongly_decoded = "|".join(map(_wrongly_decoded, self._words))
        return re.compile(f"\ufeff?(?:{before_a_chunk}|{wrongly_decoded})")


def _wrongly_decoded(magic: str) -> str:
    """Return a pattern for a header in one encoding that was added to a file in another.

    PowerShell's >> adds UTF-16 to any file, and most other programs add UTF-8 to any file.
    """
    # Read as UTF-8, the letters of UTF-16 and UTF-32 have zeros between them.
    with_zeros = "\0{1,3}".join([*map(re.escape, magic), "[0-9]"])
    # Read as UTF-16, each two letters of UTF-8 become one. One such character proves nothing.
    in_pairs = magic.encode().decode("utf-16-le", "ignore")
    return f"{with_zeros}|{re.escape(in_pairs)}" if len(in_pairs) > 1 else with_zeros


def _skip_gap(text: str, at: int) -> int:
    found = _NOT_A_GAP.search(text, at)
    return found.start() if found else len(text)


def _is_quoted(text: str, at: int) -> bool:
    """Tell whether `at` is in the data of a comment whose size fits."""
    comments = frames.headers_that_reach(text, at, "CMT")
    return any(_NEXT_CHUNK.match(text, comment.end) for comment in comments)
