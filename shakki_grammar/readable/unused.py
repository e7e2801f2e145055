"""Reports each line of our own section that does not do what it seems to say."""

from collections.abc import Iterator, Mapping, Sequence

from ..diagnostics import Diagnostic, Span, quoted
from ..pieces import Color
from ..plus_chunks import PLUS_TYPES, STATE
from ..syntax import MAX_NAME
from .layout import Unit, is_tidy, unknown_labels
from .sections import Contents


def unused_lines(
    contents: Contents, names: Mapping[Color, str], units: Sequence[Unit]
) -> Iterator[Diagnostic]:
    """Yield the diagnostics for a game whose players got these names, and that has these units."""
    for color, name in names.items():
        yield from _unused_names(color, name, contents)

    states = [span for unit, span in contents.others if unit.label == STATE.tag]
    for span in states[1:]:
        yield _note(f"only the first {STATE.tag} is used", span)

    for unit, span in contents.others:
        meant = unit.label.upper()
        if meant in PLUS_TYPES and meant != unit.label:
            yield _note(f"{quoted(unit.label)} is an unknown tag; did you mean {meant}?", span)

    if contents.order:
        labels, span = contents.order
        for label in unknown_labels(units, labels)[:1]:
            yield _note(f"the game has no {quoted(label[:40])} to put in order", span)


def _unused_names(color: Color, name: str, contents: Contents) -> Iterator[Diagnostic]:
    metadata = contents.language.metadata
    message = f"this name is not used, since #{metadata} has {quoted(name[:40])}"
    if color in contents.exact_names:
        exact, span = contents.exact_names[color]
        # We write such a line only for an odd name, and a new name in the metadata replaces it.
        # Any other was typed by the user, and the record has no place for both names.
        if exact != name and is_tidy(exact):
            yield Diagnostic("unused-line", message, span, help="remove one of the two names")
        elif exact != name:
            yield _note(message, span)

    lines = contents.full_name_lines(color)
    # The data of each line starts with the letter of the side.
    full_name = "".join(unit.chunks[0].data[1:] for unit, _ in lines)
    if full_name[:MAX_NAME] != name:
        yield from (_note(message, span) for _, span in lines)


def _note(message: str, span: Span) -> Diagnostic:
    return Diagnostic("unused-line", message, span, "note")
