"""Turns one game of the readable format into a record, and lets SHAKKI's own checker judge it.

We remember which line each part of the record came from, to move the checker's diagnostics there.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, Source, Span, errors_in, quoted
from ..diagnostics.model import capped
from ..extension import long_values
from ..extension.grammars import Grammar, faults_of, spelling_of
from ..extension.players import new_player, player_chunk, with_name_and_pieces
from ..frames import MAX_DATA
from ..game import Game, game_of
from ..origin import Origin
from ..pieces import PIECES, Color, Piece, Square
from ..plus_chunks import EPOCH, FULL_NAME, GIVEN_DATE, GivenDate, known_types, named_player_chunks
from ..reader.reading import Reading
from ..syntax import UNKNOWN, ChessFile, Chunk, Date, is_player
from ..writer import assemble
from .dates import date_of
from .grammar import Text, document
from .layout import Unit, in_order, tidied
from .sections import Contents, contents_of
from .unused import unused_lines


def read_game(
    source: Source,
    grammars: Sequence[Grammar],
    original: Game | None = None,
    *,
    as_in_the_course: bool = False,
) -> Reading:
    """Read one game, with the grammar of its language's dialect, or else the first."""
    bad_byte = source.bad_byte()
    if bad_byte:
        return Reading(source, source.locate([bad_byte]))
    result = document(source.text, 0)
    if not result.status:
        return Reading(source, source.locate([diagnostic_of(result, source.text, "bad-line")]))

    first_line = result.value.first_line
    own = [grammar for grammar in grammars if grammar.dialect == first_line.language.dialect]
    grammar = (own or grammars)[0]
    contents = contents_of(result.value, grammar.dialect, as_in_the_course=as_in_the_course)
    tree = None
    with contents.blaming(first_line.version.span):
        tree = _checked_tree(contents, first_line.version, grammar, original)

    diagnostics = source.locate(capped(contents.faults))
    if tree is None or errors_in(diagnostics):
        return Reading(source, diagnostics, grammar=grammar)
    return Reading(source, diagnostics, game_of(tree, diagnostics, Origin(grammar)), grammar)


def _checked_tree(
    contents: Contents, version: Text, grammar: Grammar, original: Game | None
) -> ChessFile:
    date, date_span = _date(contents)
    names = {color: _name(color, contents) for color in contents.language.colors}
    players = [_player(color, name, contents, grammar, original) for color, name in names.items()]
    placed = [*contents.comments, *contents.kept_units(), *players, *contents.others]
    span_of = {id(unit): span for unit, span in placed}
    labels = contents.order[0] if contents.order else []
    units = in_order([unit for unit, _ in placed], labels)
    contents.faults += unused_lines(contents, names, units)
    if original:
        for unit in _newly_joined(units, grammar, original):
            message = f"a line of exactly {MAX_DATA} characters may join the next of its tag"
            help = "give --grammar, so that we know whether the tag's values are long"
            contents.report("unwritable", message, span_of[id(unit)], help)
    chunks = [chunk for unit in units for chunk in unit.chunks]
    text = assemble(grammar.dialect, contents.version, date, chunks).source
    # The data of the other chunks is still raw, and only the grammar knows what each tag means.
    tree = grammar.record.parse(text)

    faults = faults_of(tree, grammar)
    if not faults:
        return tree

    origins = {0: date_span or version.span}
    spans = [span_of[id(unit)] for unit in units for _ in unit.chunks]
    for chunk, span in zip(tree.chunks, spans, strict=True):
        origins[chunk.span.start] = span
        if is_player(chunk):
            lines = contents.pieces.get(chunk.value.color, [])
            pieces = spelling_of(grammar).piece_spans(chunk)
            for piece, (_, _, line) in zip(pieces, lines, strict=False):
                origins[piece.start] = line
    contents.faults += _moved(faults, origins)
    return tree


def _newly_joined(units: list[Unit], grammar: Grammar, original: Game) -> Iterator[Unit]:
    """Yield each edited line of an unknown tag that would go on in the next, if the tag is long."""
    known = known_types(grammar)
    for unit, following in pairwise(units):
        last, tag = unit.chunks[-1], following.chunks[0].tag
        if tag not in known and long_values.goes_on(last, tag) and last not in original.tree.chunks:
            yield unit


def _moved(faults: list[Diagnostic], origins: dict[int, Span]) -> list[Diagnostic]:
    """Move diagnostics from the record to the lines that its parts came from."""
    starts = sorted(origins)

    def origin(span: Span) -> Span:
        return origins[starts[bisect_right(starts, span.start) - 1]]

    moved = []
    for fault in faults:
        related = tuple(replace(place, span=origin(place.span)) for place in fault.related)
        help = "the date is day.month.year" if fault.code.endswith("-date") else fault.help
        moved.append(replace(fault, span=origin(fault.span), related=related, help=help))
    return moved


def _date(contents: Contents) -> tuple[Date, Span | None]:
    """The course never looks at the date, so a missing or odd one does not cost the game."""
    entry = contents.metadata.get(contents.language.date)
    if entry is None or not entry.value.text:
        return EPOCH, None
    text, span = entry.value.text, entry.value.span
    date = date_of(text)
    if date is None:
        message = f"{quoted(text[:40])} is not a date in a known form"
        help = "write it like 24.12.2003, with the whole year; any other can be kept only as text"
        contents.report("bad-date", message, span, help, "warning")
        data = GIVEN_DATE.write(GivenDate(EPOCH, text))
        chunks = long_values.split(GIVEN_DATE.tag, data, UNKNOWN)
        contents.others.append((Unit(GIVEN_DATE.tag, chunks), span))
    return date or EPOCH, span


def _player(
    color: Color, name: str, contents: Contents, grammar: Grammar, original: Game | None
) -> tuple[Unit, Span]:
    label = contents.language.colors[color]
    span = contents.titles.get(label, Span(0, 0))
    placements = [
        (square, PIECES[color][kind]) for kind, square, _ in contents.pieces.get(color, [])
    ]
    players = filter(is_player, original.tree.chunks if original else ())
    old = next((chunk for chunk in players if chunk.value.color is color), None)

    def chunk_with(name: str, placements: Sequence[tuple[Square, Piece]]) -> Chunk[object]:
        if old is None:
            return player_chunk(grammar, new_player(grammar, color, name, placements))
        player = with_name_and_pieces(old.value, name, placements)
        return old if player == old.value else player_chunk(grammar, player)

    chunks: list[Chunk[object]] = []
    with contents.blaming(span):
        chunks = named_player_chunks(color, name, partial(chunk_with, placements=placements))
    if any(chunk.tag == FULL_NAME.tag for chunk in chunks):
        _report_other_full_name(color, contents)
    # If the player cannot be written, another stands in so that the rest is still checked.
    return Unit(label, chunks or [old or chunk_with("?", ())]), span


def _name(color: Color, contents: Contents) -> str:
    language = contents.language
    key = language.colors[color]
    entry = contents.metadata.get(key)
    if entry and entry.value.text:
        exact, _ = contents.exact_names.get(color, (None, None))
        # The exact name counts only while nobody has changed the one that is shown.
        if exact is not None and tidied(exact) == entry.value.text:
            return exact
        return entry.value.text
    if entry:
        contents.report("bad-name", f"the {color.value} player's name is empty", entry.key.span)
    elif language.metadata in contents.titles:
        message = f"the {color.value} player has no name"
        span = contents.titles[language.metadata]
        contents.report("missing-player", message, span, f"add a line such as {key} : Aino")
    return "?"


def _report_other_full_name(color: Color, contents: Contents) -> None:
    """All +NM chunks of one side are joined, so another one would garble the name."""
    message = f"the {color.value} player has a full name in #{contents.language.metadata} already"
    for _, span in contents.full_name_lines(color):
        contents.report("bad-name", message, span, "remove this line, or shorten that name")
