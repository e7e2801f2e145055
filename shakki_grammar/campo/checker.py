"""The rules of a terrain file. Each is one small function from its rows to diagnostics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode

from ..diagnostics import Diagnostic, Span, quoted
from .grammar import Entry, Row
from .terrain import MAX_COLUMNS, MAX_ROWS, MIN_CELLS
from .texts import Language, text

_LONGEST_QUOTE = 20


def check(
    rows: Sequence[Row], size: tuple[int, int] | None, language: Language
) -> list[Diagnostic]:
    """List every fault. `size` is the rows and columns that were asked for, if any were."""
    if not rows:
        return [fault(language, "empty-terrain", Span(0, 0))]
    faults = list(_known_symbols(rows, language))
    over_the_limits = list(_within_limits(rows, language))
    if over_the_limits:
        # Not all of the file was read, so we do not know its shape or its corners.
        return faults + over_the_limits

    shape_faults = list(_rectangle(rows, size, language))
    top_left = rows[0].entries[0]
    bottom_right = rows[-1].entries[-1]
    shape_faults += _marker(rows, "J", top_left, language)
    if bottom_right is not top_left:
        shape_faults += _marker(rows, "F", bottom_right, language)
    return faults + [_with_cause(each, rows, language) for each in shape_faults]


def _with_cause(found: Diagnostic, rows: Sequence[Row], language: Language) -> Diagnostic:
    """Say so if the fault may come from a comma at the end of a line, which adds a cell."""
    narrowest = min(len(row.entries) for row in rows)
    for row in rows:
        if len(row.entries) < 2 or row.entries[-1].text != "":
            continue
        makes_it_ragged = found.code == "ragged-row" and len(row.entries) == narrowest + 1
        moves_the_goal = row.entries[-2].symbol == "F" and found.span.start >= row.span.start
        if makes_it_ragged or moves_the_goal:
            return replace(found, message=f"{found.message}; {text(language, 'last comma')}")
    return found


def fault(language: Language, code: str, span: Span, **values: object) -> Diagnostic:
    """Make the diagnostic of this code, in the player's language."""
    return Diagnostic(code, text(language, code, **values), span)


def _entries(rows: Sequence[Row]) -> list[Entry]:
    return [entry for row in rows for entry in row.entries]


def _known_symbols(rows: Sequence[Row], language: Language) -> Iterator[Diagnostic]:
    for entry in _entries(rows):
        if entry.symbol is None:
            shown = entry.text
            if len(shown) > _LONGEST_QUOTE:
                shown = shown[:_LONGEST_QUOTE] + "..."
            yield fault(language, "bad-symbol", entry.span, found=quoted(shown))


def _within_limits(rows: Sequence[Row], language: Language) -> Iterator[Diagnostic]:
    if len(rows) > MAX_ROWS:
        yield fault(language, "too-many-rows", rows[MAX_ROWS].span, high=MAX_ROWS)
    too_wide = [row for row in rows if len(row.entries) > MAX_COLUMNS]
    if too_wide:
        first_extra = too_wide[0].entries[MAX_COLUMNS]
        yield fault(language, "too-many-columns", first_extra.span, high=MAX_COLUMNS)


def _rectangle(
    rows: Sequence[Row], size: tuple[int, int] | None, language: Language
) -> Iterator[Diagnostic]:
    widths = [len(row.entries) for row in rows]
    # The right width is the one that was asked for, if any row has it, or else the commonest.
    width = size[1] if size and size[1] in widths else mode(widths)
    for row in rows:
        if len(row.entries) != width:
            yield fault(language, "ragged-row", row.span, wanted=width, count=len(row.entries))
    if size and size != (len(rows), width):
        found = f"{len(rows)}x{width}"
        wanted = f"{size[0]}x{size[1]}"
        yield fault(language, "unexpected-size", rows[0].span, found=found, wanted=wanted)
    elif sum(widths) < MIN_CELLS:
        yield fault(language, "too-few-cells", rows[0].span, low=MIN_CELLS)


def _marker(
    rows: Sequence[Row], marker: str, corner: Entry, language: Language
) -> Iterator[Diagnostic]:
    """Check that J or F is in its corner and nowhere else.

    One fault gives one message, so a marker that is misplaced or mistyped is not also missing.
    """
    words = {"marker": marker, "corner": text(language, f"corner of {marker}")}
    strays = [entry for entry in _entries(rows) if entry.symbol == marker and entry is not corner]
    if corner.symbol != marker:
        if strays:
            misplaced = strays.pop(0)
            yield fault(language, "misplaced-marker", misplaced.span, **words)
        elif corner.symbol is not None:
            yield fault(language, "missing-marker", corner.span, **words)
    for entry in strays:
        yield fault(language, "repeated-marker", entry.span, **words)
