"""PGN: a game gives its final position, its players and its date."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..cursor import Cursor
from ..diagnostics import Diagnostic, quoted
from ..game import Game
from ..placement import write_placement
from ..records import Record
from ..syntax import MAX_DATA, Date
from . import fen, pgn_syntax
from .pgn_syntax import CODE, GameText, Token
from .position import EPOCH, Details, OnLoss, full_names, ignore, make_game, report_losses
from .python_chess import board_of, require_chess
from .reading import Fault, Options, attempt, only_game, parsed

if TYPE_CHECKING:
    import chess

_NO_COMMENTS = "PGN comments are left out"
_USED_TAGS = ("White", "Black", "Date", "FEN", "SetUp", "Variant")
_CHESS960 = ("chess960", "fischerandom", "fischerrandom")
_VARIANTS = ("", "standard", "normal", "chess", "fromposition", *_CHESS960)
_DATE = re.compile(r"([0-9]{4}|\?+)(?:[./-]([0-9]{1,2}|\?+)(?:[./-]([0-9]{1,2}|\?+))?)?")


def read(cursor: Cursor, options: Options) -> Iterator[Record]:
    def games(text: str) -> Iterator[Game]:
        end = 0
        while end < len(text):
            found, end = parsed(pgn_syntax.game, text, CODE, end)
            if found.tags or found.result or any(token.kind != "comment" for token in found.moves):
                yield _game(found, options)
            elif found.moves:
                options.on_loss(_NO_COMMENTS)

    require_chess()
    for source in pgn_syntax.blocks(cursor):
        yield from attempt(source, games)


def _game(text: GameText, options: Options) -> Game:
    tags: dict[str, Token] = {}
    for name, value in text.tags:
        if tags.setdefault(name, value) is not value and name in _USED_TAGS:
            raise Fault(Diagnostic(CODE, f"this game has a second {name} tag", value.span))
        if name not in _USED_TAGS and value.text.strip("?*-"):
            options.on_loss("PGN tags other than the players, the date and the position are left out")
    moves = list(_main_line(text.moves))
    _require_a_game(text, tags, moves)
    board = _start(tags)
    for move in moves:
        _play(board, move)
    if moves:
        options.on_loss("a PGN game's moves are left out: the record has its final position")
        if not text.result:
            options.on_loss("a PGN game has no result after its moves, so it may have been cut short")
    comments = [token.text[1:].removesuffix("}").strip() for token in text.moves if token.kind == "comment"]
    kept = [] if moves else [comment for comment in comments if len(comment) <= MAX_DATA]  # they are about the position
    if kept != comments:
        options.on_loss(_NO_COMMENTS)
    position = fen.line.parse(board.fen())
    return make_game(position.pieces, position.state, _details(tags, options), kept)


def _require_a_game(text: GameText, tags: Mapping[str, Token], moves: list[Token]) -> None:
    """Junk, or a part of a game, must not pass for a game from the starting position."""
    tokens = [token for token in (*text.moves, text.result) if token and token.kind != "comment"]
    if not tags and not (moves and re.fullmatch(r"1\.?", tokens[0].text)):
        raise Fault(Diagnostic(CODE, "this is not a PGN game", tokens[0].span, help="a game starts with a tag or 1."))
    if not (moves or text.result or "FEN" in tags):
        raise Fault(Diagnostic(CODE, "this game has neither moves nor a result", text.tags[-1].value.span))


def _main_line(tokens: list[Token]) -> Iterator[Token]:
    opened: list[Token] = []
    for token in tokens:
        if token.text == "(":
            opened.append(token)
        elif token.text == ")":
            if not opened:
                raise Fault(Diagnostic(CODE, "this ')' closes no variation", token.span))
            opened.pop()
        elif token.kind == "move" and not opened:
            yield token
    if opened:
        raise Fault(Diagnostic(CODE, "this variation is never closed", opened[0].span))


def _start(tags: Mapping[str, Token]) -> chess.Board:
    import chess

    variant = tags["Variant"].text.lower().replace(" ", "") if "Variant" in tags else ""
    if variant not in _VARIANTS:
        raise Fault(Diagnostic(CODE, "only standard chess and Chess960 can be converted", tags["Variant"].span))
    if "FEN" not in tags:
        if variant in _CHESS960 or ("SetUp" in tags and tags["SetUp"].text == "1"):
            span = tags["Variant" if variant in _CHESS960 else "SetUp"].span
            raise Fault(Diagnostic(CODE, "this game has its own starting position, but no FEN tag", span))
        return chess.Board()
    value = tags["FEN"]
    try:
        line, _ = parsed(fen.line, value.text, "bad-placement")
        return board_of(f"{write_placement(line.pieces)} {line.state}", variant in _CHESS960)
    except Fault as fault:
        raise Fault(replace(fault.diagnostic, span=fault.diagnostic.span.shifted(value.span.start))) from None
    except ValueError as error:
        raise Fault(Diagnostic(CODE, f"python-chess refuses this position: {error}", value.span)) from None


def _play(board: chess.Board, move: Token) -> None:
    import chess

    try:
        board.push_san(move.text)
    except ValueError as error:
        reasons: dict[type, str] = {chess.IllegalMoveError: "is illegal", chess.AmbiguousMoveError: "is ambiguous"}
        message = f"{quoted(move.text)} {reasons.get(type(error), 'is not a move')}"
        raise Fault(Diagnostic("bad-move", message, move.span, help=f"the position is {board.fen()}")) from None


def _details(tags: Mapping[str, Token], options: Options) -> Details:
    def value(name: str) -> str:
        return re.sub(r'\\(["\\])', r"\1", tags[name].text) if name in tags else ""

    white, black, default = options.details
    found = _DATE.fullmatch(value("Date").strip() or "?")
    year, month, day = (int(part) if part and part.isdigit() else 0 for part in (found.groups() if found else [""] * 3))
    if not found or month > 12 or day > 31:
        options.on_loss("a PGN date that cannot be read is left out")
        year = month = day = 0
    date = Date(day or default.day, month or default.month, year or default.year)
    return Details(value("White") or white, value("Black") or black, date)


def from_pgn(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    on_loss: OnLoss = ignore,
) -> Game:
    """The final position of one PGN game, or `FormatError`. The names and date fill in what the game lacks."""
    return only_game(read, text, Options(Details(white, black, date), on_loss))


def to_pgn(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """A PGN game of no moves, which starts from the position."""

    def without(forbidden: str, text: str) -> str:
        kept = re.sub(f"[\\x00-\\x1f\\x7f-\\x9f{forbidden}]", " ", text)
        if kept != text:
            on_loss("PGN cannot hold control characters, or braces in a comment; they become spaces")
        return kept

    require_chess()
    import chess.pgn

    report_losses(game, "PGN", on_loss, holds=("names", "the date", "comments", "the state of play"))
    position = fen.six_fields(game, on_loss)
    white, black = (without("", name) for name in full_names(game, on_loss))
    pgn = chess.pgn.Game()
    pgn.headers.update(White=white, Black=black, Date=str(game.date).replace("-", "."), SetUp="1", FEN=position)
    if board_of(position).chess960:
        pgn.headers["Variant"] = "Chess960"
    pgn.comments = [without("{}", comment) for comment in game.comments]
    return pgn.accept(chess.pgn.StringExporter(columns=None)) + "\n"
