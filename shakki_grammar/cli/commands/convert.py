"""`shakki convert`: a file's positions one at a time, going on past the bad ones."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...convert.detecting import OUTPUT_SUFFIXES
from ...convert.files import error_reading, read
from ...convert.format import Details, Format, Options
from ...convert.registry import WRITTEN, format_named
from ...diagnostics import CorruptedChessFileError, UnwritableError
from ...extension.grammars import Grammar
from ...reader import Reading
from ...translation import translate
from ..console import Console, UsageError, standard_output
from ..doubts import watchful, with_error
from ..inputs import as_asked, cursor_of, format_of, grammars, with_progress


def run(args: Namespace, console: Console) -> None:
    """Print the converted file."""
    target = format_named(args.to or _format_by_extension(args.output))
    write = standard_output()
    with cursor_of(args.file, args) as cursor:
        source = format_of(cursor, args)
        watching = watchful(grammars(args), has_counts=format_named(source).dialect is not None)
        options = Options(_details(args, source, console), console.note, watching, args.at)
        readings = as_asked(read(cursor, source, options), args)
        readings = with_progress(readings, cursor, console)
        texts = _texts(readings, target, grammars(args), watching, console)
        for text in target.document(texts):
            console.make_way_for_output()
            write(f"{text}\n".encode())


def _format_by_extension(output: str | None) -> str:
    choices = ", ".join(WRITTEN)
    if output is None:
        raise UsageError(f"name the format with --to ({choices}), or give a file as in -o out.fen")
    _, suffix = os.path.splitext(output)
    if suffix.lower() not in OUTPUT_SUFFIXES:
        raise UsageError(f"the name {output} does not tell the format; add --to ({choices})")
    return OUTPUT_SUFFIXES[suffix.lower()]


def _details(args: Namespace, source: str, console: Console) -> Details:
    asked = {"white": args.white, "black": args.black, "date": args.date}
    given = {name: value for name, value in asked.items() if value is not None}
    if "" in given.values():
        raise UsageError("a name cannot be empty")
    if given and not format_named(source).takes_details:
        console.note("--white, --black and --date are not used, since the input has its own")
    if args.at != "end" and source != "pgn":
        console.note("--at is not used, since the input has no moves")
    return Details(**given)


def _texts(
    readings: Iterable[Reading],
    format: Format,
    grammars: Sequence[Grammar],
    watching: Sequence[Grammar],
    console: Console,
) -> Iterator[str]:
    """Yield each valid position as text. `watching` is `grammars` with the commands' rules."""
    # A user's own grammar comes first, so what we write in its dialect is in its syntax.
    grammar = next((each for each in grammars if each.dialect == format.dialect), None)
    without_our_rules = dict(zip(watching, grammars, strict=True))
    for reading in readings:
        game = reading.game
        if game is None:
            console.report(reading.diagnostics)
            continue
        if game._grammar in without_our_rules:
            # Those rules have had their say, and a writer would run them again.
            origin = without_our_rules[game._grammar]
            game = replace(game, _grammar=origin)
        # We report after writing, since only then do we know whether a bad + chunk was needed.
        losses: list[str] = []
        try:
            if grammar:
                game = translate(game, grammar, losses.append)
            text = format.write(game, on_loss=losses.append)
        except CorruptedChessFileError as error:
            console.report(with_error(reading, error))
        except UnwritableError as error:
            console.report(reading.diagnostics + error_reading(reading.source, error).diagnostics)
        else:
            console.report(reading.diagnostics)
            for loss in losses:
                console.note(loss)
            yield text
