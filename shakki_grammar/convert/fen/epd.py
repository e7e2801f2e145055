"""EPD: four fields of a FEN, and then operations. One grammar reads both FEN and EPD."""

from ...game import Game, require_game
from ...plus_chunks import State, split_operands, write_operations
from ..format import Format
from ..kept import operations_of
from ..losses import OnLoss, ignore, without_controls
from ..position import report_losses, state_of
from .files import read


def to_epd(game: Game, *, on_loss: OnLoss = ignore) -> str:
    """Write a line of EPD, with the operations that the position came with."""
    return _write(game, on_loss)


def epd_operations(game: Game, *, on_loss: OnLoss = ignore) -> dict[str, tuple[str, ...]]:
    """Give the operands of each operation that `to_epd` writes. A string has lost its quotes."""
    require_game(game)
    found: dict[str, tuple[str, ...]] = {}
    for name, operands in _operations(game, state_of(game, on_loss), on_loss):
        found[name] = found.get(name, ()) + split_operands(operands)
    return found


def _operations(game: Game, state: State, on_loss: OnLoss) -> list[tuple[str, str]]:
    """Give the operations in the standard's order, with the counters as they are now."""
    counters = {"hmvc": str(state.halfmove_clock), "fmvn": str(state.fullmove_number)}
    kept = operations_of(game, state.turn, on_loss)
    operations = [(name, counters.get(name, operands)) for name, operands in kept]
    for name, default in ("hmvc", "0"), ("fmvn", "1"):
        if counters[name] != default and name not in dict(kept):
            operations.append((name, counters[name]))
    return sorted(operations, key=lambda operation: operation[0])


def _write(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "EPD", on_loss, holds=("the state of play", "EPD operations"))
    state = state_of(game, on_loss)
    three_fields = str(state).split()[:3]
    operations = [_printable(*each, on_loss) for each in _operations(game, state, on_loss)]
    return " ".join([game.board.fen(), *three_fields, write_operations(operations)]).rstrip(" ")


def _printable(name: str, operands: str, on_loss: OnLoss) -> tuple[str, str]:
    name = without_controls(name, "EPD", on_loss, stand_in="_")
    return name, without_controls(operands, "EPD", on_loss).strip()


EPD_FORMAT = Format(_write, read, takes_details=True)
