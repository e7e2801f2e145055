"""Tells the user of each thing that a conversion leaves out."""

import re
from collections.abc import Callable
from typing import TypeAlias

OnLoss: TypeAlias = Callable[[str], object]
"""A function that is told, in a sentence, of each thing that is left out."""


def ignore(loss: str) -> None:
    """Do nothing. This is the `on_loss` of a caller who does not ask."""


def without_controls(text: str, target: str, on_loss: OnLoss, stand_in: str = " ") -> str:
    """Replace each control character, which could end a line or act on a terminal."""
    kept = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", stand_in, text)
    if kept != text:
        on_loss(f"{target} cannot hold control characters, so they are replaced")
    return kept
