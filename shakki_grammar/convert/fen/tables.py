"""Recognizes a CSV or TSV table of positions, to give it one error and not one for each row."""

import csv
import re

from ...diagnostics import Diagnostic, Source, Span
from ...streams import Cursor
from ..reading import Fault
from .grammar import RANKS, read_line

_ROWS_TO_SEE = 10
_SAMPLE_LENGTH = 20_000
# Each delimiter, with the option that tells it to `cut`.
_DELIMITERS = {",": "-d , ", "\t": "", ";": "-d ';' ", "|": "-d '|' "}
_FEN = re.compile(rf"\s*[1-8KQRBNPkqrbnp]+{RANKS}")


def table_error(first_line: Source, cursor: Cursor) -> Diagnostic | None:
    """Return the error for a table, if a file's first line is no position and a table follows."""
    first = first_line.text.rstrip("\r\n")
    lines = [first[:_SAMPLE_LENGTH], *cursor.look_ahead([_SAMPLE_LENGTH], _next_lines)]
    for delimiter, option in _DELIMITERS.items():
        column = _fen_column(lines, delimiter)
        if column is None:
            continue
        help = f"copy the FENs of column {column} into a text file, one on each line"
        # `cut` knows neither quotes nor UTF-16.
        is_plain = "16" not in (cursor.decoder.encoding or "") and '"' not in "".join(lines)
        if is_plain:
            help += f"; use a spreadsheet, or run: cut {option}-f {column} FILE > out.fen"
        message = "this is a table (CSV or TSV), and only its FEN column can be read"
        return Diagnostic("is-table", message, Span(0, len(first)), help=help)
    return None


def _next_lines(text: str, is_all: bool) -> list[str] | None:
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    if len(lines) > _ROWS_TO_SEE or len(text) == _SAMPLE_LENGTH:
        # The last line may be cut short.
        return lines[:-1][:_ROWS_TO_SEE]
    return lines if is_all else None


def _fen_column(lines: list[str], delimiter: str) -> int | None:
    """Return the number of the first column that has a FEN in it, if the lines are a table's."""
    rows = [next(csv.reader([line], delimiter=delimiter)) for line in lines]
    columns = [number for row in rows if len(row) > 1 for number in _numbers_of_fens(row)]
    if not columns or len(rows) == 1:
        return None
    # Lines of EPD have semicolons and commas too, and one bad line must not cost the others.
    has_titles = not _FEN.match(lines[0]) and all(len(row) == len(rows[0]) for row in rows)
    if any(map(_is_a_position, lines)) and not has_titles:
        return None
    return min(columns)


def _numbers_of_fens(row: list[str]) -> list[int]:
    return [number for number, field in enumerate(row, start=1) if _is_a_position(field)]


def _is_a_position(line: str) -> bool:
    try:
        read_line(line)
    except Fault:
        return False
    return True
