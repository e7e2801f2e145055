"""Stores what EPD and PGN have besides a position, and gives back what is still true of it."""

from typing import NamedTuple, TypeVar

from ..extension import long_values
from ..extension.chunk_types import ChunkType
from ..game import Game
from ..pieces import Color
from ..plus_chunks import (
    GIVEN_DATE,
    GIVEN_FOR,
    OPERATIONS,
    TAGS,
    TEXT_OPERATIONS,
    GivenDate,
    GivenFor,
    Operations,
    Pairs,
    Tags,
)
from ..syntax import Chunk
from .losses import OnLoss

T = TypeVar("T")

ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
    "Result": "*",
}
"""PGN's seven tags in their order, each with the value that means that it is not known."""

COUNTERS = ("hmvc", "fmvn")
# These tags, and all EPD operations but these, are true only of the position that they came with.
_TAGS_OF_THE_POSITION = {
    "Result", "Termination", "PlyCount", "CurrentPosition", "FEN", "ECO", "Opening", "Variation",
}  # fmt: skip
_LASTING_OPERATIONS = {*TEXT_OPERATIONS, *COUNTERS}


class Kept(NamedTuple):
    """EPD's operations, PGN's tags, and a date as its source wrote it."""

    operations: Pairs = ()
    tags: Pairs = ()
    date: GivenDate | None = None

    @property
    def is_about_the_position(self) -> bool:
        """Whether moving a piece would make some of this false."""
        return self != self.after_an_edit()

    def after_an_edit(self) -> "Kept":
        """Leave out what is true only of the position that it came with."""
        operations = [each for each in self.operations if each[0] in _LASTING_OPERATIONS]
        tags = [each for each in self.tags if each[0] not in _TAGS_OF_THE_POSITION]
        return Kept(tuple(operations), tuple(tags), self.date)

    def chunks(self, turn: Color) -> list[Chunk[object]]:
        """Make the chunks that store this."""
        chunks = []
        if self.operations:
            chunks += _run(OPERATIONS, Operations(turn, self.operations))
        if self.tags:
            chunks += _run(TAGS, Tags(turn, self.tags))
        if self.date:
            chunks += _run(GIVEN_DATE, self.date)
        return chunks


def _run(chunk_type: ChunkType[T], value: T) -> list[Chunk[object]]:
    return long_values.split(chunk_type.tag, chunk_type.write(value), value)


def operations_of(game: Game, turn: Color, on_loss: OnLoss) -> Pairs:
    """Give the EPD operations that are still true of the game."""
    found: Pairs = ()
    for stored in game.find_all(OPERATIONS):
        kept = Kept(operations=stored.pairs)
        is_same_turn = stored.turn is turn
        found += _still_true(kept, game, is_same_turn, "EPD operations", on_loss).operations
    return found


def tags_of(game: Game, turn: Color, on_loss: OnLoss) -> dict[str, str]:
    """Give the PGN tags that are still true of the game. `Date` is among them if it was kept."""
    found: dict[str, str] = {}
    for stored in game.find_all(TAGS):
        kept = Kept(tags=stored.pairs)
        found.update(_still_true(kept, game, stored.turn is turn, "PGN tags", on_loss).tags)
    for given in game.find_all(GIVEN_DATE):
        if given.stored_as == game.date:
            found["Date"] = given.text
    return found


def _still_true(kept: Kept, game: Game, is_same_turn: bool, what: str, on_loss: OnLoss) -> Kept:
    if not kept.is_about_the_position:
        return kept
    if is_same_turn and GivenFor(game.board.fen()) in game.find_all(GIVEN_FOR):
        return kept
    on_loss(f"{what} that were true only of the position before an edit are left out")
    return kept.after_an_edit()
