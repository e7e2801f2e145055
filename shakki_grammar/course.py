"""The classes that the course's programs use, as a thin adapter on the grammar."""

import datetime
import io
from collections.abc import Sequence
from typing import Protocol, TypeAlias

from . import files, framing, game, grammar
from .collection import HORIZON
from .combinators.failures import explain_failure
from .diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from .pieces import FILES, RANKS, SQUARES, Color, Kind, Square, create_piece
from .syntax import HEAD_LENGTH, TAG_LENGTH, Date

__all__ = [
    "Board", "BrokenReader", "ChunkIO", "CorruptedChessFileError", "CorruptedChessFileException", "Game", "Piece",
    "Player",
]  # fmt: skip

CorruptedChessFileException = CorruptedChessFileError

# In the order of the course's constants.
_COLORS = (Color.WHITE, Color.BLACK)
_KINDS = (Kind.KING, Kind.QUEEN, Kind.BISHOP, Kind.KNIGHT, Kind.ROOK, Kind.PAWN)

_Key: TypeAlias = str | tuple[str, str]


class _Input(Protocol):
    def read(self, size: int, /) -> str: ...


class Player:
    WHITE, BLACK = 0, 1

    def __init__(self, name: str, color: int) -> None:
        if color not in (self.WHITE, self.BLACK):
            raise ValueError(f"a color is Player.WHITE or Player.BLACK, not {color!r}")
        self.name, self.color = name, color

    def get_name(self) -> str:
        return self.name

    def get_color(self) -> int:
        return self.color


class Piece:
    KING, QUEEN, BISHOP, KNIGHT, ROOK, PAWN = range(6)

    def __init__(self, owner: Player, type: int) -> None:
        if type not in range(len(_KINDS)):
            raise ValueError(f"a type is one of Piece.KING to Piece.PAWN, not {type!r}")
        self.owner, self.type = owner, type

    def get_player(self) -> Player:
        return self.owner

    def get_type(self) -> int:
        return self.type


class Board:
    """Columns and rows count from 0, so a4 is (0, 3)."""

    def __init__(self) -> None:
        self._pieces: dict[Square, Piece] = {}

    def get_piece(self, column: int, row: int) -> Piece | None:
        return self[_square_at(column, row)]

    def set_piece(self, piece: Piece | None, column: int, row: int) -> None:
        self[_square_at(column, row)] = piece

    def is_free(self, column: int, row: int) -> bool:
        return self.get_piece(column, row) is None

    @staticmethod
    def column_char_to_integer(column: str) -> int:
        return ord(column) - ord("a")

    @staticmethod
    def row_char_to_integer(row: str) -> int:
        return ord(row) - ord("1")

    def __getitem__(self, key: _Key) -> Piece | None:
        return self._pieces.get(_square_named(key))

    def __setitem__(self, key: _Key, piece: Piece | None) -> None:
        """`None` clears the square."""
        square = _square_named(key)
        if piece is None:
            self._pieces.pop(square, None)
        elif square in self._pieces:
            raise ValueError(f"{square} is occupied")
        else:
            self._pieces[square] = piece


def _square_at(column: int, row: int) -> Square:
    if not (0 <= column < len(FILES) and 0 <= row < len(RANKS)):
        raise IndexError(f"({column}, {row}) is off the board")
    return FILES[column] + RANKS[row]


def _square_named(key: _Key) -> Square:
    square = "".join(map(str, key)) if isinstance(key, tuple) else key
    if square not in SQUARES:
        raise KeyError(key)
    return square


class Game:
    def __init__(self) -> None:
        self.board = Board()
        self._players: dict[int, Player] = {}
        self._loaded: game.Game | None = None  # so that saving keeps what the course's classes have no place for

    def add_player(self, player: Player) -> None:
        self._players[player.color] = player

    def _player(self, color: int) -> Player:
        if color not in self._players:
            raise ValueError(f"the game has no {_COLORS[color].value} player yet")
        return self._players[color]

    def get_white(self) -> Player:
        return self._player(Player.WHITE)

    def get_black(self) -> Player:
        return self._player(Player.BLACK)

    @property
    def white(self) -> Player:
        return self.get_white()

    @property
    def black(self) -> Player:
        return self.get_black()

    def get_board(self) -> Board:
        return self.board

    def set_board(self, board: Board) -> None:
        self.board = board


class ChunkIO:
    def __init__(self) -> None:
        self.game = Game()

    def load_game(self, input: _Input) -> Game:
        """Read one record, asking for no character past its END00."""
        loaded = files.loads(_collect(input))
        self.game = Game()
        self.game._loaded = loaded
        for player in loaded.white, loaded.black:
            owner = Player(player.name, _COLORS.index(player.color))
            self.game.add_player(owner)
            for square, piece in player.placements:
                self.game.board[square] = Piece(owner, _KINDS.index(piece.kind))
        return self.game

    def save_game(self, game: Game, output: io.TextIOBase, date: datetime.date | Date | None = None) -> None:
        """Write a record. A loaded game keeps its date, comments and unknown chunks; a new one is dated today."""
        output.write(files.dumps(_frozen(game).with_date(date) if date else _frozen(game)))

    def read_fully(self, count: int, input: _Input) -> list[str]:
        text = _read(input, count, [])
        if len(text) < count:
            raise _error("truncated", f"expected {count} characters, but the text has only {len(text)}", text)
        return list(text)

    def extract_chunk_name(self, header: Sequence[str]) -> str:
        return "".join(header[:TAG_LENGTH])

    def extract_chunk_size(self, header: Sequence[str]) -> int:
        text = "".join(header)
        result = grammar.size(text, min(TAG_LENGTH, len(text)))
        if not result.status:
            raise CorruptedChessFileError(Source(text).locate([explain_failure(result, text, "bad-size")]))
        return result.value


def _frozen(mutable: Game) -> game.Game:
    pieces = {at: create_piece(_KINDS[p.type], _COLORS[p.owner.color]) for at, p in mutable.board._pieces.items()}
    white, black = mutable.white.name, mutable.black.name
    if (saved := mutable._loaded) is None:
        return game.Game.new(white, black, pieces)
    for square, _ in saved.board.items() - pieces.items():
        saved = saved.remove(square)
    saved = saved.rename(Color.WHITE, white).rename(Color.BLACK, black)
    for square, piece in pieces.items():
        saved = saved if square in saved.board else saved.put(square, piece)
    return saved


def _collect(input: _Input) -> str:
    """Follow the sizes for as long as they lead on. Judging the text is the grammar's job."""
    parts: list[str] = []
    total, missing = 0, grammar.FINNISH.chunks_offset
    while missing and total < HORIZON and (text := _read(input, missing, parts)):
        total += len(text)
        is_blank_so_far = missing == grammar.FINNISH.chunks_offset
        missing = framing.record_start(text) if is_blank_so_far else 0
    while total < HORIZON and (head := framing.head(_read(input, HEAD_LENGTH, parts), 0)).status:
        total += HEAD_LENGTH + len(_read(input, head.value.size, parts))
    return "".join(parts)


def _read(input: _Input, count: int, parts: list[str]) -> str:
    """Up to `count` characters, which are also added to `parts`."""
    text = ""
    try:
        while len(text) < count and (more := input.read(count - len(text))):
            text += more
    except Exception as error:  # as in Cursor, streams fail in their own ways
        code = "bad-encoding" if isinstance(error, UnicodeError) else "read-error"
        raise _error(code, f"reading failed: {error}", "".join(parts) + text) from error
    parts.append(text)
    return text


def _error(code: str, message: str, text: str) -> CorruptedChessFileError:
    return CorruptedChessFileError(Source(text).locate([Diagnostic(code, message, Span(len(text), len(text)))]))


class BrokenReader(io.StringIO):
    """A stream for tests, which fails once the lengths asked for add up to `fail_at`."""

    def __init__(self, text: str, fail_at: int) -> None:
        super().__init__(text)
        self._left = fail_at

    def read(self, length: int) -> str:  # type: ignore[override]  # the course's read() must have its argument
        self._left -= length
        if self._left <= 0:
            raise OSError("simulated failure to read")
        return super().read(length)

    def close(self) -> None:
        raise OSError("the loader must leave closing to its caller")

    def close_really(self) -> None:
        super().close()

    def __del__(self) -> None:
        self.close_really()  # or the garbage collector would call close()
