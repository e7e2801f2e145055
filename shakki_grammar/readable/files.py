"""Reads the games of a readable file. Each becomes a record, which the usual checker then checks.

We remember which line each part of the record came from, to move the checker's diagnostics there.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ..combinators import run
from ..diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Source,
    Span,
    capped,
    errors_in,
    quoted,
    too_large,
)
from ..extension import long_values
from ..extension.grammars import Grammar, grammars_with, require_grammar
from ..extension.players import new_player, player_chunk, with_name_and_pieces
from ..frames import MAX_DATA, MAX_NAME, TAG_WIDTH
from ..game import Game, game_of
from ..pieces import PIECES, Color, Piece, Square
from ..plus_chunks import (
    EPOCH,
    FULL_NAME,
    GIVEN_DATE,
    PLUS_TYPES,
    STATE,
    GivenDate,
    is_full_name_of,
    known_types,
    named_player_chunks,
)
from ..reader import Reading, game_or_raise
from ..reader.headers import GAP
from ..streams import Cursor, InputStream, lines_of
from ..syntax import MAX_RECORD, UNKNOWN, ChessFile, Chunk, Date, is_player
from ..translation import translate
from .grammar import document, first_line
from .sections import MAX_SHOWN, Contents, Unit, read_contents
from .words import is_tidy, normalize, tidy_name

_SEP = r"\s*([./-])\s*"
# A year of fewer digits could be in any century.
_YEAR_FIRST = re.compile(f"([0-9]{{4}}){_SEP}([0-9]{{1,2}}){_SEP}([0-9]{{1,2}})")
_YEAR_LAST = re.compile(f"([0-9]{{1,2}}){_SEP}([0-9]{{1,2}}){_SEP}([0-9]{{4}})")


def read_games(
    cursor: Cursor, grammars: Sequence[Grammar], original: Game | None = None
) -> Iterator[Reading]:
    """Read each game of a file. Each starts with its own first line.

    If the file is an edit of an `original`, its players keep what the format does not show of them.
    """
    for source in _split_games(cursor):
        yield _read_game(source, grammars, original, as_in_the_course=False)


def read_one_game(
    cursor: Cursor, strict: bool, grammar: Grammar | None, *, as_in_the_course: bool = False
) -> Game:
    """Read the only game of a file, or raise `CorruptedChessFileError`."""
    if grammar is not None:
        require_grammar(grammar)
    # A computed chunk is true only of the record in the file's own dialect, so we read that first.
    grammars = [grammar] if grammar and not grammar.computed_types else grammars_with(grammar)
    sources = _split_games(cursor)
    source = next(sources, Source("", cursor.name))
    reading = _read_game(source, grammars, None, as_in_the_course)
    game = game_or_raise(reading, strict)
    if grammar and game.tree.dialect != grammar.dialect:
        game = replace(translate(game, grammar), warnings=game.warnings)
    # Whoever got only the first game and saved it again would erase the others.
    second = next(sources, None)
    if second:
        help = "read a file of many games with convert.iter_games"
        error = Diagnostic("trailing-data", "a second game follows", Span(0, 1), help=help)
        raise CorruptedChessFileError(second.locate([error]))
    return game


def load_as_in_the_course(stream: InputStream, grammar: Grammar | None = None) -> Game:
    """Read the only game of a stream by the course's rules, in which no title is an error."""
    return read_one_game(Cursor(stream), False, grammar, as_in_the_course=True)


def _split_games(cursor: Cursor) -> Iterator[Source]:
    """Yield the text of each game. Only the first line of the next game shows its end."""
    lines: list[Source] = []
    length = 0
    has_text = False
    try:
        for line in lines_of(cursor, MAX_RECORD):
            content = line.text.lstrip(GAP).lstrip()
            if has_text and _starts_a_game(content):
                yield Source.joined(*lines)
                lines, length = [], 0
            has_text |= content != ""
            lines.append(line)
            length += len(line.text)
            if length > MAX_RECORD:
                raise FormatError(Source.joined(*lines).locate([too_large("record", MAX_RECORD)]))
    except FormatError as error:
        raise CorruptedChessFileError(error.diagnostics) from error.__cause__
    if lines:
        yield Source.joined(*lines)


def _starts_a_game(line: str) -> bool:
    # "Chess club save file" is a comment. A first line has capitals or a version number.
    stands_out = line[:2].isupper() or any(map(str.isdigit, line))
    return stands_out and first_line(line, 0).status


def _read_game(
    source: Source, grammars: Sequence[Grammar], original: Game | None, as_in_the_course: bool
) -> Reading:
    """Read one game, with the grammar of its language's dialect, or else the first."""
    bad_byte = source.bad_byte()
    if bad_byte:
        return Reading(source, source.locate([bad_byte]))
    try:
        parsed = run(document, source.text)
    except FormatError as error:
        return Reading(source, source.locate(error.diagnostics))

    own = [grammar for grammar in grammars if grammar.dialect == parsed.first_line.language.dialect]
    grammar = (own or grammars)[0]
    contents = read_contents(parsed, grammar.dialect, as_in_the_course=as_in_the_course)
    version_span = parsed.first_line.version.span
    tree = None
    with contents.blaming(version_span):
        tree = _checked_tree(contents, version_span, grammar, original)

    diagnostics = source.locate(capped(contents.diagnostics))
    if tree is None or errors_in(diagnostics):
        return Reading(source, diagnostics, grammar=grammar)
    return Reading(source, diagnostics, game_of(tree, diagnostics, grammar), grammar)


def _checked_tree(
    contents: Contents, version_span: Span, grammar: Grammar, original: Game | None
) -> ChessFile:
    date, date_span = _read_date(contents)
    players = [
        _read_player(color, contents, grammar, original) for color in contents.language.colors
    ]
    units = [*contents.comments, *contents.kept_units(), *players, *contents.others]
    _report_unused_tags(contents)
    if contents.order:
        units = _put_in_order(units, *contents.order, contents)
    if original:
        _report_newly_joined(units, grammar, original, contents)

    chunks = [chunk for unit in units for chunk in unit.chunks]
    text = grammar.assemble(contents.version, date, chunks).source
    # The data of the other chunks is still raw, and only the grammar knows what each tag means.
    tree = grammar.record.parse(text)
    diagnostics = grammar.apply_rules(tree)
    is_stale = any(each.code == "stale-chunk" for each in diagnostics)
    if grammar.computed_types and (original or not is_stale):
        # This adds those that are missing. In an edit of the original, it also updates the others.
        tree = grammar.with_computed_chunks(tree)
        diagnostics = grammar.apply_rules(tree)
    if not diagnostics:
        return tree

    origins = {0: date_span or version_span}
    spans = [unit.span for unit in units for _ in unit.chunks]
    for chunk, span in zip(tree.chunks, spans, strict=False):
        origins[chunk.span.start] = span
        if is_player(chunk):
            lines = contents.pieces.get(chunk.value.color, [])
            pieces = grammar.spelling.piece_spans(chunk)
            for piece, (_, _, line) in zip(pieces, lines, strict=False):
                origins[piece.start] = line
    contents.diagnostics += _move_to_origins(diagnostics, origins)
    return tree


def _move_to_origins(diagnostics: list[Diagnostic], origins: dict[int, Span]) -> list[Diagnostic]:
    """Move diagnostics from the record to the lines that its parts came from."""
    starts = sorted(origins)

    def origin(span: Span) -> Span:
        return origins[starts[bisect_right(starts, span.start) - 1]]

    moved = []
    for each in diagnostics:
        related = tuple(replace(place, span=origin(place.span)) for place in each.related)
        help = "the date is day.month.year" if each.code.endswith("-date") else each.help
        if each.code == "stale-chunk":
            help = "if you have edited the file, delete this line, and the value is computed again"
        moved.append(replace(each, span=origin(each.span), related=related, help=help))
    return moved


def _put_in_order(
    units: list[Unit], labels: list[str], span: Span, contents: Contents
) -> list[Unit]:
    """Arrange units as the labels say. One with no label left goes with the last of its kind."""
    waiting: defaultdict[str, deque[Unit]] = defaultdict(deque)
    for unit in units:
        waiting[_key(unit.label)].append(unit)
    unknown = [label for label in labels if _key(label) not in waiting]
    if unknown:
        message = f"the game has no {quoted(unknown[0][:MAX_SHOWN])} to put in order"
        contents.report("unused-line", message, span, severity="note")

    keys = [_key(label) for label in labels]
    last_of = {key: index for index, key in enumerate(keys)}

    arranged: list[Unit] = []
    for index, key in enumerate(keys):
        if index == last_of[key]:
            arranged += waiting.pop(key, ())
        elif waiting[key]:
            arranged.append(waiting[key].popleft())
    return arranged + [unit for unit in units if _key(unit.label) not in last_of]


def _key(label: str) -> str:
    # Letter case counts in a tag, and the format's own words are all longer than a tag.
    return label if len(label) <= TAG_WIDTH else normalize(label)


def _report_unused_tags(contents: Contents) -> None:
    """Report each line of our own section that does not do what it seems to say."""
    states = [unit for unit in contents.others if unit.label == STATE.tag]
    for unit in states[1:]:
        message = f"only the first {STATE.tag} is used"
        contents.report("unused-line", message, unit.span, severity="note")
    for unit in contents.others:
        meant = unit.label.upper()
        if meant in PLUS_TYPES and meant != unit.label:
            message = f"{quoted(unit.label)} is an unknown tag; did you mean {meant}?"
            contents.report("unused-line", message, unit.span, severity="note")


def _report_newly_joined(
    units: list[Unit], grammar: Grammar, original: Game, contents: Contents
) -> None:
    """Report each edited line of an unknown tag that would join the next, if the tag is long."""
    known = known_types(grammar)
    for unit, following in pairwise(units):
        last, tag = unit.chunks[-1], following.chunks[0].tag
        if tag not in known and long_values.goes_on(last, tag) and last not in original.tree.chunks:
            message = f"a line of exactly {MAX_DATA} characters may join the next of its tag"
            help = "give --grammar, so that we know whether the tag's values are long"
            contents.report("unwritable", message, unit.span, help)


def _read_date(contents: Contents) -> tuple[Date, Span | None]:
    """The course never looks at the date, so a missing or odd one does not cost the game."""
    entry = contents.metadata.get(contents.language.date)
    if entry is None or not entry.value.text:
        return EPOCH, None
    text, span = entry.value.text, entry.value.span
    date = _parse_date(text)
    if date is None:
        message = f"{quoted(text[:MAX_SHOWN])} is not a date in a known form"
        help = "write it like 24.12.2003, with the whole year; any other can be kept only as text"
        contents.report("bad-date", message, span, help, "warning")
        data = GIVEN_DATE.data_of(GivenDate(EPOCH, text))
        chunks = long_values.split(GIVEN_DATE.tag, data, UNKNOWN)
        contents.others.append(Unit(GIVEN_DATE.tag, chunks, span))
    return date or EPOCH, span


def _parse_date(text: str) -> Date | None:
    """Read 24.12.2003, 2003-12-24 or the like. The day need not be in the calendar."""
    year_first = _YEAR_FIRST.fullmatch(text)
    if year_first:
        year, month, day = map(int, year_first.group(1, 3, 5))
        return _in_range(day, month, year)
    year_last = _YEAR_LAST.fullmatch(text)
    if year_last is None:
        return None
    day, month, year = map(int, year_last.group(1, 3, 5))
    if year_last.group(2, 4) == (".", "."):
        return _in_range(day, month, year)
    # With slashes or hyphens some people put the month first, so 5/7/2001 may be in May.
    meanings = {_in_range(day, month, year), _in_range(month, day, year)} - {None}
    return meanings.pop() if len(meanings) == 1 else None


def _in_range(day: int, month: int, year: int) -> Date | None:
    return Date(day, month, year) if 1 <= day <= 31 and 1 <= month <= 12 else None


def _read_player(color: Color, contents: Contents, grammar: Grammar, original: Game | None) -> Unit:
    name = _read_name(color, contents)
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
    has_full_name = any(chunk.tag == FULL_NAME.tag for chunk in chunks)
    _report_other_names(color, name, has_full_name, contents)
    # If the player cannot be written, another stands in so that the rest is still checked.
    return Unit(label, chunks or [old or chunk_with("?", ())], span)


def _read_name(color: Color, contents: Contents) -> str:
    language = contents.language
    key = language.colors[color]
    entry = contents.metadata.get(key)
    if entry and entry.value.text:
        exact = contents.exact_names.get(color)
        # The exact name counts only while nobody has changed the one that is shown.
        if exact and tidy_name(exact.text) == entry.value.text:
            return exact.text
        return entry.value.text
    if entry:
        contents.report("bad-name", f"the {color.value} player's name is empty", entry.key.span)
    elif language.metadata in contents.titles:
        message = f"the {color.value} player has no name"
        span = contents.titles[language.metadata]
        contents.report("missing-player", message, span, f"add a line such as {key} : Aino")
    return "?"


def _report_other_names(color: Color, name: str, has_full_name: bool, contents: Contents) -> None:
    """Report the lines of our own section that name a player otherwise than the metadata."""
    metadata = contents.language.metadata
    unused = f"this name is not used, since #{metadata} has {quoted(name[:MAX_SHOWN])}"
    exact = contents.exact_names.get(color)
    if exact and exact.text != name:
        # We write such a line only for an odd name, and a new name in the metadata replaces it.
        # Any other was typed by the user, and the record has no place for both names.
        if is_tidy(exact.text):
            contents.report("unused-line", unused, exact.span, "remove one of the two names")
        else:
            contents.report("unused-line", unused, exact.span, severity="note")

    lines = [unit for unit in contents.others if is_full_name_of(color, unit.chunks[0])]
    # The data of each line starts with the letter of the side.
    full_name = "".join(unit.chunks[0].data[1:] for unit in lines)
    for unit in lines:
        if has_full_name:
            # All +NM chunks of one side are joined, so another one would garble the name.
            message = f"the {color.value} player has a full name in #{metadata} already"
            contents.report(
                "bad-name", message, unit.span, "remove this line, or shorten that name"
            )
        if full_name[:MAX_NAME] != name:
            contents.report("unused-line", unused, unit.span, severity="note")
