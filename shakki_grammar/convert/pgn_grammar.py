"""The grammar of PGN. It alone says where a game ends: at its result, or at the next game's tags.

It never fails. What it cannot read becomes a token too, so every character belongs to one game and
a fault costs no other game. `pgn_rules.py` then refuses the game that has such a token.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, TypeAlias

from ..combinators import Parser, Result, located, one_of, regex, seq, string
from ..combinators.built import Built
from ..diagnostics import Span
from . import pgn_words as words
from .pgn_words import FIRST_NUMBER, INDENT, NEW_LINE, NEXT_TAGS, RESULT, SPACE

CODE = "bad-pgn"

Kind: TypeAlias = Literal[
    "value", "move", "number", "comment", "annotation", "variation", "result",
    "bad tag", "junk", "unclosed",
]  # fmt: skip


class Token(NamedTuple):
    """One word of a game, or a whole comment or variation, and its offset."""

    kind: Kind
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


def token(kind: Kind, parser: Parser[object]) -> Parser[Token]:
    """Make a token of the text that `parser` takes."""
    return located(parser, lambda _, text, start, end: Token(kind, text[start:end], start))


space = regex(SPACE)

move = token("move", regex(words.MOVE))
number = token("number", regex(words.NUMBER))
annotation = token("annotation", regex(words.ANNOTATION))
comment = token("comment", regex(words.COMMENT))
comments = (space >> comment).many()
junk = token("junk", regex(rf"[^{{(;](?:(?!{RESULT})[^\s,{{}}();\[])*+"))

# A variation changes no position, so only its brackets and comments need to be read.
_PASSED_OVER = rf"{words.COMMENT}|{words.ESCAPED_LINE}|(?!{words.TAG_START})[^(){{]"
next_bracket = regex(rf"(?:[^(){{;\[%]++|{_PASSED_OVER})*+") >> one_of({"(": 1, ")": -1})


@Built
def closing_bracket(text: str, index: int) -> Result[int]:
    """Parse to the end of a variation. It counts, since recursion would limit the depth."""
    result = Result.success(index, 0)
    depth = 1
    while depth > 0 and result.status:
        result = next_bracket(text, result.index)
        depth += result.value or 0
    return result


variation = token("variation", string("(") >> closing_bracket)
aside = regex(f"(?!{words.MOVE})") >> (number | comment | variation | annotation | junk)

# A result is a slip, such as 0-1 for 0-0, if its line goes on with the moves of the same game.
_MORE_MOVES = rf" *+(?:{words.MOVE} ++)?(?!{FIRST_NUMBER})[1-9][0-9]*+\."
_FINAL_RESULT = f"{RESULT}(?!{_MORE_MOVES})"
result = token("result", regex(_FINAL_RESULT))

_SPACE_IN_A_GAME = f"{SPACE}(?!{_FINAL_RESULT}|{NEXT_TAGS})"
asides = (regex(_SPACE_IN_A_GAME) >> aside).many()
half_move = seq(asides, regex(_SPACE_IN_A_GAME) >> move).combine(lambda at, last: [*at, last])
first_moves = half_move.optional([]) + half_move.optional([])


def later_moves(next_game: str) -> Parser[list[Token]]:
    """Parse moves and asides, up to a result, to tags, or to the pattern `next_game`."""
    return (regex(f"(?!{next_game}){_SPACE_IN_A_GAME}") >> (move | aside)).many()


def unclosed(next_game: str) -> Parser[list[Token]]:
    """Parse a comment or a variation that is never closed. It takes all the rest of its game."""
    last_word = rf"{RESULT}(?={NEW_LINE}| *+{FIRST_NUMBER})"
    rest = regex(rf"(?s)[{{(](?:(?!{next_game}|{last_word}).)*+(?:{last_word})?")
    return (space >> token("unclosed", rest)).at_most(1)


# Once both sides have moved, 1. at the start of a line begins another game. In a game with tags it
# needs a blank line before it, or a 0-0, which may have been the result.
_RESTART = rf"(?:{NEW_LINE})++{INDENT}{FIRST_NUMBER}"
_CLEAR_RESTART = rf"(?:{NEW_LINE}|(?<=0-0)){_RESTART}"
title = token(
    "junk", regex(rf"(?!{words.MOVE}|{words.NUMBER}|{words.ANNOTATION}|{RESULT})") >> junk
).times(1)
moves_alone = (space >> title | first_moves) + later_moves(_RESTART)
moves_alone += unclosed(f"{_RESTART}|{NEXT_TAGS}")
moves_after_tags = first_moves + later_moves(_CLEAR_RESTART) + unclosed(NEXT_TAGS)

tag_name = regex(words.TAG_NAME)
tag_value = regex(r'\s*"') >> token("value", regex(words.TAG_VALUE)) << regex(r'"\s*\]')
good_tag = seq(regex(r"\[\s*") >> tag_name, tag_value).combine(Tag)
bad_tag = seq(
    regex(rf"\[|(?={words.TAG_WITH_NO_BRACKET})") >> tag_name.optional(""),
    token("bad tag", regex(r"[^\[\]\r\n]*\]?")),
).combine(Tag)
tag = good_tag | bad_tag

# A game may be its tags alone. So we read tags a run at a time, and ask whose the next run is.
_BLANK_LINE = re.compile(rf"{NEW_LINE}{NEW_LINE}|\s*\ufeff")
inside_a_run = regex(rf"(?!{_BLANK_LINE.pattern}){SPACE}(?!(?i:\[Event\s))")
run_of_tags = tag.times(1) + (inside_a_run >> tag).many()
next_run = seq(asides, space >> run_of_tags).combine(lambda before, run: GameText(run, before))


def _is_of_the_next_game(run: list[Tag], names: set[str], is_after_a_blank_line: bool) -> bool:
    """Know the next game by a tag that comes again, or by an Event after a whole game's tags."""
    new_names = [each.name.lower() for each in run]
    may_be_whole = is_after_a_blank_line and not names.isdisjoint(["fen", "result", ""])
    return not names.isdisjoint(new_names) or (may_be_whole and new_names[0] == "event")


def tags_after(first_run: list[Tag]) -> Parser[GameText]:
    """Parse the other runs of tags that are of the same game, and what stands between them."""

    def parse(text: str, index: int) -> Result[GameText]:
        found = GameText(list(first_run), [])
        names = {each.name.lower() for each in first_run}
        while (more := next_run(text, index)).status:
            if _is_of_the_next_game(more.value.tags, names, bool(_BLANK_LINE.match(text, index))):
                break
            names.update(each.name.lower() for each in more.value.tags)
            found.tags.extend(more.value.tags)
            found.tokens.extend(more.value.tokens)
            index = more.index
        return Result.success(index, found)

    return Built(parse)


def _with_moves(found: GameText, moves: list[Token]) -> GameText:
    return GameText(found.tags, found.tokens + moves)


def _game(before: list[Token], body: GameText, end: Token | None, after: list[Token]) -> GameText:
    return GameText(body.tags, before + body.tokens + after, end)


with_tags = seq(space >> run_of_tags.bind(tags_after), moves_after_tags).combine(_with_moves)
without_tags = moves_alone.map(lambda moves: GameText([], moves))
game = seq(
    comments, with_tags | without_tags, (space >> result).optional(), comments << space
).combine(_game)
