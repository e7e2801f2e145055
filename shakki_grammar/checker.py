"""The semantic rules, which the grammar cannot express, such as "a game has two players".

Each rule is a small function that takes a tree and yields diagnostics. To add one, call it in
`check_format`. It then runs at every load, and at every edit, where an error is raised as
`UnwritableError`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from . import grammar
from .combinators import write
from .diagnostics import Diagnostic, Related, Span, quoted, require
from .frames import DATE_WIDTH, END, SURROGATE, chunks_offset
from .grammar import AFTER_RECORD
from .messages import hints
from .messages.spelling import Spelling
from .pieces import CHESS_KINDS, SQUARES, Color, Piece, Square
from .syntax import ChessFile, Chunk, Player, is_player

Rule: TypeAlias = Callable[[ChessFile], Iterable[Diagnostic]]
"""A function that returns a diagnostic for each place where a tree breaks a rule."""

_DATES = Spelling(grammar.date)


def check_format(file: ChessFile, spelling: Spelling) -> list[Diagnostic]:
    """Check all the built-in rules. `spelling` describes how the tree's players are written."""
    return [
        *date_exists(file),
        *all_data_parsed(file),
        *text_is_unicode(file),
        *players_fit_together(file, spelling),
        *no_player_is_missing(file),
        *nothing_follows(file),
    ]


def all_data_parsed(file: ChessFile) -> Iterator[Diagnostic]:
    """Report the errors that the grammar left in the tree."""
    for chunk in file.chunks:
        if isinstance(chunk.value, Diagnostic):
            yield chunk.value


def text_is_unicode(file: ChessFile) -> Iterator[Diagnostic]:
    """Report a lone surrogate, which decoding with the wrong encoding can leave in a string."""
    if file.source.isascii():
        return
    found = SURROGATE.search(file.source, 0, file.span.end)
    if found:
        message = f"{found[0]!a} is not a character"
        help = "the text was decoded with the wrong encoding; pass the file's bytes instead"
        yield Diagnostic("bad-encoding", message, Span(*found.span()), help=help)


def players_fit_together(file: ChessFile, spelling: Spelling) -> Iterator[Diagnostic]:
    """Report a third player, two players of one color, and pieces that cannot be on the board."""
    chunks = _plr_chunks(file)
    for extra in chunks[2:]:
        yield _extra_player(extra)

    # A third player is reported once, so we do not also check its color and squares.
    players = list(filter(is_player, chunks[:2]))
    if not spelling.is_plain:
        for player in players:
            _require_field_types(player.value)
            yield from _invalid_placements(spelling, player)
    if len(players) == 2 and players[0].value.color is players[1].value.color:
        yield _same_color(spelling, *players)

    placements: list[tuple[Square, Piece]] = []
    for player in players:
        placements += player.value.placements
    if len(dict(placements)) < len(placements):
        yield from _squares_taken(spelling, players)


def no_player_is_missing(file: ChessFile) -> Iterator[Diagnostic]:
    """Report a missing player. A corrupt PLR chunk counts, since it has its own diagnostic."""
    players = _plr_chunks(file)
    if len(players) >= 2:
        return
    found = "only one" if players else "none"
    message = f"a game needs two players, but this one has {found}"
    mistyped = [chunk for chunk in file.chunks if _is_mistyped_player(chunk)]
    if not mistyped:
        help = "each color needs a PLR chunk, even with no pieces"
    elif mistyped[0].tag.upper() == "PLR":
        help = "letter case matters: write PLR"
    else:
        help = f"{quoted(mistyped[0].tag)} may be a misspelling of PLR"
    related = [Related(_tag_span(chunk), "skipped as an unknown chunk") for chunk in mistyped[:2]]
    end = Span(file.span.end - len(END), file.span.end)
    yield Diagnostic("missing-player", message, end, help=help, related=tuple(related))


def date_exists(file: ChessFile) -> Iterator[Diagnostic]:
    """Warn about a date that does not exist, such as 31 February, or that is in YYYYMMDD order."""
    date = file.date
    try:
        date.to_date()
    except ValueError:
        message = f"the date {date} does not exist"
        help = hints.date_order(_DATES)
        yield Diagnostic("impossible-date", message, _date_span(file), "warning", help)
        return
    # If the date was written as YYYYMMDD, we read MMDD as the year, and that is at most 1231.
    if date.year <= 1231:
        year_first = hints.year_first_date(_DATES, write(grammar.date, date))
        if year_first:
            message = f"this date is in the year {date.year}"
            yield Diagnostic("unlikely-date", message, _date_span(file), "warning", year_first)


def nothing_follows(file: ChessFile) -> Iterator[Diagnostic]:
    """Warn about any text after END00 other than white space."""
    return trailing_data(file.source, file.span.end)


def trailing_data(text: str, end: int) -> Iterator[Diagnostic]:
    """Warn about any text other than white space after offset `end`, where a record has ended."""
    trailing = text[end:].lstrip(AFTER_RECORD)
    if not trailing:
        return
    start = len(text) - len(trailing)
    span = Span(start, start + len(trailing.rstrip(AFTER_RECORD)))
    message = f"the text after {END} is not part of the record"
    help = f"chunks and comments go before {END}"
    yield Diagnostic("trailing-data", message, span, "warning", help)


def _plr_chunks(file: ChessFile) -> list[Chunk[object]]:
    return [chunk for chunk in file.chunks if chunk.tag == "PLR"]


def _extra_player(chunk: Chunk[object]) -> Diagnostic:
    message = "this game already has its two players"
    help = "keep one PLR chunk for each color"
    return Diagnostic("extra-player", message, _tag_span(chunk), help=help)


def _same_color(spelling: Spelling, first: Chunk[Player], second: Chunk[Player]) -> Diagnostic:
    color = first.value.color
    other = Color.BLACK if color is Color.WHITE else Color.WHITE
    message = f"both players are {color.value}"
    letter = spelling.colors.get(other)
    help = f"start one player's data with {letter} for {other.value}" if letter else None
    label = f"{first.value.name} is {color.value} too"
    related = Related(_span_through_color(spelling, first), label)
    span = _span_through_color(spelling, second)
    return Diagnostic("same-color", message, span, help=help, related=(related,))


def _squares_taken(spelling: Spelling, players: list[Chunk[Player]]) -> Iterator[Diagnostic]:
    """Report each piece that is put on the square of an earlier one."""
    first_on: dict[Square, Related] = {}
    for chunk in players:
        spans = spelling.piece_spans(chunk)
        for (square, piece), span in zip(chunk.value.placements, spans, strict=True):
            label = f"{chunk.value.name}'s {piece.kind.value}"
            if square not in first_on:
                first_on[square] = Related(span, label)
                continue
            yield Diagnostic(
                "square-taken",
                f"two pieces stand on {square}",
                span,
                help="move or remove one of them",
                label=label,
                related=(first_on[square],),
            )


def _require_field_types(player: Player) -> None:
    require(player.color, Color, "a Color as the color of a player")
    require(player.name, str, "a str as the name of a player")
    for _, piece in player.placements:
        require(piece, Piece, "each of a player's placements to be a (square, Piece) pair")


def _invalid_placements(spelling: Spelling, chunk: Chunk[Player]) -> Iterator[Diagnostic]:
    """Report squares and pieces that a user's parser accepts, but that are not valid in chess."""
    player = chunk.value
    for index, (square, piece) in enumerate(player.placements):
        if square not in SQUARES:
            code, message = "bad-square", f"{square!r} is not a square from a1 to h8"
        elif piece.kind not in CHESS_KINDS or piece.color is not player.color:
            code, message = "bad-piece", f"{piece!r} is not a {player.color.value} chess piece"
        else:
            continue
        help = "the grammar's PLR parser accepts this, but a game must fit a chess board"
        yield Diagnostic(code, message, spelling.piece_spans(chunk)[index], help=help)


def _is_mistyped_player(chunk: Chunk[object]) -> bool:
    """Return whether the tag is PLR in another letter case or order, or with one wrong letter."""
    tag = chunk.tag.upper()
    same_letters = sorted(tag) == sorted("PLR")
    in_place = [right for right, typed in zip("PLR", tag, strict=False) if right == typed]
    return chunk.tag != "PLR" and (same_letters or len(in_place) == 2)


def _date_span(file: ChessFile) -> Span:
    end = file.span.start + chunks_offset(file.dialect)
    return Span(end - DATE_WIDTH, end)


def _tag_span(chunk: Chunk[object]) -> Span:
    return Span(chunk.span.start, chunk.span.start + len(chunk.tag))


def _span_through_color(spelling: Spelling, chunk: Chunk[Player]) -> Span:
    """Return the span of a player's tag, size and color, such as PLR13V."""
    color = spelling.outline(chunk.data).color
    return Span(chunk.span.start, chunk.data_span.start + (color.span.end if color else 0))
