"""The commands that look at a file or a board. Each one's docstring is its help."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

from ..boards import Board, ChessBoard, DraughtsBoard
from ..convert import full_names, registry
from ..convert.format import Options
from ..convert.position import turn_of
from ..diagnostics import Diagnostic, FormatError, Location, Span, printable
from ..extension import Grammar
from ..game import Game
from ..reader.describing import users_values
from ..reader.doubts import watchful
from ..reader.headers import grammar_at
from ..reader.inspection import parts
from .console import Console, encoding_of, has_color, print_file
from .inputs import as_asked, cursor_of, format_of, grammars, records_or_games

BOARDS: dict[str, type[Board]] = {"chess": ChessBoard, "draughts": DraughtsBoard}

_SOME_GLYPHS = "♔⛀·"


def show(args: Namespace, console: Console) -> None:
    """print the players, date, comments and board"""
    is_first = True
    with cursor_of(args.file, args) as cursor:
        source = format_of(cursor, args)
        watching = watchful(grammars(args), has_counts=source.dialect is not None)
        readings = registry.read(cursor, source.name, Options(grammars=watching, at=args.at))
        for reading in as_asked(readings, args):
            console.report(reading.diagnostics)
            if reading.game is None:
                continue
            if not is_first:
                print()
            print(
                _heading(reading.game, grammars(args)),
                _drawing(reading.game.board, args),
                sep="\n\n",
            )
            is_first = False


def _heading(game: Game, grammars: Sequence[Grammar]) -> str:
    white, black = full_names(game)
    lines = [f"White:   {white}", f"Black:   {black}", f"Date:    {game.date}"]
    turn = turn_of(game)
    if turn:
        lines.append(f"To move: {turn.value}")
    lines += [f"Comment: {comment}" for comment in game.comments]
    grammar = grammar_at(game.tree.source, game.tree.span.start, grammars)
    lines += [f"{tag}:     {words}" for tag, words in users_values(game.tree, grammar)]
    return "\n".join(map(printable, lines))


def board(args: Namespace, console: Console) -> None:
    """draw a game's starting position"""
    start = BOARDS[args.game]()
    if args.svg:
        print_file(start.svg(flip=args.flip))
    else:
        print(_drawing(start, args))


def _drawing(board: Board, args: Namespace) -> str:
    has_glyphs = printable(_SOME_GLYPHS, encoding_of(sys.stdout)) == _SOME_GLYPHS
    ascii = args.ascii or not has_glyphs
    return board.draw(color=has_color(sys.stdout), ascii=ascii, flip=args.flip)


def check(args: Namespace, console: Console) -> None:
    """report every fault in each file"""
    diagnostics = _diagnostics_of_files(args, console)
    if args.format == "text":
        console.report(diagnostics)
        return
    # We print the array a piece at a time, so that it is never held in memory.
    print("[", end="")
    separator = "\n"
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            console.fail()
        print(separator + json.dumps(_as_json(diagnostic)), end="")
        separator = ",\n"
    print("\n]")


def _diagnostics_of_files(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for file in args.files:
        with console.reporting(), cursor_of(file, args) as cursor:
            try:
                for reading in as_asked(records_or_games(cursor, args), args):
                    yield from reading.diagnostics
            except FormatError as error:
                yield from error.diagnostics


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    related = [
        {"label": place.label, **_place_as_json(place.span, place.location)}
        for place in diagnostic.related
    ]
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **_place_as_json(diagnostic.span, diagnostic.location),
        "label": diagnostic.label,
        "help": diagnostic.help,
        "related": related,
    }


def _place_as_json(span: Span, location: Location | None) -> dict[str, object]:
    place: dict[str, object] = {}
    if location:
        place.update(file=location.file, line=location.line, column=location.column)
    place["span"] = {"start": span.start, "end": span.end}
    return place


def inspect(args: Namespace, console: Console) -> None:
    """list the offset, tag, size and meaning of each part"""
    with cursor_of(args.file, args) as cursor:
        has_parts = not registry.is_readable(cursor)
        if has_parts:
            print("offset  tag  size  meaning")
        else:
            advice = "`shakki convert --to shakki` makes a record of it"
            console.note(f"{cursor.name} is in the readable format, which has no chunks; {advice}")
        for reading in as_asked(records_or_games(cursor, args), args):
            for part in parts(reading) if has_parts else ():
                print(printable(f"{part.offset:6}  {part.tag:3}  {part.size:4}  {part.meaning}"))
            console.report(reading.diagnostics)
