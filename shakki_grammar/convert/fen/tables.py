"""Recognizes a CSV or TSV table of positions, to give it one error and not one for each row."""

import csv
import re

from ...diagnostics import Diagnostic, Source, Span
from ...streams import Cursor
from ..reading import Fault
from .grammar import RANKS, read_line

_ROWS_TO_SEE = 5
_SAMPLE_LENGTH = 20_000
# Each delimiter, with the name of the format and the option that tells it to `cut`.
_DELIMITERS = {",": ("CSV", "-d , "), "\t": ("TSV", ""), ";": ("CSV", "-d ';' ")}
_FEN = re.compile(rf"\s*[1-8KQRBNPkqrbnp]+{RANKS}")


def table_error(first_line: Source, cursor: Cursor) -> Diagnostic | None:
    """Return the error for a table, if a line that is no position is the first row of one."""
    first = first_line.text.rstrip("\r\n")
    if len(first) > _SAMPLE_LENGTH or not any(each in first for each in _DELIMITERS):
        return None
    lines = [first, *cursor.look_ahead([_SAMPLE_LENGTH], _next_lines)]
    for delimiter, (format, option) in _DELIMITERS.items():
        column = _fen_column(lines, delimiter)
        if column is None:
            continue
        help = f"copy the FENs of column {column} into a text file, one on each line"
        # `cut` would also split a field at a delimiter that is inside quotes.
        if not any('"' in line for line in lines):
            help += f"; use a spreadsheet, or run: cut {option}-f {column} FILE | grep / > out.fen"
        message = f"this is a {format} table, and only its FEN column can be read"
        return Diagnostic("is-table", message, Span(0, len(first)), help=help)
    return None


def _next_lines(text: str, is_all: bool) -> list[str] | None:
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    if len(lines) > _ROWS_TO_SEE or len(text) == _SAMPLE_LENGTH:
        # The last line may be cut short.
        return lines[:-1][:_ROWS_TO_SEE]
    return lines if is_all else None


def _fen_column(lines: list[str], delimiter: str) -> int | None:
    """Return the number of the column that has a FEN in each row. The first row may be titles."""
    first_row, *rows = csv.reader(lines, delimiter=delimiter)
    if not rows or len(first_row) == 1 or any(len(row) != len(first_row) for row in rows):
        return None
    # Lines of EPD have semicolons and commas too, and one bad line must not cost the others.
    if _FEN.match(lines[0]) and any(map(_is_a_position, lines)):
        return None
    for number, fields in enumerate(zip(*rows, strict=True), start=1):
        if all(map(_FEN.match, fields)):
            return number
    return None


def _is_a_position(line: str) -> bool:
    try:
        read_line(line)
    except Fault:
        return False
    return True
