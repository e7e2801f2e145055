"""The text of a PGN file. python-chess passes over what it cannot read, so we read it, and it only plays the moves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..combinators import Parser, alt, coded, eof, fault, located, peek, regex, seq, string
from ..cursor import Cursor
from ..diagnostics import Source, Span
from ..syntax import MAX_RECORD
from .reading import grouped

CODE = "bad-pgn"
_RESULT = r"(?:1-0|0-1|1/2-1/2|½-½|\*)"


class Token(NamedTuple):
    kind: str
    text: str
    span: Span


class Tag(NamedTuple):
    name: str
    value: Token


class GameText(NamedTuple):
    tags: list[Tag]
    moves: list[Token]  # and comments, numbers, brackets and annotations
    result: Token | None


_space = regex(r"(?:[\s\ufeff\x1a]|(?<![^\r\n])%[^\r\n]*)*+")


def _token(kind: str, pattern: str) -> Parser[Token]:
    return located(regex(pattern), lambda text, _, start, end: Token(kind, text, Span(start, end)))


def _lexeme(parser: Parser[Token]) -> Parser[Token]:
    return seq(parser, _space).combine(lambda token, _: token)


_comment = _token("comment", r"\{[^}]*\}|;[^\r\n]*")
_value = _token("value", r'(?:\\.|[^\\\r\n])*?(?="\s*\])')  # real files leave quotes in a value unescaped
_tag = coded(
    seq(regex(r"\[\s*") >> regex(r"\w+"), regex(r'\s*"') >> _value << regex(r'"\s*\]')).combine(Tag),
    CODE,
    "this tag is malformed",
    'a tag is written [Name "value"]',
)
_in_moves = alt(
    _token("move", r"(?:[A-Za-z](?!\.p\.)|0-0|--)[\w=+#:-]*"),
    _token("number", rf"(?!{_RESULT})[1-9][0-9]*\.*|\.+|…"),
    _comment,
    _token("bracket", r"[()]"),
    _token("annotation", r"\$[0-9]+|[!?]{1,2}|e\.p\."),
)
_comments = _lexeme(_comment).many()
_tags = (_tag << _space << regex(r"(?:;[^\r\n]*\s*)*")).many()
_result = _lexeme(_token("result", _RESULT))
_unclosed = peek(string("{")) >> fault(CODE, "this comment is never closed")
_ending = coded(
    _result | eof | peek(string("[")) >> peek(_tag).result(None), CODE, "{found} has no meaning here", unless=_unclosed
)

game = seq(_space >> _comments, _tags, _lexeme(_in_moves).many(), _ending, _comments).combine(
    lambda before, tags, moves, result, after: GameText(tags, [*before, *moves, *after], result)
)


def blocks(cursor: Cursor) -> Iterator[Source]:
    """The lines of one game at a time, so that a fault in one does not hide the next."""
    has_moves = has_ended = in_comment = False

    def starts_game(line: str) -> bool:
        nonlocal has_moves, has_ended, in_comment
        line = line.strip()
        # An Event tag counts even in a comment, which is likelier to be unclosed than to quote one.
        # Among the moves, only what looks like a tag counts, or half a game would pass for a whole one.
        if re.match(r'\[Event "' if in_comment else r'\[\s*\w+\s*"' if has_moves and not has_ended else r"\[", line):
            is_first = has_moves
            has_moves = has_ended = in_comment = False
            return is_first
        if not line or (line[0] in "%;" and not in_comment):
            return False
        is_first = has_ended and not in_comment and line.startswith("1.")
        bare = re.sub(r"\{[^}]*+(?:\}|(\Z))|;.*", lambda m: " " if m[1] is None else "{", "{" * in_comment + line)
        has_moves, in_comment = True, bare.endswith("{")
        has_ended = bool(re.search(rf"{_RESULT}\s*\Z", bare))
        return is_first

    return grouped(cursor, starts_game, MAX_RECORD)
