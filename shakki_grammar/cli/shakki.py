"""The arguments of the `shakki` program. The folder `commands` has what they do."""

import argparse
import datetime
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ..convert.registry import READ, WRITTEN
from ..extension.grammars import Grammar
from ..streams.decoding import known_encoding
from .arguments import ArgumentParser
from .console import Console
from .wildcards import Files

_FILE_HELP = "- is standard input"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `shakki`, and give its exit status."""
    return _parser().run(arguments, grammar=None)


def _parser() -> ArgumentParser:
    description = "Read, check, repair and convert SHAKKI chess files."
    parser = ArgumentParser("shakki", description, "shakki show rematch.shakki")
    add_command = parser.commands(_add_grammar, required=True)

    def add(name: str, add_arguments: Callable[[ArgumentParser], None], example: str) -> None:
        help = add_arguments.__doc__ or ""
        add_arguments(add_command(name, partial(_run, name), help, f"shakki {name} {example}"))

    add("show", _show, "rematch.shakki --flip")
    add("check", _check, "--strict *.shakki")
    add("inspect", _inspect, "rematch.shakki --svg -o record.svg")
    add("grammar", _print_grammar, "--grammar clock:grammar -o clock.abnf")
    add("fix", _fix, "miscounted.shakki -o repaired.shakki")
    add("edit", _edit, "rematch.shakki")
    add("convert", _convert, "a.pgn -o a.shakki")
    add("board", _board, "draughts --svg -o draughts.svg")
    add("new", _new, "--white Aino --black Eero -o start.shakki")
    add("conform", _conform, "chunkIO.py")
    add("generate", _generate, "--count 5 --fault bad-piece -o five.shakki")
    return parser


def _run(name: str, args: argparse.Namespace, console: Console) -> None:
    # A command is imported only when it runs, so that it does not wait for what the others need.
    command = importlib.import_module(f".commands.{name}", __package__)
    command.run(args, console)


# The arguments of each command. The docstring is the command's help.


def _show(parser: ArgumentParser) -> None:
    """print the players, date, comments and board"""
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    _add_drawing(parser)


def _check(parser: ArgumentParser) -> None:
    """report every fault in each file"""
    parser.add_argument("files", metavar="FILE", nargs="+", action=Files, help=_FILE_HELP)
    _add_encoding(parser)
    _add_strict(parser)
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", help="json goes to standard output"
    )


def _inspect(parser: ArgumentParser) -> None:
    """list the offset, tag, size and meaning of each part"""
    _add_file(parser)
    _add_strict(parser)
    add = parser.add_argument
    add("--fields", action="store_true", help="show what each rule of the grammar read")
    add("--format", choices=["text", "json"], default="text", help="json gives the fields")
    add("--svg", action="store_true", help="print a picture of the record's fields")
    parser.add_output()


def _print_grammar(parser: ArgumentParser) -> None:
    """print the grammar as ABNF"""
    parser.add_argument("--svg", action="store_true", help="print railroad diagrams")
    parser.add_output()


def _fix(parser: ArgumentParser) -> None:
    """repair stale counts and stray line breaks"""
    _add_file(parser)
    parser.add_argument("--write", action="store_true", help="replace the file, and keep a backup")
    parser.add_output()


def _edit(parser: ArgumentParser) -> None:
    """edit a record in the readable form, in $VISUAL or $EDITOR"""
    parser.add_argument("file", metavar="FILE", action=Files)
    _add_encoding(parser)
    parser.add_argument(
        "--record", metavar="N", type=_count, help="which record to edit (default: 1)"
    )


def _convert(parser: ArgumentParser) -> None:
    """convert between SHAKKI, its readable form, FEN, EPD, PGN, JSON, SVG and HTML"""
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    add = parser.add_argument
    add("--to", choices=WRITTEN, help="the format to write (default: by the extension of OUT)")
    parser.add_output()
    add("--white", metavar="NAME", help="where FEN, EPD or PGN has none (default: White)")
    add("--black", metavar="NAME", help="likewise (default: Black)")
    add("--date", type=_date, metavar="YYYY-MM-DD", help="likewise (default: 1970-01-01)")


def _board(parser: ArgumentParser) -> None:
    """draw a game's starting position"""
    parser.add_argument("game", choices=["chess", "draughts"])
    _add_drawing(parser)
    parser.add_argument("--svg", action="store_true", help="print an SVG picture")
    parser.add_output()


def _new(parser: ArgumentParser) -> None:
    """print a record of the starting position"""
    parser.add_argument("--white", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--black", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="default: today")
    parser.add_output()


def _conform(parser: ArgumentParser) -> None:
    """judge your own reader of SHAKKI, or a class's"""
    add = parser.add_argument
    help = "a chunkIO.py or a human_writeable_IO.py, or a folder that has one"
    add("paths", metavar="PATH", nargs="*", action=Files, help=help)
    add("--command", metavar="CMD", action="append", default=[], help="a reader in any language")
    add("--template", metavar="DIR", help="where to find the modules that a folder lacks")
    add("--handed-in", action="store_true", help="take only that one file from the student")
    add("--exercise", choices=["chunks", "readable"], help="default: by the file's name")
    _add_dialect(parser)
    add("--level", choices=["course", "full"], default="course", help="default: course")
    add("--seed", metavar="N", type=int, default=0, help="choose other random cases")
    add("--timeout", metavar="SECONDS", type=_seconds, help="a case (default: 2; a command: 5)")
    add("--format", choices=["text", "json", "html", "csv"], default="text")
    parser.add_output()


def _generate(parser: ArgumentParser) -> None:
    """print random records, sound or with one fault each"""
    parser.add_argument("--count", metavar="N", type=_count, default=10, help="default: 10")
    parser.add_argument("--seed", metavar="N", type=int, help="print the same records each time")
    parser.add_argument("--fault", metavar="CODE", help="give each record this one fault")
    _add_dialect(parser)
    parser.add_output()


# The arguments that several commands have.


def _add_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", action=Files, help=_FILE_HELP)
    _add_encoding(parser)


def _add_encoding(parser: ArgumentParser) -> None:
    help = "of a file with no byte order mark, such as cp1252 (default: UTF-8)"
    parser.add_argument("--encoding", type=_encoding, help=help)


def _add_source_format(parser: ArgumentParser) -> None:
    help = "default: by content and extension"
    parser.add_argument("--from", dest="source", choices=READ, help=help)
    help = "which position of a PGN game to take, N in half-moves (default: end)"
    parser.add_argument("--at", type=_at, default="end", metavar="start|end|N", help=help)


def _add_strict(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def _add_drawing(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw the pieces as letters")
    parser.add_argument("--flip", action="store_true", help="draw the board from black's side")


def _add_dialect(parser: ArgumentParser) -> None:
    help = "chess is the English one, and short for --grammar shakki_grammar:CHESS"
    parser.add_argument("--dialect", choices=["shakki", "chess"], help=help)


def _add_grammar(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--grammar",
        type=_grammar,
        default=argparse.SUPPRESS,
        metavar="MODULE:NAME",
        help="your own Grammar",
    )


# The values of arguments.


def _grammar(reference: str) -> Grammar:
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


def _encoding(name: str) -> str:
    try:
        return known_encoding(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None


def _at(text: str) -> str | int:
    return text if text in ("start", "end") else _count(text)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdecimal()):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 3600:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected seconds above 0 and up to 3600, not {text!r}")


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        message = f"expected a date such as 2001-07-05, not {text!r}"
        raise argparse.ArgumentTypeError(message) from None
