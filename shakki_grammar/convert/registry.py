"""The list of formats, each with the module that has it. One is imported when it is first used."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .format import Format

READ = {
    "readable": ".readable",
    "shakki": ".shakki",
    "chess": ".shakki",
    "json": ".json.files",
    "pgn": ".pgn.files",
    "fen": ".fen.files",
    "epd": ".fen.epd",
}
WRITTEN = READ | {"svg": ".svg", "html": ".html"}


def format_named(name: str) -> Format:
    """Give a format. Its module has it as, for example, ``FEN_FORMAT``."""
    module = import_module(WRITTEN[name], __package__)
    format: Format = getattr(module, f"{name.upper()}_FORMAT")
    return format
