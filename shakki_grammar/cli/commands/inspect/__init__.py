"""`shakki inspect`: the parts of each record, its fields, or a picture of them."""

import json
from argparse import Namespace
from collections.abc import Iterator

from ....combinators.tracing import Trace
from ....combinators.tracing.picture import picture_of
from ....combinators.tracing.steps import CUT_SHORT
from ....convert.detecting import is_readable
from ....diagnostics import Diagnostic, errors_in
from ....grammar import AFTER_RECORD
from ....reader.reading import Reading
from ...as_json import diagnostic_as_json, trace_as_json
from ...console import Console, UsageError, print_file
from ...inputs import cursor_of, records_or_games
from .fields import trace_of
from .parts import HEADING, print_parts


def run(args: Namespace, console: Console) -> None:
    """Show each record of a file in the way that the options ask for."""
    wants_fields = args.fields or args.format == "json"
    if args.svg and args.format == "json":
        raise UsageError("--svg and --format json cannot be used together")

    with cursor_of(args.file, args) as cursor:
        has_chunks = not is_readable(cursor)
        if not has_chunks:
            advice = "`shakki convert --to shakki` makes a record of it"
            message = f"{cursor.name} is in the readable format, which has no chunks; {advice}"
            if wants_fields or args.svg:
                raise UsageError(message)
            console.note(message)

        readings = _reported(records_or_games(cursor, args), args.strict, console)
        records = (reading for reading, is_a_record in readings if is_a_record)
        if args.svg:
            _draw(readings, console)
        elif wants_fields:
            _print_fields(records, args.format, console)
        else:
            _print_parts(records, has_chunks)


def _reported(
    readings: Iterator[Reading], strict: bool, console: Console
) -> Iterator[tuple[Reading, bool]]:
    """Yield each reading and whether it has a record, and then report its diagnostics."""
    for reading in readings:
        # Text between records has at most a warning, so we must ask before that becomes an error.
        is_a_record = bool(reading.game or errors_in(reading.diagnostics))
        as_asked = reading.strictly() if strict else reading
        yield as_asked, is_a_record
        console.report(as_asked.diagnostics)


def _print_parts(records: Iterator[Reading], has_chunks: bool) -> None:
    if has_chunks:
        print(HEADING)
    for reading in records:
        if has_chunks:
            print_parts(reading)


def _print_fields(records: Iterator[Reading], format: str, console: Console) -> None:
    separator = ""
    for reading in records:
        steps = _traced(reading, console)
        if format == "json":
            diagnostics = [diagnostic_as_json(each) for each in reading.diagnostics]
            print(json.dumps({**trace_as_json(steps), "diagnostics": diagnostics}))
        else:
            print(f"{separator}{steps}")
            separator = "\n"


def _draw(readings: Iterator[tuple[Reading, bool]], console: Console) -> None:
    """Draw the one record of a file, and any other text that follows it."""
    steps = None
    after = ""
    faults: list[Diagnostic] = []
    for reading, is_a_record in readings:
        if is_a_record and steps:
            raise UsageError("an SVG holds one record, and the input has more; try --fields")
        if is_a_record:
            steps = _traced(reading, console)
            after = reading.source.text[steps.span.end - reading.source.offset :]
        else:
            after += reading.source.text
        faults += reading.diagnostics
    if steps:
        print_file(picture_of(steps, after.rstrip(AFTER_RECORD), faults))


def _traced(reading: Reading, console: Console) -> Trace:
    steps = trace_of(reading)
    last = steps.children[-1]
    if last.rule == CUT_SHORT:
        console.note(f"the fields of a record are cut short: {last.value}")
    return steps
