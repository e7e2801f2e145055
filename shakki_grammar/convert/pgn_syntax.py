"""The tree of a PGN game's text, and the two ways to make a parser of its tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..combinators import Parser, Result, located
from ..combinators.built import Built
from ..diagnostics import Span

CODE = "bad-pgn"


class Token(NamedTuple):
    """One word of a game, or a whole comment or variation.

    `kind` is move, number, comment, annotation, variation, result or value; or for what could not
    be read, junk, unclosed or bad tag.
    """

    kind: str
    text: str
    start: int

    @property
    def span(self) -> Span:
        """Where the token is written."""
        return Span(self.start, self.start + len(self.text))


class Tag(NamedTuple):
    """A tag, such as ``[White "Aino"]``."""

    name: str
    value: Token


class GameText(NamedTuple):
    """The text of one game. `tokens` has the moves and all that stands among them."""

    tags: list[Tag]
    tokens: list[Token]
    result: Token | None = None

    @property
    def moves(self) -> list[Token]:
        """The moves of the main line."""
        return [token for token in self.tokens if token.kind == "move"]


def token(kind: str, parser: Parser[object]) -> Parser[Token]:
    """Make a token of the text that `parser` takes."""
    return located(parser, lambda _, text, start, end: Token(kind, text[start:end], start))


def tokens(gap: str, word: str) -> Parser[list[Token]]:
    """Parse one word or more, each after a gap. A word's kind is the name of its pattern's group.

    This is ``(regex(gap) >> token(kind, regex(word))).at_least(1)`` in one step, which is much
    quicker, and a game has hundreds of words.
    """
    match_gap = re.compile(gap).match
    match_word = re.compile(word).match

    def parse(text: str, index: int) -> Result[list[Token]]:
        found = []
        while (before := match_gap(text, index)) and (each := match_word(text, before.end())):
            found.append(Token(each.lastgroup or "", each[0], each.start()))
            index = each.end()
        return Result.success(index, found) if found else Result.failure(index, "a word")

    return Built(parse)
