"""`shakki check`: every error in each file, as text or as JSON."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

from ...diagnostics import Diagnostic, FormatError
from ..as_json import diagnostic_as_json
from ..console import Console
from ..inputs import as_asked, cursor_of, records_or_games
from ..overwriting import require_not_an_input
from ..progress import with_progress


def run(args: Namespace, console: Console) -> None:
    """Report the diagnostics of all the files."""
    # The array is printed even if a file is refused, so this cannot wait until each is opened.
    require_not_an_input(None, [sys.stdin or "" if file == "-" else file for file in args.files])
    diagnostics = _diagnostics_of_files(args, console)
    if args.format == "text":
        console.report(diagnostics)
        return
    # We print the array a piece at a time, so that it is never held in memory.
    has_begun = False
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            console.fail()
        console.make_way_for_output()
        print("," if has_begun else "[")
        print(json.dumps(diagnostic_as_json(diagnostic)), end="")
        has_begun = True
    console.make_way_for_output()
    print("\n]" if has_begun else "[\n]")


def _diagnostics_of_files(args: Namespace, console: Console) -> Iterator[Diagnostic]:
    for done, file in enumerate(args.files):
        files_done = f"{done:,} of {len(args.files):,} files, " if len(args.files) > 1 else ""
        with console.reporting(), cursor_of(file, args) as cursor:
            try:
                readings = as_asked(records_or_games(cursor, args), args)
                for reading in with_progress(readings, cursor, console, files_done):
                    yield from reading.diagnostics
            except FormatError as error:
                yield from error.diagnostics
