"""A chunk for the time that each player has left, in seconds."""

from collections.abc import Iterator
from dataclasses import dataclass

from shakki_grammar import SHAKKI, ChessFile, ChunkType, Diagnostic
from shakki_grammar.combinators import digits, seq


@dataclass(frozen=True)
class Clock:
    white: int
    black: int


clock = seq(digits(4), digits(4)).combine(Clock)
CLOCK = ChunkType("CLK", Clock, clock)


def at_most_one_clock(file: ChessFile) -> Iterator[Diagnostic]:
    for chunk in file.chunks_of(Clock)[1:]:
        yield Diagnostic("extra-clock", "a game has only one clock", chunk.span)


grammar = SHAKKI.with_chunk(CLOCK).with_rule(at_most_one_clock)
