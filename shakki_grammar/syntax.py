"""The immutable tree that the grammar returns, and the functions that build its nodes.

Two nodes are equal if they would be written the same. Their positions in the file do not matter.
"""

from __future__ import annotations

import datetime
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import partial, total_ordering
from operator import attrgetter
from types import MappingProxyType
from typing import Generic, NamedTuple, TypeGuard, TypeVar

from .combinators import Parser, invertible, write
from .diagnostics import Span, UnwritableError, require
from .pieces import PIECES, Color, Kind, Piece, Square

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

MAX_RECORD = 1_000_000


@dataclass(frozen=True, slots=True)
class Dialect:
    """The header and the letters of one edition of the format, such as Finnish or English.

    `magic` is the word that starts the header, and `version_digits` is the width of the version.
    The other fields are the letters of the colors and the pieces.
    """

    magic: str
    version_digits: int
    white: str
    black: str
    king: str
    queen: str
    rook: str
    bishop: str
    knight: str

    def __post_init__(self) -> None:
        colors = [self.white, self.black]
        pieces = [self.king, self.queen, self.rook, self.bishop, self.knight]
        if not (_are_different_capitals(colors) and _are_different_capitals(pieces)):
            raise ValueError(
                "a dialect needs a different capital letter for each color, "
                "and for each kind of piece"
            )

    @property
    def colors(self) -> Mapping[Color, str]:
        """The letter of each color."""
        return {Color.BLACK: self.black, Color.WHITE: self.white}

    @property
    def letters(self) -> Mapping[Kind, str]:
        """The letter of each kind of chess piece. A pawn's is empty."""
        return {
            Kind.KING: self.king,
            Kind.QUEEN: self.queen,
            Kind.ROOK: self.rook,
            Kind.BISHOP: self.bishop,
            Kind.KNIGHT: self.knight,
            Kind.PAWN: "",
        }


def _are_different_capitals(letters: list[str]) -> bool:
    are_capitals = all(len(letter) == 1 and letter.isupper() for letter in letters)
    return are_capitals and len(set(letters)) == len(letters)


@total_ordering
@dataclass(frozen=True, slots=True)
class Date:
    """The date of a record. The format allows dates that do not exist, such as 31 February.

    Dates sort from the earliest to the latest.
    """

    # `combine` fills these fields in order. For a format with the month first, `grammar.py` would
    # use seq(month=month, day=day, year=year).combine_dict(Date).
    day: int
    month: int
    year: int

    def to_date(self) -> datetime.date:
        """Return a `datetime.date`, or raise `ValueError` if this date does not exist."""
        return datetime.date(self.year, self.month, self.day)

    def __lt__(self, other: Date) -> bool:
        if not isinstance(other, Date):
            return NotImplemented
        return (self.year, self.month, self.day) < (other.year, other.month, other.day)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"


@dataclass(frozen=True, slots=True)
class Comment:
    """The value of a CMT chunk."""

    text: str


@dataclass(frozen=True, slots=True)
class Player:
    """The value of a PLR chunk. `placements` has (square, piece) pairs in the file's order.

    A subclass can add fields. An edit changes only `name` and `placements`, so an added field that
    refers to one piece is not updated when that piece moves.
    """

    color: Color
    name: str
    placements: tuple[tuple[Square, Piece], ...]

    @property
    def pieces(self) -> Mapping[Square, Piece]:
        """The player's pieces by square."""
        return MappingProxyType(dict(self.placements))


class Unknown(Enum):
    """The type of `UNKNOWN` and `CONTINUED`. It is an enum so that ``is`` works after pickling."""

    UNKNOWN = "unknown"
    CONTINUED = "continued"


UNKNOWN = Unknown.UNKNOWN
"""The value of a chunk whose tag the grammar does not know."""

CONTINUED = Unknown.CONTINUED
"""The value of each chunk of a long value, except the first chunk."""


@dataclass(frozen=True, slots=True)
class Chunk(Generic[T_co]):
    """One chunk of a record: its `tag`, its `data` as text, and the `value` parsed from the data.

    The value is `UNKNOWN` if the tag has no parser, and a `Diagnostic` if the parser failed.

    A chunk is written from its data, not from its value. So a chunk that you do not edit is written
    back exactly as it was read, whatever its chunk type's `write` function would return.
    """

    tag: str
    data: str
    value: T_co = field(compare=False)
    span: Span = field(compare=False)

    @property
    def data_span(self) -> Span:
        """The span of the data, without the tag and the size."""
        return Span(self.span.end - len(self.data), self.span.end)


@dataclass(frozen=True, slots=True)
class ChessFile:
    """The tree of one record. Its spans are offsets in `source`.

    A tree keeps the text that it was parsed from, so an unedited record is written back exactly. It
    stores its dialect but not its grammar, which only a `Game` has.
    """

    dialect: Dialect
    version: int
    date: Date
    chunks: tuple[Chunk[object], ...]
    span: Span = field(compare=False)
    source: str = field(compare=False, repr=False)

    @property
    def text(self) -> str:
        """The record as it is written."""
        return self.source[self.span.start : self.span.end]

    def chunks_of(self, kind: type[T]) -> tuple[Chunk[T], ...]:
        """Return the chunks whose value is an instance of `kind`, in order."""
        require(kind, type, "the class of the chunks' values, such as Player")
        return tuple(chunk for chunk in self.chunks if _has_value_of_type(chunk, kind))

    def span_in(self, chunk: Chunk[object], start: int, end: int) -> Span:
        """Return the span in `source` of the characters from `start` to `end` of a chunk's data.

        A long value continues in the following chunks. The offsets then refer to its joined data,
        so they do not count the chunk headers.
        """
        index = bisect_left(self.chunks, chunk.span.start, key=lambda each: each.span.start)
        after = index + 1
        while after < len(self.chunks) and self.chunks[after].value is CONTINUED:
            after += 1
        return span_in_run([chunk, *self.chunks[index + 1 : after]], Span(start, end))


def _has_value_of_type(chunk: Chunk[object], kind: type[T]) -> TypeGuard[Chunk[T]]:
    """Return whether the chunk's value is an instance of `kind`. This narrows the type for mypy."""
    return isinstance(chunk.value, kind)


def span_in_run(run: Sequence[Chunk[object]], span: Span) -> Span:
    """Convert a span in the joined data of these chunks to a span in the file."""

    # Every chunk except the last is full.
    full = len(run[0].data) or 1

    def in_file(offset: int) -> int:
        index = min(offset // full, len(run) - 1)
        return run[index].data_span.start + offset - index * full

    start = in_file(span.start)
    return Span(start, in_file(span.end - 1) + 1 if span.end > span.start else start)


def is_player(chunk: Chunk[object]) -> TypeGuard[Chunk[Player]]:
    """Return whether this is a PLR chunk whose data was parsed without errors."""
    return chunk.tag == "PLR" and isinstance(chunk.value, Player)


class Parts(NamedTuple):
    """The parts of a record that the grammar parses."""

    version: int
    date: Date
    chunks: list[Chunk[object]]


# To write a value, the writer must undo each function that built it. It can take a dataclass apart
# by its fields, but each function below needs an inverse. If you add a value to a `seq` in
# `grammar.py`, add it to both the function and its inverse.


def _piece(kind: Kind, square: Square) -> tuple[Kind, Square]:
    return kind, square


make_piece = invertible(_piece, tuple)
"""Build a (kind, square) pair. The text of a piece has no color, so `make_player` adds that."""


def _player(color: Color, name: str, pieces: Iterable[tuple[Kind, Square]]) -> Player:
    try:
        own = PIECES[color]
        placements = [(square, own[kind]) for kind, square in pieces]
    except KeyError as error:
        # A KeyError would be reported as an error in the data, but this is a bug in the grammar.
        raise TypeError(
            f"a rule returned {error} where a Color or a Kind is needed, "
            'as in string("K").result(Kind.KING)'
        ) from None
    return Player(color, name, tuple(placements))


def _color_name_and_pieces(player: Player) -> tuple[Color, str, list[tuple[Kind, Square]]]:
    color = player.color
    pieces = [(piece.kind, square) for square, piece in player.placements if piece.color is color]
    if len(pieces) < len(player.placements):
        other = Color.BLACK if color is Color.WHITE else Color.WHITE
        raise UnwritableError(f"the {color.value} player cannot have a {other.value} piece")
    return color, player.name, pieces


make_player = invertible(_player, _color_name_and_pieces)
"""Build a player, whose pieces all have the player's color."""


def _chunk(
    tag_width: int, header_width: int, value: object, text: str, start: int, end: int
) -> Chunk[object]:
    tag = text[start : start + tag_width]
    return Chunk(tag, text[start + header_width : end], value, Span(start, end))


def _chunk_text(size: Parser[int], chunk: Chunk[object]) -> str:
    return chunk.tag + write(size, len(chunk.data)) + chunk.data


def chunk_maker(
    tag_width: int, size: Parser[int]
) -> Callable[[object, str, int, int], Chunk[object]]:
    """Return the function that builds a `Chunk` from a value and its position in the text."""
    header_width = tag_width + len(write(size, 0))
    return invertible(partial(_chunk, tag_width, header_width), partial(_chunk_text, size))


def _file(dialect: Dialect, parts: Parts, text: str, start: int, end: int) -> ChessFile:
    version, date, chunks = parts
    return ChessFile(dialect, version, date, tuple(chunks), Span(start, end), text)


def file_maker(dialect: Dialect) -> Callable[[Parts, str, int, int], ChessFile]:
    """Return the function that builds the tree of a record in a dialect."""
    return invertible(partial(_file, dialect), attrgetter("text"))
