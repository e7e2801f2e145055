"""The arguments of the `shakki` program. The modules beside this one have its commands."""

import argparse
import datetime
import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from ..convert.registry import READERS, WRITERS
from ..extension import Grammar
from ..streams import known_encoding
from . import rewriting, teaching, viewing
from .arguments import ArgumentParser

_FILE_HELP = "- is standard input"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `shakki`, and give its exit status."""
    return _parser().run(arguments, grammar=None)


def _parser() -> ArgumentParser:
    description = "Read, check, mend and convert SHAKKI chess files."
    parser = ArgumentParser("shakki", description, "shakki show rematch.shakki")
    add = parser.commands(_add_grammar, required=True)
    _show(add("show", viewing.show, "shakki show rematch.shakki --flip"))
    _check(add("check", viewing.check, "shakki check --strict *.shakki"))
    _inspect(add("inspect", viewing.inspect, "shakki inspect rematch.shakki"))
    _fix(add("fix", rewriting.fix, "shakki fix --write miscounted.shakki"))
    _edit(add("edit", rewriting.edit, "shakki edit rematch.shakki"))
    _convert(add("convert", rewriting.convert, "shakki convert a.pgn --to shakki -o a.shakki"))
    _board(add("board", viewing.board, "shakki board draughts"))
    _new(add("new", rewriting.new, "shakki new --white Aino --black Eero > start.shakki"))
    _conform(add("conform", teaching.conform, "shakki conform chunkIO.py"))
    _generate(add("generate", teaching.generate, "shakki generate --count 5 --fault bad-piece"))
    return parser


# The arguments of each command.


def _show(parser: ArgumentParser) -> None:
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    _add_drawing(parser)


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help=_FILE_HELP)
    _add_encoding(parser)
    _add_strict(parser)
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", help="json goes to standard output"
    )


def _inspect(parser: ArgumentParser) -> None:
    _add_file(parser)
    _add_strict(parser)


def _fix(parser: ArgumentParser) -> None:
    _add_file(parser)
    parser.add_argument("--write", action="store_true", help="replace the file, and print nothing")


def _edit(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    _add_encoding(parser)
    parser.add_argument(
        "--record", metavar="N", type=_count, help="which record to edit (default: 1)"
    )


def _convert(parser: ArgumentParser) -> None:
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    add = parser.add_argument
    add("--to", choices=WRITERS, required=True, help="the format to write")
    add("-o", "--output", metavar="OUT", help="write this file, not standard output")
    add("--white", metavar="NAME", help="where FEN, EPD or PGN has none (default: White)")
    add("--black", metavar="NAME", help="likewise (default: Black)")
    add("--date", type=_date, metavar="YYYY-MM-DD", help="likewise (default: 1970-01-01)")


def _board(parser: ArgumentParser) -> None:
    parser.add_argument("game", choices=viewing.BOARDS)
    _add_drawing(parser)
    parser.add_argument("--svg", action="store_true", help="print an SVG picture")


def _new(parser: ArgumentParser) -> None:
    parser.add_argument("--white", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--black", metavar="NAME", required=True, help="1 to 9 characters")
    parser.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="default: today")


def _conform(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", help="a chunkIO.py, or a folder that has one")
    add("--command", metavar="CMD", action="append", default=[], help="a reader in any language")
    add("--template", metavar="DIR", help="where to find the modules that a folder lacks")
    add("--level", choices=["course", "full"], default="course", help="default: course")
    add("--seed", metavar="N", type=int, default=0, help="choose other random cases")
    add("--timeout", metavar="SECONDS", type=_seconds, help="a case (default: 2; a command: 5)")
    add("--format", choices=["text", "json"], default="text")


def _generate(parser: ArgumentParser) -> None:
    parser.add_argument("--count", metavar="N", type=_count, default=10, help="default: 10")
    parser.add_argument("--seed", metavar="N", type=int, help="print the same records each time")
    parser.add_argument("--fault", metavar="CODE", help="give each record this one fault")


# The arguments that several commands have.


def _add_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    _add_encoding(parser)


def _add_encoding(parser: ArgumentParser) -> None:
    help = "default: by byte order mark, or UTF-8, or Windows-1252"
    parser.add_argument("--encoding", type=_encoding, help=help)


def _add_source_format(parser: ArgumentParser) -> None:
    help = "default: by content and extension"
    parser.add_argument("--from", dest="source", choices=READERS, help=help)
    help = "which position of a PGN game to take, N in half-moves (default: end)"
    parser.add_argument("--at", type=_at, default="end", metavar="start|end|N", help=help)


def _add_strict(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def _add_drawing(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw the pieces as letters")
    parser.add_argument("--flip", action="store_true", help="draw the board from black's side")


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
