"""Turns a stream into text. It is UTF-8, unless the user or a byte order mark names another."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from ..diagnostics.source import ESCAPED_BYTE

BOM = "\ufeff"

# UTF-32 comes before UTF-16 because its mark starts with UTF-16's.
_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}

# A byte order mark says that the rest of its line is UTF-8, so this leaves that out.
LINE_NOT_IN_UTF_8 = f"(?<![^\r\n])[^\r\n{BOM}]*?{ESCAPED_BYTE}[^\r\n{BOM}]*"


def known_encoding(name: str) -> str:
    """Give the standard name of a text encoding, or raise `LookupError`."""
    # Encoding a string refuses the codecs that make no text, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """Decodes blocks, and encodes text in the same way. `encoding` is `None` if nothing named it.

    Such bytes are read as UTF-8, with an escape for each byte that is not, so nothing is lost.
    """

    def __init__(self, encoding: str | None) -> None:
        self.encoding = None if encoding is None else known_encoding(encoding)
        self.makes_escapes = False

    def decode(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        """Yield the text of each block. All that can be decoded comes before a `UnicodeError`."""
        first = next(blocks, "")
        if isinstance(first, str):
            yield from map(str, chain([first], blocks))
            return
        later = (block for block in blocks if isinstance(block, bytes))
        while len(first) < len(codecs.BOM_UTF32) and (more := next(later, b"")):
            first += more
        self.encoding = _encoding_by_mark(first, self.encoding)
        self.makes_escapes = self.encoding is None
        errors = "surrogateescape" if self.makes_escapes else "strict"
        try:
            yield from codecs.iterdecode(chain([first], later), self.encoding or "utf-8", errors)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding or "utf-8", "replace")
            raise

    def encode(self, text: str) -> bytes:
        """Encode text as the stream was encoded. An escape becomes its byte again."""
        return text.encode(self.encoding or "utf-8", "surrogateescape")


def _encoding_by_mark(start: bytes, named: str | None) -> str | None:
    """Let a byte order mark choose the encoding, or the byte order of the one that was named."""
    for encoding, mark in _MARKS.items():
        if start.startswith(mark) and encoding.startswith(named or ""):
            return encoding
    # With no mark to give the byte order, we take the one that Windows uses.
    return f"{named}-le" if named in ("utf-16", "utf-32") else named


def as_windows_1252(escaped: str, part: str) -> str:
    """Read the bytes of each `part` of a text again, as Windows-1252. The part is a pattern.

    This exists because released versions of `edit` and `fix` have written such files, and they
    must keep opening. Never add another guess: any other file has its encoding named.
    """

    def read_again(found: re.Match[str]) -> str:
        return found[0].encode("utf-8", "surrogateescape").decode("cp1252", "surrogateescape")

    return re.sub(part, read_again, escaped)
