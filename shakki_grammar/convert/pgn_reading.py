"""Reads PGN: each game gives one of its positions, its players, its date and its other tags."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..combinators import Result
from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, FormatError
from ..diagnostics.escaping import counted
from ..frames import MAX_DATA
from ..game import Game
from ..plus_chunks import EPOCH, GivenDate
from ..reader.reading import Reading
from ..streams import Cursor, too_large
from ..syntax import MAX_RECORD, Date
from . import fen_grammar, pgn_grammar
from .format import Options
from .kept import ROSTER, Kept, result_of
from .losses import OnLoss
from .pgn_grammar import CODE, GameText, Token, number_of
from .pgn_playing import fen_after, main_line
from .position import Details, make_game
from .python_chess import require_chess
from .reading import Fault, readings_of, span_of_all

_NO_COMMENTS = "PGN comments are left out"
# We act on these, so they may come only once. Their letter case is free.
_USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
_SPELLINGS = {name.lower(): name for name in (*ROSTER, *_USED_TAGS)}
_DATE = re.compile(r"([0-9]{4}|\?+)(?:[./-]([0-9]{1,2}|\?+)(?:[./-]([0-9]{1,2}|\?+))?)?")

_FIRST_WINDOW = 8192
# A game that ends this near the end of what we see may have been cut by the window.
_MARGIN = 1000
_ENDS_IN_A_RESULT = re.compile(rf"{pgn_grammar.RESULT}[ \t]*[\r\n]\s*\Z")


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each game. A fault in one does not hide the next."""
    require_chess()
    while cursor.peek(1):
        result, length = _look_ahead(cursor)
        is_whole = result.status and result.value.result
        if cursor.fails_within(length) and not is_whole:
            break
        source = cursor.take(length)
        yield from readings_of(source, _games_of(result, source.text, options))
    cursor.raise_if_failed()


def _look_ahead(cursor: Cursor) -> tuple[Result[GameText], int]:
    """Parse the next game, in as much text as it takes. Give the result, and the game's length."""
    size = _FIRST_WINDOW
    while True:
        text = cursor.arrived(size)
        result = pgn_grammar.game(text, 0)
        if result.status:
            length: int | None = result.index
            is_settled = result.index + _MARGIN < len(text)
        else:
            length = pgn_grammar.next_game_after_fault(text, result.furthest)
            # A long comment looks unclosed until we see its end.
            is_settled = length is not None and size > MAX_RECORD

        if is_settled or (len(text) < size and cursor.has_ended):
            return result, length or len(text)
        if len(text) == size:
            if size > MAX_RECORD:
                fault = too_large("record", MAX_RECORD)
                raise FormatError(cursor.take(MAX_RECORD).locate([fault]))
            size = min(size * 16, MAX_RECORD + 2 * _MARGIN)
        elif _ENDS_IN_A_RESULT.search(text) and text.rfind("{") <= text.rfind("}"):
            # A pipe has sent a whole game, and the next may be long in coming.
            return result, length or len(text)
        else:
            cursor.wait()


def _games_of(result: Result[GameText], text: str, options: Options) -> Iterator[Game]:
    if not result.status:
        raise Fault(diagnostic_of(result, text, CODE))
    found = result.value
    if re.search(r"(?<![^\r\n])%|\]\s*;", text):
        options.on_loss("PGN lines that start with % or ; are passed over")
    is_only_comments = all(token.kind == "comment" for token in found.tokens)
    if found.tags or found.result or not is_only_comments:
        yield _game(found, text, options)
    elif found.tokens:
        options.on_loss(_NO_COMMENTS)


def _game(found: GameText, text: str, options: Options) -> Game:
    tags = _tags(found, options.on_loss)
    line = [token for token in main_line(found.tokens) if token.kind != "comment"]
    moves = [token for token in line if token.kind == "move"]
    _require_a_game(found, tags, line, moves)

    count = {"start": 0, "end": len(moves)}.get(str(options.at), options.at)
    if not isinstance(count, int) or count > len(moves):
        message = f"this game has only {counted(len(moves), 'half-move')}, and not {count}"
        raise Fault(Diagnostic(CODE, message, moves[-1].span if moves else span_of_all(text)))
    fen = fen_after(count, tags, moves)
    if moves:
        _note_the_moves(found, "FEN" in tags, options)

    values = {name: _unescaped(token.text) for name, token in tags.items()}
    if found.result and values.get("Result", "*") == "*":
        values["Result"] = result_of(found.result.text) or found.result.text
    details = _details(values, options.details)
    kept = Kept(tags=_tags_to_keep(values, fen, details), date=_date_to_keep(values, details))
    position = fen_grammar.line.parse(fen)
    comments = _comments(found, bool(moves), options.on_loss)
    return make_game(position.pieces, position.state, details, comments, kept)


def _tags(found: GameText, on_loss: OnLoss) -> dict[str, Token]:
    tags: dict[str, Token] = {}
    for name, value in found.tags:
        name = _SPELLINGS.get(name.lower(), name)
        if name in tags and tags[name].text != value.text:
            if name in _USED_TAGS:
                raise Fault(Diagnostic(CODE, f"this game has a second {name} tag", value.span))
            on_loss("of a PGN tag that comes twice, the first is left out")
        tags[name] = value
    return tags


def _unescaped(value: str) -> str:
    return _on_one_line(re.sub(r'\\(["\\])', r"\1", value))


def _on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)


def _require_a_game(
    found: GameText, tags: Mapping[str, Token], line: list[Token], moves: list[Token]
) -> None:
    """Refuse junk, or a part of a game, which would pass for a game from the starting position."""
    first_number = number_of(line[0]) if line and line[0].kind == "number" else None
    if not tags and not (moves and first_number == 1):
        first = next(each for each in (*line, found.result, *found.tokens) if each)
        help = "a game starts with a tag or 1."
        raise Fault(Diagnostic(CODE, "this is not a PGN game", first.span, help=help))
    if first_number and first_number > 1 and "FEN" not in tags:
        raise Fault(Diagnostic(CODE, "the moves do not start at 1, and no FEN tag", line[0].span))
    if not (moves or found.result or "FEN" in tags or "Result" in tags):
        last_tag = found.tags[-1].value
        raise Fault(Diagnostic(CODE, "this game has neither moves nor a result", last_tag.span))


def _note_the_moves(found: GameText, is_set_up: bool, options: Options) -> None:
    if options.at != "end":
        options.on_loss("a PGN game's moves are left out: the record has the position asked for")
        return
    options.on_loss("a PGN game's moves are left out: the record has its final position")
    if is_set_up:
        options.on_loss("a PGN game starts from a FEN tag; if it is a puzzle, use --at start")
    if not found.result:
        options.on_loss("a PGN game has no result after its moves, so it may have been cut short")


def _comments(found: GameText, has_moves: bool, on_loss: OnLoss) -> list[str]:
    """Only in a game with no moves are the comments sure to be about the position."""
    tokens = [token for token in found.tokens if token.kind == "comment"]
    if tokens and has_moves:
        on_loss(_NO_COMMENTS)
        return []
    parts = []
    for token in tokens:
        inside = token.text[1:-1] if token.text.startswith("{") else token.text[1:]
        text = _on_one_line(inside.strip())
        parts += [text[at : at + MAX_DATA] for at in range(0, len(text) or 1, MAX_DATA)]
    return parts


def _details(values: Mapping[str, str], given: Details) -> Details:
    def name(tag: str, otherwise: str) -> str:
        return values[tag] if values.get(tag, "").strip("? ") else otherwise

    year, month, day = _date_parts(values.get("Date", ""))
    date = Date(day or given.date.day, month or given.date.month, year or given.date.year)
    return Details(name("White", given.white), name("Black", given.black), date)


def _date_parts(text: str) -> tuple[int, int, int]:
    """Read the year, month and day. A part that is not known is 0."""
    found = _DATE.fullmatch(text.strip())
    if found:
        year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups("?"))
        if month <= 12 and day <= 31:
            return year, month, day
    return 0, 0, 0


def _date_to_keep(values: Mapping[str, str], details: Details) -> GivenDate | None:
    """Keep the source's own words for a date, unless the record's date says just the same."""
    text = values.get("Date", "?")
    date = Date(details.date.day, details.date.month, details.date.year)
    is_unknown = "?" in text and not text.strip("?.")
    is_the_same = text == str(date).replace("-", ".") and date != EPOCH
    return None if is_unknown or is_the_same else GivenDate(date, text)


def _tags_to_keep(
    values: Mapping[str, str], fen: str, details: Details
) -> tuple[tuple[str, str], ...]:
    """Keep each tag that we could not write again from the rest of the record."""
    kept = {name: value for name, value in values.items() if value != ROSTER.get(name)}
    for name in "Date", "SetUp":
        kept.pop(name, None)
    # A name is in the record itself, unless it is one that we take for no name.
    for name, in_the_record in ("White", details.white), ("Black", details.black):
        if in_the_record != name:
            kept.pop(name, None)
    # The record has an en passant square only if the capture is legal, and the tag need not.
    ours, theirs = fen.split(" "), kept.get("FEN", fen).split(" ")
    if ours == theirs or ours[:3] + ours[4:] != theirs[:3] + theirs[4:]:
        kept.pop("FEN", None)
    roster = [(name, kept.pop(name)) for name in ROSTER if name in kept]
    return (*roster, *kept.items())
