"""A format of one's own: a draughts position in PDN's FEN, such as W:W31,32,K45:B1,K5."""

from __future__ import annotations

from dataclasses import dataclass

from shakki_grammar import Color, DraughtsBoard, Kind, Piece, Square, create_piece
from shakki_grammar.combinators import (
    Parser,
    coded,
    eof,
    fault,
    one_of,
    peek,
    regex,
    run,
    seq,
    string,
    success,
)


@dataclass(frozen=True)
class Position:
    turn: Color
    board: DraughtsBoard


# The dark squares are numbered from 1 at the top left to 50 at the bottom right.
SQUARES = dict(enumerate(DraughtsBoard().dark_squares(*range(1, 11)), 1))

color = coded(one_of({"W": Color.WHITE, "B": Color.BLACK}), "bad-color", "expected W or B")
kind = string("K").result(Kind.DRAUGHT_KING).optional(Kind.DRAUGHT)
number = coded(
    regex("(50|[1-4][0-9]|0?[1-9])(?![0-9])").map(int),
    "bad-square",
    "{found} is not a square",
    "the squares are numbered from 1 to 50",
    width=2,
)
numbers = seq(number, (string("-") >> number).optional()).combine(
    lambda first, last: range(first, (last or first) + 1)
)
group = seq(kind, numbers).combine(lambda kind, numbers: (kind, numbers))


def groups(owner: Color, pieces: dict[Square, Piece]) -> Parser[dict[Square, Piece]]:
    """Parse one side's groups, such as K31-33, adding their pieces to those read so far."""

    def add(found: tuple[Kind, range]) -> Parser[dict[Square, Piece]]:
        kind, numbers = found
        new = {SQUARES[each]: create_piece(kind, owner) for each in numbers}
        if not new:
            return fault("bad-range", "this range runs backwards")
        if new.keys() & pieces.keys():
            return fault("square-taken", "a square is given twice")
        more = string(",") >> groups(owner, pieces | new)
        return group >> (more | success(pieces | new))

    # We look at a group before we move past it, so that its faults point at its start.
    return peek(group).bind(add)


def side(pieces: dict[Square, Piece]) -> Parser[dict[Square, Piece]]:
    no_pieces = peek(regex("[:.]") | eof).result(pieces)
    return string(":") >> color.bind(lambda owner: no_pieces | groups(owner, pieces))


board = side({}).bind(side).map(DraughtsBoard)
position = seq(color, board).combine(Position) << string(".").optional()


def read_position(text: str) -> Position:
    return run(position, text, name="<pdn>")
