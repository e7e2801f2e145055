"""EPD: four fields of a FEN, and then operations. One grammar reads both FEN and EPD."""

from ..game import Game
from ..plus_chunks import write_operations
from . import fen
from .format import Format
from .kept import operations_of
from .losses import OnLoss, ignore
from .position import report_losses, state_of


def to_epd(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a line of EPD, with the operations that the position came with."""
    return _write(game, on_loss)


def _write(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "EPD", on_loss, holds=("the state of play", "EPD operations"))
    state = state_of(game, on_loss)
    *fields, clock, number = str(state).split()
    counters = {"hmvc": clock, "fmvn": number}
    kept = operations_of(game, state.turn, on_loss)
    operations = [(name, counters.get(name, operands)) for name, operands in kept]
    for name, default in ("hmvc", "0"), ("fmvn", "1"):
        if counters[name] != default and name not in dict(kept):
            operations.append((name, counters[name]))
    return " ".join([game.board.fen(), *fields, write_operations(operations)]).rstrip(" ")


EPD = Format("epd", (".epd",), read=fen.read, write=_write, takes_details=True)
