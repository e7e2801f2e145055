"""Reads PGN: each game gives one of its positions, its players, its date and its other tags."""

import re
from collections.abc import Iterator, Mapping

from ..diagnostics import Diagnostic, FormatError, Source
from ..diagnostics.escaping import counted
from ..game import Game
from ..reader.reading import Reading
from ..streams import Cursor, too_large
from ..syntax import MAX_RECORD
from . import pgn_details, pgn_doubts, pgn_grammar, pgn_rules
from . import pgn_words as words
from .format import Options
from .losses import OnLoss
from .pgn_playing import position_after
from .pgn_syntax import CODE, GameText, Token
from .position import make_game
from .reading import Fault, readings_of, span_of_all

_NO_COMMENTS = "PGN comments are left out"

_FIRST_WINDOW = 32_768
# A game that ends this near the end of what we see may have been cut by the window.
_MARGIN = 1000
_ENDS_IN_A_RESULT = re.compile(rf"{words.RESULT}[ \t]*[\r\n]\s*\Z")
_EVENT_LINE = re.compile(words.EVENT_LINE)
_ESCAPED_LINE = re.compile(words.ESCAPED_LINE)


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each game. A fault in one does not hide the next."""
    while cursor.peek(1):
        found, length = _look_ahead(cursor)
        if cursor.fails_within(length) and not found.result:
            break
        source = cursor.take(length)
        yield from readings_of(source, _games_of(found, source, options))
    cursor.raise_if_failed()


def _look_ahead(cursor: Cursor) -> tuple[GameText, int]:
    """Parse the next game, in as much text as it takes. Give the game and its length."""
    size = _FIRST_WINDOW
    while True:
        text = cursor.arrived(size)
        result = pgn_grammar.game(text, 0)
        found, length = result.value, result.index
        is_open = _may_be_closed_later(found, text, length) and size <= MAX_RECORD
        is_settled = length + _MARGIN < len(text) and not is_open
        if is_settled or (len(text) < size and cursor.has_ended):
            return found, length
        if len(text) == size:
            if size > MAX_RECORD:
                fault = too_large("record", MAX_RECORD)
                raise FormatError(cursor.take(MAX_RECORD).locate([fault]))
            size = min(size * 16, MAX_RECORD + 2 * _MARGIN)
        elif _ENDS_IN_A_RESULT.search(text) and not is_open:
            # A pipe has sent a whole game, and the next may be long in coming.
            return found, length
        else:
            cursor.wait()


def _may_be_closed_later(found: GameText, text: str, length: int) -> bool:
    """Tell whether a comment or a variation may seem unclosed only because it is long."""
    is_unclosed = bool(found.tokens) and found.tokens[-1].kind == "unclosed"
    is_open = is_unclosed or text.startswith("{", length)
    return is_open and not _EVENT_LINE.search(text, length)


def _games_of(found: GameText, source: Source, options: Options) -> Iterator[Game]:
    if _ESCAPED_LINE.search(source.text):
        options.on_loss("PGN lines that start with % are passed over")
    is_only_comments = all(token.kind == "comment" for token in found.tokens)
    if found.tags or found.result or not is_only_comments:
        yield _game(found, source, options)
    elif found.tokens:
        options.on_loss(_NO_COMMENTS)


def _game(found: GameText, source: Source, options: Options) -> Game:
    tags = pgn_details.by_name(found, options.on_loss)
    found = pgn_doubts.with_a_doubtful_result(found, tags)
    pgn_rules.check(found, tags, source.text)
    moves = found.moves
    pieces, state = position_after(_count_of(moves, source, options), tags, moves)
    notes = list(pgn_doubts.doubts(found, tags))
    if moves:
        _note_the_moves(found, tags, options)

    values = pgn_details.values_of(tags)
    if found.result:
        values["Result"], disagreements = pgn_doubts.result(values.get("Result", ""), found.result)
        notes += disagreements
    for note in source.locate(notes):
        options.on_loss(f"{note.location}: {note.message}")

    details = pgn_details.details_of(values, options.details)
    kept = pgn_details.kept_of(values, pieces, state, details)
    comments = _comments(found, bool(moves), options.on_loss)
    return make_game(pieces, state, details, comments, kept)


def _count_of(moves: list[Token], source: Source, options: Options) -> int:
    """Count the half-moves before the position that was asked for."""
    count = {"start": 0, "end": len(moves)}.get(str(options.at), options.at)
    if not isinstance(count, int) or count > len(moves):
        message = f"this game has only {counted(len(moves), 'half-move')}, and not {count}"
        span = moves[-1].span if moves else span_of_all(source.text)
        raise Fault(Diagnostic(CODE, message, span))
    return count


def _note_the_moves(found: GameText, tags: Mapping[str, Token], options: Options) -> None:
    if options.at != "end":
        options.on_loss("a PGN game's moves are left out: the record has the position asked for")
        return
    options.on_loss("a PGN game's moves are left out: the record has its final position")
    if "FEN" in tags:
        options.on_loss("a PGN game starts from a FEN tag; if it is a puzzle, use --at start")
    if not found.result:
        options.on_loss("a PGN game has no result after its moves, so it may have been cut short")


def _comments(found: GameText, has_moves: bool, on_loss: OnLoss) -> list[str]:
    """Only in a game with no moves are the comments sure to be about the position."""
    tokens = [token for token in found.tokens if token.kind == "comment"]
    if tokens and has_moves:
        on_loss(_NO_COMMENTS)
        return []
    if not has_moves and any(token.kind == "variation" for token in found.tokens):
        on_loss("PGN variations are left out")
    insides = [each.text[1:-1] if each.text[0] == "{" else each.text[1:] for each in tokens]
    return [pgn_details.on_one_line(inside.strip()) for inside in insides]
