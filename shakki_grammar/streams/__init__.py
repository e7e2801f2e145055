"""Opening, reading and atomic writing, for every format."""

from .cursor import Cursor, InputStream
from .decoding import BOM
from .opening import Path, opened, write_texts

__all__ = ["BOM", "Cursor", "InputStream", "Path", "opened", "write_texts"]
