"""A checksum chunk, as in a PNG file. A record that was changed by accident fails to load."""

import zlib
from dataclasses import dataclass

from shakki_grammar import SHAKKI, ChessFile, ChunkType
from shakki_grammar.combinators import regex


@dataclass(frozen=True)
class Checksum:
    digits: str


def crc32(file: ChessFile) -> Checksum:
    return Checksum(f"{zlib.crc32(file.text.encode()):08x}")


checksum = regex("[0-9a-f]{8}").desc("8 hexadecimal digits").map(Checksum)
CHECKSUM = ChunkType("CRC", Checksum, checksum, computed=crc32)

grammar = SHAKKI.with_chunk(CHECKSUM)
