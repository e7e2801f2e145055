"""The rule that no command writes to one of its inputs.

Files are compared by what they are and not by their names, so no link gets around the rule.
"""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from .console import File, UsageError, is_same_file


def require_not_an_input(output: str | None, inputs: Iterable[File]) -> None:
    """Raise if the file from -o, or else standard output, is among the inputs or in one of them."""
    target = output or sys.stdout
    # A terminal or a device may well be both input and output, and a new file is no input.
    if not _is_regular_file(target):
        return
    name = output or "standard output"
    folders = list(_find_parents(output)) if output else []
    for each in inputs:
        if is_same_file(each, target):
            raise UsageError(f"{name} is an input of this command; write to another file")
        if any(is_same_file(each, folder) for folder in folders):
            raise UsageError(f"{name} is in {each}, an input of this command; name a new file")


def _is_regular_file(file: File) -> bool:
    with suppress(OSError, ValueError):
        return os.path.isfile(file if isinstance(file, str) else file.fileno())
    # A stream in memory has no descriptor.
    return False


def _find_parents(file: str) -> Iterator[str]:
    path = os.path.realpath(file)
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        yield path


@contextmanager
def input_file(name: str, output: str | None) -> Iterator[tuple[BinaryIO, str]]:
    """Open a file, or standard input for ``-``. Yield the stream, and its name for messages."""
    if name != "-":
        if os.path.isdir(name):
            # Windows would say "Permission denied".
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
        with open(name, "rb") as stream:
            require_not_an_input(output, [stream])
            yield stream, name
    elif sys.stdin:
        require_not_an_input(output, [sys.stdin])
        yield sys.stdin.buffer, "<stdin>"
    else:
        raise OSError(errno.EBADF, "standard input is closed")
