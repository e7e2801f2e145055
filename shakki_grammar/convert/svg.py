"""SVG: a picture of one position, with the players' full names. It is only written."""

from ..boards import svg
from ..game import Game
from .format import Format
from .losses import OnLoss
from .position import full_names, report_losses


def _write(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "SVG", on_loss, holds=("names",))
    return svg.draw(game.board, game.board.size, flip=False, names=full_names(game, on_loss))


SVG_FORMAT = Format(_write, holds_one=True)
