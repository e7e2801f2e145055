"""The `shakki` program: its arguments and its short commands. `commands` has the longer ones.

A command imports only what it uses, so that the program starts quickly. That is why the longer
commands are imported by name, and why some imports are inside functions.
"""

import argparse
import datetime
import importlib
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from inspect import cleandoc

from ..api import dumps
from ..boards import ChessBoard, DraughtsBoard
from ..convert.registry import INPUT_FORMATS, OUTPUT_FORMATS
from ..diagnostics import Diagnostic, FormatError
from ..extension.grammars import Grammar
from ..game import Game
from ..streams import normalize_encoding
from . import ArgumentParser, Files, Program
from .console import Console, diagnostic_as_json, print_board, print_file, require_not_an_input
from .inputs import apply_strict, grammars, open_input, read_input, wants_svg, with_progress

_DESCRIPTION = """\
Read, check, repair and convert SHAKKI chess files.

A SHAKKI file has one or more records. A record stores one chess position, with
the players, the date and comments. Run `shakki COMMAND --help` to see what a
command does and which options it has.

The exit status is 0 for success, 1 for a corrupt record or a failed test, and
2 for a usage error or a file that cannot be opened."""

_BOARDS = {"chess": ChessBoard, "draughts": DraughtsBoard}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `shakki`, and return its exit status."""
    words = sys.argv[1:] if arguments is None else arguments
    first_word = words[0] if words else None
    return _parser(first_word).run(arguments, grammar=None)


def _parser(first_word: str | None = None) -> Program:
    # --grammar may come both before and after a command's name, so all parsers share this list.
    add_grammar = partial(_add_grammar, given=[])
    program = Program("shakki", _DESCRIPTION, "shakki show rematch.shakki", add_grammar)
    # Setting up a command takes time, so we skip the others if we know which one will run.
    names = [first_word] if first_word in _COMMANDS else list(_COMMANDS)
    for name in names:
        add_arguments, example = _COMMANDS[name]
        help, _, description = cleandoc(add_arguments.__doc__ or "").partition("\n\n")
        add_arguments(program.add_command(name, partial(_run, name), help, example, description))
    return program


def _run(name: str, args: Namespace, console: Console) -> None:
    if name in _SHORT_COMMANDS:
        _SHORT_COMMANDS[name](args, console)
    else:
        command = importlib.import_module(f".commands.{name}", __package__)
        command.run(args, console)


def _check(args: Namespace, console: Console) -> None:
    # The JSON array is printed even if a file is rejected, so we must check that standard output is
    # not an input before we open any file.
    require_not_an_input(None, [sys.stdin or "" if file == "-" else file for file in args.files])
    diagnostics = _diagnose_files(args, console)
    if args.format == "text":
        console.report(diagnostics)
        return
    # The import is here because it is slow, and most runs do not need it.
    import json

    # We print the array one item at a time, so that it is never all in memory.
    has_begun = False
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            console.fail()
        console.prepare_for_output()
        print("," if has_begun else "[")
        print(json.dumps(diagnostic_as_json(diagnostic)), end="")
        has_begun = True
    console.prepare_for_output()
    print("\n]" if has_begun else "[\n]")


def _diagnose_files(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for done, file in enumerate(args.files):
        files_done = f"{done:,} of {len(args.files):,} files, " if len(args.files) > 1 else ""
        with console.reporting(), open_input(file, args) as cursor:
            try:
                readings = apply_strict(read_input(cursor, args), args)
                for reading in with_progress(readings, cursor, console, files_done):
                    yield from reading.diagnostics
            except FormatError as error:
                yield from error.diagnostics


def _print_grammar(args: Namespace, console: Console) -> None:
    # The imports are here because they are slow, and the diagrams need an optional package.
    from ..combinators import abnf

    file = grammars(args)[0].syntax.file
    if wants_svg(args):
        from ..combinators.diagrams import draw_diagrams
        from ..combinators.notation import list_rules

        print_file(draw_diagrams(list_rules(file)))
    else:
        print(abnf(file), end="")


def _board(args: Namespace, console: Console) -> None:
    start = _BOARDS[args.game]()
    if wants_svg(args):
        print_file(start.svg(flip=args.flip))
    else:
        print_board(start, ascii=args.ascii, flip=args.flip)


def _new(args: Namespace, console: Console) -> None:
    grammar = grammars(args)[0]
    game = Game.new(args.white, args.black, date=args.date, grammar=grammar)
    print_file(dumps(game, grammar=grammar))


_SHORT_COMMANDS = {"check": _check, "grammar": _print_grammar, "board": _board, "new": _new}


# The arguments of each command. The first line of a docstring is shown in the list of commands. The
# rest opens the command's own --help and is not wrapped again, so its lines must fit in 80 columns.


def _set_up_show(parser: ArgumentParser) -> None:
    """print the players, date, comments and board of each game

    Print the players, date, comments and board of each game in FILE.
    FILE may be in any of the formats that are listed under --from.
    """
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    _add_drawing(parser)


def _set_up_check(parser: ArgumentParser) -> None:
    """report the errors in SHAKKI files

    Check each FILE, and report every error and warning with its line and column.
    A file may be in SHAKKI or in the readable format. If there is nothing to
    report, no message is printed. The exit status is 1 if there is an error.
    """
    help = "a file to check, or - for standard input"
    parser.add_argument("files", metavar="FILE", nargs="+", action=Files, help=help)
    _add_encoding(parser)
    _add_strict(parser)
    help = (
        "text prints messages on standard error, and json prints one array on standard output "
        "(default: text)"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text", help=help)


def _set_up_inspect(parser: ArgumentParser) -> None:
    """show how each record is divided into fields and chunks

    List the offset, tag, size and meaning of each part of each record in FILE.
    A corrupt record is listed as far as it can be read.
    """
    _add_file(parser)
    _add_strict(parser)
    add = parser.add_argument
    help = "show more detail: the text and the value that each rule of the grammar read"
    add("--fields", action="store_true", help=help)
    help = "json prints the details of --fields, as one line for each record (default: text)"
    add("--format", choices=["text", "json"], default="text", help=help)
    help = "print an SVG picture of the record's fields; FILE must have only one record"
    add("--svg", action="store_true", help=help)
    parser.add_output()


def _set_up_grammar(parser: ArgumentParser) -> None:
    """print the grammar of the SHAKKI format

    Print the grammar of the SHAKKI format in ABNF, the notation of RFC 5234.
    With --grammar, print your own grammar instead.
    """
    help = "print SVG railroad diagrams instead; this needs the package railroad-diagrams"
    parser.add_argument("--svg", action="store_true", help=help)
    parser.add_output()


def _set_up_fix(parser: ArgumentParser) -> None:
    """repair the sizes in a file that was edited by hand

    Repair a SHAKKI file that was edited by hand: correct its chunk sizes and name
    lengths, and remove stray line breaks. Nothing else is changed. The repaired
    file is printed, and FILE itself is replaced only if you pass --write.

    If the repair of a record is ambiguous, the candidates are listed, and in a
    terminal you can choose one. The exit status is 1 if a record stays corrupt.
    """
    _add_file(parser)
    help = "replace FILE with the repaired file, and keep the old one as FILE.bak"
    parser.add_argument("--write", action="store_true", help=help)
    parser.add_output()


def _set_up_edit(parser: ArgumentParser) -> None:
    """edit a record in your text editor

    Open one record of FILE in your text editor, in the readable format. When you
    save and close the editor, the record is checked and written back to FILE with
    the correct sizes. A corrupt record is opened as raw text instead.

    The editor is the command in the environment variable VISUAL or EDITOR. If
    neither is set, it is vi, or Notepad on Windows.
    """
    parser.add_argument("file", metavar="FILE", action=Files, help="the file to edit")
    _add_encoding(parser)
    help = "the number of the record to edit, if FILE has several (default: 1, the first)"
    parser.add_argument("--record", metavar="N", type=_parse_count, help=help)


def _set_up_convert(parser: ArgumentParser) -> None:
    """convert a file to another format, such as FEN, PGN or JSON

    Convert each position in FILE to another format, and print the result. Choose
    the format with --to, or with the extension of the file that you pass to -o.
    A note says which information the new format cannot store.

    The format `chess` is the English dialect of SHAKKI, and `readable` is the
    course's human-readable format. SVG and HTML can be written but not read.
    """
    _add_file(parser)
    _add_source_format(parser)
    _add_strict(parser)
    add = parser.add_argument
    help = (
        f"the output format: {', '.join(OUTPUT_FORMATS)}, or the magic word of your own --grammar "
        "in lower case (default: chosen by the extension of OUT)"
    )
    add("--to", metavar="FORMAT", help=help)
    parser.add_output()
    if_missing = "if a FEN, EPD or PGN input has none"
    add("--white", metavar="NAME", help=f"the white player's name, {if_missing} (default: White)")
    add("--black", metavar="NAME", help=f"the black player's name, {if_missing} (default: Black)")
    help = f"the date of the game, {if_missing} (default: 1970-01-01)"
    add("--date", type=_parse_date, metavar="YYYY-MM-DD", help=help)


def _set_up_board(parser: ArgumentParser) -> None:
    """draw the starting position of chess or draughts

    Draw a board with the starting position of chess or draughts.
    To draw the position in a file, use `shakki show`.
    """
    parser.add_argument("game", choices=["chess", "draughts"], help="the game to draw")
    _add_drawing(parser)
    parser.add_argument("--svg", action="store_true", help="print an SVG picture instead of text")
    parser.add_output()


def _set_up_new(parser: ArgumentParser) -> None:
    """create a record with the starting position of chess

    Print a new SHAKKI record that has the starting position of chess.
    """
    add = parser.add_argument
    add("--white", metavar="NAME", required=True, help="the white player's name, 1 to 9 characters")
    add("--black", metavar="NAME", required=True, help="the black player's name, 1 to 9 characters")
    help = "the date of the game (default: today)"
    add("--date", type=_parse_date, metavar="YYYY-MM-DD", help=help)
    parser.add_output()


def _set_up_conform(parser: ArgumentParser) -> None:
    """test and grade a solution to one of the course's exercises

    Test and grade a solution to one of the course's exercises: a SHAKKI reader
    (chunkIO.py), a reader of the readable format (human_writeable_IO.py), or unit
    tests for a SHAKKI reader (test.py). The report shows the points, and the
    smallest input for each mistake. With several submissions, it is a table.
    The exit status is 1 if a test case fails.

    The submitted code runs with your own permissions, not in a sandbox.
    See docs/students.md, or docs/teachers.md for grading a whole class.
    """
    add = parser.add_argument
    help = "a submission: one of those three files, or a folder or zip file that contains it"
    add("paths", metavar="PATH", nargs="*", action=Files, help=help)
    help = (
        "test a reader in any language: run CMD once for each test case, with the record on "
        "standard input; repeat the option to test several readers"
    )
    add("--command", metavar="CMD", action="append", default=[], help=help)
    help = (
        "a folder with the course's modules, such as game.py, to use instead of the student's "
        "copies (default: the student's copies, or else built-in ones)"
    )
    add("--template", metavar="DIR", help=help)
    help = (
        "grade as the course does: use only the exercise's file from each submission, "
        "and require its exact name"
    )
    add("--handed-in", action="store_true", help=help)
    help = (
        "the exercise to grade: chunks is chunkIO.py, readable is human_writeable_IO.py, and "
        "tests is test.py (default: chosen by the file's name; a test.py in a folder or zip file "
        "needs this option)"
    )
    add("--exercise", choices=["chunks", "readable", "tests"], help=help)
    _add_dialect(parser)
    help = (
        "course tests only what the course requires, and full also tests the rules that this "
        "library adds (default: course)"
    )
    add("--level", choices=["course", "full"], default="course", help=help)
    help = "the seed for the random test cases; the same seed repeats the same cases (default: 0)"
    add("--seed", metavar="N", type=int, default=0, help=help)
    help = "the time limit for each test case (default: 2, or 5 with --command)"
    add("--timeout", metavar="SECONDS", type=_parse_seconds, help=help)
    help = "a TOML file that changes the points of some rules, with lines such as: pieces = 50"
    add("--points", metavar="FILE", help=help)
    help = "the format of the report (default: chosen by the extension of OUT, or else text)"
    add("--format", choices=["text", "json", "html", "csv"], help=help)
    help = "also write each student's report to a separate new file in the folder DIR"
    add("--feedback", metavar="DIR", help=help)
    parser.add_output()


def _set_up_generate(parser: ArgumentParser) -> None:
    """print random records for testing a reader

    Print random SHAKKI records, one on each line, for testing a reader.
    The records are valid unless you pass --fault.
    """
    help = "the number of records to print (default: 10)"
    parser.add_argument("--count", metavar="N", type=_parse_count, default=10, help=help)
    help = "the random seed; the same seed prints the same records (default: new records each time)"
    parser.add_argument("--seed", metavar="N", type=int, help=help)
    help = (
        "put this one error in each record: a diagnostic code from `shakki check`, such as "
        "bad-piece, or a rule from a `shakki conform` report, such as two-players"
    )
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
    help = "the file to read, or - for standard input"
    parser.add_argument("file", metavar="FILE", action=Files, help=help)
    _add_encoding(parser)


def _add_encoding(parser: ArgumentParser) -> None:
    help = (
        "the text encoding of FILE, such as cp1252; it is ignored if FILE starts with a byte order "
        "mark (default: UTF-8)"
    )
    parser.add_argument("--encoding", type=_parse_encoding, help=help)


def _add_source_format(parser: ArgumentParser) -> None:
    help = "the format of FILE (default: detected from its content, or else from its extension)"
    parser.add_argument("--from", dest="source", choices=INPUT_FORMATS, help=help)
    help = (
        "which position of a PGN game to use: the first, the last, or the one after N half-moves "
        "(default: end)"
    )
    parser.add_argument("--at", type=_parse_at, default="end", metavar="start|end|N", help=help)


def _add_strict(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")


def _add_drawing(parser: ArgumentParser) -> None:
    help = "draw the pieces as letters instead of symbols"
    parser.add_argument("--ascii", action="store_true", help=help)
    help = "draw the board from black's side instead of white's"
    parser.add_argument("--flip", action="store_true", help=help)


def _add_dialect(parser: ArgumentParser) -> None:
    help = (
        "the dialect of the records: shakki is Finnish, and chess is English "
        "(default: the dialect of --grammar, or else shakki)"
    )
    parser.add_argument("--dialect", choices=["shakki", "chess"], help=help)


def _add_grammar(parser: ArgumentParser, given: list[Grammar]) -> None:
    parser.add_argument(
        "--grammar",
        type=partial(_merge_grammar, given),
        default=argparse.SUPPRESS,
        metavar="MODULE:NAME",
        help=(
            "use your own extension of the format: the Grammar object NAME in the Python module "
            "MODULE; repeat the option to combine several (default: the built-in grammar)"
        ),
    )


# Parsing the values of arguments.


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
        return normalize_encoding(name)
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
    raise argparse.ArgumentTypeError(f"expected more than 0 and at most 3600 seconds, not {text!r}")


def _parse_date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        message = f"expected a date such as 2001-07-05, not {text!r}"
        raise argparse.ArgumentTypeError(message) from None
