"""FEN: one position a line, with its state of play."""

import datetime
from collections.abc import Iterator

from ...diagnostics import Source
from ...game import Game
from ...plus_chunks import EPOCH
from ...reader.lines import lines_of
from ...reader.reading import Reading
from ...streams import Cursor
from ...syntax import MAX_RECORD, Date
from ..format import Format, Options
from ..kept import Kept
from ..losses import OnLoss, ignore
from ..position import Details, make_game, report_losses, state_of
from ..reading import only_game, reading_of, require_decoded, with_errors
from . import grammar
from .grammar import SPACE
from .tables import table_error


def read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    """Read each line of FEN or EPD."""
    is_first = True
    for source in lines_of(cursor, MAX_RECORD):
        for reading in with_errors(source, _readings_in(source, options)):
            if is_first and not reading.game and (table := table_error(source, cursor)):
                yield Reading(source, source.locate([table]))
                return
            is_first = False
            yield reading


def _readings_in(source: Source, options: Options) -> Iterator[Reading]:
    content = source.text.lstrip(SPACE)
    if not content or content.startswith(("#", "%")):
        return
    require_decoded(source)
    line = grammar.read_line(source.text)
    if line.has_other_words:
        options.on_loss("words in a line of FEN or EPD that are no operation are passed over")
    game = make_game(line.pieces, line.state, options.details, kept=Kept(line.operations))
    yield reading_of(source, game)


def from_fen(
    text: str | bytes,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    encoding: str | None = None,
    on_loss: OnLoss = ignore,
) -> Game:
    """Read one line of FEN or EPD, or raise `FormatError`. The names may be of any length."""
    return only_game(read, text, encoding, Options(Details(white, black, date), on_loss))


def to_fen(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write all six fields of a FEN. A record with no state of play gets ``w - - 0 1``."""
    return _write(game, on_loss)


def _write(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "FEN", on_loss, holds=("the state of play",))
    return f"{game.board.fen()} {state_of(game, on_loss)}"


FEN_FORMAT = Format(_write, read, takes_details=True)
