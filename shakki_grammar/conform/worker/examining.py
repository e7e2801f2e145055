"""Looks at what a student's `load_game` gave, through the methods of the course's classes.

The course's classes take anything, so anything may be in any place. We say in words what was there.
"""

from itertools import product
from typing import TypeGuard, TypeVar

from ... import course
from ...boards.placement import write_placement
from ...diagnostics.escaping import shortened
from ...pieces import CHESS_KINDS, FILES, PIECES, RANKS, Color, Kind
from ..answers import Answer, Flaw, Position

T = TypeVar("T")

_LONGEST_NAME = 100
# An object may be of the student's own class, so we know it by the methods that we call.
_METHODS: dict[type, tuple[str, ...]] = {
    course.Game: ("get_white", "get_black", "get_board"),
    course.Board: ("get_piece",),
    course.Player: ("get_name", "get_color", "WHITE"),
    course.Piece: ("get_player", "get_type"),
}


class _Unusable(Exception):
    """The game has something in it from which no position can be read."""


def examine(result: object) -> Answer:
    """Give the position in a game, and its flaws. Anything else is a crash, with words for it."""
    if not _is_a(result, course.Game):
        return Answer("crashed", detail=f"load_game returned {_described(result)}, and not a Game")
    try:
        return _examine_game(result)
    except _Unusable as error:
        return Answer("crashed", detail=str(error))


def _examine_game(game: course.Game) -> Answer:
    players = {color: _player(game, color) for color in (Color.WHITE, Color.BLACK)}
    names = [_name(player) for player in players.values()]
    board: object = game.get_board()
    if not _is_a(board, course.Board):
        position = Position(names[0], names[1], write_placement({}))
        return Answer("loaded", position, flaws=(_flaw_of_the_board(board),))

    pieces = {}
    flaws = []
    for column, row in product(range(8), range(8)):
        square = FILES[column] + RANKS[row]
        piece: object = board.get_piece(column, row)
        if piece is None:
            continue
        if not _is_a(piece, course.Piece):
            raise _Unusable(f"the square {square} holds {_described(piece)}, and not a Piece")
        owner: object = piece.get_player()
        pieces[square] = PIECES[_color_meant(owner, players)][_kind(piece)]
        if not any(owner is player for player in players.values()):
            flaws.append(_flaw_of_the_owner(owner))
    position = Position(names[0], names[1], write_placement(pieces))
    return Answer("loaded", position, flaws=tuple(flaws[:1]))


def _player(game: course.Game, color: Color) -> course.Player:
    try:
        player: object = game.get_white() if color is Color.WHITE else game.get_black()
    except ValueError:
        player = None
    if player is None:
        raise _Unusable(f"a Game that lacks its {color.value} player")
    if not _is_a(player, course.Player):
        raise _Unusable(f"the {color.value} player is {_described(player)}, and not a Player")
    if _color_of(player) is not color:
        raise _Unusable(f"the {color.value} player is a Player of the other color")
    return player


def _name(player: course.Player) -> str:
    name: object = player.get_name()
    if not isinstance(name, str):
        raise _Unusable(f"a player's name is {_described(name)}, and not a str")
    return name[:_LONGEST_NAME]


def _color_of(player: course.Player) -> Color:
    return Color.WHITE if player.get_color() == player.WHITE else Color.BLACK


def _color_meant(owner: object, players: dict[Color, course.Player]) -> Color:
    """Give the color of a piece, even if its owner is only the name or the color of a player."""
    if _is_a(owner, course.Player):
        return _color_of(owner)
    for color, player in players.items():
        if owner in (player.get_name(), player.get_color()):
            return color
    # The flaw of the owner says what is wrong, so the color does not matter.
    return Color.BLACK


def _kind(piece: course.Piece) -> Kind:
    for kind in CHESS_KINDS:
        if hasattr(piece, kind.name) and piece.get_type() == getattr(piece, kind.name):
            return kind
    raise _Unusable(f"a piece's type is {_described(piece.get_type())}, and no constant of Piece")


def _flaw_of_the_board(board: object) -> Flaw:
    got = f"a game whose get_board() gives {_described(board)}"
    if board is None:
        return Flaw("board", got, "A new Game has no board until one is made and set in it.")
    if isinstance(board, type):
        return Flaw("board", got, "A class is not a board until it is called, with parentheses.")
    return Flaw("board", f"{got}, and not a Board")


def _flaw_of_the_owner(owner: object) -> Flaw:
    if _is_a(owner, course.Player):
        got = "a piece whose player is neither get_white() nor get_black()"
        return Flaw("owners", got, "One Player was made for the game, and another for the pieces.")
    got = f"a piece whose owner is {_described(owner)}, and not a Player"
    return Flaw("owners", got, "A piece's owner is the Player itself, not its name or its color.")


def _is_a(value: object, cls: type[T]) -> TypeGuard[T]:
    has_the_methods = all(hasattr(value, method) for method in _METHODS[cls])
    return has_the_methods and not isinstance(value, type)


def _described(value: object) -> str:
    """Say what a value is. The repr of most objects has an address, which differs in each run."""
    if value is None:
        return "None"
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    if isinstance(value, str | int):
        return f"the {type(value).__name__} {shortened(repr(value), 40)}"
    return f"an object of the class {type(value).__name__}"
