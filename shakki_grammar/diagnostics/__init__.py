"""Diagnostics, which say what is wrong with a text and where. All the formats use them."""

from .escaping import columns, counted, escape, paint, printable, quoted, shortened
from .model import (
    MAX_DIAGNOSTICS,
    CausedBy,
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Location,
    Related,
    Span,
    UnwritableError,
    capped,
    errors_in,
    require,
    strictly,
    too_large,
)
from .source import LINE_BREAK, NAME_THE_ENCODING, Source

__all__ = [
    "LINE_BREAK", "MAX_DIAGNOSTICS", "NAME_THE_ENCODING", "CausedBy", "CorruptedChessFileError",
    "Diagnostic", "FormatError", "Location", "Related", "Source", "Span", "UnwritableError",
    "capped", "columns", "counted", "errors_in", "escape", "paint", "printable", "quoted",
    "require", "shortened", "strictly", "too_large",
]  # fmt: skip
