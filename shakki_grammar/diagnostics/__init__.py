"""What is wrong with a text, where, and how to say so."""

from .escaping import printable as printable
from .escaping import quoted as quoted
from .excerpt import Location
from .model import CorruptedChessFileError, Diagnostic, FormatError, Related, Span, UnwritableError
from .source import Source as Source

__all__ = ["CorruptedChessFileError", "Diagnostic", "FormatError", "Location", "Related", "Span", "UnwritableError"]
