"""The commands that write records. Each docstring is the command's help."""

import os
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice

from ..atomic import replacing
from ..collection import records
from ..convert import formats
from ..convert.position import Details
from ..convert.reading import Options, unwritable
from ..cursor import Cursor
from ..diagnostics import FormatError, UnwritableError
from ..files import dumps
from ..fixing import mended
from ..game import Game
from ..records import errors
from .console import Console, UsageError, emit
from .inputs import cursor_of, grammars, sound_game

_SPOOL = 1 << 20  # bytes that `fix` keeps in memory before it uses a temporary file


def new(args: Namespace, console: Console) -> None:
    """print a record of the starting position"""
    try:
        game = Game.new(args.white, args.black, date=args.date, grammar=grammars(args)[0])
    except UnwritableError as error:
        raise UsageError(error) from error
    emit(f"{dumps(game)}\n".encode())


def fix(args: Namespace, console: Console) -> None:
    """mend miscounted sizes and stray line breaks"""
    (file,) = args.files
    if args.write and file == "-":
        raise UsageError("--write needs a file, not standard input")
    changed = declined = 0
    with tempfile.SpooledTemporaryFile(_SPOOL) as draft:
        with cursor_of(file, args) as cursor:
            for record in records(cursor, grammars(args)):
                faults = errors(record.diagnostics)
                if any(fault.code == "too-large" for fault in faults):  # the rest may be out of reach
                    raise FormatError(faults)
                text, changes = mended(record)
                console.report(changes or record.diagnostics)
                changed += bool(changes)
                declined += bool(faults and not changes)
                draft.write(cursor.decoder.encode(text if record.source.offset else cursor.decoder.mark + text))
        if declined:
            what = "1 record has" if declined == 1 else f"{declined:,} records have"
            console.note(f"{what} no single way to be mended, and {'stay' if declined > 1 else 'stays'} unchanged")
        draft.seek(0)
        if args.write and changed:
            with replacing(file) as target:
                shutil.copyfileobj(draft, target)
        elif not args.write and (changed or not declined):
            while block := draft.read(_SPOOL):
                emit(block, cursor.decoder.encoding or "utf-8")


def convert(args: Namespace, console: Console) -> None:
    """convert between SHAKKI, FEN, EPD, PGN, JSON and SVG"""
    (file,) = args.files
    to_file = args.output not in (None, "-")
    if to_file and _is_input(args.output, file):
        raise UsageError(f"{args.output} is the input; write to another file")
    # The output is opened at the first position, so that an input with none leaves an old file alone.
    with ExitStack() as output, cursor_of(file, args) as cursor:
        texts = _converted(cursor, args, console)
        if args.to == "svg":
            texts = iter(first := list(islice(texts, 2)))
            if len(first) > 1:
                raise UsageError("an SVG holds one position, and the input has more")
        write = None
        for count, text in enumerate(texts, 1):
            write = write or (output.enter_context(replacing(args.output)).write if to_file else emit)
            write(f"{text}\n".encode())
            if count % 500 == 0 and (to_file or not sys.stdout.isatty()):
                console.progress(f"{count:,} positions")
        console.progress("")


def _converted(cursor: Cursor, args: Namespace, console: Console) -> Iterator[str]:
    given = {name: value for name in Details._fields if (value := getattr(args, name)) is not None}
    if "" in given.values():
        raise UsageError("a name cannot be empty")
    source = args.source or formats.detect(cursor)
    if given and source not in ("fen", "epd", "pgn"):
        console.note("--white, --black and --date are not used, since the input has its own")
    for record in formats.read(cursor, source, Options(Details(**given), console.note, grammars(args))):
        if game := sound_game(record, args, console):
            try:
                yield formats.WRITERS[args.to](game, console.note)
            except UnwritableError as error:
                console.report(unwritable(record.source, error))


def _is_input(output: str, file: str) -> bool:
    with suppress(OSError, ValueError, AttributeError):  # either may not exist, and standard input may be no file
        source = os.stat(sys.stdin.fileno() if file == "-" else file)
        return os.path.isfile(output) and os.path.samestat(os.stat(output), source)
    return False
