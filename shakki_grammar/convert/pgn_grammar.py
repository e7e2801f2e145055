"""The grammar of PGN.

python-chess passes over what it cannot read. So we read the text, and it only plays the moves.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..combinators import Parser, alt, coded, eof, fault, located, peek, seq
from ..combinators.quick import regex, string
from ..diagnostics import Source, Span
from ..streams import Cursor
from ..syntax import MAX_RECORD
from .reading import groups_of_lines

CODE = "bad-pgn"
_RESULT = r"(?:1-0|0-1|1/2-1/2|½-½|\*)"


class Token(NamedTuple):
    """A move, a comment, a number, a bracket, an annotation, a result or a tag's value."""

    kind: str
    text: str
    span: Span


class Tag(NamedTuple):
    """A tag, such as ``[White "Aino"]``."""

    name: str
    value: Token


class GameText(NamedTuple):
    """The text of one game. `tokens` has the moves and all that stands among them."""

    tags: list[Tag]
    tokens: list[Token]
    result: Token | None


def _token(kind: str, pattern: str) -> Parser[Token]:
    return located(regex(pattern), lambda text, _, start, end: Token(kind, text, Span(start, end)))


# A line that starts with % counts as white space.
space = regex(r"(?:[\s\ufeff\x1a]|(?<![^\r\n])%[^\r\n]*)*+")

comment = _token("comment", r"\{[^}]*\}|;[^\r\n]*")
comments = (comment << space).many()

# Real files leave quotes unescaped in a value, so it runs to the quote before the bracket.
value = _token("value", r'(?:\\.|[^\\\r\n])*?(?="\s*\])')
name = regex(r"\[\s*") >> regex(r"\w+")
tag = coded(
    seq(name, regex(r'\s*"') >> value << regex(r'"\s*\]')).combine(Tag),
    CODE,
    "this tag is malformed",
    'a tag is written [Name "value"]',
)
tags = (tag << space << regex(r"(?:;[^\r\n]*\s*)*")).many()

token = alt(
    _token("move", r"(?:[A-Za-z](?!\.p\.)|0-0|--)[\w=+#:-]*"),
    _token("number", rf"(?!{_RESULT})[1-9][0-9]*\.*|\.+|…"),
    comment,
    _token("bracket", r"[()]"),
    _token("annotation", r"\$[0-9]+|[!?]{1,2}|e\.p\."),
)
tokens = (token << space).many()

result = _token("result", _RESULT) << space
next_game = peek(string("[")) >> peek(tag).result(None)
unclosed_comment = peek(string("{")) >> fault(CODE, "this comment is never closed")
ending = coded(
    result | eof | next_game, CODE, "{found} has no meaning here", unless=unclosed_comment
)


def _game(
    before: list[Token], tags: list[Tag], tokens: list[Token], end: Token | None, after: list[Token]
) -> GameText:
    return GameText(tags, [*before, *tokens, *after], end)


game = seq(space >> comments, tags, tokens, ending, comments).combine(_game)


def blocks(cursor: Cursor) -> Iterator[Source]:
    """Yield the lines of one game at a time, so that a fault in one does not hide the next."""
    return groups_of_lines(cursor, _GameFinder(), MAX_RECORD)


class _GameFinder:
    """Looks at each line in turn, and tells whether a new game starts there."""

    def __init__(self) -> None:
        self._has_moves = False
        self._has_ended = False
        self._in_comment = False

    def is_whole(self) -> bool:
        return self._has_ended and not self._in_comment

    def starts_group(self, line: str) -> bool:
        line = line.strip()
        if self._is_tag(line):
            starts = self._has_moves
            self._has_moves = self._has_ended = self._in_comment = False
            return starts
        if not line or (line[0] in "%;" and not self._in_comment):
            return False

        starts = self._has_ended and not self._in_comment and line.startswith("1.")
        bare = _without_comments("{" + line if self._in_comment else line)
        self._has_moves = True
        self._in_comment = bare.endswith("{")
        self._has_ended = bool(re.search(rf"{_RESULT}\s*\Z", bare))
        return starts

    def _is_tag(self, line: str) -> bool:
        if self._in_comment:
            # A comment is likelier to be unclosed than to quote an Event tag.
            return line.startswith('[Event "')
        if self._has_moves and not self._has_ended:
            # Among the moves we ask for more, or half a game would pass for a whole one.
            return bool(re.match(r'\[\s*\w+\s*"', line))
        return line.startswith("[")


def _without_comments(line: str) -> str:
    """Blank out the comments, but keep the opening brace of one that the line leaves open."""

    def blank(comment: re.Match[str]) -> str:
        is_open = comment[0].startswith("{") and not comment[0].endswith("}")
        return "{" if is_open else " "

    return re.sub(r"\{[^}]*+\}?|;.*", blank, line)
