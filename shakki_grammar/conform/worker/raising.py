"""Turns an exception of a student's reader into an answer that names its first cause."""

import os
import sys
import traceback

from ... import course
from ..answers import Answer, Setup

_MOST_KEPT = 300
# Editions of the course differ in the name of the error.
_ERROR_NAMES = ("CorruptedChessFileError", "CorruptedChessFileException")

# The words of an exception, and what they can only mean.
_HINTS = {
    "EOFError: EOF when reading a line": (
        "input() has nothing to read here. The record comes from load_game's argument."
    ),
    "SystemExit": "A loader raises an exception, and leaves ending the program to its caller.",
    "TypeError: CorruptedChessFileError.__init__() missing": (
        "The course's error must be given a message."
    ),
    "NameError: name 'CorruptedChessFileException'": (
        "The exercise's text has that name, but the class is called CorruptedChessFileError."
    ),
}


def answer_for(error: BaseException, setup: Setup) -> Answer:
    """Describe an exception. If a handler has made it of another, describe that one."""
    cause = _first_cause(error)
    detail = _words(cause)
    hint = _hint(cause, detail)
    name = _name(error)
    if cause is not error and not _looks_like_the_error(cause):
        detail += f" (turned into {name} at {_place_of(error, setup) or 'another place'})"
    crash = Answer("crashed", None, detail, _place_of(cause, setup), name, hint=hint)
    return crash._replace(kind="refused") if _is_the_error(error) else crash


def place_in(stack: traceback.StackSummary, setup: Setup) -> str:
    """Name the deepest line that is the student's own, in the handed-in file if there is one."""
    own_folders = tuple(folder + os.sep for folder in setup.own_folders)
    own = [frame for frame in stack if frame.filename.startswith(own_folders)]
    in_reader = [frame for frame in own if os.path.basename(frame.filename) == setup.file]
    frames = in_reader or own
    return f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""


def _place_of(error: BaseException, setup: Setup) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{os.path.basename(error.filename)}:{error.lineno}"
    return place_in(_stack_of(error), setup)


def _stack_of(error: BaseException) -> traceback.StackSummary:
    frames = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(frames, lookup_lines=False)


def _is_the_error(error: BaseException) -> bool:
    """Tell whether the course's tests would catch this. They take the class from its module."""
    module = sys.modules.get("corrupted_chess_file_error")
    classes = [getattr(module, name, None) for name in _ERROR_NAMES]
    # A reader may also be written on this library's own version of the course's classes.
    return any(each in (*classes, course.CorruptedChessFileError) for each in type(error).__mro__)


def _looks_like_the_error(error: BaseException) -> bool:
    return any(each.__name__ in _ERROR_NAMES for each in type(error).__mro__)


def _first_cause(error: BaseException) -> BaseException:
    """Follow the course's errors back to what the first of them was raised for."""
    seen = [error]
    while _looks_like_the_error(error):
        # Python keeps the context even after `raise ... from None`.
        earlier = error.__cause__ or error.__context__
        if earlier is None or earlier in seen:
            break
        error = earlier
        seen.append(error)
    return error


def _name(error: BaseException) -> str:
    """Name an exception's class, with its module if it could be taken for the course's error."""
    cls = type(error)
    is_an_impostor = _looks_like_the_error(error) and not _is_the_error(error)
    return f"{cls.__module__}.{cls.__name__}" if is_an_impostor else cls.__name__


def _words(error: BaseException) -> str:
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        # The class may be the student's own, with a mistake in its __str__.
        message = ""
    return f"{_name(error)}: {message}".removesuffix(": ")[:_MOST_KEPT]


def _hint(error: BaseException, words: str) -> str:
    stack = _stack_of(error)
    is_in_the_board = bool(stack) and os.path.basename(stack[-1].filename) == "board.py"
    if is_in_the_board and words.startswith("TypeError: list indices") and words.endswith("str"):
        return "The characters 'a' and '5' are not indexes: a column and a row count from 0."
    return next((hint for start, hint in _HINTS.items() if words.startswith(start)), "")
