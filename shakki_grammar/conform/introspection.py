"""Inspects what a student's `load_game` returned or raised, and converts it to an `Answer`.

The course's classes barely check their arguments, so an attribute may contain any value. When a
value is wrong, the answer describes it in words.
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
from .cases import Answer, Position, Violation

T = TypeVar("T")
Stack: TypeAlias = list[tuple[FrameType, int]]
"""The calls that are in progress, with their line numbers. The outermost is first."""

_LONGEST_NAME = 100
_LONGEST_MESSAGE = 300
# An object may be an instance of the student's own class, so we recognize it by its methods.
_METHODS: dict[type, tuple[str, ...]] = {
    course.Game: ("get_white", "get_black", "get_board"),
    course.Board: ("get_piece",),
    course.Player: ("get_name", "get_color", "WHITE"),
    course.Piece: ("get_player", "get_type"),
}
# Different editions of the course use different names for the error.
_ERROR_NAMES = ("CorruptedChessFileError", "CorruptedChessFileException")

# Maps the start of an exception's message to a hint. Each message has only one possible cause.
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


# Inspecting a return value.


class _UnusableGameError(Exception):
    """The game contains a value that makes it impossible to read the position."""


def inspect_game(result: object) -> Answer:
    """Return a game's position and violations. A value that is not a usable game is a crash."""
    if not _has_interface(result, course.Game):
        return Answer("crashed", detail=f"load_game returned {_describe(result)} instead of a Game")
    try:
        return _read_game(result)
    except _UnusableGameError as error:
        return Answer("crashed", detail=str(error))


def _read_game(game: course.Game) -> Answer:
    players = {color: _get_player(game, color) for color in (Color.WHITE, Color.BLACK)}
    white, black = map(_get_name, players.values())
    board: object = game.get_board()
    if not _has_interface(board, course.Board):
        position = Position(white, black, write_placement({}))
        return Answer("loaded", position, violations=(_board_violation(board),))

    pieces = {}
    violations = []
    for column, row in product(range(8), range(8)):
        square = FILES[column] + RANKS[row]
        piece: object = board.get_piece(column, row)
        if piece is None:
            continue
        if not _has_interface(piece, course.Piece):
            raise _UnusableGameError(
                f"the square {square} contains {_describe(piece)} instead of a Piece"
            )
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
        raise _UnusableGameError(f"a Game that has no {color.value} player")
    if not _has_interface(player, course.Player):
        raise _UnusableGameError(
            f"the {color.value} player is {_describe(player)} instead of a Player"
        )
    if _get_color(player) is not color:
        raise _UnusableGameError(f"the {color.value} player is a Player of the other color")
    return player


def _get_name(player: course.Player) -> str:
    name: object = player.get_name()
    if not isinstance(name, str):
        raise _UnusableGameError(f"a player's name is {_describe(name)} instead of a str")
    return name[:_LONGEST_NAME]


def _get_color(player: course.Player) -> Color:
    return Color.WHITE if player.get_color() == player.WHITE else Color.BLACK


def _guess_color(owner: object, players: dict[Color, course.Player]) -> Color:
    """Return the color of a piece, even if its owner is only the name or the color of a player."""
    if _has_interface(owner, course.Player):
        return _get_color(owner)
    for color, player in players.items():
        if owner in (player.get_name(), player.get_color()):
            return color
    # The invalid owner is reported as a violation, so the color does not matter.
    return Color.BLACK


def _get_kind(piece: course.Piece) -> Kind:
    for kind in CHESS_KINDS:
        if hasattr(piece, kind.name) and piece.get_type() == getattr(piece, kind.name):
            return kind
    raise _UnusableGameError(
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
    if _has_interface(owner, course.Player):
        got = "a piece whose player is neither get_white() nor get_black()"
        hint = (
            "The reader created one Player for the game and another for the pieces. "
            "Use the same object for both."
        )
    else:
        got = f"a piece whose owner is {_describe(owner)} instead of a Player"
        hint = "A piece's owner must be the Player object itself, not its name or its color."
    return Violation("owners", got, hint)


def _has_interface(value: object, cls: type[T]) -> TypeGuard[T]:
    has_the_methods = all(hasattr(value, method) for method in _METHODS[cls])
    return has_the_methods and not isinstance(value, type)


def _describe(value: object) -> str:
    """Describe a value. We avoid the default repr, because its address differs in each run."""
    if value is None:
        return "None"
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    if isinstance(value, str | int):
        return f"the {type(value).__name__} {shortened(repr(value), 40)}"
    return f"an object of the class {type(value).__name__}"


# Inspecting an exception.


def inspect_error(error: BaseException, file: str, folders: Sequence[str]) -> Answer:
    """Convert an exception to an answer.

    If the reader re-raised another exception as the course's error, the answer describes the
    original exception. `file` and `folders` have the same meaning as in `locate`.
    """

    def locate_error(error: BaseException) -> str:
        if isinstance(error, SyntaxError) and error.filename:
            return f"{os.path.basename(error.filename)}:{error.lineno}"
        return locate(_build_stack(error), file, folders)

    errors = _list_causes(error)
    cause = errors[-1]
    detail = _format_error(cause)
    hint = _find_hint(cause, detail)
    name = _class_name(error)
    if cause is not error and not _has_course_error_name(cause):
        detail += f" (re-raised as {name} at {locate_error(error) or 'another place'})"
    student_frames = [
        (frame, line) for frame, line in _build_stack(*errors) if _file_name(frame) == file
    ]
    # Recursive calls are shown only once.
    calls = list(
        dict.fromkeys(f"{frame.f_code.co_name} (line {line})" for frame, line in student_frames)
    )
    crash = Answer("crashed", None, detail, locate_error(cause), name, hint=hint, calls=calls)
    return crash._replace(kind="rejected") if _is_course_error(error) else crash


def locate(stack: Stack, file: str, folders: Sequence[str]) -> str:
    """Return the innermost line of the stack that is in the student's `folders`.

    A line in the submitted `file` is preferred, if the stack has one.
    """
    prefixes = tuple(folder + os.sep for folder in folders)
    student_frames = [
        (frame, line) for frame, line in stack if frame.f_code.co_filename.startswith(prefixes)
    ]
    if not student_frames:
        return ""
    in_file = [(frame, line) for frame, line in student_frames if _file_name(frame) == file]
    frame, line = (in_file or student_frames)[-1]
    return f"{_file_name(frame)}:{line}"


def _file_name(frame: FrameType) -> str:
    return os.path.basename(frame.f_code.co_filename)


def _build_stack(*errors: BaseException) -> Stack:
    """Return the calls that led to the first error, continued through each of its causes."""
    stack: Stack = []
    for error in errors:
        deeper = list(traceback.walk_tb(error.__traceback__))
        # A cause's traceback starts in the function that caught it, and replaces the rest.
        handler = deeper[0][0] if deeper else None
        frames = [frame for frame, _ in stack]
        stack[frames.index(handler) if handler in frames else len(stack) :] = deeper
    return stack


def _is_course_error(error: BaseException) -> bool:
    """Return whether the course's tests would catch this, using the class in the course module."""
    module = sys.modules.get("corrupted_chess_file_error")
    classes = [getattr(module, name, None) for name in _ERROR_NAMES]
    # A reader may also use this library's version of the course's classes.
    return any(each in (*classes, course.CorruptedChessFileError) for each in type(error).__mro__)


def _has_course_error_name(error: BaseException) -> bool:
    return any(each.__name__ in _ERROR_NAMES for each in type(error).__mro__)


def _list_causes(error: BaseException) -> list[BaseException]:
    """Return the error and its causes, up to the first one that is not named like the course's."""
    errors = [error]
    while _has_course_error_name(errors[-1]):
        # Python keeps the context even after `raise ... from None`.
        earlier = errors[-1].__cause__ or errors[-1].__context__
        if earlier is None or earlier in errors:
            break
        errors.append(earlier)
    return errors


def _class_name(error: BaseException) -> str:
    """Return the class name, with its module if it could be confused with the course's error."""
    cls = type(error)
    is_look_alike = _has_course_error_name(error) and not _is_course_error(error)
    return f"{cls.__module__}.{cls.__name__}" if is_look_alike else cls.__name__


def _format_error(error: BaseException) -> str:
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        # The class may be the student's own, with a bug in its __str__.
        message = ""
    return f"{_class_name(error)}: {message}".removesuffix(": ")[:_LONGEST_MESSAGE]


def _find_hint(error: BaseException, message: str) -> str:
    files = [_file_name(frame) for frame, _ in _build_stack(error)]
    is_in_the_board = files[-1:] == ["board.py"]
    if (
        is_in_the_board
        and message.startswith("TypeError: list indices")
        and message.endswith("str")
    ):
        return (
            "Characters such as 'a' and '5' are not indexes. "
            "Convert the column and the row to integers that start from 0."
        )
    return next((hint for start, hint in _HINTS.items() if message.startswith(start)), "")
