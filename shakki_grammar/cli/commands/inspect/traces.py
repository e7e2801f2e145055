"""`shakki inspect` with --fields, --format json or --svg: three ways to print a trace."""

import json
from collections.abc import Iterator

from ....combinators.tracing import Trace
from ....combinators.tracing.picture import picture_of
from ....combinators.tracing.steps import CUT_SHORT
from ....diagnostics import Diagnostic
from ....grammar import AFTER_RECORD
from ....reader.reading import Reading
from ...as_json import diagnostic_as_json, trace_as_json
from ...console import Console, UsageError, print_file
from .fields import trace_of


def print_fields(records: Iterator[Reading], format: str, console: Console) -> None:
    """Print the trace of each record, as a table or as a line of JSON."""
    separator = ""
    for reading in records:
        steps = _traced(reading, console)
        if format == "json":
            diagnostics = [diagnostic_as_json(each) for each in reading.diagnostics]
            print(json.dumps({**trace_as_json(steps), "diagnostics": diagnostics}))
        else:
            print(f"{separator}{steps}")
            separator = "\n"


def draw(readings: Iterator[tuple[Reading, bool]], console: Console) -> None:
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
