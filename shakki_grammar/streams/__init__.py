"""Opening, reading and atomic writing, for every format."""

from .blocks import InputStream
from .cursor import Cursor
from .decoding import BOM
from .opening import Path, opened, write_texts

__all__ = ["BOM", "Cursor", "InputStream", "Path", "opened", "write_texts"]
