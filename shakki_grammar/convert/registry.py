"""Lists the formats and their modules. A module is imported when its format is first used.

To add a format, define its `Format` value and list its module here. A format that can be read also
needs a signature, so that `detecting.py` can recognize it.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from .format import Format

FormatName: TypeAlias = Literal["readable", "shakki", "chess", "json", "pgn", "fen", "epd"]
"""The name of a format that can be read."""

INPUT_FORMATS = {
    "readable": ".records",
    "shakki": ".records",
    "chess": ".records",
    "json": ".json",
    "pgn": ".pgn",
    "fen": ".fen",
    "epd": ".fen",
}
OUTPUT_FORMATS = INPUT_FORMATS | {"svg": ".diagrams", "html": ".diagrams"}


def load_format(name: str) -> Format:
    """Import and return a format. Its module defines it under a name such as ``FEN_FORMAT``."""
    module = import_module(OUTPUT_FORMATS[name], __package__)
    format: Format = getattr(module, f"{name.upper()}_FORMAT")
    return format
