"""Reads PGN. From each game it takes one position, the players, the date and the other tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...combinators import Parser
from ...diagnostics import Diagnostic, FormatError, Source, UnwritableError, counted, too_large
from ...plus_chunks import unescaped
from ...reader import Reading
from ...streams import Cursor
from ...syntax import MAX_RECORD
from ..files import PositionError, error_reading, game_reading, require_decoded, trimmed_span
from ..format import At, OnLoss, Options
from ..position import make_game
from . import checker, grammar, playing, words
from .grammar import GameText, Token
from .tags import (
    USED_TAGS,
    date_to_keep,
    is_standard_date,
    parse_details,
    standard_name,
    tags_to_keep,
)

_COMMENTS_DROPPED = "PGN comments are dropped"

# If a game ends this close to the end of the look-ahead window, the window may have truncated it.
_MARGIN = 1000
_WINDOWS = (32_768, 524_288, MAX_RECORD + 2 * _MARGIN)
_END_OF_THE_LINE = re.compile(r"[ \t]*[\r\n]")
_ENDS_IN_A_RESULT = re.compile(rf"{words.RESULT}[ \t]*[\r\n]\s*\Z")
_EVENT_LINE = re.compile(words.EVENT_LINE)
_LINE_BREAKS = re.compile(r"[\r\n]+")
_ESCAPED_LINE = re.compile(words.ESCAPED_LINE)


class _ParsedGame(NamedTuple):
    """A game that is parsed but not yet consumed. `length` is `None` if it is too large."""

    found: GameText
    length: int | None
    stops_at_its_result: bool = False


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each game. After an error in one game, reading continues with the next."""
    for found, source in _split_games(cursor):
        if _ESCAPED_LINE.search(source.text):
            options.on_loss("PGN lines that start with % are skipped")
        is_only_comments = not (found.tag_pairs or found.result) and found.tokens == found.comments
        if is_only_comments:
            if found.comments:
                options.on_loss(_COMMENTS_DROPPED)
            continue
        try:
            reading = _read_game(found, source, options)
        except (PositionError, UnwritableError) as error:
            reading = error_reading(source, error)
        yield reading


def _split_games(cursor: Cursor) -> Iterator[tuple[GameText, Source]]:
    """Yield the tree and the text of each game, as soon as the game has arrived."""
    parser = grammar.game
    while cursor.peek(1):
        found, length, stops_at_its_result = cursor.look_ahead(
            _WINDOWS, partial(_parse_next_game, parser)
        )
        if length is None:
            raise FormatError(cursor.take(MAX_RECORD).locate([too_large("record", MAX_RECORD)]))
        if not found.result and cursor.fails_within(length):
            break
        yield found, cursor.take(length)
        parser = grammar.trailer_only if stops_at_its_result else grammar.game
    cursor.raise_if_failed()


def _parse_next_game(parser: Parser[GameText], text: str, is_final: bool) -> _ParsedGame | None:
    """Parse the next game. Return `None` if more text could change the result."""
    parsed = parser(text, 0)
    found, length = parsed.value, parsed.index
    if found.result and _is_complete_at_result(found, found.result, text):
        end = found.result.end
        tokens = [token for token in found.tokens if token.start < end]
        return _ParsedGame(replace(found, tokens=tokens), end, stops_at_its_result=True)
    if is_final:
        is_too_large = length + _MARGIN >= len(text) == _WINDOWS[-1]
        return _ParsedGame(found, None if is_too_large else length)
    is_followed = length + _MARGIN < len(text) or _ENDS_IN_A_RESULT.search(text, length)
    is_settled = is_followed and not _may_be_closed_later(found, text, length)
    return _ParsedGame(found, length) if is_settled else None


def _is_complete_at_result(found: GameText, result: Token, text: str) -> bool:
    """Return whether a game is complete at its result, so that we need not wait for more text.

    A pipe may send the result long before anything else. A game with no moves is never complete
    there, because it keeps the comments that follow it.
    """
    ends_its_line = _END_OF_THE_LINE.match(text, result.end)
    # What comes next decides whether junk is a title, and whether (1-0) is only a remark.
    is_plain = not result.text.startswith("(") and all(each.kind != "junk" for each in found.tokens)
    return bool(ends_its_line and is_plain and found.moves)


def _may_be_closed_later(found: GameText, text: str, length: int) -> bool:
    """Return whether a comment or a variation may seem unclosed only because it is long."""
    is_unclosed = bool(found.tokens) and found.tokens[-1].kind == "unclosed"
    is_open = is_unclosed or text.startswith("{", length)
    return is_open and not _EVENT_LINE.search(text, length)


def _read_game(found: GameText, source: Source, options: Options) -> Reading:
    _check_repeated_tags(found, options.on_loss)
    found = checker.reinterpret_forfeit(found)
    _require_decoded(found, source)
    board = checker.check(found, source.text)
    count = _count_half_moves(options.at, found.moves, source)
    pieces, state = playing.position_after(count, board, found.moves)
    checker.check_captures(found, board)
    if found.moves:
        _report_dropped_moves(found, options)

    values = {name: _join_lines(unescaped(value.text)) for name, value in found.tags.items()}
    result_notes: list[Diagnostic] = []
    if found.result:
        values["Result"], result_notes = checker.choose_result(
            values.get("Result", ""), found.result, board
        )
    notes = [*checker.find_ambiguities(found, board, values.get("Result", "")), *result_notes]
    notes = _report_ambiguities(notes, found, source, options)

    details = parse_details(values, options.details)
    comments = _comments_to_keep(found, options.on_loss)
    tags = tags_to_keep(values, pieces, state, details)
    date = date_to_keep(values, details.date)
    if date and not is_standard_date(date.text):
        options.on_loss("a PGN Date tag is not a YYYY.MM.DD date, so it is stored only as text")
    game = make_game(
        pieces, state, details, options.new_games, comments=comments, tags=tags, given_date=date
    )
    reading = game_reading(source, game)
    if not notes:
        return reading
    # A caller that does not pass `on_loss` can still find these notes in the game's warnings.
    return reading._replace(game=replace(game, warnings=(*game.warnings, *notes)))


def _check_repeated_tags(found: GameText, on_loss: OnLoss) -> None:
    """Reject a second, different value for one of `USED_TAGS`. Other tags keep their last value."""
    earlier: dict[str, str] = {}
    for written_name, value in found.tag_pairs:
        if value.kind == "bad_tag":
            continue
        name = standard_name(written_name)
        if earlier.get(name, value.text) != value.text:
            if name in USED_TAGS:
                raise checker.bad_pgn(f"this game has a second {name} tag", value.span)
            on_loss("a PGN tag appears twice, so its first value is dropped")
        earlier[name] = value.text


def _require_decoded(found: GameText, source: Source) -> None:
    """Reject a game with a byte that cannot be decoded, unless it is in text that is dropped."""
    if not source.bad_byte():
        return
    for name, value in found.tag_pairs:
        name_start = source.text.rfind(name, 0, value.start)
        require_decoded(source, name_start, value.end)
    # An unclosed comment or variation has its own error, which is more helpful.
    dropped = ["variation", *grammar.UNCLOSED]
    if found.moves and not any(map(_has_a_stray_brace, found.tokens)):
        dropped.append("comment")
    for token in found.tokens:
        if token.kind not in dropped:
            require_decoded(source, token.start, token.end)


def _has_a_stray_brace(token: Token) -> bool:
    """Return whether a comment may have ended early. In Shift-JIS, half of a letter can be a }."""
    is_outside_braces = token.kind == "junk" or token.text.startswith(";")
    return is_outside_braces and "}" in token.text


def _count_half_moves(at: At, moves: list[Token], source: Source) -> int:
    """Count the half-moves before the requested position."""
    if isinstance(at, str):
        return 0 if at == "start" else len(moves)
    if at > len(moves):
        message = f"this game has only {counted(len(moves), 'half-move')}, not {at}"
        raise checker.bad_pgn(message, moves[-1].span if moves else trimmed_span(source.text))
    return at


def _report_dropped_moves(found: GameText, options: Options) -> None:
    if options.at != "end":
        options.on_loss("a PGN game's moves are dropped: the record has the requested position")
        return
    options.on_loss("a PGN game's moves are dropped: the record has its final position")
    if "FEN" in found.tags:
        options.on_loss("a PGN game starts from a FEN tag; if it is a puzzle, use --at start")


def _report_ambiguities(
    notes: list[Diagnostic], found: GameText, source: Source, options: Options
) -> list[Diagnostic]:
    """Pass each note to `on_loss`, and return all the notes with their locations in the file.

    This also adds the note for a game that has no result.
    """
    located = list(source.locate(notes))
    for note in located:
        options.on_loss(f"{note.location}: {note.message}")
    if options.at == "end" and found.moves and not found.result:
        message = "a PGN game has no result after its moves, so it may be truncated"
        # This sentence has no location, so that a command prints it only once for an opening book.
        options.on_loss(message)
        located += source.locate([checker.make_note(found.moves[-1], message)])
    return sorted(located, key=lambda note: note.span.start)


def _comments_to_keep(found: GameText, on_loss: OnLoss) -> list[str]:
    """Return the comments to store, and report those that are dropped.

    Comments are kept only in a game with no moves. Otherwise they may be about another position.
    """
    if found.moves:
        if found.comments:
            on_loss(_COMMENTS_DROPPED)
        return []
    if any(token.kind == "variation" for token in found.tokens):
        on_loss("PGN variations are dropped")
    texts = [each.text[1:-1] if each.text[0] == "{" else each.text[1:] for each in found.comments]
    return [_join_lines(text.strip()) for text in texts]


def _join_lines(text: str) -> str:
    """Replace line breaks with a space, because in PGN they are only layout."""
    return _LINE_BREAKS.sub(" ", text)
