"""Traces a record for `shakki inspect`, and prints the trace as a table, JSON or a picture.

The parser of a record does not parse the data of a long value or of a `+` chunk. So we trace the
joined data of each one separately, and replace that data with its steps, chunk by chunk.
A long value that is nested inside another chunk is shown as one step, with its value.

A trace shows how the parser read the record, even if its sizes are stale. The diagnostics on
standard error say what is really wrong. They and the exit status cover the whole record, even if
the trace is truncated. The diagnostics of text between records are not in the JSON.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from math import isfinite

from ..combinators import Trace, rest
from ..combinators.picture import draw_trace
from ..combinators.steps import TRUNCATED_STEP
from ..combinators.tracing import trace_at
from ..diagnostics import Diagnostic, Span
from ..extension import long_values
from ..extension.grammars import Grammar
from ..frames import MAX_DATA
from ..grammar import AFTER_RECORD
from ..plus_chunks import known_types
from ..reader import Reading, headers
from ..syntax import CONTINUED, Chunk, Unknown, span_in_run
from .console import Console, UsageError, diagnostic_as_json, print_file


def print_fields(records: Iterator[Reading], format: str, console: Console) -> None:
    """Print the trace of each record, as a table or as a line of JSON."""
    separator = ""
    for reading in records:
        steps = _trace_record(reading, console)
        if format == "json":
            diagnostics = [diagnostic_as_json(each) for each in reading.diagnostics]
            print(json.dumps({**_trace_as_json(steps), "diagnostics": diagnostics}))
        else:
            print(f"{separator}{steps}")
            separator = "\n"


def print_picture(readings: Iterator[tuple[Reading, bool]], console: Console) -> None:
    """Draw the only record of a file, and any other text that follows it."""
    steps = None
    after = ""
    diagnostics: list[Diagnostic] = []
    for reading, is_a_record in readings:
        if is_a_record and steps:
            raise UsageError("an SVG shows only one record, but the input has more; try --fields")
        if is_a_record:
            steps = _trace_record(reading, console)
            after = reading.source.text[steps.span.end - reading.source.offset :]
        else:
            after += reading.source.text
        diagnostics += reading.diagnostics
    if steps:
        print_file(draw_trace(steps, after.rstrip(AFTER_RECORD), diagnostics))


def _trace_record(reading: Reading, console: Console) -> Trace:
    """Trace the record of a reading. The offsets count from the start of the file."""
    text = reading.source.text
    start = headers.find_record_start(text)
    offset = reading.source.offset + start
    root = trace_at(offset, reading.grammar.record, text[start:], ending=rest)

    for diagnostic in reading.diagnostics:
        if diagnostic.code == "too-large":
            # The reader kept only the start of the text, so the parser would report the record as
            # truncated.
            root = replace(root, fault=diagnostic)

    last = root.children[-1]
    if last.rule == TRUNCATED_STEP:
        console.note(f"not all fields of a record are shown: {last.value}")
    return replace(root, children=_expand_values(root.children, reading.grammar, offset))


def _expand_values(in_record: Sequence[Trace], grammar: Grammar, offset: int) -> tuple[Trace, ...]:
    """Return the steps of a record, with steps added for each value that it left unparsed."""
    steps = list(in_record)
    chunks: list[Chunk[object]] = []
    step_numbers = []
    for number, step in enumerate(steps):
        if isinstance(step.value, Chunk) and step.children:
            # If the trace reached its limit inside a chunk, that chunk lacks the step for its data.
            has_its_data = step.children[-1].span.start == offset + step.value.data_span.start
            if has_its_data:
                chunks.append(step.value)
                step_numbers.append(number)
    has_its_end = steps[-1].rule == "end" and steps[-1].matched

    for tag, chunk_type in known_types(grammar).items():
        for place in chunk_type.runs(chunks):
            run = chunks[place]
            is_last = place.stop == len(chunks) and not has_its_end
            may_continue = is_last and chunk_type.long and long_values.is_continued_by(run[-1], tag)
            if may_continue or not isinstance(run[0].value, Unknown):
                continue
            joined = trace_at(0, chunk_type.rule, long_values.join_data(run), code="bad-chunk")
            value = joined.fault or joined.value
            parts = _split_step(joined, run, offset)
            for index, number in enumerate(step_numbers[place]):
                *header, data = steps[number].children
                chunk = replace(run[index], value=CONTINUED if index else value)
                children = (*header, parts.get(index, data))
                steps[number] = replace(steps[number], value=chunk, children=children)
    return tuple(steps)


def _split_step(step: Trace, run: Sequence[Chunk[object]], offset: int) -> dict[int, Trace]:
    """Split a step of the joined data into one part for each chunk, keyed by the chunk's index."""
    children: dict[int, list[Trace]] = defaultdict(list)
    for child in step.children:
        for index, part in _split_step(child, run, offset).items():
            children[index].append(part)

    fault = step.fault
    if fault:
        fault = replace(fault, span=span_in_run(run, fault.span).shifted(offset))
    first = min(step.span.start // MAX_DATA, len(run) - 1)
    last = max(first, (step.span.end - 1) // MAX_DATA, *children)
    parts = {}
    for index in range(first, last + 1):
        start = max(step.span.start - index * MAX_DATA, 0)
        end = min(max(step.span.end - index * MAX_DATA, start), MAX_DATA)
        parts[index] = Trace(
            step.rule,
            Span(start, end).shifted(offset + run[index].data_span.start),
            value=CONTINUED if step.matched and index > first else step.value,
            children=tuple(children[index]),
            text=run[index].data[start:end],
            matched=step.matched,
            fault=fault if index == last else None,
        )
    return parts


def _trace_as_json(step: Trace) -> dict[str, object]:
    """Return a step with all the steps inside it."""
    return {
        "rule": step.rule,
        "span": {"start": step.span.start, "end": step.span.end},
        "text": step.text,
        "matched": step.matched,
        "value": _value_as_json(step.value),
        "fault": step.fault and diagnostic_as_json(step.fault),
        "children": [_trace_as_json(child) for child in step.children],
    }


def _value_as_json(value: object) -> object:
    """Convert a parser's value for JSON. A value that JSON cannot represent becomes its repr."""
    match value:
        case Enum():
            return _value_as_json(value.value)
        case None | str() | int():
            return value
        case float() if isfinite(value):
            return value
        case Diagnostic():
            return {"code": value.code, "message": value.message}
        case tuple() | list():
            return [_value_as_json(item) for item in value]
        case Mapping() if all(isinstance(key, str) for key in value):
            return {key: _value_as_json(item) for key, item in value.items()}
        case Mapping():
            return _value_as_json(list(value.items()))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        # A node's span is relative to the text that its parser saw, so we drop it. The node's step
        # has the span in the file.
        return _value_as_json(
            {name: part for name, part in parts.items() if type(part) is not Span}
        )
    return repr(value)
