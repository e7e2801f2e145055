"""Decoding, looking ahead and atomic writing, for every format. The library's only I/O is here."""

from .atomic import replacing
from .cursor import Cursor, too_large
from .decoding import BOM, Readable, known_encoding
from .opening import Path, opened, write_text

__all__ = [
    "BOM", "Cursor", "Path", "Readable", "known_encoding", "opened", "replacing", "too_large",
    "write_text",
]  # fmt: skip
