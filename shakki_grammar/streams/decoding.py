"""Turns a stream into text. It is UTF-8, unless a byte order mark or the user names another."""

import codecs
from collections.abc import Iterator
from itertools import chain

BOM = "\ufeff"

# UTF-32 comes before UTF-16 because its mark starts with UTF-16's.
_MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


def known_encoding(name: str) -> str:
    """Return the standard name of a text encoding, or raise `LookupError`."""
    # Encoding a string refuses the codecs that make no text, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """Decodes blocks, and encodes text in the same way.

    A byte that cannot be decoded becomes an escape, which is encoded as that byte again. So a bad
    byte spoils only its own record, and `fix` and `edit` can copy it.
    """

    def __init__(self, encoding: str | None) -> None:
        self._named = "utf-8" if encoding is None else known_encoding(encoding)
        self.encoding: str | None = None  # it stays so if the stream gives text, and not bytes
        self.mark = ""  # the byte order mark, which is no part of the text

    def decode(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        """Yield the text in nonempty parts. All that is decodable comes before a `UnicodeError`."""
        texts = filter(None, self._decode_blocks(blocks))
        first = next(texts, "")
        if first.startswith(BOM):
            self.mark = BOM
        yield from filter(None, chain([first.removeprefix(BOM)], texts))

    def _decode_blocks(self, blocks: Iterator[str | bytes]) -> Iterator[str]:
        first = next(blocks, "")
        if isinstance(first, str):
            yield from map(str, chain([first], blocks))
            return
        later = (block for block in blocks if isinstance(block, bytes))
        while len(first) < len(codecs.BOM_UTF32) and (more := next(later, b"")):
            first += more
        self.encoding = _choose_encoding(first, self._named)
        # In UTF-16 and UTF-32, escaping one byte would put all the later ones out of step.
        errors = "strict" if self.encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        try:
            yield from codecs.iterdecode(chain([first], later), self.encoding, errors)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(self.encoding, errors)
            raise

    def decode_again(self, content: bytes) -> str:
        """Return the text of all the bytes that `decode` has read, without a byte order mark."""
        return content.decode(self.encoding or "utf-8", "surrogateescape").removeprefix(BOM)

    def encode(self, text: str) -> bytes:
        """Encode text as the stream was encoded."""
        return text.encode(self.encoding or "utf-8", "surrogateescape")


def _choose_encoding(start: bytes, named: str) -> str:
    """Return the encoding that a byte order mark says, or else the one that was named."""
    for encoding, mark in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark to give the byte order, we take the one that Windows uses.
    return f"{named}-le" if named in ("utf-16", "utf-32") else named
