"""Chess and draughts boards, FEN's piece placement, and drawing for a terminal or as SVG."""

from .board import Board, ChessBoard, DraughtsBoard

__all__ = ["Board", "ChessBoard", "DraughtsBoard"]
