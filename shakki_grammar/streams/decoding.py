"""Turns a stream into text, a block at a time, and finds its encoding on the way.

An encoding that is named, or the byte order mark of UTF-16 or UTF-32, holds for the whole stream.
Otherwise `guessing.py` chooses between UTF-8 and Windows-1252.
"""

import codecs
from collections.abc import Iterator
from itertools import chain

from .guessing import Block, guess
from .inlet import Inlet

BOM = "\ufeff"

# UTF-32 comes before UTF-16 because its mark starts with UTF-16's.
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_LONGEST_MARK = 4


def known_encoding(name: str) -> str:
    """Give the standard name of a text encoding, or raise `LookupError`."""
    # Encoding a string refuses the codecs that make no text, such as "hex".
    "".encode(name)
    return codecs.lookup(name).name.removesuffix("-sig")


class Decoder:
    """The text of a stream, without its byte order mark.

    Once some text has been read, `encoding` and `mark` tell how to write it back. The encoding is
    `None` if it is guessed.
    """

    def __init__(self, inlet: Inlet, encoding: str | None = None) -> None:
        self._inlet = inlet
        self.encoding = None if encoding is None else known_encoding(encoding)
        self.mark = ""

    def __iter__(self) -> Iterator[Block]:
        """Yield a block for each read. All that can be decoded comes before any `UnicodeError`."""
        is_first = True
        for block in self._blocks():
            if is_first and block.text.startswith(BOM):
                self.mark = BOM
                guessed = tuple(span.shifted(-len(BOM)) for span in block.guessed)
                yield Block(block.text.removeprefix(BOM), guessed)
            else:
                yield block
            is_first = is_first and not block.text

    def encode(self, text: str) -> bytes:
        """Encode text as the stream was encoded. `guessing.as_escapes` prepares guessed text."""
        return text.encode(self.encoding or "utf-8", "surrogateescape")

    def _blocks(self) -> Iterator[Block]:
        reads = iter(self._inlet)
        first = next(reads, "")
        if isinstance(first, str):
            yield from (Block(str(text)) for text in chain([first], reads))
            return

        later = (data for data in reads if isinstance(data, bytes))
        while len(first) < _LONGEST_MARK:
            more = next(later, b"")
            if not more:
                break
            first += more
        self.encoding = _encoding_by_mark(first, self.encoding)
        if self.encoding is None:
            yield from guess(chain([first], later))
        else:
            yield from map(Block, _decode_as(self.encoding, chain([first], later)))


def _encoding_by_mark(start: bytes, named: str | None) -> str | None:
    """Let a byte order mark choose the encoding, or the byte order of the one that was named."""
    marked = next((name for name in _MARKED_ENCODINGS if start.startswith(BOM.encode(name))), None)
    if marked and marked.startswith(named or ""):
        return marked
    if named in ("utf-16", "utf-32"):
        # With no mark to give the byte order, we take the one that Windows uses.
        return f"{named}-le"
    return named


def _decode_as(encoding: str, reads: Iterator[bytes]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for data in reads:
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        sound_bytes = error.object[: error.start]
        yield sound_bytes.decode(encoding, "replace")
        raise
