"""Reads PGN: each game gives one of its positions, its players, its date and its other tags."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...combinators import Parser
from ...diagnostics import Diagnostic, FormatError, Source
from ...diagnostics.escaping import counted
from ...diagnostics.model import too_large
from ...reader.reading import Reading
from ...streams import Cursor
from ...syntax import MAX_RECORD
from ..format import Options
from ..losses import OnLoss
from ..position import make_game
from ..reading import Fault, reading_of, require_decoded, span_of_all, with_errors
from . import details, doubts, grammar, missing, playing, rules, words
from .syntax import CODE, GameText, Token

_NO_COMMENTS = "PGN comments are left out"

# A game that ends this near the end of what we see may have been cut by the window.
_MARGIN = 1000
_WINDOWS = (32_768, 524_288, MAX_RECORD + 2 * _MARGIN)
_END_OF_THE_LINE = re.compile(r"[ \t]*[\r\n]")
_ENDS_IN_A_RESULT = re.compile(rf"{words.RESULT}[ \t]*[\r\n]\s*\Z")
_EVENT_LINE = re.compile(words.EVENT_LINE)
_ESCAPED_LINE = re.compile(words.ESCAPED_LINE)


class _Ahead(NamedTuple):
    """A game that we have looked at. Its `length` is `None` if it is over the limit."""

    found: GameText
    length: int | None
    stops_at_its_result: bool = False


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each game. A fault in one does not hide the next."""
    parser = grammar.game
    while cursor.peek(1):
        found, length, stops_at_its_result = cursor.look_ahead(_WINDOWS, partial(_decide, parser))
        if length is None:
            raise FormatError(cursor.take(MAX_RECORD).locate([too_large("record", MAX_RECORD)]))
        if not found.result and cursor.fails_within(length):
            break
        source = cursor.take(length)
        yield from with_errors(source, _readings_of(found, source, options))
        parser = grammar.afterword if stops_at_its_result else grammar.game
    cursor.raise_if_failed()


def _decide(parser: Parser[GameText], text: str, is_all: bool) -> _Ahead | None:
    """Parse the next game, and give it unless more text could change it."""
    parsed = parser(text, 0)
    found, length = parsed.value, parsed.index
    if found.result and _is_over(found, found.result, text):
        end = found.result.span.end
        tokens = [token for token in found.tokens if token.start < end]
        return _Ahead(GameText(found.tags, tokens, found.result), end, stops_at_its_result=True)
    if is_all:
        is_too_large = length + _MARGIN >= len(text) == _WINDOWS[-1]
        return _Ahead(found, None if is_too_large else length)
    is_followed = length + _MARGIN < len(text) or _ENDS_IN_A_RESULT.search(text, length)
    is_settled = is_followed and not _may_be_closed_later(found, text, length)
    return _Ahead(found, length) if is_settled else None


def _is_over(found: GameText, result: Token, text: str) -> bool:
    """Tell whether a game can be answered at its result, which a pipe may send long before more.

    A game with no moves cannot, since it keeps the comments that follow it.
    """
    ends_its_line = _END_OF_THE_LINE.match(text, result.span.end)
    # What comes next decides whether junk is a title, and whether (1-0) is only a remark.
    is_plain = not result.text.startswith("(") and all(each.kind != "junk" for each in found.tokens)
    return bool(ends_its_line and is_plain and found.moves)


def _may_be_closed_later(found: GameText, text: str, length: int) -> bool:
    """Tell whether a comment or a variation may seem unclosed only because it is long."""
    is_unclosed = bool(found.tokens) and found.tokens[-1].kind == "unclosed"
    is_open = is_unclosed or text.startswith("{", length)
    return is_open and not _EVENT_LINE.search(text, length)


def _readings_of(found: GameText, source: Source, options: Options) -> Iterator[Reading]:
    if _ESCAPED_LINE.search(source.text):
        options.on_loss("PGN lines that start with % are passed over")
    is_only_comments = all(token.kind == "comment" for token in found.tokens)
    if found.tags or found.result or not is_only_comments:
        yield _reading(found, source, options)
    elif found.tokens:
        options.on_loss(_NO_COMMENTS)


def _reading(found: GameText, source: Source, options: Options) -> Reading:
    tags = details.by_name(found, options.on_loss)
    found = doubts.with_a_doubtful_result(found, tags)
    _require_decoded(found, source)
    rules.check(found, tags, source.text)
    board = playing.start(tags)
    missing.check(found, tags, board)
    rules.check_tags_alone(found, tags)
    moves = found.moves
    pieces, state = playing.position_after(_count_of(moves, source, options), board, moves)
    notes = list(doubts.doubts(found, tags, board))
    if moves:
        _note_the_moves(tags, options)

    values = details.values_of(tags)
    if found.result:
        values["Result"], disagreements = doubts.result(values.get("Result", ""), found.result)
        notes += disagreements
    located = _report(notes, found, source, options)

    given = details.details_of(values, options.details)
    kept = details.kept_of(values, pieces, state, given)
    comments = _comments(found, bool(moves), options.on_loss)
    game = make_game(pieces, state, given, comments, kept)
    reading = reading_of(source, game)
    if not located:
        return reading
    # A caller that gives no `on_loss` finds the doubts in the game.
    return reading._replace(game=replace(game, warnings=(*game.warnings, *located)))


def _report(
    notes: list[Diagnostic], found: GameText, source: Source, options: Options
) -> list[Diagnostic]:
    """Tell `on_loss` of each doubt, and return them all with their places in the file."""
    located = list(source.locate(notes))
    for note in located:
        options.on_loss(f"{note.location}: {note.message}")
    if options.at == "end" and (cut_short := doubts.cut_short(found)):
        # With no place in the sentence, a command prints it once for a whole opening book.
        options.on_loss(cut_short.message)
        located += source.locate([cut_short])
    return sorted(located, key=lambda note: note.span.start)


def _require_decoded(found: GameText, source: Source) -> None:
    """Refuse a game with a bad byte, unless the byte is in text that is dropped anyway."""
    if not source.bad_byte():
        return
    for name, value in found.tags:
        name_start = source.text.rfind(name, 0, value.start)
        require_decoded(source, name_start, value.span.end)
    # What is never closed has an error of its own, which says more.
    dropped = ["variation", "unclosed", "too_deep"]
    if found.moves and not any(map(_has_a_stray_brace, found.tokens)):
        dropped.append("comment")
    for token in found.tokens:
        if token.kind not in dropped:
            require_decoded(source, token.start, token.span.end)


def _has_a_stray_brace(token: Token) -> bool:
    """Tell whether a comment may have ended early. In Shift-JIS, half of a letter can be a }."""
    is_outside_braces = token.kind == "junk" or token.text.startswith(";")
    return is_outside_braces and "}" in token.text


def _count_of(moves: list[Token], source: Source, options: Options) -> int:
    """Count the half-moves before the position that was asked for."""
    count = {"start": 0, "end": len(moves)}.get(str(options.at), options.at)
    if not isinstance(count, int) or count > len(moves):
        message = f"this game has only {counted(len(moves), 'half-move')}, and not {count}"
        span = moves[-1].span if moves else span_of_all(source.text)
        raise Fault(Diagnostic(CODE, message, span))
    return count


def _note_the_moves(tags: Mapping[str, Token], options: Options) -> None:
    if options.at != "end":
        options.on_loss("a PGN game's moves are left out: the record has the position asked for")
        return
    options.on_loss("a PGN game's moves are left out: the record has its final position")
    if "FEN" in tags:
        options.on_loss("a PGN game starts from a FEN tag; if it is a puzzle, use --at start")


def _comments(found: GameText, has_moves: bool, on_loss: OnLoss) -> list[str]:
    """Only in a game with no moves are the comments sure to be about the position."""
    tokens = [token for token in found.tokens if token.kind == "comment"]
    if tokens and has_moves:
        on_loss(_NO_COMMENTS)
        return []
    if not has_moves and any(token.kind == "variation" for token in found.tokens):
        on_loss("PGN variations are left out")
    insides = [each.text[1:-1] if each.text[0] == "{" else each.text[1:] for each in tokens]
    return [details.on_one_line(inside.strip()) for inside in insides]
