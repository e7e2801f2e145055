"""Makes a grammar's own version of a parser, and of each rule in `grammar.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from .. import grammar
from ..combinators import Parser
from ..dialects.replacements import Replacement, rules_of, swapped, with_replacements
from ..dialects.spelling import Spelling
from ..messages.table import in_own_words
from ..syntax import ChessFile, Chunk, Dialect

T = TypeVar("T")


def version_of(
    parser: Parser[T], dialect: Dialect, replacements: Sequence[Replacement], *, translated: bool
) -> Parser[T]:
    """Replace the rules in a parser. Only a `translated` one gets the letters of the dialect."""
    own = with_replacements(parser, replacements, rules_of(dialect) if translated else {})
    return in_own_words(own, Spelling(dialect, own))


class Syntax:
    """The rules of `shakki_grammar.grammar` as one `Grammar` has them. It is ``Grammar.syntax``."""

    def __init__(
        self,
        dialect: Dialect,
        replacements: Sequence[Replacement],
        chunk: Parser[Chunk[object]],
        record: Parser[ChessFile],
    ) -> None:
        def own(rule: Parser[T]) -> Parser[T]:
            return version_of(rule, dialect, replacements, translated=True)

        self.any_ = grammar.any_
        self.in_tag = grammar.in_tag
        self.space = grammar.space
        self.magic = own(grammar.magic)
        self.version = own(grammar.version)
        self.header = own(grammar.header)
        self.day = grammar.day
        self.month = grammar.month
        self.year = grammar.year
        self.date = grammar.date
        self.tag = grammar.tag
        self.size = grammar.size
        self.data = grammar.data
        self.end = grammar.end
        self.cmt_data = own(grammar.cmt_data)
        self.black = own(grammar.black)
        self.white = own(grammar.white)
        self.color = own(grammar.color)
        self.name = own(grammar.name)
        self.king = own(grammar.king)
        self.queen = own(grammar.queen)
        self.rook = own(grammar.rook)
        self.bishop = own(grammar.bishop)
        self.knight = own(grammar.knight)
        self.square = own(grammar.square)
        self.piece = own(grammar.piece)
        self.plr_data = own(grammar.plr_data)
        self.chunk = chunk
        self.record = record
        self.file = swapped(grammar.file, {grammar.record: record})
