"""The tree of a PGN game's text, and the primitives that build it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from ...combinators import Parser, Result, located
from ...combinators.built import Built
from ...combinators.internals import failure, matched
from ...diagnostics import Span

T = TypeVar("T")

CODE = "bad-pgn"


class Token(NamedTuple):
    """One word of a game, or a whole comment or variation.

    `kind` is move, number, comment, annotation, variation, result or value; or for what could not
    be read, junk, unclosed, too_deep or bad_tag.
    """

    kind: str
    text: str
    start: int

    @property
    def span(self) -> Span:
        """Where the token is written."""
        return Span(self.start, self.start + len(self.text))

    @property
    def opening(self) -> Span:
        """Where its first character is, such as the { of a long comment."""
        return Span(self.start, self.start + 1)


class Tag(NamedTuple):
    """A tag, such as ``[White "Aino"]``."""

    name: str
    value: Token


@dataclass(frozen=True)
class GameText:
    """The text of one game. `tokens` has the moves and all that stands among them."""

    tags: list[Tag]
    tokens: list[Token]
    result: Token | None = None

    @cached_property
    def moves(self) -> list[Token]:
        """The moves of the main line."""
        return [token for token in self.tokens if token.kind == "move"]


def token(kind: str, parser: Parser[object]) -> Parser[Token]:
    """Make a token of the text that `parser` takes."""
    return located(parser, lambda _, text, start, end: Token(kind, text[start:end], start))


def run_of(item: str, gap: str, build: Callable[[re.Match[str]], T]) -> Parser[list[T]]:
    """Parse matches of the pattern `item`, with `gap` between them. `build` makes their values.

    This is ``regex(item).sep_by(regex(gap), min=1)`` in one step, which is much quicker, and a game
    has hundreds of items.
    """
    match_item = re.compile(item).match
    match_gap = re.compile(gap).match
    expected = frozenset([item])

    def parse(text: str, index: int) -> Result[list[T]]:
        values = []
        found = match_item(text, index)
        while found:
            values.append(build(found))
            index = found.end()
            between = match_gap(text, index)
            found = between and match_item(text, between.end())
        return matched(index, values) if values else failure(index, expected)

    return Built(parse)


def make_token(found: re.Match[str]) -> Token:
    """Make a token of the last group that matched. Its kind is that group's name."""
    kind = found.lastgroup or ""
    return Token(kind, found[kind], found.start(kind))


def make_tag(found: re.Match[str]) -> Tag:
    """Make a tag. If it is malformed, its value is all that follows its name."""
    return Tag(found["name"] or found["bad_name"], make_token(found))
