"""FEN: one position a line, with its state of play."""

import datetime
from collections.abc import Iterator

from .. import hints
from ..boards import placement
from ..game import Game
from ..reader.reading import Reading
from ..streams import Cursor
from ..syntax import MAX_RECORD, Date
from . import fen_grammar
from .fen_grammar import SPACE
from .format import Format, Options
from .position import EPOCH, Details, OnLoss, ignore, make_game, report_losses, state_of
from .reading import only_game, parsed, readings_of


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each line of FEN or EPD."""
    for source in cursor.lines(MAX_RECORD):
        yield from readings_of(source, _games_in(source.text, options))


def _games_in(text: str, options: Options) -> Iterator[Game]:
    content = text.lstrip(SPACE)
    if not content or content.startswith(("#", "%")):
        return
    line, _ = parsed(fen_grammar.line, text.rstrip(SPACE), placement.CODE)
    if line.operations:
        options.on_loss("EPD operations other than hmvc and fmvn are left out")
    yield make_game(line.pieces, line.state, options.details)


def from_fen(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    on_loss: OnLoss = ignore,
) -> Game:
    """Read one line of FEN or EPD, or raise `FormatError`. The names may be of any length."""
    return only_game(read, text, Options(Details(white, black, date), on_loss))


def to_fen(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write all six fields of a FEN. A record with no state of play gets ``w - - 0 1``."""
    return _write(game, on_loss)


def _write(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "FEN", on_loss, holds=("the state of play",))
    return six_fields(game, on_loss)


def six_fields(game: Game, on_loss: OnLoss) -> str:
    """Write the game's FEN for use inside another format, which reports its own losses."""
    return f"{game.board.fen()} {state_of(game, on_loss)}"


FEN = Format("fen", (".fen",), hints.FEN, read, _write, takes_details=True)
