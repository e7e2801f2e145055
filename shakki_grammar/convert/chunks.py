"""The extension chunks that hold what SHAKKI has no place for."""

from __future__ import annotations

from dataclasses import dataclass

from ..chunk_type import ChunkType
from ..combinators import one_of, regex, seq, string
from ..pieces import Color, Square


@dataclass(frozen=True)
class State:
    """The fields of a FEN after the placement. `castling` is FEN's letters, and empty for no rights."""

    turn: Color = Color.WHITE
    castling: str = ""
    en_passant: Square | None = None
    halfmove_clock: int = 0
    fullmove_number: int = 1

    def __str__(self) -> str:
        counters = f"{self.halfmove_clock} {self.fullmove_number}"
        return f"{self.turn.value[0]} {self.castling or '-'} {self.en_passant or '-'} {counters}"


@dataclass(frozen=True)
class FullName:
    """A player's name in full, or the next part of one that is too long for a chunk."""

    color: Color
    text: str


@dataclass(frozen=True)
class GivenFor:
    """The placement that the state came with, where the two do not fit by the rules of standard chess."""

    placement: str


color = one_of({"w": Color.WHITE, "b": Color.BLACK})
castling = one_of({"-": ""}) | regex("[KQA-Hkqa-h]{1,4}").desc("castling letters")
en_passant = one_of({"-": None}) | regex("[a-h][36]").desc("a square on rank 3 or 6")
counter = seq(regex("[0-9]{1,9}").desc("a number")).combine(int)

_space = string(" ")
_state = seq(color << _space, castling << _space, en_passant << _space, counter << _space, counter).combine(State)
_full_name = seq(color, regex("(?s).+").desc("a name")).combine(FullName)
_given_for = regex("[KQRBNPkqrbnp1-8/]+").desc("a placement").map(GivenFor)

STATE = ChunkType("+ST", State, parser=_state, write=str)
FULL_NAME = ChunkType("+NM", FullName, parser=_full_name, write=lambda name: name.color.value[0] + name.text)
GIVEN_FOR = ChunkType("+GV", GivenFor, parser=_given_for, write=lambda given: given.placement)
