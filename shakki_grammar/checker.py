"""The rules that syntax cannot say: one small function each, from a tree to diagnostics."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from .chunk_type import SURROGATE
from .diagnostics import Diagnostic, Related, Span, quoted
from .pieces import Color, Piece, Square
from .syntax import DATE_LENGTH, END, HEAD_LENGTH, TAG_LENGTH, ChessFile, Chunk, Player, holds
from .writer import piece_span

Rule: TypeAlias = Callable[[ChessFile], Iterable[Diagnostic]]

IGNORED_AFTER_END = "\x1a \t\r\n"  # white space, and DOS's end-of-file mark


def bodies_parse(file: ChessFile) -> Iterator[Diagnostic]:
    for chunk in file.chunks:
        if isinstance(chunk.value, Diagnostic):
            yield chunk.value


def text_is_unicode(file: ChessFile) -> Iterator[Diagnostic]:
    if not file.source.isascii() and (found := SURROGATE.search(file.source, 0, file.span.end)):
        help = "the text was decoded with the wrong encoding; pass the file's bytes instead"
        yield Diagnostic("bad-encoding", f"{quoted(found[0])} is not a character", Span(*found.span()), help=help)


def at_least_two_players(file: ChessFile) -> Iterator[Diagnostic]:
    """A corrupt PLR chunk counts, since it has its own diagnostic."""
    if (count := len(_player_chunks(file))) < 2:
        miscased = [chunk for chunk in file.chunks if chunk.tag != "PLR" == chunk.tag.upper()]
        related = tuple(Related(_tag_span(chunk), "skipped as an unknown chunk") for chunk in miscased[:2])
        help = "letter case matters: write PLR" if related else "each color needs a PLR chunk, even with no pieces"
        message = f"a game needs two players, but this one has {('none', 'only one')[count]}"
        end = Span(file.span.end - len(END), file.span.end)
        yield Diagnostic("missing-player", message, end, help=help, related=related)


def at_most_two_players(file: ChessFile) -> Iterator[Diagnostic]:
    for chunk in _player_chunks(file)[2:]:
        help = "keep one PLR chunk for each color"
        yield Diagnostic("extra-player", "this game already has its two players", _tag_span(chunk), help=help)


def colors_differ(file: ChessFile) -> Iterator[Diagnostic]:
    players = _players(file)
    if len(players) == 2 and (color := players[0].value.color) is players[1].value.color:
        first, second = (Span(chunk.span.start, chunk.span.start + HEAD_LENGTH + 1) for chunk in players)
        other = Color.BLACK if color is Color.WHITE else Color.WHITE
        help = f"start one player's data with {file.dialect.colors[other]} for {other.value}"
        related = (Related(first, f"{players[0].value.name} is {color.value} too"),)
        yield Diagnostic("same-color", f"both players are {color.value}", second, help=help, related=related)


def one_piece_a_square(file: ChessFile) -> Iterator[Diagnostic]:
    players = _players(file)
    placements = sum([chunk.value.placements for chunk in players], ())
    if len(dict(placements)) == len(placements):
        return
    taken: dict[Square, Related] = {}
    for chunk in players:
        for index, (square, piece) in enumerate(chunk.value.placements):
            here = Related(piece_span(file.dialect, chunk, index), _whose(chunk.value, piece))
            if (earlier := taken.setdefault(square, here)) is not here:
                message, help = f"two pieces stand on {square}", "move or remove one of them"
                yield Diagnostic("square-taken", message, here.span, help=help, label=here.label, related=(earlier,))


def date_exists(file: ChessFile) -> Iterator[Diagnostic]:
    try:
        file.date.to_date()
    except ValueError:
        end = file.span.start + file.dialect.chunks_offset
        message, help = f"the calendar has no {file.date}", "the date is DDMMYYYY"
        yield Diagnostic("impossible-date", message, Span(end - DATE_LENGTH, end), "warning", help)


def nothing_follows(file: ChessFile) -> Iterator[Diagnostic]:
    if trailing := file.source[file.span.end :].lstrip(IGNORED_AFTER_END):
        start = len(file.source) - len(trailing)
        is_record = trailing.startswith(file.dialect.magic)
        help = "read a file of many records with iter_load" if is_record else "chunks and comments go before END00"
        span = Span(start, start + len(trailing.rstrip(IGNORED_AFTER_END)))
        yield Diagnostic("trailing-data", "the text after END00 is not part of the record", span, "warning", help)


# These hold for what comes before a fault in the framing too; the others need a whole record.
PARTIAL_RULES = (date_exists, bodies_parse, text_is_unicode, at_most_two_players, colors_differ, one_piece_a_square)
RULES: tuple[Rule, ...] = (*PARTIAL_RULES, at_least_two_players, nothing_follows)


def apply(rules: Iterable[Rule], file: ChessFile) -> list[Diagnostic]:
    return [diagnostic for rule in rules for diagnostic in rule(file)]


def _player_chunks(file: ChessFile) -> list[Chunk[object]]:
    return [chunk for chunk in file.chunks if chunk.tag == "PLR"]


def _players(file: ChessFile) -> list[Chunk[Player]]:
    """The sound ones of the first two: an extra player is one fault, whatever its color and squares."""
    return [chunk for chunk in _player_chunks(file)[:2] if holds(chunk, Player)]


def _tag_span(chunk: Chunk[object]) -> Span:
    return Span(chunk.span.start, chunk.span.start + TAG_LENGTH)


def _whose(player: Player, piece: Piece) -> str:
    return f"{player.name}'s {piece.kind.value}"
