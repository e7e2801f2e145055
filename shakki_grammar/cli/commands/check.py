"""`shakki check`: every fault in each file, as text or as JSON."""

import json
from argparse import Namespace
from collections.abc import Iterator

from ...diagnostics import (
    Diagnostic,
    FormatError,
    Location,
    Span,
)
from ..console import Console
from ..inputs import as_asked, cursor_of, records_or_games


def run(args: Namespace, console: Console) -> None:
    """Report the diagnostics of all the files."""
    diagnostics = _diagnostics_of_files(args, console)
    if args.format == "text":
        console.report(diagnostics)
        return
    # We print the array a piece at a time, so that it is never held in memory.
    print("[", end="")
    separator = "\n"
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            console.fail()
        print(separator + json.dumps(_as_json(diagnostic)), end="")
        separator = ",\n"
    print("\n]")


def _diagnostics_of_files(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for file in args.files:
        with console.reporting(), cursor_of(file, args) as cursor:
            try:
                for reading in as_asked(records_or_games(cursor, args), args):
                    yield from reading.diagnostics
            except FormatError as error:
                yield from error.diagnostics


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    related = [
        {"label": place.label, **_place_as_json(place.span, place.location)}
        for place in diagnostic.related
    ]
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **_place_as_json(diagnostic.span, diagnostic.location),
        "label": diagnostic.label,
        "help": diagnostic.help,
        "related": related,
    }


def _place_as_json(span: Span, location: Location | None) -> dict[str, object]:
    place: dict[str, object] = {}
    if location:
        place.update(file=location.file, line=location.line, column=location.column)
    place["span"] = {"start": span.start, "end": span.end}
    return place
