"""Tree to text: the mirror of the grammar."""

from collections.abc import Iterable

from .diagnostics import Span, UnwritableError
from .pieces import SQUARES
from .syntax import END, HEAD_LENGTH, MAX_NAME, MAX_RECORD, ChessFile, Chunk, Date, Dialect, Player


def write_record(file: ChessFile) -> str:
    return _record(file.dialect, file.version, file.date, file.chunks)


def _record(dialect: Dialect, version: int, date: Date, chunks: Iterable[Chunk[object]]) -> str:
    header = f"{dialect.magic}{version:0{dialect.version_digits}}{date.day:02}{date.month:02}{date.year:04}"
    return header + "".join([f"{chunk.tag}{len(chunk.data):02}{chunk.data}" for chunk in chunks]) + END


def write_player(dialect: Dialect, player: Player) -> str:
    if not isinstance(player.name, str) or not 1 <= len(player.name) <= MAX_NAME:
        raise UnwritableError(f"a name is text of 1 to {MAX_NAME} characters, and {player.name!r} is not")
    letters = dialect.letters
    pieces = ""
    for square, piece in player.placements:
        if piece.kind not in letters:
            raise UnwritableError(f"a {piece.kind.value} is not a chess piece")
        if piece.color is not player.color:
            raise UnwritableError(f"the {player.color.value} player cannot have a {piece.color.value} piece")
        if square not in SQUARES:
            raise UnwritableError(f"{square!r} is not a square from a1 to h8")
        pieces += letters[piece.kind] + square
    return f"{dialect.colors[player.color]}{len(player.name)}{player.name}{pieces}"


def piece_span(dialect: Dialect, chunk: Chunk[Player], index: int) -> Span:
    """Where a player's piece number `index` is written. Pieces are shared values, and hold no spans."""
    letters = dialect.letters
    widths = [len(letters[piece.kind] + square) for square, piece in chunk.value.placements[index:]]
    start = chunk.span.end - sum(widths)
    return Span(start, start + widths[0])


def assemble(dialect: Dialect, version: int, date: Date, chunks: Iterable[Chunk[object]]) -> ChessFile:
    """The tree that parsing these parts' text would give, spans and source included."""
    _require("version", version, 0, 10**dialect.version_digits - 1)
    _require("day", date.day, 1, 31)
    _require("month", date.month, 1, 12)
    _require("year", date.year, 0, 9999)
    placed = []
    end = dialect.chunks_offset
    for chunk in chunks:
        start, end = end, end + HEAD_LENGTH + len(chunk.data)
        placed.append(Chunk(chunk.tag, chunk.data, chunk.value, Span(start, end)))
    text = _record(dialect, version, date, placed)
    if len(text) > MAX_RECORD:
        raise UnwritableError(f"a record holds {MAX_RECORD:,} characters, and this one needs {len(text):,}")
    return ChessFile(dialect, version, date, tuple(placed), Span(0, len(text)), text)


def _require(field: str, value: int, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise UnwritableError(f"the {field} is a whole number from {low} to {high}, and {value!r} is not")
