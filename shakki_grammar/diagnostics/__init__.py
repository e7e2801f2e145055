"""What is wrong with a text, where it is, and how to say so. Every format uses these."""

from .escaping import printable, quoted
from .excerpt import Location
from .model import (
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Related,
    Span,
    UnwritableError,
    errors_in,
    strictly,
)
from .source import Source

__all__ = [
    "CorruptedChessFileError", "Diagnostic", "FormatError", "Location", "Related", "Source", "Span",
    "UnwritableError", "errors_in", "printable", "quoted", "strictly",
]  # fmt: skip
