"""The trace of a record, with the fields of the chunks that its grammar leaves for later.

To the parser of a record, a long value and a `+` chunk are only data. So we trace the joined data
of each, and put its steps in the place of that data, chunk by chunk.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ....combinators import rest
from ....combinators.tracing import Trace, trace_at
from ....diagnostics import Span
from ....extension import long_values
from ....extension.chunk_types import AnyChunkType, reader_of
from ....extension.grammars import Grammar
from ....frames import MAX_DATA
from ....plus_chunks import known_types
from ....reader import headers
from ....reader.reading import Reading
from ....syntax import CONTINUED, Chunk, Unknown, span_in_run

# The header and the date come before the chunks, and a chunk is a tag, a size and data.
_FIRST_CHUNK = 2
_STEPS_IN_A_CHUNK = 3


def trace_of(reading: Reading) -> Trace:
    """Trace the record of a reading. The offsets count from the start of the file."""
    text = reading.source.text
    start = headers.record_start(text)
    offset = reading.source.offset + start
    root = trace_at(offset, reading.grammar.record, text[start:], ending=rest)

    for diagnostic in reading.diagnostics:
        if diagnostic.code == "too-large":
            # The reader has kept only the start of the text, which the parser takes for all of it.
            root = replace(root, fault=diagnostic)

    return replace(root, children=_with_runs_opened(root.children, reading.grammar, offset))


def _with_runs_opened(
    in_record: Sequence[Trace], grammar: Grammar, offset: int
) -> tuple[Trace, ...]:
    """Give the steps of a record, with fields for each value that its parser has left unread."""
    steps = list(in_record)
    chunks = []
    for step in steps[_FIRST_CHUNK:]:
        # A chunk that the limit of a trace has cut lacks its last step, which is its data.
        if isinstance(step.value, Chunk) and len(step.children) == _STEPS_IN_A_CHUNK:
            chunks.append(step.value)
    has_its_end = steps[-1].rule == "end" and steps[-1].matched

    for tag, chunk_type in known_types(grammar).items():
        for place in long_values.runs(chunks, tag, long=chunk_type.long):
            run = chunks[place]
            is_last = place.stop == len(chunks) and not has_its_end
            may_go_on = is_last and chunk_type.long and long_values.goes_on(run[-1], tag)
            if isinstance(run[0].value, Unknown) and not may_go_on:
                in_steps = slice(_FIRST_CHUNK + place.start, _FIRST_CHUNK + place.stop)
                steps[in_steps] = _with_fields(steps[in_steps], run, chunk_type, offset)
    return tuple(steps)


def _with_fields(
    steps: Sequence[Trace], run: Sequence[Chunk[object]], chunk_type: AnyChunkType, offset: int
) -> list[Trace]:
    """Give the steps of the chunks in a run, with the fields of its value as their data."""
    joined = trace_at(0, reader_of(chunk_type), long_values.data_of(run), code="bad-chunk")
    value = joined.fault or joined.value
    parts = _split(joined, run, offset)

    changed = []
    for index, step in enumerate(steps):
        tag, size, data = step.children
        chunk = replace(run[index], value=CONTINUED if index else value)
        changed.append(replace(step, value=chunk, children=(tag, size, parts.get(index, data))))
    return changed


def _split(step: Trace, run: Sequence[Chunk[object]], offset: int) -> dict[int, Trace]:
    """Cut a step of the joined data into its part in each chunk, by that chunk's number."""
    children: dict[int, list[Trace]] = defaultdict(list)
    for child in step.children:
        for index, part in _split(child, run, offset).items():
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
