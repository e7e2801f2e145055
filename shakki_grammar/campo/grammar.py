"""Terrain files as parsers, from small to large.

Any text parses. A bad cell is kept in the tree, so that the checker can name every one.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..combinators import char_from, located, regex, rest, string, success
from ..diagnostics import Span

# These are far more than a field may have. We pass over what lies beyond them, so that a huge file
# is refused quickly.
MOST_ROWS = 200
MOST_CELLS = 100


@dataclass(frozen=True)
class Entry:
    """One cell. Its `symbol` is J, F, * or empty, or `None` if its `text` is none of those."""

    symbol: str | None
    text: str
    span: Span


@dataclass(frozen=True)
class Row:
    """One line of cells."""

    entries: tuple[Entry, ...]
    span: Span


def _entry(symbol: str | None, text: str, start: int, end: int) -> Entry:
    return Entry(symbol, text[start:end], Span(start, end))


def _row(entries: list[Entry], text: str, start: int, end: int) -> Row:
    return Row(tuple(entries), Span(start, end))


# Spreadsheets write no-break spaces, so \xa0 counts as a space everywhere.
spaces = regex("[ \xa0]*")
separator = char_from(",;\t")

symbol = char_from("JFjf*").map(str.upper) | success("")
quoted_symbol = string('"') >> spaces >> symbol << spaces << string('"')
end_of_cell = regex(r"(?=[ \xa0]*+(?:[,;\t\r\n]|\x1a?\Z))")
good_cell = (quoted_symbol | symbol) << end_of_cell
bad_cell = regex(r"(?:[ \xa0]*+[^,;\t\r\n \xa0])*+").result(None)
cell = spaces >> located(good_cell | bad_cell, _entry) << spaces

rest_of_line = regex(r"[^\r\n]*")
row = located(cell.sep_by(separator, min=1, max=MOST_CELLS) << rest_of_line, _row)

# A tab separates cells, so a line with a tab in it is not blank.
blank_lines = regex(r"(?:[ \xa0]*+[\r\n])*+")
only_blanks_left = r"[ \xa0\r\n\x1a]*+\Z"
next_line = regex(rf"(?!{only_blanks_left})(?:\r\n?|\n)")
rows = row.sep_by(next_line, min=1, max=MOST_ROWS).map(tuple)

empty_file = regex(only_blanks_left).result(())
terrain_file = empty_file | blank_lines >> rows << rest
