"""The SHAKKI format as parsers, from small to large. `grammar.md` says the same in ABNF."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from . import faults
from .combinators import Parser, digits, length_prefixed, located, one_of, regex, rest, seq, string, switch, tokens
from .diagnostics import Span
from .pieces import SQUARES, Color, Piece, Square, create_piece
from .syntax import HEAD_LENGTH, TAG_LENGTH, UNKNOWN, ChessFile, Chunk, Comment, Date, Dialect, Player

FINNISH = Dialect("SHAKKI", 2, white="V", black="M", king="K", queen="D", rook="T", bishop="L", knight="R")
ENGLISH = Dialect("CHESS", 3, white="W", black="B", king="K", queen="Q", rook="R", bishop="B", knight="N")


# A wrapper from `faults` accepts what its parser accepts. It only adds the code and help for a failure.
def magic(dialect: Dialect) -> Parser[str]:
    return faults.bad_magic(string(dialect.magic), dialect)


def version(dialect: Dialect) -> Parser[int]:
    return faults.bad_version(digits(dialect.version_digits), dialect)


day = faults.bad_date(digits(2, 1, 31), "a day from 01 to 31", 2)
month = faults.bad_date(digits(2, 1, 12), "a month from 01 to 12", 2)
year = faults.bad_date(digits(4), "a year of 4 digits", 4)
date = seq(day, month, year).combine(Date)

tag = regex(r"(?!END|[\x1a \t\r\n]*\Z)[^\r\n]{3}")  # white space to the end of the text is no tag
size = faults.bad_size(digits(2))
end = faults.bad_end(string("END00"), size)

comment = seq(rest).combine(Comment)
unknown = seq(rest).combine(lambda _: UNKNOWN)
name = faults.bad_name(length_prefixed(digits(1, 1, 9), rest))


def pieces(dialect: Dialect, color: Color) -> Parser[tuple[tuple[Square, Piece], ...]]:
    piece_of = {letter: create_piece(kind, color) for kind, letter in dialect.letters.items()}
    placed = {letter + square: (square, piece) for letter, piece in piece_of.items() for square in SQUARES}
    return faults.bad_piece(tokens(f"[{''.join(piece_of)}]?[a-h][1-8]", placed.__getitem__), dialect)


def player(dialect: Dialect) -> Parser[Player]:
    """A color, a name and pieces. The color chooses the parser for the rest, whose pieces are of that color."""
    color = faults.bad_color(one_of({letter: color for color, letter in dialect.colors.items()}), dialect)
    return switch(color, {c: seq(name, pieces(dialect, c)).combine(partial(Player, c)) for c in Color})


def chunk(bodies: Mapping[str, Parser[object]]) -> Parser[Chunk[object]]:
    """Frame first, then choose by tag: ``player | unknown`` would read a corrupt PLR as an unknown chunk."""
    known = {tag: length_prefixed(size, body, recover="bad-chunk") for tag, body in bodies.items()}

    def node(value: object, text: str, start: int, end: int) -> Chunk[object]:
        return Chunk(text[start : start + TAG_LENGTH], text[start + HEAD_LENGTH : end], value, Span(start, end))

    return located(switch(tag, known, default=length_prefixed(size, unknown)), node)


def record(dialect: Dialect, chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
    def node(fields: tuple[int, Date, tuple[Chunk[object], ...]], text: str, start: int, end: int) -> ChessFile:
        return ChessFile(dialect, *fields, Span(start, end), text)

    parts = seq(magic(dialect), version(dialect), date, chunk.many(), end)
    fields = parts.combine(lambda _magic, version, date, chunks, _end: (version, date, tuple(chunks)))
    return faults.truncated(located(fields, node))
