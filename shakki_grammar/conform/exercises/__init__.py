"""The course's exercises, and how to detect which one a student's file belongs to.

To add an exercise, write a module that defines a `ReaderExercise`, and list it in `EXERCISES`.
"""

from collections.abc import Sequence
from pathlib import Path

from ..submissions import find_candidates, is_zip
from .chunks import CHUNKS
from .common import Exercise
from .readable import READABLE
from .tests import TESTS

__all__ = ["CHUNKS", "EXERCISES", "READABLE", "TESTS", "Exercise", "guess_exercise"]

EXERCISES = {exercise.name: exercise for exercise in (CHUNKS, READABLE, TESTS)}


def guess_exercise(paths: Sequence[Path]) -> Exercise:
    """Return the exercise whose file is found in the most paths. A tie goes to `CHUNKS`."""

    def count(exercise: Exercise) -> int:
        return sum(1 for path in paths if find_candidates(path, exercise.file))

    # Every reader comes with a test.py, so we grade tests only if every path is such a file.
    are_files = all(path.is_file() and not is_zip(path) for path in paths)
    if paths and are_files and count(TESTS) == len(paths):
        return TESTS
    return max(CHUNKS, READABLE, key=count)
