"""Cuts a flood of faults short. Explaining each of 200,000 would take long, and help nobody."""

from __future__ import annotations

from ..combinators import Parser, Result
from ..diagnostics import Diagnostic
from ..diagnostics.model import MAX_FAULTS
from ..extension.grammars import Grammar, chunk_parser, record_parser
from ..syntax import ChessFile, Chunk

# A text up to this long cannot have enough faults to be slow, so we need not count them.
_SHORT = 32_768


def parse_record(text: str, start: int, grammar: Grammar) -> Result[ChessFile]:
    """Parse the record at `start`. In a long one, give up once there are too many faults."""
    if len(text) <= _SHORT:
        return grammar.record(text, start)
    return record_parser(grammar, chunk_until_flood(grammar))(text, start)


def chunk_until_flood(grammar: Grammar) -> Parser[Chunk[object]]:
    """Give a parser of chunks, for one use, that fails after more than `MAX_FAULTS` bad ones."""
    chunk = chunk_parser(grammar)
    faults = 0

    def parse(text: str, index: int) -> Result[Chunk[object]]:
        nonlocal faults
        if faults > MAX_FAULTS:
            return Result.failure(index, "fewer faults")
        result = chunk(text, index)
        if result.status and isinstance(result.value.value, Diagnostic):
            faults += 1
        return result

    return Parser(parse)
