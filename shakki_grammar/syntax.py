"""The frozen tree that the grammar yields. Two nodes are equal when they would be written the same."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from types import MappingProxyType
from typing import Generic, TypeGuard, TypeVar

from .diagnostics import Diagnostic, Span
from .pieces import Color, Kind, Piece, Square

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

END = "END00"
DATE_LENGTH = 8
TAG_LENGTH = 3
HEAD_LENGTH = 5  # a tag and a size
MAX_NAME = 9
MAX_DATA = 99
MAX_RECORD = 1_000_000


@dataclass(frozen=True, slots=True)
class Dialect:
    """The letters in which editions of the format differ."""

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
        pieces = {self.king, self.queen, self.rook, self.bishop, self.knight}
        are_capitals = all(len(letter) == 1 and letter.isupper() for letter in (*pieces, self.white, self.black))
        if not are_capitals or len(pieces) < 5 or self.white == self.black:
            raise ValueError("a dialect needs a different capital letter for each color, and for each kind of piece")

    @property
    def colors(self) -> Mapping[Color, str]:
        return {Color.BLACK: self.black, Color.WHITE: self.white}

    @property
    def letters(self) -> Mapping[Kind, str]:
        return {
            Kind.KING: self.king,
            Kind.QUEEN: self.queen,
            Kind.ROOK: self.rook,
            Kind.BISHOP: self.bishop,
            Kind.KNIGHT: self.knight,
            Kind.PAWN: "",
        }

    @property
    def chunks_offset(self) -> int:
        """How far the first chunk is from the start of a record."""
        return len(self.magic) + self.version_digits + DATE_LENGTH


@dataclass(frozen=True, slots=True)
class Date:
    """A date as the format has it, which may be 31 February."""

    day: int
    month: int
    year: int

    def to_date(self) -> datetime.date:
        """The calendar's date, or `ValueError` if it has no such day."""
        return datetime.date(self.year, self.month, self.day)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"


@dataclass(frozen=True, slots=True)
class Comment:
    text: str


@dataclass(frozen=True, slots=True)
class Player:
    color: Color
    name: str
    placements: tuple[tuple[Square, Piece], ...]  # in the file's order

    @property
    def pieces(self) -> Mapping[Square, Piece]:
        return MappingProxyType(dict(self.placements))


class Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN
"""The value of a chunk whose tag the grammar does not know."""


@dataclass(frozen=True, slots=True)
class Chunk(Generic[T_co]):
    """`value` is what the tag's parser made of `data`: or `UNKNOWN`, or the `Diagnostic` of a body that failed."""

    tag: str
    data: str
    value: T_co = field(compare=False)
    span: Span = field(compare=False)

    @property
    def data_span(self) -> Span:
        return Span(self.span.start + HEAD_LENGTH, self.span.end)


@dataclass(frozen=True, slots=True)
class ChessFile:
    """One record. Its spans are offsets in `source`, and `warnings` are those from decoding it."""

    dialect: Dialect
    version: int
    date: Date
    chunks: tuple[Chunk[object], ...]
    span: Span = field(compare=False)
    source: str = field(compare=False, repr=False)
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)

    def chunks_of(self, kind: type[T]) -> tuple[Chunk[T], ...]:
        """The chunks whose value is a `kind`, in order."""
        return tuple(chunk for chunk in self.chunks if holds(chunk, kind))


def holds(chunk: Chunk[object], kind: type[T]) -> TypeGuard[Chunk[T]]:
    return isinstance(chunk.value, kind)
