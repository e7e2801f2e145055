"""`shakki show`: the players, date, comments and board of each game."""

from argparse import Namespace
from collections.abc import Sequence

from ...convert.files import read
from ...convert.format import Options
from ...convert.position import full_names, turn_of
from ...convert.registry import format_named
from ...diagnostics import CorruptedChessFileError, printable
from ...extension import long_values
from ...extension.grammars import Grammar
from ...game import Game
from ...reader.headers import grammar_at
from ...syntax import ChessFile
from ..console import Console, print_board
from ..doubts import watchful, with_error
from ..inputs import as_asked, cursor_of, format_of, grammars


def run(args: Namespace, console: Console) -> None:
    """Print each game of the file."""
    is_first = True
    with cursor_of(args.file, args) as cursor:
        source = format_of(cursor, args)
        watching = watchful(grammars(args), has_counts=format_named(source).dialect is not None)
        options = Options(on_loss=console.note, grammars=watching, at=args.at)
        for reading in as_asked(read(cursor, source, options), args):
            if reading.game is None:
                console.report(reading.diagnostics)
                continue
            try:
                heading = _format_heading(reading.game, grammars(args))
            except CorruptedChessFileError as error:
                console.report(with_error(reading, error))
                continue
            console.report(reading.diagnostics)
            if not is_first:
                print()
            print(heading, end="\n\n")
            print_board(reading.game.board, ascii=args.ascii, flip=args.flip)
            is_first = False


def _format_heading(game: Game, grammars: Sequence[Grammar]) -> str:
    white, black = full_names(game)
    lines = [f"White:   {white}", f"Black:   {black}", f"Date:    {game.date}"]
    turn = turn_of(game)
    if turn:
        lines.append(f"To move: {turn.value}")
    lines += [f"Comment: {comment}" for comment in game.comments]
    grammar = grammar_at(game.tree.source, game.tree.span.start, grammars)
    lines += _describe_own_values(game.tree, grammar)
    return "\n".join(map(printable, lines))


def _describe_own_values(tree: ChessFile, grammar: Grammar) -> list[str]:
    """Return a line for each value of a user's own chunk types, in order."""
    by_place = {}
    for chunk_type in grammar.chunk_types.values():
        if chunk_type.tag in ("CMT", "PLR") and not chunk_type.describe:
            continue
        for place in chunk_type.runs(tree.chunks):
            run = tree.chunks[place]
            describe = chunk_type.describe
            words = str(describe(run[0].value)) if describe else long_values.data_of(run)
            by_place[place.start] = f"{chunk_type.tag}:     {words}"
    return [by_place[start] for start in sorted(by_place)]
