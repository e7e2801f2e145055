"""A parser for another format: a draughts position in PDN's FEN, such as W:W31,32,K45:B1,K5."""

from dataclasses import dataclass

from shakki_grammar import Color, Kind
from shakki_grammar.combinators import coded, one_of, regex, seq, string


@dataclass(frozen=True)
class Draught:
    kind: Kind
    square: int


@dataclass(frozen=True)
class Side:
    color: Color
    draughts: tuple[Draught, ...]


@dataclass(frozen=True)
class Position:
    turn: Color
    first: Side
    second: Side


color = one_of({"W": Color.WHITE, "B": Color.BLACK}).desc("W or B")
kind = string("K").result(Kind.DRAUGHT_KING).optional(Kind.DRAUGHT)
number = regex(r"(50|[1-4][0-9]|[1-9])\b").map(int).desc("a square")
square = coded(number, "bad-square", "{found} is not a square", "squares go from 1 to 50", width=2)

draught = seq(kind, square).combine(Draught)
side = seq(color, draught.sep_by(string(",")).map(tuple)).combine(Side)
position = seq(color, string(":") >> side, string(":") >> side).combine(Position)
