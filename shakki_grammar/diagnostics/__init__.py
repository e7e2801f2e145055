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
    limit_diagnostics,
    require,
    select_errors,
    too_large,
    with_warnings_as_errors,
)
from .source import ENCODING_HELP, LINE_BREAK, Source

__all__ = [
    "ENCODING_HELP",
    "LINE_BREAK",
    "MAX_DIAGNOSTICS",
    "CausedBy",
    "CorruptedChessFileError",
    "Diagnostic",
    "FormatError",
    "Location",
    "Related",
    "Source",
    "Span",
    "UnwritableError",
    "columns",
    "counted",
    "escape",
    "limit_diagnostics",
    "paint",
    "printable",
    "quoted",
    "require",
    "select_errors",
    "shortened",
    "too_large",
    "with_warnings_as_errors",
]  # fmt: skip
