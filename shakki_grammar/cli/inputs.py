"""From a command's arguments to its records."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..cursor import Cursor
from ..diagnostics import Diagnostic
from ..game import Game
from ..grammars import Grammar, grammars_with
from ..records import Record, errors, promoted
from .console import Console, input_file


def grammars(args: Namespace) -> tuple[Grammar, ...]:
    return grammars_with(args.grammar)


@contextmanager
def cursor_of(file: str, args: Namespace) -> Iterator[Cursor]:
    with input_file(file) as (stream, name):
        yield Cursor(stream, args.encoding, name)


def diagnostics_of(record: Record, args: Namespace) -> tuple[Diagnostic, ...]:
    return promoted(record.diagnostics) if args.strict else record.diagnostics


def sound_game(record: Record, args: Namespace, console: Console) -> Game | None:
    """Report the record's diagnostics, and give its game unless one is an error."""
    console.report(diagnostics := diagnostics_of(record, args))
    return None if errors(diagnostics) else record.game
