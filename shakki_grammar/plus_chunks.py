"""Our own extension chunks, which hold what SHAKKI has no place for.

As in `grammar.py`, each rule has its name from `grammar.md`, with its ABNF above it.
"""

from __future__ import annotations

from dataclasses import dataclass

from .combinators import one_of, seq
from .combinators.quick import regex, remembering, string
from .extension import AnyChunkType, ChunkType
from .pieces import Color, Square

_SIDE_LETTERS = {Color.WHITE: "w", Color.BLACK: "b"}


@dataclass(frozen=True)
class State:
    """The state of play: the five fields of a FEN after the placement.

    `castling` has FEN's letters, and is empty if neither side may castle.
    """

    turn: Color = Color.WHITE
    castling: str = ""
    en_passant: Square | None = None
    halfmove_clock: int = 0
    fullmove_number: int = 1

    def __str__(self) -> str:
        rights = f"{self.castling or '-'} {self.en_passant or '-'}"
        return f"{_SIDE_LETTERS[self.turn]} {rights} {self.halfmove_clock} {self.fullmove_number}"


@dataclass(frozen=True)
class FullName:
    """A player's name in full, or the next part of a name that is too long for one chunk."""

    color: Color
    text: str


@dataclass(frozen=True)
class GivenFor:
    """The placement that the state of play came with.

    It is stored only if the state does not fit that placement by the rules of standard chess, as in
    Chess960. It lets us tell such a state from one that an edit has made false.
    """

    placement: str


# side = %s"w" / %s"b"
side = one_of({letter: color for color, letter in _SIDE_LETTERS.items()})

# castling = "-" / 1*4(%s"K" / %s"Q" / %x41-48 / %s"k" / %s"q" / %x61-68)
castling = regex("[KQA-Hkqa-h]{1,4}").desc("castling letters") | one_of({"-": ""})

# passant = "-" / %x61-68 ("3" / "6")
passant = one_of({"-": None}) | regex("[a-h][36]").desc("a square on rank 3 or 6")

# counter = 1*9DIGIT
counter = regex("[0-9]{1,9}").desc("a number").map(int)

_gap = string(" ")

# st-data = side " " castling " " passant " " counter " " counter
st_data = seq(side << _gap, castling << _gap, passant << _gap, counter << _gap, counter).combine(
    State
)

# nm-data = side 1*98any
nm_data = seq(side, regex("(?s).+").desc("a name")).combine(FullName)

# gv-data = 1*99(%x31-38 / "/" / "K" / "Q" / "R" / "B" / "N" / "P")
gv_data = regex("[KQRBNPkqrbnp1-8/]+").desc("a placement").map(GivenFor)


def _write_full_name(name: FullName) -> str:
    return _SIDE_LETTERS[name.color] + name.text


def _describe_state(state: State) -> str:
    return f"state of play: {state.turn.value} to move ({state})"


def _describe_full_name(name: FullName) -> str:
    return f"{name.color.value}'s full name: {name.text}"


STATE = ChunkType("+ST", State, remembering(st_data), write=str, describe=_describe_state)
"""The chunk of the state of play. The same few states fill a collection, so we remember them."""

FULL_NAME = ChunkType("+NM", FullName, nm_data, _write_full_name, describe=_describe_full_name)
"""The chunk of a name that has more than 9 characters."""

GIVEN_FOR = ChunkType(
    "+GV",
    GivenFor,
    gv_data,
    write=lambda given: given.placement,
    describe=lambda given: f"the state of play was given for {given.placement}",
)
"""The chunk of the placement that an unusual state of play came with."""

PLUS_TYPES: dict[str, AnyChunkType] = {
    STATE.tag: STATE,
    FULL_NAME.tag: FULL_NAME,
    GIVEN_FOR.tag: GIVEN_FOR,
}
"""Each of our own chunk types by its tag."""
