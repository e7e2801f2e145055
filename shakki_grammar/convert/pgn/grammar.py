"""The grammar of PGN. It is the only code that decides where a game ends.

The grammar never fails. Text that it cannot read becomes a token too, and `checker.py` then rejects
the game that has such a token. So every character belongs to exactly one game, and an error in one
game does not affect the others.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ...combinators import Parser, Result, eof, located, regex, seq
from ...diagnostics import Span
from . import words
from .tags import standard_name
from .words import either, many, named, next_is, next_is_not, optional

MAX_DEPTH = 1000
"""How deep variations may be nested. Real games stay far below it."""

UNCLOSED = ("unclosed", "too_deep")
"""The token kinds for a comment or a variation whose end was not found."""


class Token(NamedTuple):
    """One word of a game, or a whole comment or variation.

    `kind` is move, number, comment, annotation, variation, result or value (of a tag). For text
    that could not be read, it is junk, unclosed, too_deep or bad_tag.
    """

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        """The index just after the token."""
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        """The span of the whole token."""
        return Span(self.start, self.end)

    @property
    def opening(self) -> Span:
        """The span of the first character, such as the { of a long comment."""
        return Span(self.start, self.start + 1)


class Tag(NamedTuple):
    """A tag, such as ``[White "Aino"]``."""

    name: str
    value: Token


@dataclass(frozen=True)
class GameText:
    """The parsed text of one game. `tokens` has the moves and everything between them."""

    tag_pairs: list[Tag]
    tokens: list[Token]
    result: Token | None = None

    @cached_property
    def moves(self) -> list[Token]:
        """The moves of the main line."""
        return [token for token in self.tokens if token.kind == "move"]

    @cached_property
    def comments(self) -> list[Token]:
        """The comments of the main line."""
        return [token for token in self.tokens if token.kind == "comment"]

    @cached_property
    def tags(self) -> dict[str, Token]:
        """The last value of each well-formed tag, by its name in the standard's letter case."""
        pairs = self.tag_pairs
        return {standard_name(name): value for name, value in pairs if value.kind != "bad_tag"}

    def tag(self, name: str) -> str:
        """Return the value of a tag as it is written, or "" if the game does not have the tag."""
        return self.tags[name].text if name in self.tags else ""


# A game ends at its result, at the next game's tags, or where the move numbers restart.

# If more moves of the same game follow on its line, a result is a typo, such as 0-1 for 0-0.
_ONE_MOVE = r"[A-Za-z][\w=+#-]*+ ++"
_LATER_NUMBER = next_is_not(words.FIRST_NUMBER) + r"[1-9][0-9]*+\."
_MORE_MOVES = " *+" + optional(_ONE_MOVE) + _LATER_NUMBER
# A result in parentheses could be a remark among the moves. It ends the game only if the next game
# or the end of the text follows, perhaps after comments.
_COMMENTS = many(words.SPACE + words.COMMENT)
_NO_MORE_MOVES = _COMMENTS + words.SPACE + either(words.START_OF_TAGS, words.FIRST_NUMBER, r"\Z")
_FINAL_RESULT = either(
    words.RESULT + next_is_not(_MORE_MOVES),
    rf"\({words.RESULT}\)" + next_is(_NO_MORE_MOVES),
)

# A restart is 1. at the start of a line. In an opening book, the {name} of the opening may come
# before it.
_OPENING_NAME = r"\{[^{}\r\n]*+\}[ \t]*+"
RESTART = f"(?:{words.LINE_END})++" + words.INDENT + optional(_OPENING_NAME) + words.FIRST_NUMBER
# A game with tags needs more evidence: a blank line, or a 0-0 that may have been its result.
_RESTART_AFTER_TAGS = either(words.LINE_END, "(?<=0-0)") + RESTART
# After only one half-move, 1. may also be the number of black's reply. But black's first move never
# goes to rank 3 or 4, so a move to those ranks starts a new game.
_ANY_REMARKS = f"(?>{words.SPACE}{either(words.COMMENT, words.ANNOTATION)})*?"
_WHITES_FIRST_MOVE = r"\s*+\S{0,4}?[a-h][34]"
_EARLY_RESTART = re.compile(_ANY_REMARKS + RESTART + _WHITES_FIRST_MOVE)

# Inside an unclosed comment, a result ends the game only at the end of a line or before 1.
_UNAMBIGUOUS_RESULT = words.RESULT + next_is(words.LINE_END, " *+" + words.FIRST_NUMBER)


# Tokens. A game has hundreds, so we read them with plain functions, which are much faster than
# combinators.

_NEXT_WORD = re.compile(
    words.SPACE
    + next_is_not(_FINAL_RESULT, words.START_OF_TAGS)
    + either(words.WORD, named("variation", r"\("), named("unclosed", r"\{"))
)
_NEXT_PARENTHESIS = re.compile(words.UP_TO_A_PARENTHESIS + "([()])")


def make_token(found: re.Match[str]) -> Token:
    """Make a token from the last group that matched. Its kind is that group's name."""
    kind = found.lastgroup or ""
    return Token(kind, found[kind], found.start(kind))


def _next_token(text: str, index: int) -> Token | None:
    """Return the token after any white space, or `None` at a result, at tags or at the end."""
    found = _NEXT_WORD.match(text, index)
    if found is None:
        return None
    token = make_token(found)
    return _read_variation(text, token.start) if token.kind == "variation" else token


def _read_variation(text: str, start: int) -> Token:
    """Read from a ( to its matching ). The moves are not parsed, since they are never played.

    This counts the parentheses in a loop, because Python cannot recurse `MAX_DEPTH` levels deep.
    """
    depth = 1
    end = start + 1
    while 0 < depth <= MAX_DEPTH:
        found = _NEXT_PARENTHESIS.match(text, end)
        if found is None:
            return Token("unclosed", "(", start)
        depth += 1 if found[1] == "(" else -1
        end = found.end()
    return Token("variation" if depth == 0 else "too_deep", text[start:end], start)


def _token(kind: str, pattern: str) -> Parser[Token]:
    return located(regex(pattern), lambda found, _text, start, _end: Token(kind, found, start))


space = regex(words.SPACE)
result = _token("result", _FINAL_RESULT) << regex(r"\.(?!\S)").optional()
comment = _token("comment", words.COMMENT)
comments = (space >> comment).many()


@Parser
def variation(text: str, index: int) -> Result[Token]:
    """Parse a variation that is closed."""
    if text.startswith("(", index):
        token = _read_variation(text, index)
        if token.kind == "variation":
            return Result.success(token.end, token)
    return Result.failure(index, "a variation")


def _movetext(*, has_tags: bool) -> Parser[list[Token]]:
    """Parse the moves of a game and everything between them, up to its result."""
    restart = re.compile(_RESTART_AFTER_TAGS if has_tags else RESTART)
    next_game = words.START_OF_TAGS if has_tags else either(RESTART, words.START_OF_TAGS)
    end_of_game = re.compile(either(_UNAMBIGUOUS_RESULT, next_is(next_game)))

    def parse(text: str, index: int) -> Result[list[Token]]:
        tokens: list[Token] = []
        has_moved = False
        # A 1. can start another game only after this game's own first moves.
        may_restart = False
        while token := _next_token(text, index):
            index = token.start + len(token.text)
            if token.kind in UNCLOSED:
                # An unclosed token extends to the end of its game.
                found = end_of_game.search(text, index)
                end = found.end() if found else len(text)
                tokens.append(token._replace(text=text[token.start : end]))
                return Result.success(end, tokens)
            tokens.append(token)
            if token.kind == "move" and not may_restart:
                # In an opening book, a game may have only white's first move.
                may_restart = has_moved or (
                    not has_tags and bool(_EARLY_RESTART.match(text, index))
                )
                has_moved = True
            if may_restart and restart.match(text, index):
                break
        return Result.success(index, tokens)

    return Parser(parse)


# Tags. A game may consist of tags only, so the next tag may belong to the next game. We read one
# run of consecutive tags at a time, and then decide which game the next run belongs to. A run ends
# at a break (a blank line or a byte order mark), before an Event tag, or at any other text.

_TAG = re.compile(words.TAG)
_BREAK = re.compile(either(words.LINE_END + words.LINE_END, r"\s*\ufeff"))
_GAP_IN_A_RUN = re.compile(
    next_is_not(_BREAK.pattern) + words.SPACE + next_is_not(r"(?i:\[Event\s)")
)


@Parser
def run_of_tags(text: str, index: int) -> Result[list[Tag]]:
    """Parse consecutive tags. The value of a malformed tag is all the text after its name."""
    tags = []
    found = _TAG.match(text, index)
    while found:
        tags.append(Tag(found["name"] or found["bad_name"], make_token(found)))
        index = found.end()
        gap = _GAP_IN_A_RUN.match(text, index)
        found = gap and _TAG.match(text, gap.end())
    return Result.success(index, tags) if tags else Result.failure(index, "a tag")


@Parser
def non_move(text: str, index: int) -> Result[Token]:
    """Parse a token that may appear between two runs of tags, such as a comment."""
    token = _next_token(text, index)
    if token is None or token.kind in ("move", *UNCLOSED):
        return Result.failure(index, "a comment")
    return Result.success(token.end, token)


next_run = seq(non_move.many(), space >> run_of_tags).combine(lambda text, run: GameText(run, text))


@Parser
def tag_section(text: str, index: int) -> Result[GameText]:
    """Parse all the runs of tags that belong to one game, and the tokens between them."""
    first = run_of_tags(text, index)
    if not first.status:
        return Result.failure(index, "a tag")
    section = GameText(first.value, [])
    earlier = _index_by_name(first.value)
    index = first.index
    while (more := next_run(text, index)).status:
        run = more.value.tag_pairs
        if _starts_the_next_game(run, earlier, is_after_a_break=bool(_BREAK.match(text, index))):
            break
        earlier |= _index_by_name(run)
        section.tag_pairs.extend(run)
        section.tokens.extend(more.value.tokens)
        index = more.index
    return Result.success(index, section)


def _index_by_name(run: list[Tag]) -> dict[str, str]:
    return {name.lower(): value.text for name, value in run}


def _starts_the_next_game(run: list[Tag], earlier: dict[str, str], is_after_a_break: bool) -> bool:
    """Return whether a run of tags starts the next game.

    It does if it repeats an earlier tag, unless it is only a copy with no break before it. It also
    does if it starts with Event, and the earlier tags look like a whole game or a truncated one.
    """
    new = _index_by_name(run)
    if not new.keys().isdisjoint(earlier):
        is_a_copy = new.items() <= earlier.items()
        return is_after_a_break or not is_a_copy
    may_be_whole = is_after_a_break and not earlier.keys().isdisjoint(["fen", "result", ""])
    # A game that was truncated in its first tag has only the start of the name Event.
    is_truncated = all("event".startswith(name) for name in earlier)
    return run[0].name.lower() == "event" and (may_be_whole or is_truncated)


# Games


def _with_moves(section: GameText, movetext: list[Token]) -> GameText:
    return replace(section, tokens=section.tokens + movetext)


def _without_tags(tokens: list[Token]) -> GameText:
    return GameText([], tokens)


def _game(before: list[Token], body: GameText, end: Token | None, after: list[Token]) -> GameText:
    return GameText(body.tag_pairs, before + body.tokens + after, end)


# A title is some lines of prose above a game. It is parsed and rejected separately, so that the
# game below it is still accepted.
_PROSE = r"[^\r\n{\[]*+"
_FIRST_LINE = next_is_not(words.MOVE) + r"[^\W\d]" + _PROSE
_LATER_LINES = either(next_is_not(RESTART) + words.LINE_BREAK + _PROSE) + "{0,20}+"
title = _token("junk", _FIRST_LINE + _LATER_LINES + next_is(RESTART))

body = (
    seq(space >> tag_section, _movetext(has_tags=True)).combine(_with_moves)
    | (space >> title).map(lambda token: _without_tags([token]))
    | _movetext(has_tags=False).map(_without_tags)
)

# The trailer is the comments and variations after the result. A comment belongs to the next game
# instead if it follows a blank line, or is directly above that game's tags.
_CAPTION = words.COMMENT + words.LINE_END + words.INDENT + words.START_OF_TAGS
on_this_line = regex(words.INDENT) >> (comment | variation)
on_the_next_line = regex(words.LINE_END + words.INDENT + next_is_not(_CAPTION)) >> comment
trailer = (comments << space << eof | (on_this_line | on_the_next_line).many()) << space

game = seq(comments, body, (space >> result).optional(), trailer).combine(_game)

# The reader may yield a game as soon as its result has arrived. It then parses the trailer
# separately, with this parser.
trailer_only = trailer.map(_without_tags)
