"""PGN: a game gives its final position, its players and its date."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from .. import hints
from ..boards import placement
from ..diagnostics import Diagnostic, quoted
from ..frames import MAX_DATA
from ..game import Game
from ..reader.reading import Reading
from ..streams import Cursor
from ..syntax import Date
from . import fen, fen_grammar, pgn_grammar
from .format import Format, Options
from .pgn_grammar import CODE, GameText, Token
from .position import EPOCH, Details, OnLoss, full_names, ignore, make_game, report_losses
from .python_chess import board_of, require_chess
from .reading import Fault, only_game, parsed, readings_of

if TYPE_CHECKING:
    import chess

_NO_COMMENTS = "PGN comments are left out"
_USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
_CHESS960 = ("chess960", "fischerandom", "fischerrandom")
_VARIANTS = ("", "standard", "normal", "chess", "fromposition", *_CHESS960)
_DATE = re.compile(r"([0-9]{4}|\?+)(?:[./-]([0-9]{1,2}|\?+)(?:[./-]([0-9]{1,2}|\?+))?)?")


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    require_chess()
    for source in pgn_grammar.blocks(cursor):
        yield from readings_of(source, _games_in(source.text, options))


def _games_in(text: str, options: Options) -> Iterator[Game]:
    end = 0
    while end < len(text):
        found, end = parsed(pgn_grammar.game, text, CODE, end)
        is_only_comments = all(token.kind == "comment" for token in found.tokens)
        if found.tags or found.result or not is_only_comments:
            yield _game(found, options)
        elif found.tokens:
            options.on_loss(_NO_COMMENTS)


def _game(text: GameText, options: Options) -> Game:
    tags = _tags(text, options.on_loss)
    moves = list(_main_line(text.tokens))
    _require_a_game(text, tags, moves)
    board = _start(tags)
    for move in moves:
        _play(board, move)
    if moves:
        options.on_loss("a PGN game's moves are left out: the record has its final position")
    if moves and not text.result:
        options.on_loss("a PGN game has no result after its moves, so it may have been cut short")

    comments = [_comment(token) for token in text.tokens if token.kind == "comment"]
    # Only in a game with no moves are the comments sure to be about the position.
    kept = [] if moves else [comment for comment in comments if len(comment) <= MAX_DATA]
    if kept != comments:
        options.on_loss(_NO_COMMENTS)
    position = fen_grammar.line.parse(board.fen())
    return make_game(position.pieces, position.state, _details(tags, options), kept)


def _comment(token: Token) -> str:
    return token.text[1:].removesuffix("}").strip()


def _tags(text: GameText, on_loss: OnLoss) -> dict[str, Token]:
    tags: dict[str, Token] = {}
    for name, value in text.tags:
        if name not in _USED_TAGS:
            if value.text.strip("?*-"):
                on_loss("PGN tags other than the players, the date and the position are left out")
        elif name in tags:
            raise Fault(Diagnostic(CODE, f"this game has a second {name} tag", value.span))
        tags[name] = value
    return tags


def _require_a_game(text: GameText, tags: Mapping[str, Token], moves: list[Token]) -> None:
    """Refuse junk, or a part of a game, which would pass for a game from the starting position."""
    if not tags:
        first = next(
            each for each in (*text.tokens, text.result) if each and each.kind != "comment"
        )
        if not moves or first.text not in ("1", "1."):
            help = "a game starts with a tag or 1."
            raise Fault(Diagnostic(CODE, "this is not a PGN game", first.span, help=help))
    if not (moves or text.result or "FEN" in tags):
        last_tag = text.tags[-1].value
        raise Fault(Diagnostic(CODE, "this game has neither moves nor a result", last_tag.span))


def _main_line(tokens: list[Token]) -> Iterator[Token]:
    """Yield the moves that are in no variation."""
    open_brackets: list[Token] = []
    for token in tokens:
        if token.text == "(":
            open_brackets.append(token)
        elif token.text == ")":
            if not open_brackets:
                raise Fault(Diagnostic(CODE, "this ')' closes no variation", token.span))
            open_brackets.pop()
        elif token.kind == "move" and not open_brackets:
            yield token
    if open_brackets:
        raise Fault(Diagnostic(CODE, "this variation is never closed", open_brackets[0].span))


def _start(tags: Mapping[str, Token]) -> chess.Board:
    """Set up the position before the first move."""
    import chess

    variant = tags["Variant"].text.lower().replace(" ", "") if "Variant" in tags else ""
    if variant not in _VARIANTS:
        message = "only standard chess and Chess960 can be converted"
        raise Fault(Diagnostic(CODE, message, tags["Variant"].span))
    is_chess960 = variant in _CHESS960
    if "FEN" in tags:
        return _board_of_tag(tags["FEN"], is_chess960)

    is_set_up = "SetUp" in tags and tags["SetUp"].text == "1"
    if is_chess960 or is_set_up:
        message = "this game has its own starting position, but no FEN tag"
        raise Fault(Diagnostic(CODE, message, tags["Variant" if is_chess960 else "SetUp"].span))
    return chess.Board()


def _board_of_tag(value: Token, is_chess960: bool) -> chess.Board:
    try:
        line, _ = parsed(fen_grammar.line, value.text, placement.CODE)
        return board_of(f"{placement.write_placement(line.pieces)} {line.state}", is_chess960)
    except Fault as fault:
        span_in_game = fault.diagnostic.span.shifted(value.span.start)
        raise Fault(replace(fault.diagnostic, span=span_in_game)) from None
    except ValueError as error:
        message = f"python-chess refuses this position: {error}"
        raise Fault(Diagnostic(CODE, message, value.span)) from None


def _play(board: chess.Board, move: Token) -> None:
    import chess

    try:
        board.push_san(move.text)
        return
    except chess.IllegalMoveError:
        reason = "is illegal"
    except chess.AmbiguousMoveError:
        reason = "is ambiguous"
    except ValueError:
        reason = "is not a move"
    help = f"the position is {board.fen()}"
    raise Fault(Diagnostic("bad-move", f"{quoted(move.text)} {reason}", move.span, help=help))


def _details(tags: Mapping[str, Token], options: Options) -> Details:
    values = {name: re.sub(r'\\(["\\])', r"\1", value.text) for name, value in tags.items()}
    given = options.details
    year, month, day = _date_parts(values.get("Date", ""), options.on_loss)
    date = Date(day or given.date.day, month or given.date.month, year or given.date.year)
    return Details(values.get("White") or given.white, values.get("Black") or given.black, date)


def _date_parts(text: str, on_loss: OnLoss) -> tuple[int, int, int]:
    """Read the year, month and day. A part that is not known is 0."""
    found = _DATE.fullmatch(text.strip() or "?")
    if found:
        year, month, day = (int(part) if part.isdigit() else 0 for part in found.groups("?"))
        if month <= 12 and day <= 31:
            return year, month, day
    on_loss("a PGN date that cannot be read is left out")
    return 0, 0, 0


def from_pgn(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    on_loss: OnLoss = ignore,
) -> Game:
    """Read the final position of one PGN game, or raise `FormatError`.

    `white`, `black` and `date` fill in what the game lacks.
    """
    return only_game(_read, text, Options(Details(white, black, date), on_loss))


def to_pgn(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a PGN game that starts from the position and has no moves."""
    return _write(game, on_loss)


def _write(game: Game, on_loss: OnLoss) -> str:
    require_chess()
    import chess.pgn

    holds = ("names", "the date", "comments", "the state of play")
    report_losses(game, "PGN", on_loss, holds=holds)
    position = fen.six_fields(game, on_loss)
    white, black = (_without("", name, on_loss) for name in full_names(game, on_loss))
    date = str(game.date).replace("-", ".")
    pgn = chess.pgn.Game()
    pgn.headers.update(White=white, Black=black, Date=date, SetUp="1", FEN=position)
    if board_of(position).chess960:
        pgn.headers["Variant"] = "Chess960"
    pgn.comments = [_without("{}", comment, on_loss) for comment in game.comments]
    return pgn.accept(chess.pgn.StringExporter(columns=None)) + "\n"


def _without(forbidden: str, text: str, on_loss: OnLoss) -> str:
    """Turn control characters and the `forbidden` ones into spaces."""
    kept = re.sub(f"[\\x00-\\x1f\\x7f-\\x9f{forbidden}]", " ", text)
    if kept != text:
        on_loss("PGN cannot hold control characters, or braces in a comment; they become spaces")
    return kept


PGN = Format("pgn", (".pgn",), hints.PGN, _read, _write, takes_details=True)
