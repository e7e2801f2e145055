"""`shakki convert`: converts a file's positions one at a time, and continues after a bad one."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...convert.detecting import OUTPUT_SUFFIXES
from ...convert.files import error_reading, read
from ...convert.format import Details, Format, Options
from ...convert.registry import OUTPUT_FORMATS, load_format
from ...diagnostics import CorruptedChessFileError, UnwritableError
from ...extension.grammars import SHAKKI, Grammar
from ...reader import Reading
from ...translation import translate
from ..console import Console, UsageError, standard_output
from ..extra_rules import add_extra_rules, promote_chunk_warning
from ..inputs import (
    apply_strict,
    choose_format,
    grammars,
    open_input,
    output_extension,
    with_progress,
)


def run(args: Namespace, console: Console) -> None:
    """Print the converted file."""
    name = args.to or _format_by_extension(args, grammars(args))
    target, grammar = _find_target(name, grammars(args))
    write = standard_output()
    with open_input(args.file, args) as cursor:
        source = choose_format(cursor, args)
        input_grammars = add_extra_rules(
            grammars(args), has_counts=load_format(source).dialect is not None
        )
        # Positions are built with the user's grammar only if the target format can store its
        # chunks.
        new_game_grammar = grammar or (
            grammars(args)[0] if name in ("json", "readable") else SHAKKI
        )
        details = _make_details(args, source, console)
        options = Options(details, console.note, input_grammars, args.at, new_game_grammar)
        readings = apply_strict(read(cursor, source, options), args)
        readings = with_progress(readings, cursor, console)
        original_grammars = dict(zip(input_grammars, grammars(args), strict=True))
        texts = _write_games(readings, target, grammar, original_grammars, console)
        for text in target.document(texts):
            console.prepare_for_output()
            write(f"{text}\n".encode())


def _find_target(name: str, grammars: Sequence[Grammar]) -> tuple[Format, Grammar | None]:
    """Return the format with this name, and its grammar if the name is a dialect of records."""
    for grammar in grammars:
        if grammar.dialect.magic.lower() == name:
            return load_format("shakki"), grammar
    if name not in OUTPUT_FORMATS:
        raise UsageError(f"there is no format {name!r}; choose from {_list_formats(grammars)}")
    return load_format(name), None


def _list_formats(grammars: Sequence[Grammar]) -> str:
    return ", ".join(dict.fromkeys([*OUTPUT_FORMATS, grammars[0].dialect.magic.lower()]))


def _format_by_extension(args: Namespace, grammars: Sequence[Grammar]) -> str:
    choices = _list_formats(grammars)
    if args.output is None:
        raise UsageError(f"choose a format with --to ({choices}), or pass a file, as in -o out.fen")
    extension = output_extension(args)
    own_name = grammars[0].dialect.magic.lower()
    names = {f".{own_name}": own_name, **OUTPUT_SUFFIXES}
    if extension not in names:
        raise UsageError(f"{args.output} has no known extension; add --to ({choices})")
    return names[extension]


def _make_details(args: Namespace, source: str, console: Console) -> Details:
    asked = {"white": args.white, "black": args.black, "date": args.date}
    given = {name: value for name, value in asked.items() if value is not None}
    if "" in given.values():
        raise UsageError("a name cannot be empty")
    if given and not load_format(source).takes_details:
        console.note(
            "--white, --black and --date are ignored, since the input has its own names and date"
        )
    if args.at != "end" and source != "pgn":
        console.note("--at is ignored, since the input has no moves")
    return Details(**given)


def _write_games(
    readings: Iterable[Reading],
    format: Format,
    grammar: Grammar | None,
    original_grammars: Mapping[Grammar, Grammar],
    console: Console,
) -> Iterator[str]:
    """Yield each valid position as text. If the format is a dialect, write it with `grammar`."""
    for reading in readings:
        game = reading.game
        if game is None:
            console.report(reading.diagnostics)
            continue
        if game._grammar and game._grammar in original_grammars:
            # The commands' extra rules have already run, and a writer would run them again.
            origin = original_grammars[game._grammar]
            game = replace(game, _grammar=origin)
        # We report after writing, since only then do we know whether a bad + chunk was needed.
        losses: list[str] = []
        try:
            if grammar:
                game = translate(game, grammar, losses.append)
            text = format.write(game, on_loss=losses.append)
        except CorruptedChessFileError as error:
            console.report(promote_chunk_warning(reading, error))
        except UnwritableError as error:
            console.report(reading.diagnostics + error_reading(reading.source, error).diagnostics)
        else:
            console.report(reading.diagnostics)
            for loss in losses:
                console.note(loss)
            yield text
