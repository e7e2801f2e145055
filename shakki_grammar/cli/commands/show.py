"""`shakki show`: prints the players, date, comments and board of each game."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from ...convert.files import read
from ...convert.format import Options
from ...convert.position import find_given_date, find_turn, full_names
from ...convert.registry import load_format
from ...diagnostics import CorruptedChessFileError, printable
from ...extension import long_values
from ...extension.grammars import Grammar
from ...game import Game
from ...plus_chunks import EPOCH
from ...reader.headers import choose_grammar
from ...syntax import ChessFile
from ..console import Console, print_board
from ..extra_rules import add_extra_rules, promote_chunk_warning
from ..inputs import apply_strict, choose_format, grammars, open_input


def run(args: Namespace, console: Console) -> None:
    """Print each game of the file."""
    is_first = True
    with open_input(args.file, args) as cursor:
        source = choose_format(cursor, args)
        input_grammars = add_extra_rules(
            grammars(args), has_counts=load_format(source).dialect is not None
        )
        options = Options(on_loss=console.note, grammars=input_grammars, at=args.at)
        for reading in apply_strict(read(cursor, source, options), args):
            if reading.game is None:
                console.report(reading.diagnostics)
                continue
            try:
                heading = _format_heading(reading.game, grammars(args))
            except CorruptedChessFileError as error:
                console.report(promote_chunk_warning(reading, error))
                continue
            console.report(reading.diagnostics)
            if not is_first:
                print()
            print(heading, end="\n\n")
            print_board(reading.game.board, ascii=args.ascii, flip=args.flip)
            is_first = False


def _format_heading(game: Game, grammars: Sequence[Grammar]) -> str:
    white, black = full_names(game)
    lines = [f"White:   {white}", f"Black:   {black}", f"Date:    {_describe_date(game)}"]
    turn = find_turn(game)
    if turn:
        lines.append(f"To move: {turn.value}")
    lines += [f"Comment: {comment}" for comment in game.comments]
    grammar = choose_grammar(game.tree.source, game.tree.span.start, grammars)
    lines += _describe_own_values(game.tree, grammar)
    return "\n".join(map(printable, lines))


def _describe_date(game: Game) -> str:
    """Prefer a date such as 1885.??.?? to the record's own, whose unknown parts are made up."""
    # An invalid +DT chunk already has a warning.
    with suppress(CorruptedChessFileError):
        given = find_given_date(game)
        if given:
            return given
    if game.date == EPOCH:
        return f"unknown (stored as {EPOCH})"
    return str(game.date)


def _describe_own_values(tree: ChessFile, grammar: Grammar) -> list[str]:
    """Return a line for each value of a user's own chunk types, in order."""
    by_place = {}
    for chunk_type in grammar.chunk_types.values():
        if chunk_type.tag in ("CMT", "PLR") and not chunk_type.describe:
            continue
        for place in chunk_type.runs(tree.chunks):
            run = tree.chunks[place]
            describe = chunk_type.describe
            words = str(describe(run[0].value)) if describe else long_values.join_data(run)
            by_place[place.start] = f"{chunk_type.tag}:     {words}"
    return [by_place[start] for start in sorted(by_place)]
