"""Decodes bytes of no known encoding: as UTF-8 where they are that, and else as Windows-1252.

Files in the two are often joined, so we choose anew for each *stretch*, which is a line or a
record. A byte that is neither becomes a lone surrogate, so that it spoils only its own record and
can be written back.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..diagnostics import Span

_FALLBACK = "cp1252"
_MARK = codecs.BOM_UTF8
# Records may be joined with no line break, so a stretch also ends after one and before the next.
_END_OF_STRETCH = re.compile(
    rb"(?<=[\r\n])|(?<=END00)|(?=%s)|(?<!%s)(?=SHAKKI[0-9]|CHESS[0-9])" % (_MARK, _MARK)
)
_UP_TO_LAST_END = re.compile(rb".*(?:[\r\n]|END00)", re.DOTALL)
_ESCAPES = re.compile("[\udc80-\udcff]+")
_ASCII = re.compile(rb"[\x00-\x7f]*")
# A stretch may have no end to wait for, so we cut one that grows longer than this.
_LONGEST_STRETCH = 1_000_000


class Block(NamedTuple):
    """Some text, and the parts of it that were not UTF-8."""

    text: str
    guessed: tuple[Span, ...] = ()


def guess(reads: Iterable[bytes]) -> Iterator[Block]:
    """Yield a block for each read. It has all the text that later bytes cannot change."""
    waiting = b""
    try:
        for data in reads:
            waiting += data
            settled = _settled(waiting)
            yield _decode(waiting[:settled])
            waiting = waiting[settled:]
    except Exception:
        # The stream has failed, and what came before the failure is still of use.
        yield _decode(waiting)
        raise
    yield _decode(waiting)


def _settled(data: bytes) -> int:
    """Count the bytes of whole stretches, and the ASCII after them, which both encodings share."""
    whole = _UP_TO_LAST_END.match(data)
    plain = _ASCII.match(data, whole.end() if whole else 0)
    settled = plain.end() if plain else 0
    if len(data) - settled <= _LONGEST_STRETCH:
        return settled
    # We cut before the last character, since not all of its bytes may have come.
    continuation_bytes = bytes(range(0x80, 0xC0))
    return max(len(data.rstrip(continuation_bytes)) - 1, len(data) - 4)


def _decode(data: bytes) -> Block:
    try:
        return Block(data.decode())
    except UnicodeDecodeError:
        pass
    text = ""
    guessed = []
    for stretch in _END_OF_STRETCH.split(data):
        start = len(text)
        try:
            text += stretch.decode()
        except UnicodeDecodeError:
            decoded, spans = _decode_anyhow(stretch)
            text += decoded
            guessed += [span.shifted(start) for span in spans]
    return Block(text, tuple(guessed))


def _decode_anyhow(stretch: bytes) -> Block:
    if stretch.startswith(_MARK):
        # The mark says that this is UTF-8, so only its damaged bytes are anything else.
        text = stretch.decode("utf-8", "surrogateescape")
        return Block(text, tuple(Span(*found.span()) for found in _ESCAPES.finditer(text)))
    text = stretch.decode(_FALLBACK, "surrogateescape")
    return Block(text, (Span(0, len(text)),))


def as_escapes(text: str, guessed: Iterable[Span]) -> str:
    """Turn the guessed characters into escapes of their bytes, so that UTF-8 writes them back.

    Each character stays one character, so offsets stay the same.
    """
    parts = []
    kept_from = 0
    for span in guessed:
        original = text[span.start : span.end].encode(_FALLBACK, "surrogateescape")
        parts += [text[kept_from : span.start], original.decode("ascii", "surrogateescape")]
        kept_from = span.end
    return "".join([*parts, text[kept_from:]])
