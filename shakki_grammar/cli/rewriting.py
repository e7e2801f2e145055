"""The commands that write records. Each one's docstring is its help."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain

from ..api import dumps
from ..convert import STATE, State, registry
from ..convert.conversion import converted
from ..convert.format import Format, Options
from ..convert.position import Details
from ..fixing import Tally, fix_stream
from ..game import Game
from ..reader.read_back import reads_back
from ..streams import is_replaceable, replacing
from .console import Console, UsageError, print_file, standard_output
from .inputs import as_asked, cursor_of, format_of, grammars, records_or_games

_PROGRESS_STEP = 500


def new(args: Namespace, console: Console) -> None:
    """print a record of the starting position"""
    grammar = grammars(args)[0]
    game = Game.new(args.white, args.black, date=args.date, grammar=grammar)
    print_file(dumps(game.add(STATE, State(castling="KQkq")), grammar=grammar))


def fix(args: Namespace, console: Console) -> None:
    """mend stale counts and stray line breaks"""
    # The imports are here because they are slow, and most commands do not need them.
    from ..streams.spool import Spool
    from .saving import digest_of_file, save

    if args.write and (args.file == "-" or not is_replaceable(args.file)):
        raise UsageError("--write needs a regular file, not standard input, a pipe or a device")
    console.must_finish = args.write
    digest = digest_of_file(args.file) if args.write else None
    tally = Tally()
    has_printed = False

    def print_spool() -> None:
        nonlocal has_printed
        if spool.tell() and (has_printed or tally.is_worth_printing):
            write = standard_output(cursor.decoder.encoding or "utf-8")
            for block in spool.blocks():
                write(block)
            sys.stdout.flush()
            has_printed = True

    # The copy waits in a spool, since a file that cannot be read to its end gives no output.
    with Spool() as spool:
        with cursor_of(args.file, args) as cursor:
            cursor.before_waiting = print_spool
            if registry.is_readable(cursor):
                console.note(f"{cursor.name} is in the readable format, and has no counts to mend")
            readings = records_or_games(cursor, args)
            fix_stream(readings, cursor.decoder, spool.write, console.report, tally)
        if tally.declined:
            console.note(_declined(tally.declined))
        if not args.write:
            print_spool()
        elif tally.mended and reads_back(spool, tally.checksum, args.encoding, grammars(args)):
            save(spool, args.file, digest, console)
        elif tally.mended:
            console.note(f"{args.file} is unchanged, since it would not read back as it was mended")
            console.fail()


def _declined(count: int) -> str:
    if count == 1:
        return "1 record has no single way to be mended, and stays unchanged"
    return f"{count:,} records have no single way to be mended, and stay unchanged"


def edit(args: Namespace, console: Console) -> None:
    """edit a record in the readable form, in $VISUAL or $EDITOR"""
    # The import is here because it is slow, and no other command needs it.
    from .editor import edit_file

    edit_file(args, console)


def convert(args: Namespace, console: Console) -> None:
    """convert between SHAKKI, its readable form, FEN, EPD, PGN, JSON, SVG and HTML"""
    output = None if args.output == "-" else args.output
    console.must_finish = output is not None
    with cursor_of(args.file, args, output) as cursor:
        source = format_of(cursor, args)
        options = Options(_details(args, source, console), console.note, grammars(args), args.at)
        readings = as_asked(registry.read(cursor, source.name, options), args)
        texts = converted(readings, args.to, options, console.report)
        _write_lines(texts, output, console)


def _details(args: Namespace, source: Format, console: Console) -> Details:
    asked = {"white": args.white, "black": args.black, "date": args.date}
    given = {name: value for name, value in asked.items() if value is not None}
    if "" in given.values():
        raise UsageError("a name cannot be empty")
    if given and not source.takes_details:
        console.note("--white, --black and --date are not used, since the input has its own")
    if args.at != "end" and source.name != "pgn":
        console.note("--at is not used, since the input has no moves")
    return Details(**given)


def _write_lines(texts: Iterator[str], output: str | None, console: Console) -> None:
    # An input with no position must leave an old file alone, so we wait for the first one.
    first = next(texts, None)
    if first is None:
        return
    shows_progress = output is not None or not sys.stdout.isatty()
    with replacing(output, console.note) if output is not None else nullcontext() as file:
        write = file.write if file else standard_output()
        for count, text in enumerate(chain([first], texts), 1):
            write(f"{text}\n".encode())
            if shows_progress and count % _PROGRESS_STEP == 0:
                console.progress(f"{count:,} positions")
    console.progress("")
