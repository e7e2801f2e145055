"""Tells the files that readers may need from the reports that we have written among them."""

import glob
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..streams.programs import find_on_windows

_REPORT_STARTS = (
    rb".*: \d+ of \d+ cases? pass, \d+ of \d+ points",  # text, of one reader
    rb"reader +passed +failed +points",  # text, of a class
    rb'"reader","passed","failed"',  # CSV
    rb'\[\s*\{\s*"reader": ',  # JSON
    rb"(?s)<!DOCTYPE html>.*<title>Feedback on a reader",  # HTML
)
_SAMPLE_LENGTH = 4_096
# A word may hold several paths, as --file=a, the class path a:b and the script in sh -c "a;b" do.
_BETWEEN_PATHS = re.compile(r"[=,;|&<>()]" if sys.platform == "win32" else r"[=,;|&<>():]")


def is_earlier_report(file: str) -> bool:
    """Tell whether a file starts as one of our reports does, or is empty."""
    # Opening a pipe to read it would wait for a writer.
    if not os.path.isfile(file):
        return False
    with suppress(OSError), open(file, "rb") as stream:
        start = stream.read(_SAMPLE_LENGTH)
        return not start or any(re.match(pattern, start) for pattern in _REPORT_STARTS)
    return False


def files_of_readers(
    paths: Sequence[str], commands: Sequence[str], template: str | None
) -> Iterator[str]:
    """Yield each path that the arguments may name, and what is directly in each folder of those."""
    named = [*paths, template] if template else [*paths]
    for command in commands:
        named += _paths_in(command)
    for path in named:
        yield path
        # An entry may be a link that leads out of the folder.
        with suppress(OSError):
            yield from (os.path.join(path, name) for name in os.listdir(path))


def _paths_in(command: str) -> Iterator[str]:
    """Yield each part of a command that may name a file. Most name none, which does no harm."""
    words = _words_of(command)
    # A word may itself be a command, for a shell to run.
    words += [inner for word in words for inner in _words_of(word)]
    parts = [part for word in words for part in _BETWEEN_PATHS.split(word)]
    for part in {command, *words, *parts}:
        yield part
        # Java expands the class path lib/* itself.
        yield from glob.glob(part)
        program = find_on_windows(part) if sys.platform == "win32" else shutil.which(part)
        if program:
            yield program


def _words_of(command: str) -> list[str]:
    if sys.platform == "win32":
        # There a backslash is no escape.
        command = command.replace("\\", "/")
    try:
        return shlex.split(command)
    except ValueError:
        # A quote is not closed, as in the name O'Hara.
        return [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', command)]
