"""Reads and writes terrain files."""

import os
import re
from dataclasses import replace
from typing import BinaryIO

from ..diagnostics import FormatError, Source, Span
from ..diagnostics.model import MAX_FAULTS, capped
from ..streams import Cursor
from .checker import check, fault
from .grammar import terrain_file
from .terrain import START, Cell, Terrain
from .texts import Language, text

MAX_BYTES = 1_000_000


def load_terrain(
    source: str | os.PathLike[str] | BinaryIO,
    size: tuple[int, int] | None = None,
    *,
    language: Language = "pt",
) -> Terrain:
    """Read a terrain from a path or an open binary stream, as `loads_terrain` does."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            return load_terrain(stream, size, language=language)
    name = str(getattr(source, "name", "<text>"))
    return _terrain(source.read(MAX_BYTES + 1), name, size, language)


def loads_terrain(
    content: str | bytes, size: tuple[int, int] | None = None, *, language: Language = "pt"
) -> Terrain:
    """Read a terrain, or raise `FormatError` with every fault.

    `size` is the rows and columns that it must have, and `language` is that of the messages.
    """
    return _terrain(content, "<text>", size, language)


def dumps_terrain(terrain: Terrain) -> str:
    """Write a terrain file."""
    symbols = {START: "J", terrain.goal: "F"} | dict.fromkeys(terrain.mines, "*")
    lines = []
    for row in range(terrain.rows):
        cells = [symbols.get(Cell(row, column), " ") for column in range(terrain.columns)]
        lines.append(",".join(cells) + "\n")
    return "".join(lines)


def terrain_path(typed: str) -> str:
    """Add ``.txt`` to a path if only that makes it the path of a file."""
    with_suffix = f"{typed}.txt"
    if not os.path.exists(typed) and os.path.exists(with_suffix):
        return with_suffix
    return typed


def _terrain(
    content: str | bytes, name: str, size: tuple[int, int] | None, language: Language
) -> Terrain:
    source = _decoded(content, name, language)
    rows = terrain_file.parse(source.text)
    faults = check(rows, size, language)
    if faults:
        too_many = text(language, "too-many-faults", high=MAX_FAULTS)
        raise FormatError(source.locate(capped(faults, too_many)))
    mines = set()
    for row_number, row in enumerate(rows):
        for column_number, entry in enumerate(row.entries):
            if entry.symbol == "*":
                mines.add(Cell(row_number, column_number))
    return Terrain(len(rows), len(rows[0].entries), frozenset(mines))


def _decoded(content: str | bytes, name: str, language: Language) -> Source:
    if len(content) > MAX_BYTES:
        raise FormatError(Source("", name).locate([fault(language, "too-large", Span(0, 0))]))
    cursor = Cursor(content, name=name)
    try:
        if cursor.fails_within(MAX_BYTES):
            cursor.raise_if_failed()
    except FormatError as error:
        (cause,) = error.diagnostics
        translated = replace(cause, message=text(language, cause.code), help=None)
        raise FormatError([translated]) from None

    source = cursor.take(MAX_BYTES)
    not_text = re.search("[\0\udc80-\udcff]", source.text)
    if not_text:
        # A binary file gets one message, and not one for each of its bytes.
        raise FormatError(source.locate([fault(language, "bad-encoding", Span(*not_text.span()))]))
    return source
