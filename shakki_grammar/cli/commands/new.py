"""`shakki new`: a record of the starting position."""

from argparse import Namespace

from ...api import dumps
from ...game import Game
from ..console import Console, print_file
from ..inputs import grammars


def run(args: Namespace, console: Console) -> None:
    """Print the record."""
    grammar = grammars(args)[0]
    game = Game.new(args.white, args.black, date=args.date, grammar=grammar)
    print_file(dumps(game, grammar=grammar))
