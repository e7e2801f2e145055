"""`shakki convert`: a file's positions one at a time, going on past the bad ones."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...convert.detecting import OUTPUT_SUFFIXES
from ...convert.files import error_reading, read
from ...convert.format import Details, Format, Options
from ...convert.registry import WRITTEN, format_named
from ...diagnostics import CorruptedChessFileError, UnwritableError
from ...extension.grammars import SHAKKI, Grammar
from ...reader import Reading
from ...translation import translate
from ..console import Console, UsageError, standard_output
from ..doubts import watchful, with_error
from ..inputs import as_asked, cursor_of, format_of, grammars, with_progress


def run(args: Namespace, console: Console) -> None:
    """Print the converted file."""
    name = args.to or _format_by_extension(args.output, grammars(args))
    target, grammar = _target_named(name, grammars(args))
    write = standard_output()
    with cursor_of(args.file, args) as cursor:
        source = format_of(cursor, args)
        watching = watchful(grammars(args), has_counts=format_named(source).dialect is not None)
        # A position becomes a game of the user's grammar only for a format that holds its chunks.
        new_games = grammar or (grammars(args)[0] if name in ("json", "readable") else SHAKKI)
        details = _details(args, source, console)
        options = Options(details, console.note, watching, args.at, new_games)
        readings = as_asked(read(cursor, source, options), args)
        readings = with_progress(readings, cursor, console)
        without_our_rules = dict(zip(watching, grammars(args), strict=True))
        texts = _texts(readings, target, grammar, without_our_rules, console)
        for text in target.document(texts):
            console.make_way_for_output()
            write(f"{text}\n".encode())


def _target_named(name: str, grammars: Sequence[Grammar]) -> tuple[Format, Grammar | None]:
    """Return the format of a name, and its grammar if it is a dialect of records."""
    for grammar in grammars:
        if grammar.dialect.magic.lower() == name:
            return format_named("shakki"), grammar
    if name not in WRITTEN:
        raise UsageError(f"there is no format {name!r}; choose from {_choices(grammars)}")
    return format_named(name), None


def _choices(grammars: Sequence[Grammar]) -> str:
    return ", ".join(dict.fromkeys([*WRITTEN, grammars[0].dialect.magic.lower()]))


def _format_by_extension(output: str | None, grammars: Sequence[Grammar]) -> str:
    choices = _choices(grammars)
    if output is None:
        raise UsageError(f"name the format with --to ({choices}), or give a file as in -o out.fen")
    _, suffix = os.path.splitext(output)
    own_name = grammars[0].dialect.magic.lower()
    names = {f".{own_name}": own_name, **OUTPUT_SUFFIXES}
    if suffix.lower() not in names:
        raise UsageError(f"the name {output} does not tell the format; add --to ({choices})")
    return names[suffix.lower()]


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
    grammar: Grammar | None,
    without_our_rules: Mapping[Grammar, Grammar],
    console: Console,
) -> Iterator[str]:
    """Yield each valid position as text. A format of records is written in `grammar`."""
    for reading in readings:
        game = reading.game
        if game is None:
            console.report(reading.diagnostics)
            continue
        if game._grammar and game._grammar in without_our_rules:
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
