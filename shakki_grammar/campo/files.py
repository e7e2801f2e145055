"""Reads and writes terrain files. A grammar parses a file, and a checker finds its errors."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from ..combinators import char_from, located, regex, rest, string, success
from ..diagnostics import (
    MAX_DIAGNOSTICS,
    Diagnostic,
    FormatError,
    Source,
    Span,
    limit_diagnostics,
    quoted,
)
from ..streams import Cursor
from .terrain import MAX_COLUMNS, MAX_ROWS, MIN_CELLS, START, Cell, Terrain
from .texts import Language, text

MAX_BYTES = 1_000_000

# The parser skips the rows and cells beyond these limits, so that a huge file is rejected quickly.
# The limits are much larger than any valid field.
_MAX_ROWS_PARSED = 200
_MAX_CELLS_PARSED = 100

_MAX_QUOTE_LENGTH = 20


# The grammar accepts any text. An invalid cell stays in the tree, so the checker can report it.


class Entry(NamedTuple):
    """One cell. Its `symbol` is J, F, * or empty, or `None` if its `text` is none of those."""

    symbol: str | None
    text: str
    span: Span


class Row(NamedTuple):
    """One line of cells."""

    entries: list[Entry]
    span: Span


def _entry(symbol: str | None, text: str, start: int, end: int) -> Entry:
    return Entry(symbol, text[start:end], Span(start, end))


def _row(entries: list[Entry], text: str, start: int, end: int) -> Row:
    return Row(entries, Span(start, end))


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
row = located(cell.sep_by(separator, min=1, max=_MAX_CELLS_PARSED) << rest_of_line, _row)

# A tab separates cells, so a line with a tab in it is not blank.
blank_lines = regex(r"(?:[ \xa0]*+[\r\n])*+")
only_blanks_left = r"[ \xa0\r\n\x1a]*+\Z"
next_line = regex(rf"(?!{only_blanks_left})(?:\r\n?|\n)")
rows = row.sep_by(next_line, min=1, max=_MAX_ROWS_PARSED)

empty_file = regex(only_blanks_left).result(list[Row]())
terrain_file = empty_file | blank_lines >> rows << rest


# The checker.


class _Checker(NamedTuple):
    """Finds the errors in parsed rows. `size` is the expected (rows, columns), or `None`."""

    rows: list[Row]
    size: tuple[int, int] | None
    language: Language

    def find_errors(self) -> list[Diagnostic]:
        """Return every error, in the player's language."""
        if not self.rows:
            return [self._error("empty-terrain", Span(0, 0))]
        bad_symbols = list(self._check_symbols())
        over_the_limits = list(self._check_limits())
        if over_the_limits:
            # Part of the file may have been skipped, so its shape and corners cannot be checked.
            return bad_symbols + over_the_limits

        top_left = self.rows[0].entries[0]
        bottom_right = self.rows[-1].entries[-1]
        bad_shape = [*self._check_rectangle(), *self._check_marker("J", top_left)]
        if bottom_right is not top_left:
            bad_shape += self._check_marker("F", bottom_right)
        return bad_symbols + [self._explain_trailing_comma(error) for error in bad_shape]

    def _check_symbols(self) -> Iterator[Diagnostic]:
        for entry in self._find_entries(symbol=None):
            shown = entry.text
            if len(shown) > _MAX_QUOTE_LENGTH:
                shown = shown[:_MAX_QUOTE_LENGTH] + "..."
            yield self._error("bad-symbol", entry.span, found=quoted(shown))

    def _check_limits(self) -> Iterator[Diagnostic]:
        if len(self.rows) > MAX_ROWS:
            yield self._error("too-many-rows", self.rows[MAX_ROWS].span, high=MAX_ROWS)
        too_wide = [row for row in self.rows if len(row.entries) > MAX_COLUMNS]
        if too_wide:
            first_extra = too_wide[0].entries[MAX_COLUMNS]
            yield self._error("too-many-columns", first_extra.span, high=MAX_COLUMNS)

    def _check_rectangle(self) -> Iterator[Diagnostic]:
        rows, size = self.rows, self.size
        widths = [len(row.entries) for row in rows]
        # Expect the requested width if any row has it. Otherwise, expect the most common width.
        most_common_width, _ = Counter(widths).most_common()[0]
        width = size[1] if size and size[1] in widths else most_common_width
        for row in rows:
            if len(row.entries) != width:
                yield self._error("ragged-row", row.span, wanted=width, count=len(row.entries))
        if size and size != (len(rows), width):
            found = f"{len(rows)}x{width}"
            wanted = f"{size[0]}x{size[1]}"
            yield self._error("unexpected-size", rows[0].span, found=found, wanted=wanted)
        elif sum(widths) < MIN_CELLS:
            yield self._error("too-few-cells", rows[0].span, low=MIN_CELLS)

    def _check_marker(self, marker: str, corner: Entry) -> Iterator[Diagnostic]:
        """Check that J or F is in its corner and nowhere else.

        Each mistake gets one message, so a misplaced or mistyped marker is not also reported as
        missing.
        """
        words = {"marker": marker, "corner": text(self.language, f"corner of {marker}")}
        outside_corner = [entry for entry in self._find_entries(marker) if entry is not corner]
        if corner.symbol != marker:
            if outside_corner:
                misplaced = outside_corner.pop(0)
                yield self._error("misplaced-marker", misplaced.span, **words)
            elif corner.symbol is not None:
                yield self._error("missing-marker", corner.span, **words)
        for entry in outside_corner:
            yield self._error("repeated-marker", entry.span, **words)

    def _explain_trailing_comma(self, error: Diagnostic) -> Diagnostic:
        """Return the error, with an explanation added if a trailing comma may have caused it."""
        narrowest = min(len(row.entries) for row in self.rows)
        for entries, span in self.rows:
            if len(entries) < 2 or entries[-1].text != "":
                continue
            makes_it_ragged = error.code == "ragged-row" and len(entries) == narrowest + 1
            moves_the_goal = entries[-2].symbol == "F" and error.span.start >= span.start
            if makes_it_ragged or moves_the_goal:
                cause = text(self.language, "last comma")
                return replace(error, message=f"{error.message}; {cause}")
        return error

    def _find_entries(self, symbol: str | None) -> list[Entry]:
        return [entry for row in self.rows for entry in row.entries if entry.symbol == symbol]

    def _error(self, code: str, span: Span, **values: object) -> Diagnostic:
        return Diagnostic(code, text(self.language, code, **values), span)


# Reading and writing.


def load_terrain(
    source: str | os.PathLike[str] | BinaryIO,
    size: tuple[int, int] | None = None,
    *,
    language: Language = "pt",
) -> Terrain:
    """Read a terrain from a path or an open binary stream, as `loads_terrain` does."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            return load_terrain(stream, size, language=language)
    name = str(getattr(source, "name", "<text>"))
    return _read_terrain(source.read(MAX_BYTES + 1), name, size, language)


def loads_terrain(
    content: str | bytes, size: tuple[int, int] | None = None, *, language: Language = "pt"
) -> Terrain:
    """Read a terrain from text or bytes, or raise `FormatError` with every error.

    If `size` is passed, the terrain must have that many (rows, columns). `language` selects the
    language of the error messages.

    Blank lines at either end, and spaces around a cell, are ignored. A blank line between rows is a
    row of one empty cell. A tab always separates cells. Bytes must be UTF-8, or UTF-16 or UTF-32
    with a byte order mark.
    """
    return _read_terrain(content, "<text>", size, language)


def dumps_terrain(terrain: Terrain) -> str:
    """Return the text of a terrain file for this terrain."""
    symbols = {START: "J", terrain.goal: "F"} | dict.fromkeys(terrain.mines, "*")
    lines = []
    for row in range(terrain.rows):
        cells = [symbols.get(Cell(row, column), " ") for column in range(terrain.columns)]
        lines.append(",".join(cells) + "\n")
    return "".join(lines)


def find_terrain_file(typed: str) -> str:
    """Return the typed path, or that path plus ``.txt`` if only the longer path exists."""
    with_suffix = f"{typed}.txt"
    if not os.path.exists(typed) and os.path.exists(with_suffix):
        return with_suffix
    return typed


def _read_terrain(
    content: str | bytes, name: str, size: tuple[int, int] | None, language: Language
) -> Terrain:
    source = _decode(content, name, language)
    rows = terrain_file.parse(source.text)
    errors = _Checker(rows, size, language).find_errors()
    if errors:
        too_many = text(language, "too-many-faults", high=MAX_DIAGNOSTICS)
        raise FormatError(source.locate(limit_diagnostics(errors, too_many)))
    mines = set()
    for row_number, row in enumerate(rows):
        for column_number, entry in enumerate(row.entries):
            if entry.symbol == "*":
                mines.add(Cell(row_number, column_number))
    return Terrain(len(rows), len(rows[0].entries), frozenset(mines))


def _decode(content: str | bytes, name: str, language: Language) -> Source:
    if len(content) > MAX_BYTES:
        too_large = Diagnostic("too-large", text(language, "too-large"), Span(0, 0))
        raise FormatError(Source("", name).locate([too_large]))
    cursor = Cursor(content, name=name)
    has_failed = cursor.fails_within(MAX_BYTES)
    source = cursor.take(MAX_BYTES)
    # A binary file gets a single error, instead of one error for each invalid byte.
    not_text = re.search("[\0\udc80-\udcff]", source.text)
    if has_failed:
        # Decoding can fail only for UTF-16 and UTF-32. The text then ends at the point of failure.
        span = Span(len(source.text), len(source.text))
    elif not_text:
        span = Span(*not_text.span())
    else:
        return source
    bad_encoding = Diagnostic("bad-encoding", text(language, "bad-encoding"), span)
    raise FormatError(source.locate([bad_encoding]))
