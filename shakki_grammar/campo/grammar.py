"""Terrain files as parsers, from small to large. Any text parses: a bad cell is kept for the checker to name."""

from __future__ import annotations

from dataclasses import dataclass

from ..combinators import char_from, located, regex, rest, string, success
from ..diagnostics import Span

# Far more than a field may have. What lies beyond is passed over, so that a huge file is refused quickly.
MOST_ROWS, MOST_CELLS = 200, 100


@dataclass(frozen=True)
class Entry:
    """One cell. Its `symbol` is J, F, * or empty; or `None`, if its `text` is none of those."""

    symbol: str | None
    text: str
    span: Span


@dataclass(frozen=True)
class Row:
    entries: tuple[Entry, ...]
    span: Span


def _entry(symbol: str | None, text: str, start: int, end: int) -> Entry:
    return Entry(symbol, text[start:end], Span(start, end))


spaces = regex("[ \xa0]*")
cell_end = regex(r"(?=[ \xa0]*+(?:[,;\t\r\n]|\x1a?\Z))")
symbol = char_from("JFjf*").map(str.upper) | success("")
quoted = string('"') >> spaces >> symbol << spaces << string('"')
anything_else = regex(r"(?:[ \xa0]*+[^,;\t\r\n \xa0])*+").result(None)
cell = spaces >> located((quoted | symbol) << cell_end | anything_else, _entry) << spaces

separator = char_from(",;\t")
cells = cell.sep_by(separator, min=1, max=MOST_CELLS) << regex(r"[^\r\n]*")
row = located(cells, lambda entries, _, start, end: Row(tuple(entries), Span(start, end)))

# A tab separates cells, so a line with one is not blank.
blank_lines = regex(r"(?:[ \xa0]*+[\r\n])*+")
only_blanks_left = r"[ \xa0\r\n\x1a]*+\Z"
next_line = regex(rf"(?!{only_blanks_left})(?:\r\n?|\n)")
terrain_file = (
    regex(only_blanks_left).result(()) | blank_lines >> row.sep_by(next_line, min=1, max=MOST_ROWS).map(tuple) << rest
)
