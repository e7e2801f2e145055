"""Finds where records start, without parsing them or relying on their sizes.

The patterns here are built from the dialects and from `frames`. They only propose where to split a
file. Only the grammar accepts a record, so the format is still defined in one place.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from .. import frames
from ..extension.grammars import Grammar
from ..extension.overrides import ENGLISH, any_magic, header_pattern
from ..frames import DATE_WIDTH, UPPERCASE_HEADER
from ..grammar import AFTER_RECORD, BEFORE_RECORD, FINNISH
from ..syntax import Dialect

GAP = BEFORE_RECORD + AFTER_RECORD
"""The characters that may be between two records, such as white space and byte order marks.

Joining files with ``cat`` leaves them there.
"""

_END = re.escape(frames.END)
_NOT_A_GAP = re.compile(f"[^{GAP}]")
# Someone may have put each chunk on a line of its own.
_NEXT_CHUNK = re.compile(f"[\r\n]*(?:{UPPERCASE_HEADER}|{_END})")


def find_record_start(text: str) -> int:
    """Return the offset after the white space and byte order marks that may precede a header."""
    return len(text) - len(text.lstrip(BEFORE_RECORD))


def choose_grammar(text: str, at: int, grammars: Sequence[Grammar]) -> Grammar:
    """Return the grammar whose magic word is at `at`.

    If there is none, return the first grammar, which then reports the bad header.
    """
    chosen, longest = grammars[0], 0
    for grammar in grammars:
        magic = grammar.dialect.magic
        # One magic word may be a prefix of another, so the longest match wins.
        if len(magic) > longest and text.startswith(magic, at):
            chosen, longest = grammar, len(magic)
    return chosen


@cache
def header_finder(*dialects: Dialect) -> "HeaderFinder":
    """Return the finder for these dialects and the two built-in ones."""
    return HeaderFinder([FINNISH, ENGLISH, *dialects])


class HeaderFinder:
    """Finds the record headers of some dialects, even damaged headers.

    A header here is a magic word (SHAKKI, CHESS or the user's own) followed by a digit.
    """

    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self._words = sorted({dialect.magic for dialect in dialects})
        self._version_widths = [dialect.version_digits for dialect in dialects]
        self.width = max(len(dialect.magic) + dialect.version_digits for dialect in dialects)
        self.header = header_pattern(*self._words)

    def find_header_line(self, text: str, start: int = 0) -> int | None:
        """Find the line break before the next line that starts with a header."""
        found = re.compile(f"\r?[\r\n][\ufeff \t]*{self.header.pattern}").search(text, start)
        return found.start() if found else None

    def find_after_valid(self, text: str, end: int = 0) -> int | None:
        """Find the next record, after a record whose end marker ends at `end`."""
        after = _skip_gap(text, end)
        if after == len(text):
            return None
        if self._starts_record(text, after):
            return after
        # Other text follows the record.
        return self._search(text, end, end)

    def find_after_corrupt(self, text: str, start: int) -> int | None:
        """Find the record after the one at `start`, whose sizes do not reach an end marker."""
        return self._search(text, start, start + self.width)

    def _search(self, text: str, start: int, after_own_header: int) -> int | None:
        """Find where reading resumes after a corrupt record or after trailing data.

        It resumes at whichever of these comes first:

        - A line that starts with a header.
        - A header and a date followed by a chunk header, anywhere in a line, even if the header is
          mistyped.
        - A header in a different encoding from the file's. That record then gets ``bad-magic``.
        - A record directly after an END00.

        The last three do not count inside a comment whose size fits. Each search covers only the
        text before the match of the previous search.
        """
        # A line that starts with a header.
        first = self.find_header_line(text, start)

        # A header and a date anywhere in a line, or a header in a different encoding.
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
        """Return whether a record, possibly damaged, starts at `at`, directly after another one."""
        if self.header.match(text, at) or self._inline_header.match(text, at):
            return True
        # A whole line that ends in END00 is a record with a damaged header, not trailing data.
        damaged_line = f"(?<![^\r\n\ufeff])[^\r\n\ufeff]*{_END}[ \t]*(?![^\r\n])"
        return bool(re.compile(damaged_line).match(text, at))

    @cached_property
    def _inline_header(self) -> re.Pattern[str]:
        """The pattern for a header and a date before a chunk header, even if they are damaged."""
        shortest_version, longest_version = min(self._version_widths), max(self._version_widths)
        # The magic word is right apart from its case, and there are still at least half as many
        # consecutive digits as a date has.
        damaged_number = (
            f"(?i:{any_magic(*self._words)})[0-9A-Za-z]{{0,{longest_version + 1}}}"
            f"[0-9]{{{DATE_WIDTH // 2}}}[0-9A-Za-z]{{0,{DATE_WIDTH}}}?"
        )
        # The digits are right, but the magic word has wrong letters or lacks one letter.
        lengths = [len(word) for word in self._words]
        # A letter before a complete magic word belongs to the previous record, which is truncated.
        no_whole_word = f"(?![A-Za-z]{{1,{max(lengths)}}}{self.header.pattern})"
        damaged_word = no_whole_word + (
            f"[A-Za-z]{{{max(min(lengths) - 1, 1)},{max(lengths)}}}"
            f"[0-9]{{{shortest_version + DATE_WIDTH},{longest_version + DATE_WIDTH}}}"
        )
        before_a_chunk = f"(?:{damaged_number}|{damaged_word})(?={UPPERCASE_HEADER})"
        wrongly_decoded = "|".join(map(_wrong_encoding_pattern, self._words))
        return re.compile(f"\ufeff?(?:{before_a_chunk}|{wrongly_decoded})")


def _wrong_encoding_pattern(magic: str) -> str:
    """Return a pattern for a header that was appended to a file in a different encoding.

    PowerShell's >> appends UTF-16 to any file, and most other programs append UTF-8 to any file.
    """
    # When UTF-16 or UTF-32 is read as UTF-8, there are zero bytes between the letters.
    with_zeros = "\0{1,3}".join([*map(re.escape, magic), "[0-9]"])
    # When UTF-8 is read as UTF-16, each pair of letters becomes one character. A single such
    # character is not enough evidence of a header.
    in_pairs = magic.encode().decode("utf-16-le", "ignore")
    return f"{with_zeros}|{re.escape(in_pairs)}" if len(in_pairs) > 1 else with_zeros


def _skip_gap(text: str, at: int) -> int:
    found = _NOT_A_GAP.search(text, at)
    return found.start() if found else len(text)


def _is_quoted(text: str, at: int) -> bool:
    """Return whether `at` is in the data of a comment whose size fits.

    The size fits if a chunk header or END00 follows the comment, possibly after a line break.
    """
    comments = frames.find_enclosing_headers(text, at, "CMT")
    return any(_NEXT_CHUNK.match(text, comment.end) for comment in comments)
