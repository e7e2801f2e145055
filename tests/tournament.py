"""Three extensions as a user writes them from the manual, with types and with no ``write=``."""

import hashlib
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from shakki_grammar import SHAKKI, ChessFile, ChunkType
from shakki_grammar.combinators import char_from, counted, digits, regex, seq, string
from shakki_grammar.grammar import square


class Pair(NamedTuple):
    key: str
    value: str


@dataclass(frozen=True)
class Header:
    tags: dict[str, str]


escape = string("\\") >> char_from('\\"')
quoted = string('"') >> (regex(r'[^"\\]+') | escape).many().concat() << string('"')
pair = seq(regex("[A-Za-z]+") << string("="), quoted).combine(Pair)
header = pair.sep_by(regex(r";\s*")).map(dict).map(Header)
HEADER = ChunkType("TRN", Header, header, long=True, default=Header({"Event": "?"}))


class Promotion(Enum):
    QUEEN = "q"
    KNIGHT = "n"


@dataclass(frozen=True)
class TimedMove:
    squares: str
    promotion: Promotion | None
    seconds: int


@dataclass(frozen=True)
class Line:
    moves: tuple[TimedMove, ...]


move = seq(
    squares=square + square,
    promotion=char_from("qn").map(Promotion).optional(),
    _at=string("@"),
    seconds=regex("[0-9]+").map(int),
).combine_dict(TimedMove)
LINE = ChunkType("TMV", Line, counted(digits(3), move).map(tuple).map(Line), long=True)


def digest_of(file: ChessFile) -> str:
    return hashlib.sha256(file.text.encode()).hexdigest()[:12]


DIGEST = ChunkType("SUM", str, regex("[0-9a-f]{12}"), computed=digest_of)

grammar = SHAKKI.with_chunk(HEADER).with_chunk(LINE).with_chunk(DIGEST)
