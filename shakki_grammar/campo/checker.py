"""The rules of a terrain file: one small function each, from its rows to diagnostics."""

from collections.abc import Iterator, Sequence
from statistics import mode

from ..diagnostics import Diagnostic, Span, quoted
from .grammar import Entry, Row
from .terrain import MAX_COLUMNS, MAX_ROWS, MIN_CELLS
from .texts import Language, text


def check(rows: Sequence[Row], size: tuple[int, int] | None, language: Language) -> list[Diagnostic]:
    """Every fault. `size` is the rows and columns that were asked for, if any were."""
    if not rows:
        return [fault(language, "empty-terrain", Span(0, 0))]
    found = list(_known_symbols(rows, language))
    if too_large := list(_within_limits(rows, language)):  # the rest was not all read, so its corners are unknown
        return found + too_large
    found += _rectangle(rows, size, language)
    found += _marker(rows, "J", rows[0].entries[0], language)
    if rows[0].entries[0] is not rows[-1].entries[-1]:
        found += _marker(rows, "F", rows[-1].entries[-1], language)
    return found


def fault(language: Language, code: str, span: Span, **values: object) -> Diagnostic:
    return Diagnostic(code, text(language, code, **values), span)


def _known_symbols(rows: Sequence[Row], language: Language) -> Iterator[Diagnostic]:
    for entry in (entry for row in rows for entry in row.entries if entry.symbol is None):
        yield fault(language, "bad-symbol", entry.span, found=quoted(entry.text[:20] + "..." * (len(entry.text) > 20)))


def _within_limits(rows: Sequence[Row], language: Language) -> Iterator[Diagnostic]:
    if len(rows) > MAX_ROWS:
        yield fault(language, "too-many-rows", rows[MAX_ROWS].span, high=MAX_ROWS)
    if wide := next((row for row in rows if len(row.entries) > MAX_COLUMNS), None):
        yield fault(language, "too-many-columns", wide.entries[MAX_COLUMNS].span, high=MAX_COLUMNS)


def _rectangle(rows: Sequence[Row], size: tuple[int, int] | None, language: Language) -> Iterator[Diagnostic]:
    widths = [len(row.entries) for row in rows]
    width = size[1] if size and size[1] in widths else mode(widths)
    for row in rows:
        if len(row.entries) != width:
            yield fault(language, "ragged-row", row.span, wanted=width, count=len(row.entries))
    if size and size != (len(rows), width):
        found, wanted = f"{len(rows)}x{width}", f"{size[0]}x{size[1]}"
        yield fault(language, "unexpected-size", rows[0].span, found=found, wanted=wanted)
    elif sum(widths) < MIN_CELLS:
        yield fault(language, "too-few-cells", rows[0].span, low=MIN_CELLS)


def _marker(rows: Sequence[Row], marker: str, corner: Entry, language: Language) -> Iterator[Diagnostic]:
    """One fault gives one message: a marker that is misplaced or mistyped is not also missing."""
    words = {"marker": marker, "corner": text(language, f"corner of {marker}")}
    strays = [entry for row in rows for entry in row.entries if entry.symbol == marker and entry is not corner]
    if corner.symbol != marker and strays:
        yield fault(language, "misplaced-marker", strays.pop(0).span, **words)
    elif corner.symbol not in (marker, None):
        yield fault(language, "missing-marker", corner.span, **words)
    for entry in strays:
        yield fault(language, "repeated-marker", entry.span, **words)
