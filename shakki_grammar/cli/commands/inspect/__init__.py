"""`shakki inspect`: the parts of each record, its fields, or a picture of them."""

from argparse import Namespace
from collections.abc import Iterator

from ....convert.detecting import is_readable
from ....diagnostics import errors_in
from ....reader.reading import Reading
from ...console import Console, UsageError
from ...inputs import cursor_of, records_or_games
from .parts import HEADING, print_parts


def run(args: Namespace, console: Console) -> None:
    """Show each record of a file in the way that the options ask for."""
    wants_a_trace = args.fields or args.svg or args.format == "json"
    if args.svg and args.format == "json":
        raise UsageError("--svg and --format json cannot be used together")

    # Showing a corrupt record is what this command is for.
    console.output_is_complete = True
    with cursor_of(args.file, args) as cursor:
        has_chunks = not is_readable(cursor)
        if not has_chunks:
            advice = "`shakki convert --to shakki` makes a record of it"
            message = f"{cursor.name} is in the readable format, which has no chunks; {advice}"
            if wants_a_trace or args.output:
                raise UsageError(message)
            console.note(message)

        readings = _reported(records_or_games(cursor, args), args.strict, console)
        records = (reading for reading, is_a_record in readings if is_a_record)
        if not wants_a_trace:
            _print_parts(records, has_chunks)
            return

        # The import is here because it is slow, and the list of parts does not need it.
        from . import traces

        if args.svg:
            traces.draw(readings, console)
        else:
            traces.print_fields(records, args.format, console)


def _reported(
    readings: Iterator[Reading], strict: bool, console: Console
) -> Iterator[tuple[Reading, bool]]:
    """Yield each reading and whether it has a record, and then report its diagnostics."""
    for reading in readings:
        # Text between records has at most a warning, so we must ask before that becomes an error.
        is_a_record = bool(reading.game or errors_in(reading.diagnostics))
        if any(each.code == "too-large" for each in reading.diagnostics):
            # Reading may stop at such a record.
            console.output_is_complete = False
        as_asked = reading.strictly() if strict else reading
        yield as_asked, is_a_record
        console.report(as_asked.diagnostics)


def _print_parts(records: Iterator[Reading], has_chunks: bool) -> None:
    if has_chunks:
        print(HEADING)
    for reading in records:
        if has_chunks:
            print_parts(reading)
