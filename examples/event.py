"""The smallest extension: a chunk of one field."""

from dataclasses import dataclass

from shakki_grammar import SHAKKI, ChunkType
from shakki_grammar.combinators import rest


@dataclass(frozen=True)
class Event:
    name: str


EVENT = ChunkType("EVT", Event, rest.map(Event))
grammar = SHAKKI.with_chunk(EVENT)
