"""FEN and EPD: one grammar, since real files mix the two."""

from __future__ import annotations

import datetime
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ..combinators import Parser, coded, eof, regex, seq
from ..cursor import Cursor
from ..game import Game
from ..pieces import Color, Piece, Square
from ..placement import placement
from ..records import Record
from ..syntax import MAX_RECORD, Date
from . import chunks
from .chunks import State
from .position import EPOCH, Details, OnLoss, ignore, make_game, report_losses, state_of
from .reading import Options, attempt, only_game, parsed

T = TypeVar("T")

_SPACE = "\ufeff\x1a \t\r\n"  # with the marks that joining files leaves
_OPERATION = "an operation is a name, its operands and a semicolon, as in bm Nf3;"


class Line(NamedTuple):
    pieces: dict[Square, Piece]
    state: State
    operations: list[str]  # those that are no part of the state


def _field(parser: Parser[T], default: T, absent: str, code: str, what: str, width: int = 1) -> Parser[T]:
    """A field after spaces, or the default where the pattern `absent` is what comes next."""
    given = seq(regex(f"(?!\\s*+(?:{absent}))\\s+"), parser, regex(r"(?![^\s;])")).combine(lambda _, value, __: value)
    missing = seq(regex(f"(?=\\s*+(?:{absent}))")).combine(lambda _: default)
    return coded(given | missing, code, f"expected {what}, but found {{found}}", width=width)


_END, _NO_NUMBER = r";|\Z", r";|\Z|[A-Za-z]"
state = seq(
    _field(chunks.color, Color.WHITE, _END, "bad-turn", "w or b for the side to move"),
    _field(chunks.castling, "", _END, "bad-castling", "castling rights such as KQkq or HAha, or -"),
    _field(chunks.en_passant, None, _END, "bad-en-passant", "an en passant square on rank 3 or 6, or -", width=2),
    _field(chunks.counter, 0, _NO_NUMBER, "bad-counter", "a number for the halfmove clock"),
    _field(chunks.counter, 1, _NO_NUMBER, "bad-counter", "a number for the fullmove number"),
).combine(State)

_gap = regex(r"[\s;]*")
_operands = regex(r'(?:\s+(?:"(?:[^"\\]|\\.)*+"|[^\s;"]++))*+\s*')
_hmvc, _fmvn = (regex(f"{name}\\s+") >> chunks.counter.tag(name) << regex(r"\s*(?:;|\Z)") for name in ("hmvc", "fmvn"))
_other = regex(r"(?!(?:hmvc|fmvn)\b)[A-Za-z]\w*") << _operands << regex(";")
# A last operation often lacks its semicolon. Only a common one may, or a mistyped counter would pass for one.
_unclosed = regex(r"(?:[ab]m|id|ce|dm|pv|[cD][0-9]+)\b") << _operands << eof
_operation = (_hmvc | _fmvn | _other | _unclosed) << _gap
_operations = coded(
    seq(_gap, eof.result([]) | _operation.many() << eof).combine(lambda _, operations: operations),
    "bad-operation",
    "expected an EPD operation that ends with ';', but found {found}",
    _OPERATION,
)


def _line(_: str, pieces: dict[Square, Piece], state: State, operations: list[str | tuple[str, int]]) -> Line:
    if counters := dict(operation for operation in operations if isinstance(operation, tuple)):
        clock, number = counters.get("hmvc", state.halfmove_clock), counters.get("fmvn", state.fullmove_number)
        state = replace(state, halfmove_clock=clock, fullmove_number=number)
    return Line(pieces, state, [operation for operation in operations if isinstance(operation, str)])


line = seq(regex(f"[{_SPACE}]*"), placement, state, _operations).combine(_line)


def read(cursor: Cursor, options: Options) -> Iterator[Record]:
    def games(text: str) -> Iterator[Game]:
        if text.lstrip(_SPACE)[:1] not in ("", "#", "%"):
            found, _ = parsed(line, text.rstrip(_SPACE), "bad-placement")
            if found.operations:
                options.on_loss("EPD operations other than hmvc and fmvn are left out")
            yield make_game(found.pieces, found.state, options.details)

    for source in cursor.lines(MAX_RECORD):
        yield from attempt(source, games)


def from_fen(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    on_loss: OnLoss = ignore,
) -> Game:
    """The game of one FEN or EPD line, or `FormatError`. The names may be of any length."""
    return only_game(read, text, Options(Details(white, black, date), on_loss))


def six_fields(game: Game, on_loss: OnLoss) -> str:
    return f"{game.board.fen()} {state_of(game, on_loss)}"


def to_fen(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """All six fields. A record with no state has ``w - - 0 1``."""
    report_losses(game, "FEN", on_loss, holds=("the state of play",))
    return six_fields(game, on_loss)
