"""EPD: a FEN with operations after it. Real files mix the two, so FEN's grammar reads both."""

from . import fen
from .format import Format

EPD = Format("epd", (".epd",), read=fen.read, takes_details=True)
