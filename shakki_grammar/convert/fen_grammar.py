"""The grammar of a line of FEN or EPD. It is one grammar, since real files mix the two.

A line is a placement, then any number of the five fields of the state of play, and then EPD
operations such as ``bm Nf3;``.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, TypeVar

from .. import plus_chunks
from ..boards.placement import placement
from ..combinators import Parser, coded, eof, seq
from ..combinators.quick import regex
from ..pieces import Color, Piece, Square
from ..plus_chunks import State

T = TypeVar("T")

SPACE = "\ufeff\x1a \t\r\n"
"""White space, and the marks that are left where files were joined."""


class Line(NamedTuple):
    """A position, and the names of those of its operations that are no part of the state."""

    pieces: dict[Square, Piece]
    state: State
    operations: list[str]


def _field(parser: Parser[T], default: T, absent: str) -> Parser[T]:
    """Parse a field after white space, or give the default if the pattern `absent` comes next."""
    gap = regex(rf"(?!\s*+(?:{absent}))\s+")
    end_of_field = regex(r"(?![^\s;])")
    given = seq(gap, parser, end_of_field).combine(lambda _gap, value, _end: value)
    left_out = regex(rf"(?=\s*+(?:{absent}))").result(default)
    return given | left_out


def _expected(what: str) -> str:
    return f"expected {what}, but found {{found}}"


_NO_MORE_FIELDS = r";|\Z"
_NO_MORE_NUMBERS = r";|\Z|[A-Za-z]"

turn = coded(
    _field(plus_chunks.side, Color.WHITE, _NO_MORE_FIELDS),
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
    _field(plus_chunks.counter, 0, _NO_MORE_NUMBERS),
    "bad-counter",
    _expected("a number for the halfmove clock"),
)
fullmove_number = coded(
    _field(plus_chunks.counter, 1, _NO_MORE_NUMBERS),
    "bad-counter",
    _expected("a number for the fullmove number"),
)
state = seq(turn, castling, en_passant, halfmove_clock, fullmove_number).combine(State)


def _counter_operation(name: str) -> Parser[tuple[str, int]]:
    return regex(rf"{name}\s+") >> plus_chunks.counter.tag(name) << regex(r"\s*(?:;|\Z)")


gap = regex(r"[\s;]*")
operands = regex(r'(?:\s+(?:"(?:[^"\\]|\\.)*+"|[^\s;"]++))*+\s*')
counter = _counter_operation("hmvc") | _counter_operation("fmvn")
other = regex(r"(?!(?:hmvc|fmvn)\b)[A-Za-z]\w*") << operands << regex(";")
# A last operation often lacks its semicolon. Only a common one may, or else a mistyped counter
# would pass for an operation.
unclosed = regex(r"(?:[ab]m|id|ce|dm|pv|[cD][0-9]+)\b") << operands << eof
operation = (counter | other | unclosed) << gap
no_operations: Parser[list[str | tuple[str, int]]] = regex(r"[\s;]*\Z").map(lambda _: [])
operations = coded(
    no_operations | gap >> operation.many() << eof,
    "bad-operation",
    _expected("an EPD operation that ends with ';'"),
    "an operation is a name, its operands and a semicolon, as in bm Nf3;",
)


def _line(
    pieces: dict[Square, Piece], state: State, operations: list[str | tuple[str, int]]
) -> Line:
    others = []
    for operation in operations:
        if isinstance(operation, str):
            others.append(operation)
        elif operation[0] == "hmvc":
            state = replace(state, halfmove_clock=operation[1])
        else:
            state = replace(state, fullmove_number=operation[1])
    return Line(pieces, state, others)


line = seq(regex(f"[{SPACE}]*") >> placement, state, operations).combine(_line)
