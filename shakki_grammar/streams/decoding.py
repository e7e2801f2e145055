"""Turns a stream into text, a block at a time, and finds its encoding on the way.

A byte order mark names the encoding. Without one we take UTF-8, and if the bytes are not that,
Windows-1252.
"""

import codecs
from collections.abc import Iterator
from itertools import chain
from typing import Protocol

BOM = "\ufeff"

# UTF-32 comes before UTF-16 because its mark starts with UTF-16's.
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_LONGEST_MARK = 4
_FALLBACK = "cp1252"
_BLOCK_SIZE = 65_536
# This many bytes choose between UTF-8 and the fallback, since a stream may have no end to wait for.
_EVIDENCE = 1_000_000


class Readable(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes:
        """Give up to `size` characters or bytes, and none at the end."""


def known_encoding(name: str) -> str:
    """Give the standard name of a text encoding, or raise `LookupError`."""
    # Encoding a string refuses the codecs that make no text, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """The text of a stream, without its byte order mark.

    Once some text has been read, `encoding` and `mark` tell how to write it back.
    """

    def __init__(self, stream: Readable, encoding: str | None = None) -> None:
        self._stream = stream
        self.encoding = None if encoding is None else known_encoding(encoding)
        self.mark = ""
        self.guessed = False

    def __iter__(self) -> Iterator[str]:
        """Yield blocks of text. All that can be decoded comes before any `UnicodeError`."""
        first = self._read()
        if isinstance(first, str):
            blocks = self._text_blocks(first)
        else:
            blocks = self._decode(self._byte_blocks(first))
        start = next(filter(None, blocks), "")
        if start.startswith(BOM):
            self.mark = BOM
        yield start.removeprefix(BOM)
        yield from blocks

    def encode(self, text: str) -> bytes:
        """Encode text as the stream was encoded."""
        return text.encode(self.encoding or "utf-8")

    def _read(self) -> str | bytes:
        block = self._stream.read(_BLOCK_SIZE)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
        return block

    def _text_blocks(self, block: str | bytes) -> Iterator[str]:
        while block:
            yield str(block)
            block = self._read()

    def _byte_blocks(self, block: str | bytes) -> Iterator[bytes]:
        while block and isinstance(block, bytes):
            yield block
            block = self._read()

    def _decode(self, blocks: Iterator[bytes]) -> Iterator[str]:
        pending = _extended_to(_LONGEST_MARK, b"", blocks)
        self.encoding = _encoding_by_mark(pending, self.encoding)
        if self.encoding is None:
            # ASCII is the same in UTF-8 and in the fallback, so the choice can wait.
            while pending.isascii():
                if not pending:
                    return
                yield pending.decode()
                pending = next(blocks, b"")
            first = next(index for index, byte in enumerate(pending) if byte > 127)
            pending = _extended_to(first + _EVIDENCE, pending, blocks)
            self.guessed = not _is_utf8(pending[first : first + _EVIDENCE])
            self.encoding = _FALLBACK if self.guessed else "utf-8"
        yield from _decode_as(self.encoding, chain([pending], blocks))


def _encoding_by_mark(start: bytes, named: str | None) -> str | None:
    """Let a byte order mark choose the encoding, or the byte order of the one that was named."""
    marked = next((name for name in _MARKED_ENCODINGS if start.startswith(BOM.encode(name))), None)
    if marked and marked.startswith(named or ""):
        return marked
    if named in ("utf-16", "utf-32"):
        # With no mark to give the byte order, we take the one that Windows uses.
        return f"{named}-le"
    return named


def _decode_as(encoding: str, blocks: Iterator[bytes]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for block in blocks:
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        sound_bytes = error.object[: error.start]
        yield sound_bytes.decode(encoding, "replace")
        raise


def _extended_to(size: int, start: bytes, blocks: Iterator[bytes]) -> bytes:
    """Add blocks to `start` until it has `size` bytes, or the blocks run out."""
    gathered = bytearray(start)
    while len(gathered) < size:
        block = next(blocks, b"")
        if not block:
            break
        gathered += block
    return bytes(gathered)


def _is_utf8(sample: bytes) -> bool:
    # A sample of the full size may end in the middle of a character.
    is_all_there_is = len(sample) < _EVIDENCE
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=is_all_there_is)
    except UnicodeDecodeError:
        return False
    return True
