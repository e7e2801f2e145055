"""Finds the lines that a remark has cut off from their section.

The format has no remarks. A line such as `# officers` is a title, so the lines below it are only
text, however much they look like a part of the game.
"""

import re
from collections.abc import Container, Iterator, Sequence

from ..diagnostics import Diagnostic, Span, quoted
from ..diagnostics.escaping import counted
from ..frames import TAG_WIDTH
from ..plus_chunks import PLUS_TYPES
from .grammar import Line
from .words import Language, likely_meant, plain

# A mistyped square counts too, since its piece would be lost just the same.
_LIKE_A_SQUARE = re.compile(r"(?:[a-i] ?[0-9]|[0-9] ?[a-h])\b")
_LETTER_AND_SQUARE = re.compile(r"[KQRBNPDTLS] ?:? ?[a-h][1-8]")


def cut_off_pieces(
    lines: Sequence[Line], where: str, span: Span, above: str | None, language: Language
) -> Iterator[Diagnostic]:
    """Report the pieces among lines that are only text.

    `where` names the place of those lines, and `above` is the title of the section before them.
    """
    count = sum(is_a_piece(line, language) for line in lines)
    if count == 0:
        return
    if above in language.colors.values():
        message = f"{counted(count, 'piece')} {where} would not be on the board"
        yield Diagnostic("bad-line", message, span, help=no_remarks(language))
    else:
        # Elsewhere they may be meant as text, such as the solution of a puzzle.
        message = f"text {where} looks like {counted(count, 'piece')}, but is not on the board"
        titles = " or ".join(f"#{title}" for title in language.colors.values())
        yield Diagnostic("bad-line", message, span, "warning", f"a piece goes under {titles}")


def cut_off_entries(
    lines: Sequence[Line],
    where: str,
    above: str | None,
    language: Language,
    known_metadata: Container[str],
) -> Iterator[Diagnostic]:
    """Report the chunks, and a date that the game lacks, among lines that are only text."""
    expects_date = above == language.metadata and language.date not in known_metadata
    for key in (line.entry.key for line in lines if line.entry):
        if key.text in PLUS_TYPES or (above == language.others and _is_our_key(key.text, language)):
            home = language.others
        elif expects_date and plain(key.text) == plain(language.date):
            home = language.metadata
        else:
            continue
        message = f"{quoted(key.text[:40])} {where} would have no effect"
        help = no_remarks(language) if above == home else f"move it under #{home}"
        yield Diagnostic("bad-line", message, key.span, help=help)


def no_remarks(language: Language) -> str:
    """Return the help for a title that was probably meant as a remark."""
    return f"a line that starts with # is a title; a remark goes under #{language.comments}"


def _is_our_key(key: str, language: Language) -> bool:
    """Tell whether a key would mean something in our own section."""
    is_a_tag = len(key) == TAG_WIDTH or key.startswith('"')
    return is_a_tag or plain(key) in (plain(language.order), plain(language.long))


def is_a_piece(line: Line, language: Language) -> bool:
    """Tell whether a short line names a piece and a square, however they are written."""
    *before, last = re.findall(r"[^\s:,;.()=-]+", line.whole.text.lower()) or [""]
    key = line.entry.key.text.split() if line.entry else before
    value = line.entry.value.text.lower() if line.entry else last
    names = list(language.kinds.values())
    names_a_piece = any(likely_meant(word, names, language) for word in key)
    # "The queen goes to h5" is a sentence, but "Knight on f3" is not.
    if names_a_piece and len(key) <= 2:
        return bool(_LIKE_A_SQUARE.match(value))
    return bool(_LETTER_AND_SQUARE.fullmatch(line.whole.text))
