"""`shakki inspect`: the parts of each record, its fields, or a picture of them."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from ....combinators.tracing import Trace
from ....combinators.tracing.picture import picture_of
from ....combinators.tracing.steps import CUT_SHORT
from ....convert.detecting import is_readable
from ....diagnostics import errors_in
from ....reader.reading import Reading
from ...as_json import diagnostic_as_json, trace_as_json
from ...console import Console, UsageError, print_file
from ...inputs import as_asked, cursor_of, records_or_games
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

        records = _records(as_asked(records_or_games(cursor, args), args), console)
        if args.svg:
            _draw(records, console)
        elif wants_fields:
            _print_fields(records, args.format, console)
        else:
            _print_parts(records, has_chunks)


def _records(readings: Iterator[Reading], console: Console) -> Iterator[Reading]:
    """Yield the readings that have a record, and report each one's diagnostics after it."""
    for reading in readings:
        was_only_passed_over = not reading.game and not errors_in(reading.diagnostics)
        if not was_only_passed_over:
            yield reading
        console.report(reading.diagnostics)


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


def _draw(records: Iterator[Reading], console: Console) -> None:
    first_two = list(islice(records, 2))
    if len(first_two) > 1:
        raise UsageError("an SVG holds one record, and the input has more; --fields shows them all")
    for reading in first_two:
        print_file(picture_of(_traced(reading, console), reading.diagnostics))


def _traced(reading: Reading, console: Console) -> Trace:
    steps = trace_of(reading)
    last = steps.children[-1]
    if last.rule == CUT_SHORT:
        console.note(f"the fields of a record are cut short: {last.value}")
    return steps
