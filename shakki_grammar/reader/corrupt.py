"""Explains why the grammar or the checker rejected a record, and looks for a repair.

We read as much of the record as we can, so that one pass finds most errors. The fields of the
header are at fixed offsets, so a bad field does not have to hide what follows it. The chunks are
read for as long as each size ends its chunk at another chunk header.
"""

from __future__ import annotations

import re
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeAlias

from .. import frames
from ..checker import check_format
from ..combinators import Parser, Result
from ..combinators.results import build_diagnostic
from ..diagnostics import Diagnostic, Source, Span, select_errors
from ..extension.chunk_types import with_long_values
from ..extension.grammars import Grammar
from ..extension.long_values import CONTINUATION_CHUNK
from ..frames import DATE_WIDTH, END, MAX_DATA, ChunkHeader
from ..messages import TRUNCATED, field_error
from ..plus_chunks import known_types
from ..repair.search import LONG_VALUE_HELP, Repair, search
from ..syntax import ChessFile, Chunk, Date

_LONG_COMMENT_HELP = (
    "shorten it, or continue it in another CMT chunk after "
    f"{frames.write_chunk(CONTINUATION_CHUNK.tag, '')}, as `shakki edit` would"
)

# The checker needs a date even if the record's date is bad. This one passes every rule.
_DEFAULT_DATE = Date(1, 1, 1)


Explanation: TypeAlias = tuple[list[Diagnostic], Repair]
"""The diagnostics of a corrupt record, and its possible repair."""


class Field(NamedTuple):
    """A field before the chunks. Its value is a `Diagnostic` if it did not parse."""

    name: str
    span: Span
    value: object


class PartialRecord(NamedTuple):
    """The parts of a record that could be read. `stop` is the offset after the last of them."""

    fields: list[Field]
    chunks: list[Chunk[object]]
    stop: int
    has_end: bool


def explain_syntax_error(
    failure: Result[ChessFile], source: Source, start: int, grammar: Grammar
) -> Explanation:
    """Explain the record at `start`, which does not parse."""
    text = source.text
    # Text after the last end marker is not part of the record.
    end = text.rfind(END) if END in text else len(text)
    if bad_encoding := _encoding_error(source, Span(start, end), grammar):
        return [bad_encoding], Repair()
    cause = _find_oversized_chunk(text, start, grammar) or build_diagnostic(
        failure, text, TRUNCATED.code
    )
    diagnostics = _diagnose_parts(text, start, grammar, cause)
    return _with_repair(diagnostics, search(text, start, grammar))


def explain_rule_errors(
    tree: ChessFile, source: Source, grammar: Grammar, diagnostics: list[Diagnostic]
) -> Explanation:
    """Explain a tree in which the checker has found an error."""
    if bad_encoding := _encoding_error(source, tree.span, grammar):
        return [bad_encoding], Repair()
    if all(error.code == "stale-chunk" for error in select_errors(diagnostics)):
        return _with_repair(diagnostics, Repair())
    # The record parsed, but repair may still help. Stale sizes can reach the end marker by chance,
    # and a name length can be stale even if the sizes are right.
    repair = search(tree.source[: tree.span.end], tree.span.start, grammar)
    has_trailing_data = any(each.code == "trailing-data" for each in diagnostics)
    if has_trailing_data or not (repair.edits or repair.candidates):
        repair = Repair()
    return _with_repair(diagnostics, repair)


def _encoding_error(source: Source, record: Span, grammar: Grammar) -> Diagnostic | None:
    """Report a wrong encoding. The real text is then unknown, so no other error is reported."""
    return _report_if_valid_as_utf_8(source, record.start, grammar) or source.bad_byte(
        end=record.end
    )


def _report_if_valid_as_utf_8(source: Source, start: int, grammar: Grammar) -> Diagnostic | None:
    """Report a record that is corrupt only because the user specified the wrong encoding.

    Its letters are garbled, so its sizes seem stale, and repair would change correct sizes.
    """
    if source.encoding is None or source.encoding.startswith("utf"):
        return None
    try:
        saved = source.text[start:].encode(source.encoding, "surrogateescape")
    except UnicodeEncodeError:
        # The ISO 2022 codecs decode some invalid input into text that they cannot encode again.
        return None
    result = grammar.parse_record(saved.decode("utf-8", "surrogateescape"), 0)
    if not result.status or select_errors(grammar.apply_rules(result.value)):
        return None
    message = f"this record is valid as UTF-8, but not as {source.encoding.upper()}"
    help = "omit --encoding; if the file mixes both encodings, run migrations/mixed_encodings.py"
    return Diagnostic("bad-encoding", message, Span(start, start + 1), help=help)


def _with_repair(diagnostics: list[Diagnostic], repair: Repair) -> Explanation:
    if not repair.errors:
        return diagnostics, repair
    # Repair has found the causes. The other errors are only their consequences, so we drop them.
    warnings = [each for each in diagnostics if each.severity == "warning"]
    return [*repair.errors, *warnings], repair


def read_partial_record(text: str, start: int, grammar: Grammar) -> PartialRecord:
    """Read the record at `start`, and stop where the result can no longer be trusted."""
    fields = _read_fields(text, start, grammar)
    magic = fields[0]
    if _is_bad(magic):
        return PartialRecord([magic], [], start, has_end=False)

    chunks = grammar.limited_chunk().many()(text, start + frames.chunks_offset(grammar.dialect))
    has_end = text.startswith(END, chunks.index)
    if not has_end:
        # A bad field may have the wrong length, and then everything after it is misaligned.
        for count, field in enumerate(fields, 1):
            if _is_bad(field):
                return PartialRecord(fields[:count], [], field.span.start, has_end=False)
    with_values = with_long_values(grammar.chunk_types, chunks.value)
    return PartialRecord(fields, list(with_values), chunks.index, has_end)


def _read_fields(text: str, start: int, grammar: Grammar) -> list[Field]:
    dialect, syntax = grammar.dialect, grammar.syntax
    layout: list[tuple[str, Parser[object], int]] = [
        ("header", syntax.magic, len(dialect.magic)),
        ("version", syntax.version, dialect.version_digits),
        ("date", syntax.date, DATE_WIDTH),
    ]
    fields = []
    for name, parser, width in layout:
        result = parser(text, start)
        value = result.value if result.status else field_error(grammar.record, result, text)
        fields.append(Field(name, Span(start, start + width), value))
        start += width
    return fields


def _is_bad(field: Field) -> bool:
    return isinstance(field.value, Diagnostic)


def _diagnose_parts(
    text: str, start: int, grammar: Grammar, syntax_error: Diagnostic
) -> list[Diagnostic]:
    """List the diagnostics of the record at `start`, which failed to parse with `syntax_error`."""
    parts = read_partial_record(text, start, grammar)
    values = [field.value for field in parts.fields]
    # If a field is bad, `syntax_error` is about the first bad field, so it is already in this list.
    syntax_errors = [value for value in values if isinstance(value, Diagnostic)] or [syntax_error]

    date = values[-1] if isinstance(values[-1], Date) else _DEFAULT_DATE
    span = Span(start, parts.stop + len(END))
    partial_tree = ChessFile(grammar.dialect, 0, date, tuple(parts.chunks), span, text)
    # We do not know where the record ends, and a player may be in the part that we cannot read.
    unreliable_codes = {"trailing-data"} if parts.has_end else {"trailing-data", "missing-player"}
    rule_errors = check_format(partial_tree, grammar.spelling)
    return syntax_errors + [each for each in rule_errors if each.code not in unreliable_codes]


def _find_oversized_chunk(text: str, start: int, grammar: Grammar) -> Diagnostic | None:
    """Report the first known chunk that is too long for any size. Repair cannot fix that."""
    types = known_types(grammar)
    tags = "|".join(map(re.escape, types))
    known_header = re.compile(f"(?:{tags}){frames.SIZE}|{re.escape(END)}")
    starts = (found.start() for found in known_header.finditer(text, start))
    for at, end in pairwise(starts):
        header = frames.read_chunk_header(text, at)
        if header is None:
            # The record ends here.
            break
        if end - header.data_start > MAX_DATA and not _may_end_before(end, header, text):
            return _report_oversized_chunk(header, end, text, is_long=types[header.tag].long)
    return None


def _may_end_before(end: int, header: ChunkHeader, text: str) -> bool:
    """Return whether the size may be right, because unknown or damaged chunks may follow it."""
    headers_before = takewhile(lambda each: each.start < end, frames.headers(text, header.start))
    ends_at_a_tag = frames.UPPERCASE_TAG.match(text, header.end)
    return bool(ends_at_a_tag) or any(each.end == end for each in headers_before)


def _report_oversized_chunk(
    header: ChunkHeader, end: int, text: str, *, is_long: bool
) -> Diagnostic:
    # The size may have been typed with an extra digit, which must not be counted as data.
    fitting = [each for each in frames.guess_chunk_headers(text, header.start) if each.end == end]
    header = fitting[0] if fitting else header
    length = end - header.data_start
    message = f"this {header.tag} chunk has {length:,} characters, but the maximum is {MAX_DATA}"
    help = _LONG_COMMENT_HELP if header.tag == "CMT" else "shorten it"
    return Diagnostic(
        "bad-size", message, header.size_span, help=LONG_VALUE_HELP if is_long else help
    )
