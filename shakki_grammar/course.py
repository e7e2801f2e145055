"""The classes that the course's programs use, as a thin adapter over this library.

To run a program that was written for the course, change only its imports.
"""

import datetime
import io
from collections.abc import Sequence
from typing import Protocol, TypeAlias

from . import api, frames, grammar
from .convert.position import full_names
from .diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from .game import Game as FrozenGame
from .grammar import FINNISH
from .messages import field_error
from .pieces import FILES, RANKS, SQUARES, Color, Kind, Square, create_piece
from .readable.files import load_by_course_rules
from .reader.headers import find_record_start
from .reader.split import MAX_LOOKAHEAD
from .syntax import Date

__all__ = [
    "Board", "BrokenReader", "ChunkIO", "CorruptedChessFileError", "CorruptedChessFileException",
    "Game", "HumanWriteableIO", "Piece", "Player",
]  # fmt: skip

CorruptedChessFileException = CorruptedChessFileError
"""The exception's name in some editions of the course."""

# The course's constants are indexes into these tuples.
_COLORS = (Color.WHITE, Color.BLACK)
_KINDS = (Kind.KING, Kind.QUEEN, Kind.BISHOP, Kind.KNIGHT, Kind.ROOK, Kind.PAWN)

_Key: TypeAlias = str | tuple[str, str]


class Player:
    """A name and a color, which is `Player.WHITE` or `Player.BLACK`."""

    WHITE, BLACK = 0, 1

    def __init__(self, name: str, color: int) -> None:
        if color not in (self.WHITE, self.BLACK):
            raise ValueError(f"a color is Player.WHITE or Player.BLACK, not {color!r}")
        self.name = name
        self.color = color

    def get_name(self) -> str:
        """Return the player's name."""
        return self.name

    def get_color(self) -> int:
        """Return `Player.WHITE` or `Player.BLACK`."""
        return self.color


class Piece:
    """A player's piece. Its type is one of the constants from `Piece.KING` to `Piece.PAWN`."""

    KING, QUEEN, BISHOP, KNIGHT, ROOK, PAWN = range(6)

    def __init__(self, owner: Player, type: int) -> None:
        if type not in range(len(_KINDS)):
            raise ValueError(f"a type is one of Piece.KING to Piece.PAWN, not {type!r}")
        self.owner = owner
        self.type = type

    def get_player(self) -> Player:
        """Return the player who owns the piece."""
        return self.owner

    def get_type(self) -> int:
        """Return the piece's type."""
        return self.type


class Board:
    """The pieces by square. Columns and rows count from 0, so a4 is (0, 3).

    ``board["a4"]`` and ``board["a", "4"]`` also get and set a piece. They raise `KeyError` for a
    square that is off the board, whereas the methods raise `IndexError`.
    """

    def __init__(self) -> None:
        self._pieces: dict[Square, Piece] = {}

    def get_piece(self, column: int, row: int) -> Piece | None:
        """Return the piece on a square, or `None`."""
        return self[_square_from_indexes(column, row)]

    def set_piece(self, piece: Piece | None, column: int, row: int) -> None:
        """Put a piece on a free square. `None` clears the square."""
        self[_square_from_indexes(column, row)] = piece

    def is_free(self, column: int, row: int) -> bool:
        """Return whether a square is empty."""
        return self.get_piece(column, row) is None

    @staticmethod
    def column_char_to_integer(column: str) -> int:
        """Return 0 for "a", 1 for "b", and so on."""
        return ord(column) - ord("a")

    @staticmethod
    def row_char_to_integer(row: str) -> int:
        """Return 0 for "1", 1 for "2", and so on."""
        return ord(row) - ord("1")

    def __getitem__(self, key: _Key) -> Piece | None:
        return self._pieces.get(_square_from_key(key))

    def __setitem__(self, key: _Key, piece: Piece | None) -> None:
        square = _square_from_key(key)
        if piece is None:
            self._pieces.pop(square, None)
        elif square in self._pieces:
            raise ValueError(f"{square} is occupied")
        else:
            self._pieces[square] = piece


def _square_from_indexes(column: int, row: int) -> Square:
    if not (0 <= column < len(FILES) and 0 <= row < len(RANKS)):
        raise IndexError(f"({column}, {row}) is off the board")
    return FILES[column] + RANKS[row]


def _square_from_key(key: _Key) -> Square:
    square = "".join(map(str, key)) if isinstance(key, tuple) else key
    if square not in SQUARES:
        raise KeyError(key)
    return square


class Game:
    """Two players and a board."""

    def __init__(self) -> None:
        self.board = Board()
        self._players: dict[int, Player] = {}
        # Saving starts from the loaded game, to keep the data that the course's classes cannot
        # store.
        self._loaded: FrozenGame | None = None

    def add_player(self, player: Player) -> None:
        """Add a player, replacing any existing player of the same color."""
        self._players[player.color] = player

    def get_white(self) -> Player:
        """Return the white player, or raise `ValueError` if there is none yet."""
        return self._player(Player.WHITE)

    def get_black(self) -> Player:
        """Return the black player, or raise `ValueError` if there is none yet."""
        return self._player(Player.BLACK)

    @property
    def white(self) -> Player:
        """The white player."""
        return self.get_white()

    @property
    def black(self) -> Player:
        """The black player."""
        return self.get_black()

    def get_board(self) -> Board:
        """Return the board."""
        return self.board

    def set_board(self, board: Board) -> None:
        """Replace the board."""
        self.board = board

    def _player(self, color: int) -> Player:
        if color not in self._players:
            raise ValueError(f"the game has no {_COLORS[color].value} player yet")
        return self._players[color]


def _to_course_game(loaded: FrozenGame) -> Game:
    """Convert this library's `Game` to the course's `Game`."""
    game = Game()
    game._loaded = loaded
    for player in loaded.white, loaded.black:
        owner = Player(player.name, _COLORS.index(player.color))
        game.add_player(owner)
        for square, piece in player.placements:
            game.board[square] = Piece(owner, _KINDS.index(piece.kind))
    return game


def _from_course_game(game: Game) -> FrozenGame:
    """Convert the course's `Game` to this library's `Game`."""
    pieces = {
        square: create_piece(_KINDS[piece.type], _COLORS[piece.owner.color])
        for square, piece in game.board._pieces.items()
    }
    if game._loaded is None:
        return FrozenGame.new(game.white.name, game.black.name, pieces)

    # We edit the game that was loaded, so that the rest of its record stays unchanged.
    frozen = game._loaded
    for square, piece in game._loaded.board.items():
        if pieces.get(square) is not piece:
            frozen = frozen.remove(square)
    for old, new in (frozen.white, game.white), (frozen.black, game.black):
        # A rename drops the full name, so we skip it if the name has not changed.
        if new.name != old.name:
            frozen = frozen.rename(old.color, new.name)
    for square, piece in pieces.items():
        if square not in frozen.board:
            frozen = frozen.put(square, piece)
    return frozen


class TextInput(Protocol):
    """An open text stream."""

    def read(self, size: int, /) -> str:
        """Return up to `size` characters, or an empty string at the end of the stream."""


class ChunkIO:
    """Loads and saves the course's `Game`. `game` is the one that was loaded last."""

    def __init__(self) -> None:
        self.game = Game()

    def load_game(self, input: TextInput) -> Game:
        """Read one record from a text stream, without reading any character after its END00."""
        self.game = _to_course_game(api.loads(_read_record(input)))
        return self.game

    def save_game(
        self, game: Game, output: io.TextIOBase, date: datetime.date | Date | None = None
    ) -> None:
        """Write a record to a text stream.

        A loaded game keeps its date, comments and unknown chunks. A new one is dated today.
        """
        frozen = _from_course_game(game)
        if date:
            frozen = frozen.with_date(date)
        output.write(api.dumps(frozen))

    def read_fully(self, count: int, input: TextInput) -> list[str]:
        """Read exactly `count` characters, or raise `CorruptedChessFileError`."""
        text = _Recorder(input).read(count)
        if len(text) < count:
            message = f"expected {count} characters, but the text has only {len(text)}"
            raise _error_at_the_end(text, "truncated", message)
        return list(text)

    def extract_chunk_name(self, header: Sequence[str]) -> str:
        """Return the tag in a chunk header."""
        return "".join(header[: frames.TAG_WIDTH])

    def extract_chunk_size(self, header: Sequence[str]) -> int:
        """Return the size in a chunk header, or raise `CorruptedChessFileError`."""
        text = "".join(header)
        result = grammar.size(text, len(self.extract_chunk_name(text)))
        if not result.status:
            diagnostic = field_error(grammar.record, result, text)
            raise CorruptedChessFileError(Source(text).locate([diagnostic]))
        return result.value


class _Recorder:
    """Reads exact numbers of characters from a stream, and keeps everything that it has read."""

    def __init__(self, input: TextInput) -> None:
        self._input = input
        self._read_so_far = io.StringIO()

    @property
    def text(self) -> str:
        return self._read_so_far.getvalue()

    @property
    def is_full(self) -> bool:
        return self._read_so_far.tell() >= MAX_LOOKAHEAD

    def read(self, count: int) -> str:
        """Read `count` characters, or all that are left. A stream may return fewer per call."""
        text = ""
        try:
            while len(text) < count:
                more = self._input.read(count - len(text))
                if not more:
                    break
                text += more
        except Exception as error:
            # Streams raise many kinds of exception, and the course expects one kind for all of
            # them.
            code = "bad-encoding" if isinstance(error, UnicodeError) else "read-error"
            raise _error_at_the_end(self.text + text, code, f"reading failed: {error}") from error
        self._read_so_far.write(text)
        return text


def _read_record(input: TextInput) -> str:
    """Read the text of one record, using the chunks' sizes. The grammar validates it later."""
    recorder = _Recorder(input)
    width = frames.chunks_offset(FINNISH)
    # White space may come before the header. We read one more character for each one skipped.
    blanks = find_record_start(recorder.read(width))
    while blanks == width and not recorder.is_full:
        blanks = find_record_start(recorder.read(width))
    recorder.read(blanks)

    for size in frames.iter_sizes(recorder.read):
        if recorder.is_full:
            break
        recorder.read(size)
    return recorder.text


def _error_at_the_end(text: str, code: str, message: str) -> CorruptedChessFileError:
    diagnostic = Diagnostic(code, message, Span(len(text), len(text)))
    return CorruptedChessFileError(Source(text).locate([diagnostic]))


class HumanWriteableIO:
    """Loads the course's `Game` from the readable format. `game` is the one loaded last."""

    def __init__(self) -> None:
        self.game = Game()

    def load_game(self, input: TextInput) -> Game:
        """Read a game from a text stream, or raise `CorruptedChessFileError`.

        The players get their full names, even if those are too long for a PLR chunk.
        """
        loaded = load_by_course_rules(input)
        self.game = _to_course_game(loaded)
        self.game.white.name, self.game.black.name = full_names(loaded)
        return self.game


class BrokenReader(io.StringIO):
    """A stream of `text` that fails once a total of `fail_at` characters has been requested."""

    def __init__(self, text: str, fail_at: int) -> None:
        super().__init__(text)
        self._left = fail_at

    # The course's read() requires its argument, which is optional in StringIO.
    def read(self, length: int) -> str:  # type: ignore[override]
        """Read `length` characters, or raise `OSError` if the total reaches `fail_at`."""
        self._count(length)
        return super().read(length)

    # The type stub of StringIO overrides the binary stream's method too, so we need the same
    # ignore.
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        """Read a line, or raise `OSError` if the total reaches `fail_at`."""
        line = super().readline(size)
        self._count(len(line))
        return line

    def _count(self, length: int) -> None:
        self._left -= length
        if self._left <= 0:
            raise OSError("simulated failure to read")

    def close(self) -> None:
        """Raise `OSError`, since a loader may not close the stream that it was given."""
        raise OSError("the loader must not close the stream, because its caller does that")

    def close_really(self) -> None:
        """Close the stream."""
        super().close()

    def __del__(self) -> None:
        # Otherwise the garbage collector would call close(), which raises.
        self.close_really()
