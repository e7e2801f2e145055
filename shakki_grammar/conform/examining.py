"""Looks at what a student's `load_game` returned or raised, and makes an `Answer` of it.

The course's classes take anything, so anything may be in any place. We say in words what was there.
"""

import os
import sys
import traceback
from collections.abc import Sequence
from itertools import product
from types import FrameType
from typing import TypeAlias, TypeGuard, TypeVar

from .. import course
from ..boards.placement import write_placement
from ..diagnostics import shortened
from ..pieces import CHESS_KINDS, FILES, PIECES, RANKS, Color, Kind
from .answers import Answer, Position, Violation

T = TypeVar("T")
Stack: TypeAlias = list[tuple[FrameType, int]]
"""The calls that are in progress, each with its line, the outermost first."""

_LONGEST_NAME = 100
_LONGEST_MESSAGE = 300
# An object may be of the student's own class, so we know it by the methods that we call.
_METHODS: dict[type, tuple[str, ...]] = {
    course.Game: ("get_white", "get_black", "get_board"),
    course.Board: ("get_piece",),
    course.Player: ("get_name", "get_color", "WHITE"),
    course.Piece: ("get_player", "get_type"),
}
# Editions of the course differ in the name of the error.
_ERROR_NAMES = ("CorruptedChessFileError", "CorruptedChessFileException")

# The start of an exception's message, and what it can only mean.
_HINTS = {
    "EOFError: EOF when reading a line": (
        "Do not call input(): there is no keyboard input here. "
        "Read the record from the stream that load_game receives as its argument."
    ),
    "ModuleNotFoundError": (
        "Only this one file is handed in, "
        "so it can import only the course's modules and Python's standard library."
    ),
    "SystemExit": (
        "A reader must not end the program, for example with sys.exit(). "
        "Raise an exception instead."
    ),
    "TypeError: CorruptedChessFileError.__init__() missing": (
        "CorruptedChessFileError needs a message as its argument."
    ),
    "NameError: name 'CorruptedChessFileException'": (
        "The exercise description uses that name, but the class is called CorruptedChessFileError."
    ),
}


# What was returned.


class _Unusable(Exception):
    """The game has something in it from which no position can be read."""


def examine_game(result: object) -> Answer:
    """Return the position in a game, and its violations. Anything else is a crash."""
    if not _is_a(result, course.Game):
        return Answer("crashed", detail=f"load_game returned {_describe(result)} instead of a Game")
    try:
        return _read_game(result)
    except _Unusable as error:
        return Answer("crashed", detail=str(error))


def _read_game(game: course.Game) -> Answer:
    players = {color: _get_player(game, color) for color in (Color.WHITE, Color.BLACK)}
    white, black = map(_get_name, players.values())
    board: object = game.get_board()
    if not _is_a(board, course.Board):
        position = Position(white, black, write_placement({}))
        return Answer("loaded", position, violations=(_board_violation(board),))

    pieces = {}
    violations = []
    for column, row in product(range(8), range(8)):
        square = FILES[column] + RANKS[row]
        piece: object = board.get_piece(column, row)
        if piece is None:
            continue
        if not _is_a(piece, course.Piece):
            raise _Unusable(f"the square {square} contains {_describe(piece)} instead of a Piece")
        owner: object = piece.get_player()
        pieces[square] = PIECES[_guess_color(owner, players)][_get_kind(piece)]
        if not any(owner is player for player in players.values()):
            violations.append(_owner_violation(owner))
    position = Position(white, black, write_placement(pieces))
    return Answer("loaded", position, violations=tuple(violations[:1]))


def _get_player(game: course.Game, color: Color) -> course.Player:
    try:
        player: object = game.get_white() if color is Color.WHITE else game.get_black()
    except ValueError:
        player = None
    if player is None:
        raise _Unusable(f"a Game that has no {color.value} player")
    if not _is_a(player, course.Player):
        raise _Unusable(f"the {color.value} player is {_describe(player)} instead of a Player")
    if _get_color(player) is not color:
        raise _Unusable(f"the {color.value} player is a Player of the other color")
    return player


def _get_name(player: course.Player) -> str:
    name: object = player.get_name()
    if not isinstance(name, str):
        raise _Unusable(f"a player's name is {_describe(name)} instead of a str")
    return name[:_LONGEST_NAME]


def _get_color(player: course.Player) -> Color:
    return Color.WHITE if player.get_color() == player.WHITE else Color.BLACK


def _guess_color(owner: object, players: dict[Color, course.Player]) -> Color:
    """Return the color of a piece, even if its owner is only the name or the color of a player."""
    if _is_a(owner, course.Player):
        return _get_color(owner)
    for color, player in players.items():
        if owner in (player.get_name(), player.get_color()):
            return color
    # The owner's violation says what is wrong, so the color does not matter.
    return Color.BLACK


def _get_kind(piece: course.Piece) -> Kind:
    for kind in CHESS_KINDS:
        if hasattr(piece, kind.name) and piece.get_type() == getattr(piece, kind.name):
            return kind
    raise _Unusable(
        f"a piece's type is {_describe(piece.get_type())} instead of a constant such as Piece.KING"
    )


def _board_violation(board: object) -> Violation:
    got = f"a game whose get_board() returns {_describe(board)}"
    if board is None:
        return Violation(
            "board", got, "A new Game has no board. Create a Board and set it as the game's board."
        )
    if isinstance(board, type):
        return Violation(
            "board",
            got,
            "This is the class, not a board object. Call the class with parentheses to create one.",
        )
    return Violation("board", f"{got} instead of a Board")


def _owner_violation(owner: object) -> Violation:
    if _is_a(owner, course.Player):
        got = "a piece whose player is neither get_white() nor get_black()"
        hint = (
            "The reader created one Player for the game and another for the pieces. "
            "Use the same object for both."
        )
    else:
        got = f"a piece whose owner is {_describe(owner)} instead of a Player"
        hint = "A piece's owner must be the Player object itself, not its name or its color."
    return Violation("owners", got, hint)


def _is_a(value: object, cls: type[T]) -> TypeGuard[T]:
    has_the_methods = all(hasattr(value, method) for method in _METHODS[cls])
    return has_the_methods and not isinstance(value, type)


def _describe(value: object) -> str:
    """Say what a value is. The repr of most objects has an address, which differs in each run."""
    if value is None:
        return "None"
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    if isinstance(value, str | int):
        return f"the {type(value).__name__} {shortened(repr(value), 40)}"
    return f"an object of the class {type(value).__name__}"


# What was raised.


def examine_error(error: BaseException, file: str, folders: Sequence[str]) -> Answer:
    """Describe an exception. If a handler has made it of another, describe that one.

    `file` and `folders` are as in `locate`.
    """

    def location_of(error: BaseException) -> str:
        if isinstance(error, SyntaxError) and error.filename:
            return f"{os.path.basename(error.filename)}:{error.lineno}"
        return locate(_stack(error), file, folders)

    errors = _list_causes(error)
    cause = errors[-1]
    detail = _message(cause)
    hint = _find_hint(cause, detail)
    name = _class_name(error)
    if cause is not error and not _looks_like_the_error(cause):
        detail += f" (re-raised as {name} at {location_of(error) or 'another place'})"
    own = [(frame, line) for frame, line in _stack(*errors) if _file_name(frame) == file]
    # A recursion is shown once.
    calls = list(dict.fromkeys(f"{frame.f_code.co_name} (line {line})" for frame, line in own))
    crash = Answer("crashed", None, detail, location_of(cause), name, hint=hint, calls=calls)
    return crash._replace(kind="refused") if _is_the_error(error) else crash


def locate(stack: Stack, file: str, folders: Sequence[str]) -> str:
    """Return the deepest line in the student's `folders`, and in the handed-in `file` if any is."""
    prefixes = tuple(folder + os.sep for folder in folders)
    own = [(frame, line) for frame, line in stack if frame.f_code.co_filename.startswith(prefixes)]
    if not own:
        return ""
    in_file = [(frame, line) for frame, line in own if _file_name(frame) == file]
    frame, line = (in_file or own)[-1]
    return f"{_file_name(frame)}:{line}"


def _file_name(frame: FrameType) -> str:
    return os.path.basename(frame.f_code.co_filename)


def _stack(*errors: BaseException) -> Stack:
    """Return the calls that led to an error, or through it to each next one that caused it."""
    stack: Stack = []
    for error in errors:
        deeper = list(traceback.walk_tb(error.__traceback__))
        # A cause's traceback starts in the function that caught it, and replaces the rest.
        handler = deeper[0][0] if deeper else None
        frames = [frame for frame, _ in stack]
        stack[frames.index(handler) if handler in frames else len(stack) :] = deeper
    return stack


def _is_the_error(error: BaseException) -> bool:
    """Return whether the course's tests would catch this. They take the class from its module."""
    module = sys.modules.get("corrupted_chess_file_error")
    classes = [getattr(module, name, None) for name in _ERROR_NAMES]
    # A reader may also be written on this library's own version of the course's classes.
    return any(each in (*classes, course.CorruptedChessFileError) for each in type(error).__mro__)


def _looks_like_the_error(error: BaseException) -> bool:
    return any(each.__name__ in _ERROR_NAMES for each in type(error).__mro__)


def _list_causes(error: BaseException) -> list[BaseException]:
    """Follow the course's errors back to what the first of them was raised for."""
    errors = [error]
    while _looks_like_the_error(errors[-1]):
        # Python keeps the context even after `raise ... from None`.
        earlier = errors[-1].__cause__ or errors[-1].__context__
        if earlier is None or earlier in errors:
            break
        errors.append(earlier)
    return errors


def _class_name(error: BaseException) -> str:
    """Name an exception's class, with its module if it could be taken for the course's error."""
    cls = type(error)
    is_an_impostor = _looks_like_the_error(error) and not _is_the_error(error)
    return f"{cls.__module__}.{cls.__name__}" if is_an_impostor else cls.__name__


def _message(error: BaseException) -> str:
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        # The class may be the student's own, with a mistake in its __str__.
        message = ""
    return f"{_class_name(error)}: {message}".removesuffix(": ")[:_LONGEST_MESSAGE]


def _find_hint(error: BaseException, words: str) -> str:
    files = [_file_name(frame) for frame, _ in _stack(error)]
    is_in_the_board = files[-1:] == ["board.py"]
    if is_in_the_board and words.startswith("TypeError: list indices") and words.endswith("str"):
        return (
            "Characters such as 'a' and '5' are not indexes. "
            "Convert the column and the row to integers that start from 0."
        )
    return next((hint for start, hint in _HINTS.items() if words.startswith(start)), "")
