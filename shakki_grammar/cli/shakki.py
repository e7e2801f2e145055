"""The `shakki` program: its arguments and its short commands. `commands` has the longer ones."""

import argparse
import datetime
import importlib
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce

from ..api import dumps
from ..boards import ChessBoard, DraughtsBoard
from ..convert.registry import READ, WRITTEN
from ..diagnostics import Diagnostic, FormatError
from ..extension.grammars import Grammar
from ..game import Game
from ..streams import known_encoding
from . import ArgumentParser, Files, Program
from .console import Console, diagnostic_as_json, print_board, print_file, require_not_an_input
from .inputs import as_asked, cursor_of, grammars, records_or_games, with_progress

_FILE_HELP = "- is standard input"
_BOARDS = {"chess": ChessBoard, "draughts": DraughtsBoard}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `shakki`, and return its exit status."""
    words = sys.argv[1:] if arguments is None else arguments
    first_word = words[0] if words else None
    return _parser(first_word).run(arguments, grammar=None)


def _parser(first_word: str | None = None) -> Program:
    description = "Read, check, repair and convert SHAKKI chess files."
    # --grammar may stand both before and after a command's name, so all parsers share this list.
    add_grammar = partial(_add_grammar, given=[])
    program = Program("shakki", description, "shakki show rematch.shakki", add_grammar)
    # Setting up a command takes time, so we skip the others if we know which one will run.
    names = [first_word] if first_word in _COMMANDS else list(_COMMANDS)
    for name in names:
        add_arguments, example = _COMMANDS[name]
        help = add_arguments.__doc__ or ""
        add_arguments(program.add_command(name, partial(_run, name), help, example))
    return program


def _run(name: str, args: Namespace, console: Console) -> None:
    if name in _SHORT_COMMANDS:
        _SHORT_COMMANDS[name](args, console)
    else:
        # A command is imported only when it runs, so that no other waits for what it needs.
        command = importlib.import_module(f".commands.{name}", __package__)
        command.run(args, console)


def _check(args: Namespace, console: Console) -> None:
    # The array is printed even if a file is refused, so this cannot wait until each is opened.
    require_not_an_input(None, [sys.stdin or "" if file == "-" else file for file in args.files])
    diagnostics = _diagnose_files(args, console)
    if args.format == "text":
        console.report(diagnostics)
        return
    # The import is here because it is slow, and most runs do not need it.
    import json

    # We print the array a piece at a time, so that it is never held in memory.
    has_begun = False
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            console.fail()
        console.make_way_for_output()
        print("," if has_begun else "[")
        print(json.dumps(diagnostic_as_json(diagnostic)), end="")
        has_begun = True
    console.make_way_for_output()
    print("\n]" if has_begun else "[\n]")


def _diagnose_files(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for done, file in enumerate(args.files):
        files_done = f"{done:,} of {len(args.files):,} files, " if len(args.files) > 1 else ""
        with console.reporting(), cursor_of(file, args) as cursor:
            try:
                readings = as_asked(records_or_games(cursor, args), args)
                for reading in with_progress(readings, cursor, console, files_done):
                    yield from reading.diagnostics
            except FormatError as error:
                yield from error.diagnostics


def _print_grammar(args: Namespace, console: Console) -> None:
    # The imports are here because they are slow, and the diagrams also need an extra.
    from ..combinators import abnf

    file = grammars(args)[0].syntax.file
    if args.svg:
        from ..combinators.diagrams import diagrams_of
        from ..combinators.notation import rules_of

        print_file(diagrams_of(rules_of(file)))
    else:
        print(abnf(file), end="")


def _board(args: Namespace, console: Console) -> None:
    start = _BOARDS[args.game]()
    if args.svg:
        print_file(start.svg(flip=args.flip))
    else:
        print_board(start, ascii=args.ascii, flip=args.flip)


def _new(args: Namespace, console: Console) -> None:
    grammar = grammars(args)[0]
    game = Game.new(args.white, args.black, date=args.date, grammar=grammar)
    print_file(dumps(game, grammar=grammar))


_SHORT_COMMANDS = {"check": _check, "grammar": _print_grammar, "board": _board, "new": _new}


# The arguments of each command. The docstring is the command's help.


def _set_up_show(parser: ArgumentParser) -> None:
    """print the players, date, comments and board"""
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    _add_drawing(parser)


def _set_up_check(parser: ArgumentParser) -> None:
    """report every fault in each file"""
    parser.add_argument("files", metavar="FILE", nargs="+", action=Files, help=_FILE_HELP)
    _add_encoding(parser)
    _add_strict(parser)
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", help="json goes to standard output"
    )


def _set_up_inspect(parser: ArgumentParser) -> None:
    """list the offset, tag, size and meaning of each part"""
    _add_file(parser)
    _add_strict(parser)
    add = parser.add_argument
    add("--fields", action="store_true", help="show what each rule of the grammar read")
    add("--format", choices=["text", "json"], default="text", help="json gives the fields")
    add("--svg", action="store_true", help="print a picture of the record's fields")
    parser.add_output()


def _set_up_grammar(parser: ArgumentParser) -> None:
    """print the grammar as ABNF"""
    parser.add_argument("--svg", action="store_true", help="print railroad diagrams")
    parser.add_output()


def _set_up_fix(parser: ArgumentParser) -> None:
    """repair stale counts and stray line breaks"""
    _add_file(parser)
    parser.add_argument("--write", action="store_true", help="replace the file, and keep a backup")
    parser.add_output()


def _set_up_edit(parser: ArgumentParser) -> None:
    """edit a record in the readable form, in $VISUAL or $EDITOR"""
    parser.add_argument("file", metavar="FILE", action=Files)
    _add_encoding(parser)
    parser.add_argument(
        "--record", metavar="N", type=_parse_count, help="which record to edit (default: 1)"
    )


def _set_up_convert(parser: ArgumentParser) -> None:
    """convert between SHAKKI, its readable form, FEN, EPD, PGN, JSON, SVG and HTML"""
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    add = parser.add_argument
    help = f"{', '.join(WRITTEN)}, or your grammar's dialect (default: by the extension of OUT)"
    add("--to", metavar="FORMAT", help=help)
    parser.add_output()
    add("--white", metavar="NAME", help="where FEN, EPD or PGN has none (default: White)")
    add("--black", metavar="NAME", help="likewise (default: Black)")
    add("--date", type=_parse_date, metavar="YYYY-MM-DD", help="likewise (default: 1970-01-01)")


def _set_up_board(parser: ArgumentParser) -> None:
    """draw a game's starting position"""
    parser.add_argument("game", choices=["chess", "draughts"])
    _add_drawing(parser)
    parser.add_argument("--svg", action="store_true", help="print an SVG picture")
    parser.add_output()


def _set_up_new(parser: ArgumentParser) -> None:
    """print a record of the starting position"""
    parser.add_argument("--white", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--black", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--date", type=_parse_date, metavar="YYYY-MM-DD", help="default: today")
    parser.add_output()


def _set_up_conform(parser: ArgumentParser) -> None:
    """grade your own reader of SHAKKI or its tests, or a class's"""
    add = parser.add_argument
    help = "a chunkIO.py, human_writeable_IO.py or test.py, or a folder or zip that has one"
    add("paths", metavar="PATH", nargs="*", action=Files, help=help)
    add("--command", metavar="CMD", action="append", default=[], help="a reader in any language")
    add("--template", metavar="DIR", help="the course's modules, to use instead of the student's")
    add("--handed-in", action="store_true", help="take only that one file from the student")
    add("--exercise", choices=["chunks", "readable", "tests"], help="default: by the file's name")
    _add_dialect(parser)
    add("--level", choices=["course", "full"], default="course", help="default: course")
    add("--seed", metavar="N", type=int, default=0, help="choose other random cases")
    add(
        "--timeout",
        metavar="SECONDS",
        type=_parse_seconds,
        help="a case (default: 2; a command: 5)",
    )
    add("--points", metavar="FILE", help="your own points for some rules, in TOML: pieces = 50")
    add("--format", choices=["text", "json", "html", "csv"], default="text")
    add("--feedback", metavar="DIR", help="also write each student's report to a file here")
    parser.add_output()


def _set_up_generate(parser: ArgumentParser) -> None:
    """print random records, valid or with one error each"""
    parser.add_argument("--count", metavar="N", type=_parse_count, default=10, help="default: 10")
    parser.add_argument("--seed", metavar="N", type=int, help="print the same records each time")
    help = "give each record this error: a diagnostic code, or the rule of a finding"
    parser.add_argument("--fault", metavar="NAME", help=help)
    _add_dialect(parser)
    parser.add_output()


# Each command's arguments and example, in the order of the help.
_COMMANDS = {
    "show": (_set_up_show, "rematch.shakki --flip"),
    "check": (_set_up_check, "--strict *.shakki"),
    "inspect": (_set_up_inspect, "rematch.shakki --svg -o record.svg"),
    "grammar": (_set_up_grammar, "--grammar clock:grammar -o clock.abnf"),
    "fix": (_set_up_fix, "miscounted.shakki -o repaired.shakki"),
    "edit": (_set_up_edit, "rematch.shakki"),
    "convert": (_set_up_convert, "a.pgn -o a.shakki"),
    "board": (_set_up_board, "draughts --svg -o draughts.svg"),
    "new": (_set_up_new, "--white Aino --black Eero -o start.shakki"),
    "conform": (_set_up_conform, "chunkIO.py"),
    "generate": (_set_up_generate, "--count 5 --fault bad-piece -o five.shakki"),
}


# The arguments that several commands have.


def _add_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", action=Files, help=_FILE_HELP)
    _add_encoding(parser)


def _add_encoding(parser: ArgumentParser) -> None:
    help = "of a file with no byte order mark, such as cp1252 (default: UTF-8)"
    parser.add_argument("--encoding", type=_parse_encoding, help=help)


def _add_source_format(parser: ArgumentParser) -> None:
    help = "default: by content and extension"
    parser.add_argument("--from", dest="source", choices=READ, help=help)
    help = "which position of a PGN game to take, N in half-moves (default: end)"
    parser.add_argument("--at", type=_parse_at, default="end", metavar="start|end|N", help=help)


def _add_strict(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def _add_drawing(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw the pieces as letters")
    parser.add_argument("--flip", action="store_true", help="draw the board from black's side")


def _add_dialect(parser: ArgumentParser) -> None:
    help = "chess is the English one (default: that of --grammar, or else shakki)"
    parser.add_argument("--dialect", choices=["shakki", "chess"], help=help)


def _add_grammar(parser: ArgumentParser, given: list[Grammar]) -> None:
    parser.add_argument(
        "--grammar",
        type=partial(_merge_grammar, given),
        default=argparse.SUPPRESS,
        metavar="MODULE:NAME",
        help="your own Grammar; repeat this to combine several",
    )


# The values of arguments.


def _merge_grammar(given: list[Grammar], reference: str) -> Grammar:
    """Return the grammar of a --grammar, merged with those that were `given` before it."""
    given.append(_parse_grammar(reference))
    try:
        return reduce(Grammar.with_grammar, given)
    except ValueError as error:
        message = f"{reference} conflicts with an earlier --grammar: {error}"
        raise argparse.ArgumentTypeError(message) from None


def _parse_grammar(reference: str) -> Grammar:
    module, _, name = reference.partition(":")
    if not (module and name):
        message = f"expected MODULE:NAME, such as clock:grammar, not {reference!r}"
        raise argparse.ArgumentTypeError(message)
    # The current folder is searched first, as it is by `python -m`.
    sys.path.insert(0, os.getcwd())
    try:
        grammar = getattr(importlib.import_module(module), name)
    except Exception as error:
        # Importing runs the user's code, which may raise anything.
        message = f"cannot load {reference}: {type(error).__name__}: {error}"
        raise argparse.ArgumentTypeError(message) from error
    if not isinstance(grammar, Grammar):
        message = f"{reference} is a {type(grammar).__name__}, not a Grammar"
        raise argparse.ArgumentTypeError(message)
    return grammar


def _parse_encoding(name: str) -> str:
    try:
        return known_encoding(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None


def _parse_at(text: str) -> str | int:
    return text if text in ("start", "end") else _parse_count(text)


def _parse_count(text: str) -> int:
    if not (text.isascii() and text.isdecimal()):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def _parse_seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 3600:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected seconds above 0 and up to 3600, not {text!r}")


def _parse_date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        message = f"expected a date such as 2001-07-05, not {text!r}"
        raise argparse.ArgumentTypeError(message) from None
