"""Decoding, looking ahead and atomic writing, for every format. The library's only I/O is here."""

from .atomic import Path, is_replaceable, replacing
from .cursor import Cursor, too_large
from .decoding import BOM, known_encoding
from .inlet import Readable
from .opening import opened, write_all, write_texts

__all__ = [
    "BOM", "Cursor", "Path", "Readable", "is_replaceable", "known_encoding", "opened", "replacing",
    "too_large", "write_all", "write_texts",
]  # fmt: skip
