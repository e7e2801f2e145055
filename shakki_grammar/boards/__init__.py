"""Chess and draughts boards, drawn for a terminal or as SVG."""

from .board import Board as Board
from .board import ChessBoard as ChessBoard
from .board import DraughtsBoard as DraughtsBoard
