"""The grammar of PGN. It alone says where a game ends.

A game ends at its result, at the tags of the next, or where the move numbers start again.
python-chess passes over what it cannot read, so we read the text and it only plays the moves.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..combinators import Parser, Result, coded, eof, fault, located, peek, regex, seq, string
from ..combinators.built import Built
from ..diagnostics import Span

CODE = "bad-pgn"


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


_DASH = "[-–—−]"
_BLANK = r"[\s\ufeff\x1a\0]"
_LINE_START = r"(?<![^\r\n\ufeff])"
_TAG_START = r'\[\s*\w+\s*"'
_FIRST_NUMBER = r"1\.(?!\s*[.…])"
RESULT = rf"(?:1{_DASH}0|0{_DASH}1|1/2(?:{_DASH}1/2)?|½(?:{_DASH}½)?|\*)"

# A line that starts with % counts as white space.
space = regex(rf"(?:{_BLANK}|{_LINE_START}%[^\r\n]*)*+")

# A comment may quote moves or a game. But if it has an Event tag on a line of its own, or runs over
# a move or a tag to another opening brace, then its own closing brace was forgotten.
_NEXT_EVENT = rf'{_LINE_START}\[Event\s*"'
_PART_OF_A_GAME = rf"{_TAG_START}|[0-9]\.|[a-h][1-8]|O-O"
_UP_TO_AN_INNER_BRACE = rf"(?:(?!{_PART_OF_A_GAME})[^{{}}])*+\{{"
_UP_TO_THE_END = rf"(?:(?!{_NEXT_EVENT})[^{{}}])*+\}}"
_BRACES = rf"\{{(?:{_UP_TO_AN_INNER_BRACE})*+{_UP_TO_THE_END}"
comment = _token("comment", rf"{_BRACES}|;[^\r\n]*")
comments = (comment << space).many()

# Real files leave quotes and backslashes unescaped in a value, and some break it over lines.
_VALUES = [r'(?:\\.|[^"\\\r\n])*+', r"[^\r\n]*?", r'[^"\[\]]*+']
value = _token("value", rf'(?:{"|".join(_VALUES)})(?="\s*\])')
name = regex(r"\[\s*") >> regex(r"\w+")
tag = coded(
    seq(name, regex(r'\s*"') >> value << regex(r'"\s*\]')).combine(Tag),
    CODE,
    "this tag is malformed",
    'a tag is written [Name "value"]',
)
between_tags = regex(rf"(?:{_BLANK}|{_LINE_START}%[^\r\n]*|;[^\r\n]*(?=\s*[\[%;]))*+")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n|\r[ \t]*\r|\ufeff")


@Built
def tags(text: str, index: int) -> Result[list[Tag]]:
    """Parse one game's tags. A game may be its tags alone, and then the next game's follow them.

    Those start with Event, or after a blank line, and we know them by a tag that comes again.
    """
    found: list[Tag] = []
    names: set[str] = set()
    # These say where the latest blank line was, and which names came before it.
    count_before, index_before, names_before = 0, index, set[str]()
    while text.startswith("[", index):
        result = tag(text, index)
        if not result.status:
            return Result(False, -1, found, result.furthest, result.expected)
        key = result.value.name.lower()
        is_after_a_blank_line = bool(found) and index == index_before
        if key == "event" and (
            key in names or (is_after_a_blank_line and names & {"fen", "result"})
        ):
            break
        if key in names_before:
            return Result.success(index_before, found[:count_before])
        found.append(result.value)
        names.add(key)
        gap = between_tags(text, result.index)
        index = gap.index
        if _BLANK_LINE.search(gap.value):
            count_before, index_before, names_before = len(found), index, set(names)
    return Result.success(index, found)


_CASTLING = rf"[O0o]{_DASH}[O0o](?:{_DASH}[O0o])?"
_PIECE = "[KQRBNP♔-♟]"
_STEP = rf"{_PIECE}?[a-h]?[1-8]?(?:[x:×]|{_DASH})?[a-h](?:[18](?:=?[QRBNqrbn]\b|=K)?|[2-7])"
_SIGNS = "-–+=/#±∓⩲⩱∞□⊕⨀⟳↑→⇆∆Δ~†‡"
move = _token("move", rf"(?:{_CASTLING}|{_STEP}|--|Z0)(?=e\.?p\b|N\b|\W|\Z)[+#]*")
number = _token("number", rf"(?!{RESULT})[1-9][0-9]{{0,8}}(?:\s*[.…])*+|[.…]+")
bracket = _token("bracket", r"[()]")
annotation = _token("annotation", rf"\$[0-9]+|[!?]+|e\.\s?p\b\.?|ep\b|T?N\b|[{_SIGNS}]+")
# Any other word is taken for a move, so that it gets the message of one.
other_word = _token("move", r"[A-Za-z][\w=+#:-]*")
token = (move | number | comment | bracket | annotation | other_word) << space

result = _token("result", RESULT) << space
next_game = regex(rf"(?={_TAG_START}|[0-9])").result(None)
_NOTHING_MORE = re.compile(rf"(?:{_BLANK}|\{{[^}}]*\}})*+(?:\Z|{_TAG_START}|{_FIRST_NUMBER})")


def moves(result_tag: str) -> Parser[list[Token]]:
    """Parse the moves and all that is among them, for as long as they are of one game."""

    def parse(text: str, index: int) -> Result[list[Token]]:
        found: list[Token] = []
        line = _MainLine()
        while True:
            result = token(text, index)
            if not result.status or line.starts_again_at(result.value):
                return Result.success(index, found)
            new = result.value
            is_last = new.text in ("0-0", "0–0") and _NOTHING_MORE.match(text, new.span.end)
            if is_last and line.cannot_be_castling(result_tag):
                return Result.success(result.index, [*found, new._replace(kind="result")])
            line.add(new)
            found.append(new)
            index = result.index

    return Built(parse)


class _MainLine:
    """Keeps count of the moves that are in no variation."""

    def __init__(self) -> None:
        self._depth = 0
        self._number = 0
        self._has_moves = False
        self._is_after_a_number = False
        self._is_whites_turn = True

    def add(self, token: Token) -> None:
        if token.kind == "bracket":
            self._depth += 1 if token.text == "(" else -1
        elif token.kind == "number" and self._depth == 0:
            self._number = number_of(token) or self._number
            self._is_after_a_number = True
            self._is_whites_turn = not _is_blacks(token)
        elif token.kind == "move" and self._depth == 0:
            self._has_moves = True
            self._is_after_a_number = False
            self._is_whites_turn = not self._is_whites_turn

    def starts_again_at(self, token: Token) -> bool:
        if token.kind != "number" or self._depth != 0 or not self._has_moves:
            return False
        is_whites_first = number_of(token) == 1 and not _is_blacks(token)
        return is_whites_first or 0 < number_of(token) < self._number

    def cannot_be_castling(self, result_tag: str) -> bool:
        """Tell whether a last 0-0 is the result of a double forfeit."""
        if self._is_after_a_number or self._depth != 0:
            return False
        return self._is_whites_turn or result_tag in ("0-0", "0–0")


def number_of(token: Token) -> int:
    """Give the value of a move number, or 0 if it is only dots."""
    return int(re.sub(r"\D", "", token.text) or 0)


def _is_blacks(number: Token) -> bool:
    return "…" in number.text or number.text.count(".") > 1


unclosed_comment = peek(string("{")) >> fault(CODE, "this comment is never closed")
bad_tag = peek(string("[")) >> peek(tag) >> fault(CODE, "this tag is malformed")
ending = coded(
    result | eof | next_game,
    CODE,
    "{found} has no meaning here",
    unless=unclosed_comment | bad_tag,
)


def _after_the_tags(found: list[Tag]) -> Parser[GameText]:
    def build(tokens: list[Token], end: Token | None, after: list[Token]) -> GameText:
        if tokens and tokens[-1].kind == "result":
            *tokens, end = tokens
        return GameText(found, tokens + after, end)

    result_tags = [each.value.text for each in found if each.name.lower() == "result"]
    return seq(moves("".join(result_tags)), ending, comments).combine(build)


def _with_comments_before(before: list[Token], game: GameText) -> GameText:
    return game._replace(tokens=before + game.tokens)


game = seq(space >> comments, tags.bind(_after_the_tags)).combine(_with_comments_before)

_REST_OF_THE_TAGS = re.compile(rf"[^\r\n]*(?:\r?\n(?!{_NEXT_EVENT})[ \t]*[\[%;][^\r\n]*)*+")
_NEXT_GAME = re.compile(
    rf'{_LINE_START}[ \t]*(?={_TAG_START})|(?=\[Event\s*")'
    rf"|{RESULT}{_BLANK}*+(?={_TAG_START}|{_LINE_START}{_FIRST_NUMBER})"
)


def next_game_after_fault(text: str, at: int) -> int | None:
    """Find where to go on after the grammar has failed at `at`, if `text` shows that."""
    line_start = max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1
    is_in_a_tag = text[line_start:].lstrip("\ufeff \t").startswith("[")
    rest_of_the_tags = _REST_OF_THE_TAGS.match(text, at)
    if is_in_a_tag and rest_of_the_tags:
        at = rest_of_the_tags.end() - 1
    found = _NEXT_GAME.search(text, at + 1)
    return found.end() if found else None
