"""The grammar of a line of FEN or EPD. It is one grammar, since real files mix the two.

A line is a placement, then any number of the five fields of the state of play, and then EPD
operations such as ``bm Nf3;``.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ... import plus_chunks
from ...boards.placement import CODE as PLACEMENT_CODE
from ...boards.placement import placement
from ...combinators import Parser, coded, eof, regex, seq
from ...pieces import Color, Piece, Square
from ...plus_chunks import Pairs, State
from ..detecting import INVISIBLE, visible
from ..reading import Fault, parsed

T = TypeVar("T")

SPACE = f"{INVISIBLE}\x1a\0 \t\r\n"
"""White space, and the marks that programs and joining files leave at the ends of a line."""


class Line(NamedTuple):
    """A position and its operations, and whether there were words that are none."""

    pieces: dict[Square, Piece]
    state: State
    operations: Pairs
    has_other_words: bool


def _field(parser: Parser[T], default: T, absent: str) -> Parser[T]:
    """Parse a field after white space, or give the default if the pattern `absent` comes next."""
    gap = regex(rf"(?!\s*+(?:{absent}))\s+")
    end_of_field = regex(r"(?![^\s;])")
    given = seq(gap, parser, end_of_field).combine(lambda _gap, value, _end: value)
    left_out = regex(rf"(?=\s*+(?:{absent}))").result(default)
    return given | left_out


def _expected(what: str) -> str:
    return f"expected {what}, but found {{found}}"


# A side to move after a semicolon is no remark, and must not be passed over as one.
_NO_FIELDS = r";(?!\s*[wb](?![^\s;]))|\Z"
_NO_MORE_FIELDS = r";|\Z"
_NO_MORE_NUMBERS = r";|\Z|[A-Za-z]"

dash = regex(r"-(?![^\s;])")

turn = coded(
    _field(plus_chunks.side, Color.WHITE, _NO_FIELDS),
    "bad-turn",
    _expected("w or b for the side to move"),
)
castling = coded(
    _field(plus_chunks.castling, "", _NO_MORE_FIELDS),
    "bad-castling",
    _expected("castling rights such as KQkq or HAha, or -"),
)
en_passant = coded(
    _field(plus_chunks.passant, None, _NO_MORE_FIELDS),
    "bad-en-passant",
    _expected("an en passant square on rank 3 or 6, or -"),
    width=2,
)
halfmove_clock = coded(
    _field(plus_chunks.counter | dash.result(0), 0, _NO_MORE_NUMBERS),
    "bad-counter",
    _expected("a number for the halfmove clock"),
)
fullmove_number = coded(
    _field(plus_chunks.counter | dash.result(1), 1, _NO_MORE_NUMBERS),
    "bad-counter",
    _expected("a number for the fullmove number"),
)
state = seq(turn, castling, en_passant, halfmove_clock, fullmove_number).combine(State)


def _operation(name: str, operands: str) -> tuple[str, str]:
    return name, operands.strip()


def _closed(operands: str) -> str:
    """Close a quotation that the end of the line has left open."""
    return operands if re.fullmatch(_OPERANDS, operands) else f'{operands}"'


def _with_escapes(operands: str) -> str:
    return operands.replace("\\", "\\\\")


_COUNTER = "(?:hmvc|fmvn)"
_NAME = rf"(?!{_COUNTER}\b)[A-Za-z]\w*"
RANKS = "(?:/[1-8KQRBNPkqrbnp]+){7}"
# If a semicolon is missing, the next position must not pass for an operand.
_BARE_OPERAND = rf'(?![^\s;"]*?{RANKS})[^\s;"]++'
_OPERANDS = rf'(?:\s+(?:"(?:[^"\\]|\\.)*+"|{_BARE_OPERAND}))*+\s*'
_STANDARD_NAMES = r"(?:[abdps]m|ac[dns]|ce|eco|id|nic|pv|[cDv][0-9]+)\b"

gap = regex(r"[\s;]*")
end = regex(r"\s*(?:;|\Z)")
counter_value = regex(r"\s+\+?") >> plus_chunks.counter.map(str)
counter = seq(regex(_COUNTER), counter_value << end).combine(_operation)
escaped_operands = regex(_OPERANDS) << regex(";")
# Most programs escape a quote with a backslash. The standard has no escapes, so a string may also
# end in a backslash, and we then escape it.
plain_operands = regex(rf'(?:\s+(?:"[^"]*+"|{_BARE_OPERAND}))*+\s*').map(_with_escapes) << end
other = seq(regex(_NAME), escaped_operands).combine(_operation)
plain = seq(regex(_NAME + r'(?=[^;]*"[^"]*\\")'), plain_operands).combine(_operation)
# A last operation often lacks its semicolon, and even its closing quote. At first only a standard
# one may, or else a mistyped counter would pass for an operation.
unclosed_operands = regex(rf'{_OPERANDS}(?:(?<=\s)"[^";\\]*)?\Z').map(_closed)
unclosed = seq(regex(_STANDARD_NAMES), unclosed_operands).combine(_operation)
unclosed_other = seq(regex(_NAME), regex(r'\s+(?:-?[0-9.]+|"[^"\\]*")\Z')).combine(_operation)
# Other words may follow a semicolon, but not ones that would hide a counter or a second position.
words = regex(rf"(?!{_COUNTER}\b|[^;]*?{RANKS})[^;]+").result(None)

first_operation = (counter | other | unclosed | plain) << gap
later_operation = (counter | other | unclosed | plain | unclosed_other | words) << gap
opening = regex(r"\s*;") >> gap >> later_operation | gap >> first_operation
some_operations = seq(opening, later_operation.many()).combine(lambda first, later: [first, *later])
no_operations: Parser[list[tuple[str, str] | None]] = regex(r"[\s;]*\Z").map(lambda _: [])
operations = coded(
    no_operations | some_operations << eof,
    "bad-operation",
    _expected("an EPD operation that ends with ';'"),
    "an operation is a name, its operands and a semicolon, as in bm Nf3;",
)


def _line(pieces: dict[Square, Piece], state: State, found: list[tuple[str, str] | None]) -> Line:
    operations = tuple(filter(None, found))
    for name, operands in operations:
        if name == "hmvc":
            state = replace(state, halfmove_clock=int(operands))
        elif name == "fmvn":
            state = replace(state, fullmove_number=int(operands))
    return Line(pieces, state, operations, has_other_words=len(operations) < len(found))


line = seq(regex(f"[{SPACE}]*") >> placement, state, operations).combine(_line)


def read_line(text: str) -> Line:
    """Parse a line as people copy it, or raise `Fault`."""
    # What is in quotes is kept as it is.
    fields, quote, others = text.partition('"')
    tidy = (visible(fields) + quote + others).rstrip(SPACE)
    if " " not in tidy.lstrip(SPACE):
        # In a link, underscores stand for the spaces.
        tidy = tidy.replace("_", " ")
    try:
        return parsed(line, tidy, PLACEMENT_CODE)[0]
    except Fault as fault:
        span = fault.diagnostic.span
        for invisible in re.finditer(f"[{INVISIBLE}]", fields):
            if invisible.start() <= span.start:
                span = span.shifted(1)
        raise Fault(replace(fault.diagnostic, span=span)) from None
