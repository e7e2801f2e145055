"""The course's exercises, and which of them a student's file is for.

To add an exercise, write a module that defines an `Exercise`, and list it in `EXERCISES`.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from .chunks import CHUNKS
from .common import Exercise
from .readable import READABLE

__all__ = ["CHUNKS", "EXERCISES", "READABLE", "Exercise", "find_file", "guess_exercise"]

EXERCISES = {exercise.name: exercise for exercise in (CHUNKS, READABLE)}


def find_file(path: Path, exercise: Exercise) -> Path | None:
    """Return an exercise's file in a folder, or the path if it is that file. Case is ignored.

    The file has the name that the folder lists, since a disk may ignore the case of what we type.
    """
    folder = path if path.is_dir() else path.parent
    names = os.listdir(folder) if folder.is_dir() else []
    alike = [folder / name for name in names if name.lower() == exercise.file.lower()]
    files = [file for file in alike if file.is_file()]
    if not path.is_dir():
        files = [file for file in files if path.exists() and file.samefile(path)]
    return min(files, key=lambda file: (file.name != exercise.file, file.name), default=None)


def guess_exercise(paths: Sequence[Path]) -> Exercise:
    """Return the exercise that most of the paths have the file of, or else the first."""

    def count(exercise: Exercise) -> int:
        return sum(1 for path in paths if find_file(path, exercise))

    return max(EXERCISES.values(), key=count)
