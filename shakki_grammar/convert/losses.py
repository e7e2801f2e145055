"""Tells the user of each thing that a conversion leaves out."""

import re
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from ..diagnostics import CorruptedChessFileError
from ..extension.chunk_types import ChunkType
from ..game import Game

T = TypeVar("T")

OnLoss: TypeAlias = Callable[[str], object]
"""A function that is told, in a sentence, of each thing that is left out."""


def ignore(loss: str) -> None:
    """Do nothing. This is the `on_loss` of a caller who does not ask."""


def values_of(game: Game, chunk_type: ChunkType[T], on_loss: OnLoss) -> tuple[T, ...]:
    """Give the values of one of our own chunk types, or none if any of them does not parse."""
    try:
        return game.find_all(chunk_type)
    except CorruptedChessFileError:
        # The record itself is sound, and someone else may mean something else by the tag.
        on_loss(f"{chunk_type.tag} chunks that cannot be read are left out")
        return ()


def without_controls(text: str, target: str, on_loss: OnLoss, stand_in: str = " ") -> str:
    """Replace each control character, which could end a line or act on a terminal."""
    kept = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", stand_in, text)
    if kept != text:
        on_loss(f"{target} cannot hold control characters, so they are replaced")
    return kept
