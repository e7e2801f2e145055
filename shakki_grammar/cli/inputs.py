"""Applies the options about input, which many of `shakki`'s commands share."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..extension import Grammar, grammars_with
from ..reader.reading import Reading
from ..streams import Cursor
from .console import input_file


def grammars(args: Namespace) -> tuple[Grammar, ...]:
    """List the grammars to read with, the one from --grammar first."""
    return grammars_with(args.grammar)


@contextmanager
def cursor_of(file: str, args: Namespace) -> Iterator[Cursor]:
    """Open a file in the encoding from --encoding."""
    with input_file(file) as (stream, name):
        yield Cursor(stream, args.encoding, name)


def as_asked(readings: Iterator[Reading], args: Namespace) -> Iterator[Reading]:
    """Apply --strict to each reading."""
    return map(Reading.strictly, readings) if args.strict else readings
