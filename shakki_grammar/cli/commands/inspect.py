"""`shakki inspect`: describes each part of a record. `traces.py` has the other kinds of output."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from ... import frames
from ...convert.detecting import is_readable
from ...diagnostics import MAX_DIAGNOSTICS, Diagnostic, counted, printable, select_errors
from ...extension import long_values
from ...extension.chunk_types import AnyChunkType
from ...extension.grammars import Grammar
from ...plus_chunks import known_types
from ...reader import Reading, headers
from ...reader.corrupt import read_partial_record
from ...syntax import UNKNOWN, Chunk, Comment, Unknown, is_player
from ..console import Console, UsageError
from ..inputs import open_input, read_input, wants_svg


def run(args: Namespace, console: Console) -> None:
    """Show each record of a file in the form that the options select."""
    is_a_picture = wants_svg(args)
    wants_a_trace = args.fields or is_a_picture or args.format == "json"
    if is_a_picture and args.format == "json":
        raise UsageError("--svg and --format json cannot be used together")

    # This command is meant for corrupt records too, so an error does not make its output partial.
    console.output_is_complete = True
    with open_input(args.file, args) as cursor:
        has_chunks = not is_readable(cursor)
        if not has_chunks:
            advice = "`shakki convert --to shakki` converts it to a record"
            message = f"{cursor.name} is in the readable format, which has no chunks; {advice}"
            if wants_a_trace or args.output:
                raise UsageError(message)
            console.note(message)

        readings = _report_each(read_input(cursor, args), args.strict, console)
        records = (reading for reading, is_a_record in readings if is_a_record)
        if not wants_a_trace:
            if has_chunks:
                print("offset  tag  size  meaning")
            for reading in records:
                if has_chunks:
                    _print_parts(reading)
            return

        # The import is here because it is slow, and the list of parts does not need it.
        from .. import traces

        if is_a_picture:
            traces.print_picture(readings, console)
        else:
            traces.print_fields(records, args.format, console)


def _report_each(
    readings: Iterator[Reading], strict: bool, console: Console
) -> Iterator[tuple[Reading, bool]]:
    """Yield each reading and whether it has a record, and then report its diagnostics."""
    for reading in readings:
        # Text between records has at most a warning. We test for a record first, because --strict
        # turns that warning into an error.
        is_a_record = bool(reading.game or select_errors(reading.diagnostics))
        if any(each.code == "too-large" for each in reading.diagnostics):
            # Reading may stop at such a record.
            console.output_is_complete = False
        reported = reading.with_warnings_as_errors() if strict else reading
        yield reported, is_a_record
        console.report(reported.diagnostics)


def _print_parts(reading: Reading) -> None:
    """Print a row for each field and chunk of a record, as far as it can be read."""

    def print_row(start: int, tag: str, size: int, meaning: str) -> None:
        print(printable(f"{reading.source.offset + start:6}  {tag:3}  {size:4}  {meaning}"))

    text = reading.source.text
    found = read_partial_record(text, headers.find_record_start(text), reading.grammar)
    for name, span, value in found.fields:
        if isinstance(value, Diagnostic):
            print_row(span.start, "", span.end - span.start, f"corrupt: {value.message}")
        else:
            print_row(span.start, "", span.end - span.start, f"{name} {value}")
    meanings = _describe_chunks(found.chunks, reading.grammar)
    for chunk, meaning in zip(found.chunks, meanings, strict=True):
        print_row(chunk.span.start, chunk.tag, len(chunk.data), meaning)

    unread = len(text) - found.stop
    if found.has_end:
        print_row(found.stop, frames.END_TAG, 0, "end of the record")
    elif sum(isinstance(chunk.value, Diagnostic) for chunk in found.chunks) > MAX_DIAGNOSTICS:
        print_row(found.stop, "", unread, "not read: there are too many errors")
    elif isinstance(found.fields[-1].value, Diagnostic):
        # Reading stopped at this field, and its row already explains why.
        return
    elif header := frames.read_chunk_header(text, found.stop):
        print_row(found.stop, header.tag, header.size, "corrupt: the text ends inside this chunk")
    else:
        print_row(found.stop, "", unread, "corrupt: no chunk starts here")


def _describe_chunks(chunks: Sequence[Chunk[object]], grammar: Grammar) -> list[str]:
    lines = [
        "unknown chunk, skipped" if chunk.value is UNKNOWN else f"{chunk.tag}: {chunk.data}"
        for chunk in chunks
    ]
    types = known_types(grammar)
    for tag in {chunk.tag for chunk in chunks} & types.keys():
        for place in types[tag].runs(chunks):
            run = chunks[place]
            lines[place] = [_describe_run(types[tag], run), *["continued"] * (len(run) - 1)]
    return lines


def _describe_run(chunk_type: AnyChunkType, run: Sequence[Chunk[object]]) -> str:
    first = run[0]
    value = chunk_type.read_run(run) if isinstance(first.value, Unknown) else first.value
    if isinstance(value, Diagnostic):
        return f"corrupt: {value.message}"
    if chunk_type.describe:
        return str(chunk_type.describe(value))
    if is_player(first):
        pieces = counted(len(first.value.placements), "piece")
        return f"{first.value.color.value} player {first.value.name}, {pieces}"
    if chunk_type.tag == "CMT" and chunk_type.type is Comment:
        return f"comment: {first.data}"
    return f"{chunk_type.tag}: {long_values.join_data(run)}"
