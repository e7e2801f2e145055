"""Finds the file that a student has handed in, and tells which exercise it is for."""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path

from .exercises import EXERCISES, Exercise

# A statement starts a line or follows a semicolon, and `import` may list other modules first.
_IMPORT_OF_OURS = re.compile(
    rb"(^|;)[ \t]*(from[ \t]+|import[ \t]+([\w., \t]+,[ \t]*)?)shakki_grammar\b", re.MULTILINE
)


def file_of(path: Path, exercise: Exercise) -> Path | None:
    """Give an exercise's file in a folder, or the path if it is that file. Case does not count.

    The file has the name that the folder lists, since a disk may not mind the case of what we type.
    """
    folder = path if path.is_dir() else path.parent
    names = os.listdir(folder) if folder.is_dir() else []
    alike = [folder / name for name in names if name.lower() == exercise.file.lower()]
    files = [file for file in alike if file.is_file()]
    if not path.is_dir():
        files = [file for file in files if path.exists() and file.samefile(path)]
    return min(files, key=lambda file: (file.name != exercise.file, file.name), default=None)


def likely_exercise(paths: Sequence[Path]) -> Exercise:
    """Give the exercise that most of the paths have the file of, or else the first."""

    def count(exercise: Exercise) -> int:
        return sum(1 for path in paths if file_of(path, exercise))

    return max(EXERCISES.values(), key=count)


def require_submission(path: Path, exercise: Exercise, *, may_lack_the_file: bool) -> None:
    """Raise unless `path` is a reader. In a class, a folder with none is that student's failure."""
    if not (file_of(path, exercise) or (may_lack_the_file and path.is_dir())):
        raise FileNotFoundError(f"{path} is neither a {exercise.file} nor a folder that has one")


def why_not_run(path: Path, exercise: Exercise, *, handed_in: bool) -> str | None:
    """Say why the course could not import what a student has handed in, if it could not."""
    file = file_of(path, exercise)
    if file is None:
        stem = exercise.file.removesuffix(".py")
        near = sorted([*path.glob(f"*{stem}*"), *path.glob(f"*/{exercise.file}")])
        instead = f", only {near[0].relative_to(path)}" if near else ""
        return f"the folder has no {exercise.file}{instead}"
    if file.name != exercise.file:
        return f"{file.name} must be named {exercise.file}: the case of its letters is wrong"
    source = file.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # Python's own words for this speak only of null bytes.
        return f"{file.name} is saved as UTF-16, which Python cannot import; save it as UTF-8"
    if handed_in and _IMPORT_OF_OURS.search(source.removeprefix(codecs.BOM_UTF8)):
        return f"{file.name} imports shakki_grammar, which is no module of the course"
    return None
