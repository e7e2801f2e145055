"""The grammar of PGN. It alone says where a game ends: at its result, or at the next game's tags.

It never fails. What it cannot read becomes a token too, so every character belongs to one game and
a fault costs no other game. `rules.py` then refuses the game that has such a token.
"""

from __future__ import annotations

import re
from itertools import chain

from ...combinators import Parser, Result, eof, one_of, regex, seq, string
from ...combinators.built import Built
from . import words
from .syntax import GameText, Tag, Token, make_tag, make_token, run_of, token

space = regex(words.SPACE)
result = token("result", regex(words.FINAL_RESULT)) << regex(r"\.(?!\S)").optional()
comment = token("comment", regex(words.COMMENT))
comments = (space >> comment).many()

# A variation changes no position, so only its brackets and comments need to be read.
next_bracket = regex(words.UP_TO_A_BRACKET) >> one_of({"(": 1, ")": -1})

MAX_DEPTH = 1000
"""How deep variations may be nested. Real games stay far below it."""


@Built
def brackets(text: str, index: int) -> Result[int]:
    """Parse from after a ( to its ), or until the limit is passed. The value is the depth there.

    It counts the brackets, because Python cannot recurse as deep as the limit.
    """
    depth = 1
    while 0 < depth <= MAX_DEPTH:
        bracket = next_bracket(text, index)
        if not bracket.status:
            return bracket
        depth += bracket.value
        index = bracket.index
    return Result.success(index, depth)


@Built
def closing_bracket(text: str, index: int) -> Result[int]:
    """Parse to the end of a variation that keeps within the limit."""
    found = brackets(text, index)
    return found if found.value == 0 else Result.failure(index, ")")


variation = token("variation", string("(") >> closing_bracket)


def elements(gap: str) -> Parser[list[Token]]:
    """Parse words and variations, for as long as the pattern `gap` comes before each."""
    run = run_of(words.WORD, gap, make_token) | variation.map(_alone)
    return (regex(gap) >> run).many().map(lambda runs: _joined(*runs))


def _alone(each: Token) -> list[Token]:
    return [each]


def _joined(*parts: list[Token]) -> list[Token]:
    return list(chain(*parts))


# White space is inside a game unless the result or the next game's tags come after it.
_GAP = f"{words.SPACE}(?!{words.FINAL_RESULT}|{words.NEXT_TAGS})"
asides = elements(f"{_GAP}(?!{words.MOVE})")
move = regex(_GAP) >> token("move", regex(words.MOVE)).map(_alone)
half_move = seq(asides, move.optional([])).combine(_joined)


def moves(second: Parser[list[Token]], restart: str, next_game: str) -> Parser[list[Token]]:
    """Parse a game's moves. Once both sides have moved, the pattern `restart` ends them too."""
    gap = f"(?!{restart}){_GAP}"
    last: Parser[list[Token]] = (regex(gap) >> unclosed(next_game)).optional([])
    return seq(half_move, second, elements(gap), last).combine(_joined)


def unclosed(next_game: str) -> Parser[list[Token]]:
    """Parse a comment or a variation that is never closed. It takes all the rest of its game.

    So does a variation that is nested too deeply.
    """
    rest = regex(rf"(?s)(?:(?!{next_game}|{words.LAST_WORD}).)*+(?:{words.LAST_WORD})?")
    too_deep = token("too_deep", string("(") >> brackets >> rest)
    never_closed = token("unclosed", regex("[{(]") >> rest)
    return (too_deep | never_closed).map(_alone)


# An opening book has a game on each line, and some of them have only white's first move.
reply: Parser[list[Token]] = (regex(f"(?!{words.EARLY_RESTART})") >> half_move).optional([])
moves_alone = moves(reply, words.RESTART, next_game=f"{words.RESTART}|{words.NEXT_TAGS}")
moves_after_tags = moves(half_move, words.CLEAR_RESTART, next_game=words.NEXT_TAGS)

# A game may be its tags alone. So we read tags a run at a time, and ask whose the next run is.
_BREAK = re.compile(rf"{words.NEW_LINE}{words.NEW_LINE}|\s*\ufeff")
_INSIDE_A_RUN = rf"(?!{_BREAK.pattern}){words.SPACE}(?!(?i:\[Event\s))"
run_of_tags = run_of(words.TAG, _INSIDE_A_RUN, make_tag)
next_run = seq(asides, space >> run_of_tags).combine(lambda before, run: GameText(run, before))


def _is_of_the_next_game(run: list[Tag], earlier: dict[str, Token], is_after_a_break: bool) -> bool:
    """Know the next game by a tag that comes again, or by an Event after a whole game's tags."""
    new = _by_name(run)
    if not new.keys().isdisjoint(earlier):
        is_a_copy = all(name in earlier and new[name].text == earlier[name].text for name in new)
        return is_after_a_break or not is_a_copy
    may_be_whole = is_after_a_break and not earlier.keys().isdisjoint(["fen", "result", ""])
    # A game that was cut short in its first tag has only the start of the name Event.
    is_cut_short = all("event".startswith(name) for name in earlier)
    return run[0].name.lower() == "event" and (may_be_whole or is_cut_short)


def _by_name(run: list[Tag]) -> dict[str, Token]:
    return {name.lower(): value for name, value in run}


def tags_after(first_run: list[Tag]) -> Parser[GameText]:
    """Parse the other runs of tags that are of the same game, and what stands between them."""

    def parse(text: str, index: int) -> Result[GameText]:
        found = GameText(list(first_run), [])
        earlier = _by_name(first_run)
        while (more := next_run(text, index)).status:
            if _is_of_the_next_game(more.value.tags, earlier, bool(_BREAK.match(text, index))):
                break
            earlier |= _by_name(more.value.tags)
            found.tags.extend(more.value.tags)
            found.tokens.extend(more.value.tokens)
            index = more.index
        return Result.success(index, found)

    return Built(parse)


def _with_moves(found: GameText, later: list[Token]) -> GameText:
    return GameText(found.tags, found.tokens + later)


def _game(before: list[Token], body: GameText, end: Token | None, after: list[Token]) -> GameText:
    return GameText(body.tags, before + body.tokens + after, end)


with_tags = seq(space >> run_of_tags.bind(tags_after), moves_after_tags).combine(_with_moves)
# A title above a game is refused by itself, so that it does not cost that game.
title = seq(space >> token("junk", regex(words.TITLE))).combine(lambda line: GameText([], [line]))
without_tags = moves_alone.map(lambda found: GameText([], found))
body = with_tags | title | without_tags

# A comment after a blank line, or right above the next game's tags, is that game's.
on_this_line = regex(words.INDENT) >> (comment | variation)
on_the_next_line = regex(f"{words.NEW_LINE}{words.INDENT}(?!{words.CAPTION})") >> comment
last_words = comments << space << eof | (on_this_line | on_the_next_line).many()
game = seq(comments, body, (space >> result).optional(), last_words << space).combine(_game)

# A game may be answered at its result, and then its last words are read by themselves.
afterword = (last_words << space).map(lambda found: GameText([], found))
