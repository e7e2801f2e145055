"""Reads the games of a readable file. Each becomes a record, which the usual checker then checks.

We remember which line each part of the record came from, so that the checker's diagnostics can be
reported at that line.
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
    limit_diagnostics,
    quoted,
    select_errors,
    too_large,
)
from ..extension import long_values
from ..extension.grammars import Grammar, list_candidate_grammars, require_grammar
from ..extension.players import new_player, player_chunk, with_name_and_pieces
from ..frames import MAX_DATA, MAX_NAME, TAG_WIDTH
from ..game import Game, game_from_tree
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
from ..streams import Cursor, InputStream, iter_lines
from ..syntax import MAX_RECORD, UNKNOWN, ChessFile, Chunk, Date, is_player
from ..translation import translate
from .grammar import document, first_line
from .sections import MAX_SHOWN, Contents, Unit, read_contents
from .words import is_plain_text, normalize, simplify_name

_SEP = r"\s*([./-])\s*"
# The year must have four digits, because a shorter one could be in any century.
_YEAR_FIRST = re.compile(f"([0-9]{{4}}){_SEP}([0-9]{{1,2}}){_SEP}([0-9]{{1,2}})")
_YEAR_LAST = re.compile(f"([0-9]{{1,2}}){_SEP}([0-9]{{1,2}}){_SEP}([0-9]{{4}})")


def read_games(
    cursor: Cursor, grammars: Sequence[Grammar], original: Game | None = None
) -> Iterator[Reading]:
    """Read each game of a file. Each starts with its own first line.

    If the file is an edited copy of the game `original`, the players keep any data from `original`
    that this format cannot show.
    """
    for source in _split_games(cursor):
        yield _read_game(source, grammars, original, use_course_rules=False)


def read_one_game(
    cursor: Cursor, strict: bool, grammar: Grammar | None, *, use_course_rules: bool = False
) -> Game:
    """Read the only game of a file, or raise `CorruptedChessFileError`."""
    if grammar is not None:
        require_grammar(grammar)
    # A computed chunk matches only the record in the file's own dialect. So we read the game in
    # that dialect first, and translate it afterwards.
    grammars = (
        [grammar] if grammar and not grammar.computed_types else list_candidate_grammars(grammar)
    )
    sources = _split_games(cursor)
    source = next(sources, Source("", cursor.name))
    reading = _read_game(source, grammars, None, use_course_rules)
    game = game_or_raise(reading, strict)
    if grammar and game.tree.dialect != grammar.dialect:
        game = replace(translate(game, grammar), warnings=game.warnings)
    # A second game is an error. A caller that loaded and saved only the first would erase the rest.
    second = next(sources, None)
    if second:
        help = "use convert.iter_games to read several games"
        error = Diagnostic("trailing-data", "a second game follows", Span(0, 1), help=help)
        raise CorruptedChessFileError(second.locate([error]))
    return game


def load_by_course_rules(stream: InputStream, grammar: Grammar | None = None) -> Game:
    """Read the only game of a stream by the course's rules, which allow any section title."""
    return read_one_game(Cursor(stream), False, grammar, use_course_rules=True)


def _split_games(cursor: Cursor) -> Iterator[Source]:
    """Yield the text of each game. A game ends only where the next game's first line starts."""
    lines: list[Source] = []
    length = 0
    has_text = False
    try:
        for line in iter_lines(cursor, MAX_RECORD):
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
    # "Chess club save file" is a comment. A real first line starts in capitals or has a version.
    looks_like_a_first_line = line[:2].isupper() or any(map(str.isdigit, line))
    return looks_like_a_first_line and first_line(line, 0).status


def _read_game(
    source: Source, grammars: Sequence[Grammar], original: Game | None, use_course_rules: bool
) -> Reading:
    """Read one game with the grammar for its language, or else with the first grammar."""
    bad_byte = source.bad_byte()
    if bad_byte:
        return Reading(source, source.locate([bad_byte]))
    try:
        parsed = run(document, source.text)
    except FormatError as error:
        return Reading(source, source.locate(error.diagnostics))

    matching = [
        grammar for grammar in grammars if grammar.dialect == parsed.first_line.language.dialect
    ]
    grammar = (matching or grammars)[0]
    contents = read_contents(parsed, grammar.dialect, use_course_rules=use_course_rules)
    version_span = parsed.first_line.version.span
    tree = None
    with contents.reporting_errors_at(version_span):
        tree = _checked_tree(contents, version_span, grammar, original)

    diagnostics = source.locate(limit_diagnostics(contents.diagnostics))
    if tree is None or select_errors(diagnostics):
        return Reading(source, diagnostics, grammar=grammar)
    return Reading(source, diagnostics, game_from_tree(tree, diagnostics, grammar), grammar)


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
        units = _sort_units(units, *contents.order, contents)
    if original:
        _report_newly_joined(units, grammar, original, contents)

    chunks = [chunk for unit in units for chunk in unit.chunks]
    text = grammar.assemble(contents.version, date, chunks).source
    # The data of the other chunks is still raw, and only the grammar knows what each tag means.
    tree = grammar.record.parse(text)
    diagnostics = grammar.apply_rules(tree)
    is_stale = any(each.code == "stale-chunk" for each in diagnostics)
    if grammar.computed_types and (original or not is_stale):
        # This adds the missing computed chunks. When `original` is edited, it also updates the
        # others.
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


def _sort_units(units: list[Unit], labels: list[str], span: Span, contents: Contents) -> list[Unit]:
    """Sort the units by the labels of the Order line.

    If there are more units than labels of one kind, the extra units go at the last such label.
    Units whose label is not listed go at the end.
    """
    waiting: defaultdict[str, deque[Unit]] = defaultdict(deque)
    for unit in units:
        waiting[_normalize_label(unit.label)].append(unit)
    unknown = [label for label in labels if _normalize_label(label) not in waiting]
    if unknown:
        message = f"the game has no {quoted(unknown[0][:MAX_SHOWN])} to put in order"
        contents.report("unused-line", message, span, severity="note")

    keys = [_normalize_label(label) for label in labels]
    last_of = {key: index for index, key in enumerate(keys)}

    arranged: list[Unit] = []
    for index, key in enumerate(keys):
        if index == last_of[key]:
            arranged += waiting.pop(key, ())
        elif waiting[key]:
            arranged.append(waiting[key].popleft())
    return arranged + [unit for unit in units if _normalize_label(unit.label) not in last_of]


def _normalize_label(label: str) -> str:
    # Tags are case-sensitive, but the format's keywords are not. Every keyword is longer than a
    # tag.
    return label if len(label) <= TAG_WIDTH else normalize(label)


def _report_unused_tags(contents: Contents) -> None:
    """Report each line under #Other chunks that does not have the effect that it seems to have."""
    states = [unit for unit in contents.others if unit.label == STATE.tag]
    for unit in states[1:]:
        message = f"only the first {STATE.tag} is used"
        contents.report("unused-line", message, unit.span, severity="note")
    for unit in contents.others:
        intended = unit.label.upper()
        if intended in PLUS_TYPES and intended != unit.label:
            message = f"{quoted(unit.label)} is an unknown tag; did you mean {intended}?"
            contents.report("unused-line", message, unit.span, severity="note")


def _report_newly_joined(
    units: list[Unit], grammar: Grammar, original: Game, contents: Contents
) -> None:
    """Report each edited line of an unknown tag that would join the next one if the tag is long."""
    known = known_types(grammar)
    for unit, following in pairwise(units):
        last, tag = unit.chunks[-1], following.chunks[0].tag
        if (
            tag not in known
            and long_values.is_continued_by(last, tag)
            and last not in original.tree.chunks
        ):
            message = f"a line of exactly {MAX_DATA} characters may join the next line with its tag"
            help = "pass --grammar, which says whether this tag has long values"
            contents.report("unwritable", message, unit.span, help)


def _read_date(contents: Contents) -> tuple[Date, Span | None]:
    """Return the date and its span.

    A missing or unreadable date is not an error, because the course never looks at the date.
    """
    entry = contents.metadata.get(contents.language.date)
    if entry is None or not entry.value.text:
        return EPOCH, None
    text, span = entry.value.text, entry.value.span
    date = _parse_date(text)
    if date is None:
        message = f"{quoted(text[:MAX_SHOWN])} is not a date in a known form"
        help = "write it like 24.12.2003, with a four-digit year; other forms are kept only as text"
        contents.report("bad-date", message, span, help, "warning")
        data = GIVEN_DATE.write_data(GivenDate(EPOCH, text))
        chunks = long_values.split(GIVEN_DATE.tag, data, UNKNOWN)
        contents.others.append(Unit(GIVEN_DATE.tag, chunks, span))
    return date or EPOCH, span


def _parse_date(text: str) -> Date | None:
    """Parse a date such as 24.12.2003 or 2003-12-24. The day need not exist in that month."""
    year_first = _YEAR_FIRST.fullmatch(text)
    if year_first:
        year, month, day = map(int, year_first.group(1, 3, 5))
        return _date_if_in_range(day, month, year)
    year_last = _YEAR_LAST.fullmatch(text)
    if year_last is None:
        return None
    day, month, year = map(int, year_last.group(1, 3, 5))
    if year_last.group(2, 4) == (".", "."):
        return _date_if_in_range(day, month, year)
    # With slashes or hyphens some people put the month first, so 5/7/2001 may be in May.
    meanings = {_date_if_in_range(day, month, year), _date_if_in_range(month, day, year)} - {None}
    return meanings.pop() if len(meanings) == 1 else None


def _date_if_in_range(day: int, month: int, year: int) -> Date | None:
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

    def make_chunk(name: str, placements: Sequence[tuple[Square, Piece]]) -> Chunk[object]:
        if old is None:
            return player_chunk(grammar, new_player(grammar, color, name, placements))
        player = with_name_and_pieces(old.value, name, placements)
        return old if player == old.value else player_chunk(grammar, player)

    chunks: list[Chunk[object]] = []
    with contents.reporting_errors_at(span):
        chunks = named_player_chunks(color, name, partial(make_chunk, placements=placements))
    has_full_name = any(chunk.tag == FULL_NAME.tag for chunk in chunks)
    _report_other_names(color, name, has_full_name, contents)
    # If the player cannot be written, we substitute another, so that the rest is still checked.
    return Unit(label, chunks or [old or make_chunk("?", ())], span)


def _read_name(color: Color, contents: Contents) -> str:
    language = contents.language
    key = language.colors[color]
    entry = contents.metadata.get(key)
    if entry and entry.value.text:
        exact = contents.exact_names.get(color)
        # The exact name is used only if the name in the metadata has not been changed.
        if exact and simplify_name(exact.text) == entry.value.text:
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
    """Report the lines under #Other chunks whose player name conflicts with the metadata."""
    metadata = contents.language.metadata
    unused = f"this name is not used, since #{metadata} has {quoted(name[:MAX_SHOWN])}"
    exact = contents.exact_names.get(color)
    if exact and exact.text != name:
        # We write such a line only for a name that needs quotes, and a new name in the metadata
        # replaces it. Any other such line was typed by the user. That is an error, because the
        # record cannot hold both names.
        if is_plain_text(exact.text):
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
