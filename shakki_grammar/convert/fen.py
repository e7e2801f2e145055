"""Reads and writes FEN and EPD, which have one position on each line.

One grammar reads both formats, because real files mix the two. A line is a placement, then any
number of the five fields of the state of play, and then EPD operations such as ``bm Nf3;``.
"""

from __future__ import annotations

import csv
import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from .. import plus_chunks
from ..boards.placement import placement
from ..combinators import Parser, coded, eof, regex, run, seq
from ..diagnostics import Diagnostic, FormatError, Source, Span, UnwritableError
from ..extension.grammars import Grammar
from ..game import Game, require_game
from ..pieces import Color, Piece, Square
from ..plus_chunks import EPOCH, Pairs, State, split_operands, write_operations
from ..reader import Reading
from ..streams import Cursor, iter_lines
from ..syntax import MAX_RECORD, Date
from .detecting import INVISIBLE, remove_invisible
from .files import PositionError, error_reading, game_reading, read_one_game, require_decoded
from .format import Details, Format, OnLoss, Options, ignore, make_options, replace_controls
from .position import make_game, read_operations, read_state, report_losses, with_counters

T = TypeVar("T")

_SPACE = f"{INVISIBLE}\x1a\0 \t\r\n"
"""White space, and the invisible marks that old programs or joined files leave around a line."""


class Line(NamedTuple):
    """A parsed line. `has_other_words` is true if it also had words that are not an operation."""

    pieces: dict[Square, Piece]
    state: State
    operations: Pairs
    has_other_words: bool


def _field(
    parser: Parser[T], default: T, absent: str, code: str, what: str, width: int = 1
) -> Parser[T]:
    """Parse a field after white space, or return the default if the pattern `absent` comes next."""
    gap = regex(rf"(?!\s*+(?:{absent}))\s+")
    end_of_field = regex(r"(?![^\s;])")
    given = seq(gap, parser, end_of_field).combine(lambda _gap, value, _end: value)
    omitted = regex(rf"(?=\s*+(?:{absent}))").result(default)
    return coded(given | omitted, code, f"expected {what}, but found {{found}}", width=width)


# A w or b after a semicolon is a misplaced side to move. It must not be skipped as a remark.
_NO_FIELDS = r";(?!\s*[wb](?![^\s;]))|\Z"
_NO_MORE_FIELDS = r";|\Z"
_NO_MORE_NUMBERS = r";|\Z|[A-Za-z]"

dash = regex(r"-(?![^\s;])")

turn = _field(plus_chunks.side, Color.WHITE, _NO_FIELDS, "bad-turn", "w or b for the side to move")
castling = _field(
    plus_chunks.castling,
    "",
    _NO_MORE_FIELDS,
    "bad-castling",
    "castling rights such as KQkq or HAha, or -",
)
en_passant = _field(
    plus_chunks.passant,
    None,
    _NO_MORE_FIELDS,
    "bad-en-passant",
    "an en passant square on rank 3 or 6, or -",
    width=2,
)


def _counter(name: str, default: int) -> Parser[int]:
    number = plus_chunks.counter | dash.result(default)
    return _field(number, default, _NO_MORE_NUMBERS, "bad-counter", f"a number for the {name}")


halfmove_clock = _counter("halfmove clock", 0)
fullmove_number = _counter("fullmove number", 1)
state = seq(turn, castling, en_passant, halfmove_clock, fullmove_number).combine(State)


def _operation(name: str, operands: str) -> tuple[str, str]:
    return name, operands.strip()


def _close_quote(operands: str) -> str:
    """Add the closing quote, if the line ended inside a quoted string."""
    return operands if re.fullmatch(_OPERANDS, operands) else f'{operands}"'


def _with_escapes(operands: str) -> str:
    return operands.replace("\\", "\\\\")


_COUNTER = "(?:hmvc|fmvn)"
_NAME = rf"(?!{_COUNTER}\b)[A-Za-z]\w*"
_STANDARD_NAMES = r"(?:[abdps]m|ac[dns]|ce|eco|id|nic|pv|[cDv][0-9]+)\b"
_RANKS = "(?:/[1-8KQRBNPkqrbnp]+){7}"
# If a semicolon is missing, the next position must not be read as an operand.
_BARE_OPERAND = rf'(?![^\s;"]*?{_RANKS})[^\s;"]++'
_OPERANDS = rf'(?:\s+(?:"(?:[^"\\]|\\.)*+"|{_BARE_OPERAND}))*+\s*'

gap = regex(r"[\s;]*")
end = regex(r"\s*(?:;|\Z)")

# hmvc 3;
counter_value = regex(r"\s+\+?") >> plus_chunks.counter.map(str)
counter = seq(regex(_COUNTER), counter_value << end).combine(_operation)

# bm Nf3 e4; or c0 "a \"quote\"";
other = seq(regex(_NAME), regex(_OPERANDS) << regex(";")).combine(_operation)

# Most programs escape a quote with a backslash. But the standard has no escapes, so a string may
# also end in a backslash, as in id "C:\games\";. In that case we escape each backslash ourselves.
plain_operands = regex(rf'(?:\s+(?:"[^"]*+"|{_BARE_OPERAND}))*+\s*').map(_with_escapes) << end
plain = seq(regex(_NAME + r'(?=[^;]*"[^"]*\\")'), plain_operands).combine(_operation)

# The last operation often lacks its semicolon, and sometimes its closing quote. If it is also the
# first operation, it must have a standard name. Otherwise a mistyped counter would be read as an
# operation.
unclosed_operands = regex(rf'{_OPERANDS}(?:(?<=\s)"[^";\\]*)?\Z').map(_close_quote)
unclosed = seq(regex(_STANDARD_NAMES), unclosed_operands).combine(_operation)
unclosed_other = seq(regex(_NAME), regex(r'\s+(?:-?[0-9.]+|"[^"\\]*")\Z')).combine(_operation)

# Any other words after a semicolon are skipped, unless they are a counter or a second position.
words = regex(rf"(?!{_COUNTER}\b|[^;]*?{_RANKS})[^;]+").result(None)

first_operation = (counter | other | unclosed | plain) << gap
later_operation = (counter | other | unclosed | plain | unclosed_other | words) << gap
opening = regex(r"\s*;") >> gap >> later_operation | gap >> first_operation
some_operations = seq(opening, later_operation.many()).combine(lambda first, later: [first, *later])
no_operations: Parser[list[tuple[str, str] | None]] = regex(r"[\s;]*\Z").map(lambda _: [])
operations = coded(
    no_operations | some_operations << eof,
    "bad-operation",
    "expected an EPD operation that ends with ';', but found {found}",
    "an operation is a name, its operands and a semicolon, as in bm Nf3;",
    width=1,
)


def _line(pieces: dict[Square, Piece], state: State, found: list[tuple[str, str] | None]) -> Line:
    operations = tuple(filter(None, found))
    state = with_counters(state, dict(operations))
    return Line(pieces, state, operations, has_other_words=len(operations) < len(found))


line = seq(regex(f"[{_SPACE}]*") >> placement, state, operations).combine(_line)


def read_line(text: str) -> Line:
    """Parse a line, or raise `PositionError`. Tolerate what copying and pasting adds to it."""
    # Invisible characters are removed only before the first quote, so that strings stay unchanged.
    fields, quote, others = text.partition('"')
    cleaned = (remove_invisible(fields) + quote + others).rstrip(_SPACE)
    if " " not in cleaned.lstrip(_SPACE):
        # In a URL, underscores are used instead of spaces.
        cleaned = cleaned.replace("_", " ")
    try:
        return run(line, cleaned)
    except FormatError as error:
        diagnostic = error.diagnostics[0]
        span = diagnostic.span
        # Shift the span past the invisible characters that were removed above.
        for invisible in re.finditer(f"[{INVISIBLE}]", fields):
            if invisible.start() <= span.start:
                span = span.shifted(1)
        raise PositionError(replace(diagnostic, span=span)) from None


def from_fen(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_loss: OnLoss = ignore,
    grammar: Grammar | None = None,
) -> Game:
    """Read one line of FEN or EPD, or raise `FormatError`. The names may be of any length.

    EPD operations can follow the fourth field, a later field or a semicolon. A second placement in
    the line is an error, unless it is in quotes. These variations are accepted:

    - A / after the last rank, or - instead of a counter.
    - A plus sign in a counter's operation, as in ``hmvc +3``.
    - Underscores instead of all the spaces, as in a URL.
    - Zero-width characters, and a NUL at the end.
    - A last operation such as ``bm`` or ``id`` that lacks its semicolon or its closing quote.
    """
    options = make_options(grammar, Details(white, black, date), on_loss)
    return read_one_game(_read, text, encoding, options)


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    is_first = True
    for source in iter_lines(cursor, MAX_RECORD):
        content = source.text.lstrip(_SPACE)
        if not content or content.startswith(("#", "%")):
            continue
        reading = _read_position(source, options)
        if is_first and not reading.game and (table := _find_table_error(source, cursor)):
            yield Reading(source, source.locate([table]))
            return
        is_first = False
        yield reading


def _read_position(source: Source, options: Options) -> Reading:
    try:
        require_decoded(source)
        pieces, state, operations, has_other_words = read_line(source.text)
        if has_other_words:
            options.on_loss("words in a line of FEN or EPD that are not an operation are skipped")
        game = make_game(pieces, state, options.details, options.new_games, operations=operations)
        return game_reading(source, game)
    except (PositionError, UnwritableError) as error:
        return error_reading(source, error)


# We recognize a CSV or TSV table of positions, to report one error instead of one for each row.
_SAMPLE_ROWS = 10
_SAMPLE_LENGTH = 20_000
# Each delimiter, with the option that selects it in the `cut` command.
_DELIMITERS = {",": "-d , ", "\t": "", ";": "-d ';' ", "|": "-d '|' "}
_FEN = rf"\s*[1-8KQRBNPkqrbnp]+{_RANKS}"


def _find_table_error(first_line: Source, cursor: Cursor) -> Diagnostic | None:
    """Return an error if the file is a table. Call this if its first line is not a position."""
    first = first_line.text.rstrip("\r\n")
    lines = [first[:_SAMPLE_LENGTH], *cursor.look_ahead([_SAMPLE_LENGTH], _next_lines)]
    for delimiter, option in _DELIMITERS.items():
        column = _first_fen_column(lines, delimiter)
        if column is None:
            continue
        help = f"copy the FENs of column {column} into a text file, one on each line"
        # `cut` does not support quoted fields or UTF-16.
        is_plain = "16" not in (cursor.decoder.encoding or "") and '"' not in "".join(lines)
        if is_plain:
            help += f"; use a spreadsheet, or run: cut {option}-f {column} FILE > out.fen"
        message = "this is a table (CSV or TSV), and only its FEN column can be read"
        return Diagnostic("is-table", message, Span(0, len(first)), help=help)
    return None


def _next_lines(text: str, is_final: bool) -> list[str] | None:
    lines = [line for line in re.split("[\r\n]", text) if line.strip()]
    if len(lines) > _SAMPLE_ROWS or len(text) == _SAMPLE_LENGTH:
        # The last line may be truncated.
        return lines[:-1][:_SAMPLE_ROWS]
    return lines if is_final else None


def _first_fen_column(lines: list[str], delimiter: str) -> int | None:
    """Return the number of the first column with a FEN, or `None` if the lines are not a table."""
    rows = [next(csv.reader([line], delimiter=delimiter)) for line in lines]
    columns = [number for row in rows if len(row) > 1 for number in _find_fen_columns(row)]
    if not columns or len(rows) == 1:
        return None
    # EPD lines contain semicolons and commas too. An EPD file with a bad first line must not be
    # mistaken for a table, because its other lines would then not be read.
    has_header_row = not re.match(_FEN, lines[0]) and all(len(row) == len(rows[0]) for row in rows)
    if any(map(_is_a_position, lines)) and not has_header_row:
        return None
    return min(columns)


def _find_fen_columns(row: list[str]) -> list[int]:
    return [number for number, field in enumerate(row, start=1) if _is_a_position(field)]


def _is_a_position(line: str) -> bool:
    try:
        read_line(line)
    except PositionError:
        return False
    return True


def to_fen(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write all six fields of a FEN. A record with no state of play gets ``w - - 0 1``."""
    report_losses(game, "FEN", on_loss, holds=("the state of play",))
    return f"{game.board.fen()} {read_state(game, on_loss)}"


def to_epd(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a line of EPD, including the operations that are stored in the game."""
    report_losses(game, "EPD", on_loss, holds=("the state of play", "EPD operations"))
    state = read_state(game, on_loss)
    three_fields = str(state).split()[:3]
    operations = [
        _make_printable(*each, on_loss) for each in _current_operations(game, state, on_loss)
    ]
    return " ".join([game.board.fen(), *three_fields, write_operations(operations)]).rstrip(" ")


def _make_printable(name: str, operands: str, on_loss: OnLoss) -> tuple[str, str]:
    name = replace_controls(name, "EPD", on_loss, replacement="_")
    return name, replace_controls(operands, "EPD", on_loss).strip()


def epd_operations(game: Game, *, on_loss: OnLoss = ignore) -> dict[str, tuple[str, ...]]:
    """Return the operands of each operation that `to_epd` writes. Strings are unquoted."""
    require_game(game)
    found: dict[str, tuple[str, ...]] = {}
    for name, operands in _current_operations(game, read_state(game, on_loss), on_loss):
        found[name] = found.get(name, ()) + split_operands(operands)
    return found


def _current_operations(game: Game, state: State, on_loss: OnLoss) -> list[tuple[str, str]]:
    """Return the operations in the standard's order, with the current values of the counters."""
    counters = {"hmvc": str(state.halfmove_clock), "fmvn": str(state.fullmove_number)}
    kept = read_operations(game, state.turn, on_loss)
    operations = [(name, counters.get(name, operands)) for name, operands in kept]
    for name, default in ("hmvc", "0"), ("fmvn", "1"):
        if counters[name] != default and name not in dict(kept):
            operations.append((name, counters[name]))
    return sorted(operations, key=lambda operation: operation[0])


FEN_FORMAT = Format(to_fen, _read, takes_details=True)
EPD_FORMAT = Format(to_epd, _read, takes_details=True)
