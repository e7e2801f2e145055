"""The course's mutable `Player`, `Piece`, `Board` and `Game`, and the way to and from our own."""

from typing import TypeAlias

from ..game import Game as FrozenGame
from ..pieces import FILES, RANKS, SQUARES, Color, Kind, Square, create_piece

# The course's constants are indexes of these.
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
        """Give the player's name."""
        return self.name

    def get_color(self) -> int:
        """Give `Player.WHITE` or `Player.BLACK`."""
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
        """Give the player who owns the piece."""
        return self.owner

    def get_type(self) -> int:
        """Give the piece's type."""
        return self.type


class Board:
    """The pieces by square. Columns and rows count from 0, so a4 is (0, 3)."""

    def __init__(self) -> None:
        self._pieces: dict[Square, Piece] = {}

    def get_piece(self, column: int, row: int) -> Piece | None:
        """Give the piece on a square, or `None`."""
        return self[_square_at(column, row)]

    def set_piece(self, piece: Piece | None, column: int, row: int) -> None:
        """Put a piece on a free square. `None` clears the square."""
        self[_square_at(column, row)] = piece

    def is_free(self, column: int, row: int) -> bool:
        """Tell whether a square is empty."""
        return self.get_piece(column, row) is None

    @staticmethod
    def column_char_to_integer(column: str) -> int:
        """Give 0 for "a", 1 for "b", and so on."""
        return ord(column) - ord("a")

    @staticmethod
    def row_char_to_integer(row: str) -> int:
        """Give 0 for "1", 1 for "2", and so on."""
        return ord(row) - ord("1")

    def __getitem__(self, key: _Key) -> Piece | None:
        return self._pieces.get(_square_named(key))

    def __setitem__(self, key: _Key, piece: Piece | None) -> None:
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
    """Two players and a board."""

    def __init__(self) -> None:
        self.board = Board()
        self._players: dict[int, Player] = {}
        # Saving starts from this, to keep what the course's classes have no place for.
        self._loaded: FrozenGame | None = None

    def add_player(self, player: Player) -> None:
        """Make this the player of its color."""
        self._players[player.color] = player

    def get_white(self) -> Player:
        """Give the white player, or raise `ValueError` if there is none yet."""
        return self._player(Player.WHITE)

    def get_black(self) -> Player:
        """Give the black player, or raise `ValueError` if there is none yet."""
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
        """Give the board."""
        return self.board

    def set_board(self, board: Board) -> None:
        """Replace the board."""
        self.board = board

    def _player(self, color: int) -> Player:
        if color not in self._players:
            raise ValueError(f"the game has no {_COLORS[color].value} player yet")
        return self._players[color]


def thaw(loaded: FrozenGame) -> Game:
    """Turn one of our games into the course's classes."""
    game = Game()
    game._loaded = loaded
    for player in loaded.white, loaded.black:
        owner = Player(player.name, _COLORS.index(player.color))
        game.add_player(owner)
        for square, piece in player.placements:
            game.board[square] = Piece(owner, _KINDS.index(piece.kind))
    return game


def _renamed(frozen: FrozenGame, game: Game) -> FrozenGame:
    """Rename only a player whose name has changed, since a rename drops the full name."""
    for old, new in (frozen.white, game.white), (frozen.black, game.black):
        if new.name != old.name:
            frozen = frozen.rename(old.color, new.name)
    return frozen


def freeze(game: Game) -> FrozenGame:
    """Turn the course's classes into one of our games."""
    pieces = {
        square: create_piece(_KINDS[piece.type], _COLORS[piece.owner.color])
        for square, piece in game.board._pieces.items()
    }
    if game._loaded is None:
        return FrozenGame.new(game.white.name, game.black.name, pieces)

    # We edit the game that was loaded, so that all else in its record stays as it was.
    frozen = game._loaded
    for square, piece in game._loaded.board.items():
        if pieces.get(square) is not piece:
            frozen = frozen.remove(square)
    frozen = _renamed(frozen, game)
    for square, piece in pieces.items():
        if square not in frozen.board:
            frozen = frozen.put(square, piece)
    return frozen
