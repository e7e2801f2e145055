"""The arguments of the `shakki` command."""

import argparse
import datetime
import importlib
import os
import sys
from collections.abc import Sequence

from ..convert.formats import READERS, WRITERS
from ..decoding import known_encoding
from ..grammars import Grammar
from . import rewriting, viewing
from .arguments import ArgumentParser


def main(arguments: Sequence[str] | None = None) -> int:
    return _parser().run(arguments, grammar=None)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("shakki", "Read, check, mend and convert SHAKKI chess files.", "shakki show rematch.shakki")
    command = parser.commands(_grammar_option, required=True)

    show = command(viewing.show, "shakki show rematch.shakki --flip")
    _input_options(show, any_format=True)
    _drawing_options(show)

    check = command(viewing.check, "shakki check --strict *.shakki")
    _input_options(check, many=True)
    check.add_argument("--format", choices=["text", "json"], default="text", help="json goes to standard output")

    _input_options(command(viewing.inspect, "shakki inspect rematch.shakki"))

    fix = command(rewriting.fix, "shakki fix --write miscounted.shakki")
    _input_options(fix, strict=False)
    fix.add_argument("--write", action="store_true", help="replace the file, and print nothing")

    convert = command(rewriting.convert, "shakki convert games.pgn --to shakki -o games.shakki")
    _input_options(convert, any_format=True)
    convert.add_argument("--to", choices=WRITERS, required=True, help="the format to write")
    convert.add_argument("-o", "--output", metavar="OUT", help="write this file, not standard output")
    convert.add_argument("--white", metavar="NAME", help="where FEN, EPD or PGN has none (default: White)")
    convert.add_argument("--black", metavar="NAME", help="likewise (default: Black)")
    convert.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="likewise (default: 1970-01-01)")

    board = command(viewing.board, "shakki board draughts")
    board.add_argument("game", choices=viewing.BOARDS)
    _drawing_options(board)
    board.add_argument("--svg", action="store_true", help="print an SVG picture")

    new = command(rewriting.new, "shakki new --white Aino --black Eero > start.shakki")
    new.add_argument("--white", metavar="NAME", required=True, help="1 to 9 characters")
    new.add_argument("--black", metavar="NAME", required=True, help="1 to 9 characters")
    new.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="default: today")
    return parser


def _input_options(
    parser: ArgumentParser, *, many: bool = False, any_format: bool = False, strict: bool = True
) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+" if many else 1, help="- is standard input")
    parser.add_argument("--encoding", type=_encoding, help="default: by byte order mark, or UTF-8, or Windows-1252")
    if any_format:
        parser.add_argument("--from", dest="source", choices=READERS, help="default: by content and extension")
    if strict:
        parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def _drawing_options(parser: ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw the pieces as letters")
    parser.add_argument("--flip", action="store_true", help="draw the board from black's side")


def _grammar_option(parser: ArgumentParser) -> None:
    unset = argparse.SUPPRESS
    parser.add_argument("--grammar", type=_grammar, default=unset, metavar="MODULE:NAME", help="your own Grammar")


def _grammar(reference: str) -> Grammar:
    module, _, name = reference.partition(":")
    if not (module and name):
        raise argparse.ArgumentTypeError(f"expected MODULE:NAME, such as clock:grammar, not {reference!r}")
    sys.path.insert(0, os.getcwd())  # as `python -m` does
    try:
        grammar = getattr(importlib.import_module(module), name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise argparse.ArgumentTypeError(f"cannot load {reference}: {type(error).__name__}: {error}") from error
    if not isinstance(grammar, Grammar):
        raise argparse.ArgumentTypeError(f"{reference} is a {type(grammar).__name__}, not a Grammar")
    return grammar


def _encoding(name: str) -> str:
    try:
        return known_encoding(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a date such as 2001-07-05, not {text!r}") from None
