"""Implements the options that many commands of `shakki` share."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..convert.detecting import detect, is_readable
from ..diagnostics import counted
from ..extension.grammars import CHESS, SHAKKI, Grammar, list_candidate_grammars
from ..reader import Reading
from ..reader.split import read_collection
from ..streams import Cursor
from .console import Console, input_file
from .extra_rules import add_extra_rules


def grammars(args: Namespace) -> tuple[Grammar, ...]:
    """List the grammars to read with, the one from --grammar first."""
    return list_candidate_grammars(args.grammar)


def chosen_grammar(args: Namespace) -> Grammar:
    """Return the grammar to write with: the one from --grammar, in the dialect from --dialect."""
    grammar = grammars(args)[0]
    if args.dialect is None:
        return grammar
    return grammar.in_dialect((CHESS if args.dialect == "chess" else SHAKKI).dialect)


@contextmanager
def open_input(file: str, args: Namespace) -> Iterator[Cursor]:
    """Open an input file with the encoding from --encoding. It must not also be the output."""
    with input_file(file, args.output) as (stream, name):
        cursor = Cursor(stream, args.encoding, name)
        cursor.before_waiting = sys.stdout.flush
        yield cursor


def choose_format(cursor: Cursor, args: Namespace) -> str:
    """Return the name of the format from --from, or else the format that is detected."""
    return args.source or detect(cursor)


def output_extension(args: Namespace) -> str:
    """Return the extension of the -o file in lower case, such as ``.svg``. It may be empty."""
    _, extension = os.path.splitext(args.output or "")
    return str(extension).lower()


def wants_svg(args: Namespace) -> bool:
    """Return whether --svg or the extension of the -o file asks for a picture."""
    return bool(args.svg) or output_extension(args) == ".svg"


def read_input(cursor: Cursor, args: Namespace) -> Iterator[Reading]:
    """Read a collection of records or a readable file, with the rules that the commands add."""
    if is_readable(cursor):
        # The imports are here because they are slow, and a file of records does not need them.
        from ..convert.files import read
        from ..convert.format import Options

        options = Options(grammars=add_extra_rules(grammars(args), has_counts=False))
        return read(cursor, "readable", options)
    return read_collection(cursor, add_extra_rules(grammars(args), has_counts=True))


def apply_strict(readings: Iterator[Reading], args: Namespace) -> Iterator[Reading]:
    """Apply --strict to each reading."""
    return map(Reading.with_warnings_as_errors, readings) if args.strict else readings


# Showing progress in a long file.


def with_progress(
    readings: Iterator[Reading], cursor: Cursor, console: Console, heading: str = ""
) -> Iterator[Reading]:
    """Yield the readings that come from a cursor, and count them on the progress line."""
    # The line would be in the way of someone who is typing the records.
    is_typed = cursor.name == "<stdin>" and os.isatty(0)
    for count, reading in enumerate(readings, 1):
        yield reading
        if console.wants_progress() and not is_typed:
            console.progress(heading + counted(count, "record") + _describe_percentage(cursor))


def _describe_percentage(cursor: Cursor) -> str:
    """Describe how much of the file has been read. Return "" for a pipe, whose size is unknown."""
    bytes_per_character = len(cursor.decoder.encode("0"))
    with suppress(OSError, ZeroDivisionError):
        percent = 100 * cursor.offset * bytes_per_character // os.path.getsize(cursor.name)
        return f", {percent}% of the file"
    return ""
