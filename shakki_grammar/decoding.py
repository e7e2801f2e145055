"""Bytes to text, a block at a time, for every format."""

import codecs
from collections.abc import Iterator
from itertools import chain
from typing import Protocol

BOM = "\ufeff"
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")  # UTF-32's mark starts as UTF-16's
_FALLBACK = "cp1252"
_BLOCK = 65_536
_EVIDENCE = 1_000_000  # bytes that choose between UTF-8 and the fallback; a stream may have no end to wait for


class Readable(Protocol):
    """An open text or binary stream."""

    def read(self, size: int, /) -> str | bytes: ...


def known_encoding(name: str) -> str:
    """The standard name of a text encoding, or `LookupError`."""
    "".encode(name)  # refuses codecs such as "hex", which make no text
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """The text of a stream, without its byte order mark. `encoding` and `mark` tell how to write it back."""

    def __init__(self, stream: Readable, encoding: str | None = None) -> None:
        self._stream = stream
        self.encoding = None if encoding is None else known_encoding(encoding)
        self.mark = ""
        self.guessed = False

    def __iter__(self) -> Iterator[str]:
        """Blocks of text. All that can be decoded comes before a `UnicodeError`."""
        first = self._read()
        blocks = filter(None, self._text(first) if isinstance(first, str) else self._decoded(first))
        start = next(blocks, "")
        self.mark = BOM if start.startswith(BOM) else ""
        yield start.removeprefix(BOM)
        yield from blocks

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding or "utf-8")

    def _read(self) -> str | bytes:
        block = self._stream.read(_BLOCK)
        if not isinstance(block, str | bytes):
            raise OSError(f"read() gave {type(block).__name__}, not text or bytes")
        return block

    def _text(self, block: str | bytes) -> Iterator[str]:
        while block:
            yield str(block)
            block = self._read()

    def _bytes(self, block: str | bytes) -> Iterator[bytes]:
        while block and isinstance(block, bytes):
            yield block
            block = self._read()

    def _decoded(self, first: bytes) -> Iterator[str]:
        blocks = self._bytes(first)
        head = _at_least(4, b"", blocks)
        marked = next((name for name in _MARKED_ENCODINGS if head.startswith(BOM.encode(name))), None)
        if marked and marked.startswith(self.encoding or ""):
            self.encoding = marked
        elif self.encoding in ("utf-16", "utf-32"):  # with no mark to give the byte order, take Windows's
            self.encoding += "-le"
        while self.encoding is None:
            if not head:
                return
            if head.isascii():  # the same in both, so the choice can wait
                yield head.decode()
                head = next(blocks, b"")
            else:
                plain = next(index for index, byte in enumerate(head) if byte > 127)
                head = _at_least(plain + _EVIDENCE, head, blocks)
                self.guessed = not _is_utf8(head[plain : plain + _EVIDENCE])
                self.encoding = _FALLBACK if self.guessed else "utf-8"
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for block in chain([head], blocks, [b""]):
            try:
                yield decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                yield error.object[: error.start].decode(self.encoding, "replace")
                raise


def _at_least(size: int, head: bytes, blocks: Iterator[bytes]) -> bytes:
    gathered = bytearray(head)
    while len(gathered) < size and (block := next(blocks, b"")):
        gathered += block
    return bytes(gathered)


def _is_utf8(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) < _EVIDENCE)
    except UnicodeDecodeError:
        return False
    return True
