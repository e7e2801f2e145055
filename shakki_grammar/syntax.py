"""The frozen tree that the grammar returns, and the functions with which it builds the nodes.

Two nodes are equal when they would be written the same, wherever in a file they stand.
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
from .diagnostics import Span, UnwritableError
from .pieces import PIECES, Color, Kind, Piece, Square

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

MAX_RECORD = 1_000_000


@dataclass(frozen=True, slots=True)
class Dialect:
    """The letters in which editions of the format differ. `magic` is the header's first word."""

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
    """A date as the format has it, which may be one that no calendar has, such as 31 February.

    Dates sort from the earliest to the latest.
    """

    day: int
    month: int
    year: int

    def to_date(self) -> datetime.date:
        """Return the calendar's date, or raise `ValueError` if it has no such day."""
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
    """The value of a PLR chunk. `placements` has each square and piece in the file's order."""

    color: Color
    name: str
    placements: tuple[tuple[Square, Piece], ...]

    @property
    def pieces(self) -> Mapping[Square, Piece]:
        """The player's pieces by square."""
        return MappingProxyType(dict(self.placements))


class Unknown(Enum):
    """The type of `UNKNOWN`. An enum's member stays the same object when it is pickled."""

    UNKNOWN = "unknown"
    CONTINUED = "continued"


UNKNOWN = Unknown.UNKNOWN
"""The value of a chunk whose tag the grammar does not know."""

CONTINUED = Unknown.CONTINUED
"""The value of each chunk of a long value after its first."""


@dataclass(frozen=True, slots=True)
class Chunk(Generic[T_co]):
    """A tag, its data, and the `value` that the tag's parser made of the data.

    The value is `UNKNOWN` if the tag has no parser, and a `Diagnostic` if the parser failed.
    """

    tag: str
    data: str
    value: T_co = field(compare=False)
    span: Span = field(compare=False)

    @property
    def data_span(self) -> Span:
        """Where the data is written."""
        return Span(self.span.end - len(self.data), self.span.end)


@dataclass(frozen=True, slots=True)
class ChessFile:
    """The tree of one record. Its spans are offsets in `source`."""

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
        """Return the chunks whose value is a `kind`, in order."""
        return tuple(chunk for chunk in self.chunks if holds(chunk, kind))

    def span_in(self, chunk: Chunk[object], start: int, end: int) -> Span:
        """Find where the characters from `start` to `end` of a chunk's value are written.

        A long value goes on in the chunks after its first, and this steps over their headers.
        """
        index = bisect_left(self.chunks, chunk.span.start, key=lambda each: each.span.start)
        after = index + 1
        while after < len(self.chunks) and self.chunks[after].value is CONTINUED:
            after += 1
        return span_in_run([chunk, *self.chunks[index + 1 : after]], Span(start, end))


def holds(chunk: Chunk[object], kind: type[T]) -> TypeGuard[Chunk[T]]:
    """Tell whether the chunk's value is a `kind`, in a way that mypy understands."""
    return isinstance(chunk.value, kind)


def span_in_run(run: Sequence[Chunk[object]], span: Span) -> Span:
    """Turn a span in the joined data of these chunks into one in the file."""

    # Each chunk but the last is full.
    full = len(run[0].data) or 1

    def in_file(offset: int) -> int:
        index = min(offset // full, len(run) - 1)
        return run[index].data_span.start + offset - index * full

    start = in_file(span.start)
    return Span(start, in_file(span.end - 1) + 1 if span.end > span.start else start)


def is_player(chunk: Chunk[object]) -> TypeGuard[Chunk[Player]]:
    """Tell whether this is a PLR chunk whose data parsed."""
    return chunk.tag == "PLR" and isinstance(chunk.value, Player)


class Parts(NamedTuple):
    """What the grammar reads of a record."""

    version: int
    date: Date
    chunks: list[Chunk[object]]


# A class is written by taking its fields. Each function below has its inverse beside it instead.


def _piece(kind: Kind, square: Square) -> tuple[Kind, Square]:
    return kind, square


make_piece = invertible(_piece, tuple)
"""Build a piece as the text has it. It gets its color from its player."""


def _player(color: Color, name: str, pieces: Iterable[tuple[Kind, Square]]) -> Player:
    try:
        own = PIECES[color]
        placements = [(square, own[kind]) for kind, square in pieces]
    except KeyError as error:
        # A KeyError would be taken for an error in the data, and this is one of the grammar.
        raise TypeError(
            f"a rule gave {error} where a Color or a Kind is needed, "
            'as from string("K").result(Kind.KING)'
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
    """Return the function that builds a chunk from where it lies. It keeps its data as written."""
    header_width = tag_width + len(write(size, 0))
    return invertible(partial(_chunk, tag_width, header_width), partial(_chunk_text, size))


def _file(dialect: Dialect, parts: Parts, text: str, start: int, end: int) -> ChessFile:
    version, date, chunks = parts
    return ChessFile(dialect, version, date, tuple(chunks), Span(start, end), text)


def file_maker(dialect: Dialect) -> Callable[[Parts, str, int, int], ChessFile]:
    """Return the function that builds the tree of a record in a dialect."""
    return invertible(partial(_file, dialect), attrgetter("text"))
