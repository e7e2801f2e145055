"""`shakki board`: a game's starting position."""

import sys
from argparse import Namespace

from ...boards import Board, ChessBoard, DraughtsBoard
from ...diagnostics import printable
from ..console import Console, encoding_of, has_color, print_file

_BOARDS: dict[str, type[Board]] = {"chess": ChessBoard, "draughts": DraughtsBoard}

_SOME_GLYPHS = "♔⛀·"


def run(args: Namespace, console: Console) -> None:
    """Draw the board, as text or as SVG."""
    start = _BOARDS[args.game]()
    if args.svg:
        print_file(start.svg(flip=args.flip))
    else:
        print(drawing(start, args))


def drawing(board: Board, args: Namespace) -> str:
    """Draw a board as the options ask, with what the terminal can show."""
    has_glyphs = printable(_SOME_GLYPHS, encoding_of(sys.stdout)) == _SOME_GLYPHS
    ascii = args.ascii or not has_glyphs
    return board.draw(color=has_color(sys.stdout), ascii=ascii, flip=args.flip)
