"""Terrain files, in and out."""

import os
from dataclasses import replace
from typing import BinaryIO

from ..cursor import Cursor
from ..diagnostics import FormatError, Source, Span
from .checker import check, fault
from .grammar import terrain_file
from .terrain import START, Cell, Terrain
from .texts import Language, text

MAX_BYTES = 1_000_000


def load_terrain(
    source: str | os.PathLike[str] | BinaryIO, size: tuple[int, int] | None = None, *, language: Language = "pt"
) -> Terrain:
    """`loads_terrain` for a path or an open binary stream."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            return load_terrain(stream, size, language=language)
    return _terrain(source.read(MAX_BYTES + 1), str(getattr(source, "name", "<text>")), size, language)


def loads_terrain(content: str | bytes, size: tuple[int, int] | None = None, *, language: Language = "pt") -> Terrain:
    """The terrain, or `FormatError` with every fault. `size` is the rows and columns that it must have."""
    return _terrain(content, "<text>", size, language)


def _terrain(content: str | bytes, name: str, size: tuple[int, int] | None, language: Language) -> Terrain:
    if len(content) > MAX_BYTES:
        raise FormatError(Source("", name).locate([fault(language, "too-large", Span(0, 0))]))
    cursor = Cursor(content, name=name)
    if cursor.is_cut_short(MAX_BYTES):
        try:
            cursor.finish()
        except FormatError as error:
            raise FormatError(
                replace(d, message=text(language, d.code), help=None) for d in error.diagnostics
            ) from None
    source = cursor.take(MAX_BYTES)
    if (zero := source.text.find("\0")) >= 0:  # one message for a binary file, and not one for each of its bytes
        raise FormatError(source.locate([fault(language, "bad-encoding", Span(zero, zero + 1))]))
    rows = terrain_file.parse(source.text)
    if faults := check(rows, size, language):
        raise FormatError(source.locate(faults))
    mines = (Cell(r, c) for r, row in enumerate(rows) for c, entry in enumerate(row.entries) if entry.symbol == "*")
    return Terrain(len(rows), len(rows[0].entries), frozenset(mines))


def dumps_terrain(terrain: Terrain) -> str:
    symbols = {START: "J", terrain.goal: "F", **dict.fromkeys(terrain.mines, "*")}
    return "".join(
        ",".join(symbols.get(Cell(row, column), " ") for column in range(terrain.columns)) + "\n"
        for row in range(terrain.rows)
    )
