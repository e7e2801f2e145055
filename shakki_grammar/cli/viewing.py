"""The commands that look at a file or a board. Each docstring is the command's help."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

from ..boards import Board, ChessBoard, DraughtsBoard
from ..collection import records
from ..convert import formats, full_names
from ..convert.reading import Options
from ..diagnostics import Diagnostic, FormatError, Location, Span, printable
from ..inspection import parts
from .console import Console, emit, encoding_of, has_color
from .inputs import cursor_of, diagnostics_of, grammars, sound_game

BOARDS: dict[str, type[Board]] = {"chess": ChessBoard, "draughts": DraughtsBoard}


def show(args: Namespace, console: Console) -> None:
    """print the players, date, comments and board"""
    gap = ""
    with cursor_of(args.files[0], args) as cursor:
        for record in formats.read(cursor, args.source, Options(grammars=grammars(args))):
            if game := sound_game(record, args, console):
                white, black = full_names(game)
                lines = [f"White:   {white}", f"Black:   {black}", f"Date:    {game.date}"]
                lines += (f"Comment: {comment}" for comment in game.comments)
                print(gap + "\n".join(map(printable, lines)), _drawing(game.board, args), sep="\n\n")
                gap = "\n"


def board(args: Namespace, console: Console) -> None:
    """draw a game's starting position"""
    start = BOARDS[args.game]()
    if args.svg:
        emit(f"{start.svg(flip=args.flip)}\n".encode())
    else:
        print(_drawing(start, args))


def _drawing(board: Board, args: Namespace) -> str:
    has_glyphs = printable("♔⛀·", encoding_of(sys.stdout)) == "♔⛀·"
    return board.draw(color=has_color(sys.stdout), ascii=args.ascii or not has_glyphs, flip=args.flip)


def check(args: Namespace, console: Console) -> None:
    """report every fault in each file"""
    found = _diagnostics(args, console)
    if args.format == "text":
        console.report(found)
        return
    print("[", end="")
    for index, diagnostic in enumerate(found):
        if diagnostic.severity == "error":
            console.fail()
        print("," * (index > 0), json.dumps(_as_json(diagnostic)), sep="\n", end="")
    print("\n]")


def _diagnostics(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for file in args.files:
        with console.reporting(), cursor_of(file, args) as cursor:
            try:
                for record in records(cursor, grammars(args)):
                    yield from diagnostics_of(record, args)
            except FormatError as error:
                yield from error.diagnostics


def _as_json(found: Diagnostic) -> dict[str, object]:
    def place(span: Span, location: Location | None) -> dict[str, object]:
        where = {"file": location.file, "line": location.line, "column": location.column} if location else {}
        return {**where, "span": {"start": span.start, "end": span.end}}

    return {
        "code": found.code,
        "severity": found.severity,
        "message": found.message,
        **place(found.span, found.location),
        "label": found.label,
        "help": found.help,
        "related": [{"label": other.label, **place(other.span, other.location)} for other in found.related],
    }


def inspect(args: Namespace, console: Console) -> None:
    """list the offset, tag, size and meaning of each part"""
    with cursor_of(args.files[0], args) as cursor:
        print("offset  tag  size  meaning")
        for record in records(cursor, grammars(args)):
            for part in parts(record):
                print(printable(f"{part.offset:6}  {part.tag:3}  {part.size:4}  {part.meaning}"))
            console.report(diagnostics_of(record, args))
