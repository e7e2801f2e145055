"""Converts the positions of a whole file one at a time, and goes on past the bad ones."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ..diagnostics import Diagnostic, UnwritableError
from ..reader.reading import Reading
from ..translation import translate
from .format import Options
from .reading import unwritable
from .registry import FORMATS, WRITERS

Report = Callable[[Iterable[Diagnostic]], object]


def converted(
    readings: Iterable[Reading], target: str, options: Options, report: Report
) -> Iterator[str]:
    """Yield each sound position as text in the format `target`. `report` gets every diagnostic.

    If the format holds one position and there are more, this raises `UnwritableError`.
    """
    texts = _texts(readings, target, options, report)
    if not FORMATS[target].holds_one:
        return FORMATS[target].document(texts)
    first_two = list(islice(texts, 2))
    if len(first_two) > 1:
        raise UnwritableError(f"an {target.upper()} holds one position, and the input has more")
    return iter(first_two)


def _texts(
    readings: Iterable[Reading], target: str, options: Options, report: Report
) -> Iterator[str]:
    write = WRITERS[target]
    # A user's own grammar comes first, so what we write in its dialect is in its syntax.
    grammars = (each for each in options.grammars if each.dialect == FORMATS[target].dialect)
    grammar = next(grammars, None)
    for reading in readings:
        report(reading.diagnostics)
        if reading.game is None:
            continue
        try:
            game = translate(reading.game, grammar, options.on_loss) if grammar else reading.game
            yield write(game, options.on_loss)
        except UnwritableError as error:
            report(unwritable(reading.source, error))
