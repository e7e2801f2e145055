"""Chess and draughts boards, drawn for a terminal or as SVG."""

from .board import Board, ChessBoard, DraughtsBoard

__all__ = ["Board", "ChessBoard", "DraughtsBoard"]
