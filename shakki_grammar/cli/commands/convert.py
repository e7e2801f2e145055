"""`shakki convert`: a file's positions one at a time, going on past the bad ones."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice

from ...convert.files import read
from ...convert.format import Format, Options
from ...convert.position import Details
from ...convert.reading import unwritable
from ...convert.registry import format_named
from ...diagnostics import UnwritableError
from ...reader.reading import Reading
from ...translation import translate
from ..console import Console, UsageError, standard_output
from ..inputs import as_asked, cursor_of, format_of, grammars
from ..progress import with_progress


def run(args: Namespace, console: Console) -> None:
    """Print the converted file."""
    write = standard_output()
    with cursor_of(args.file, args) as cursor:
        source = format_of(cursor, args)
        options = Options(_details(args, source, console), console.note, grammars(args), args.at)
        readings = as_asked(read(cursor, source, options), args)
        readings = with_progress(readings, cursor, console)
        for text in _converted(readings, args.to, options, console):
            console.make_way_for_output()
            write(f"{text}\n".encode())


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


def _converted(
    readings: Iterable[Reading], target: str, options: Options, console: Console
) -> Iterator[str]:
    """Yield each sound position as text in the format `target`.

    If the format holds one position and there are more, this raises `UnwritableError`.
    """
    format = format_named(target)
    texts = _texts(readings, format, options, console)
    if not format.holds_one:
        return format.document(texts)
    first_two = list(islice(texts, 2))
    if len(first_two) > 1:
        raise UnwritableError(f"an {target.upper()} holds one position, and the input has more")
    return iter(first_two)


def _texts(
    readings: Iterable[Reading], format: Format, options: Options, console: Console
) -> Iterator[str]:
    # A user's own grammar comes first, so what we write in its dialect is in its syntax.
    grammars = (each for each in options.grammars if each.dialect == format.dialect)
    grammar = next(grammars, None)
    for reading in readings:
        console.report(reading.diagnostics)
        if reading.game is None:
            continue
        try:
            game = translate(reading.game, grammar, options.on_loss) if grammar else reading.game
            yield format.write(game, options.on_loss)
        except UnwritableError as error:
            console.report(unwritable(reading.source, error))
