"""Replaces a file for a command, and removes the temporary file if a signal stops the command."""

import hashlib
import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import BufferedIOBase, TextIOWrapper
from typing import IO, cast

from ..diagnostics import FormatError, select_errors
from ..extension.grammars import Grammar
from ..game import Game
from ..reader import Reading
from ..reader.split import read_collection
from ..streams import Cursor
from ..streams.atomic import backing_up, is_replaceable, replacing
from .console import SUCCESS, Console, UsageError, require_not_an_input
from .inputs import with_progress


class _KeepTheOldFile(Exception):
    """Raised to leave a `replacing` block without replacing the file."""


@contextmanager
def redirect_output(file: str, console: Console) -> Iterator[None]:
    """Write what the block prints to a file, as UTF-8 with line feeds.

    Nothing is written if the block raises, or if the command fails and prints nothing. The partial
    output of a failed command may create a new file, but it never replaces existing content.
    """
    _require_no_python_code(file)
    console.must_finish = True
    with (
        suppress(_KeepTheOldFile),
        defer_signals(interrupt=True),
        replacing(file, console.note) as stream,
    ):
        text = TextIOWrapper(stream, "utf-8", "backslashreplace", newline="\n", write_through=True)
        try:
            with redirect_stdout(text):
                yield
        finally:
            # The wrapper would close the stream, which is not finished yet.
            text.detach()
        # A device or a pipe has already received the output.
        if console.status == SUCCESS or not is_replaceable(file):
            return
        if stream.tell() == 0:
            raise _KeepTheOldFile
        has_content = os.path.exists(file) and os.path.getsize(file) > 0
        if has_content and not console.output_is_complete:
            advice = "to save the partial output, pass a new file to -o"
            console.note(f"{file} is unchanged, since the output is incomplete; {advice}")
            raise _KeepTheOldFile


def _require_no_python_code(output: str) -> None:
    """Raise `UsageError` if the file from -o has code that a --grammar or a reader may need."""
    # We cannot know everything that a reader imports, or what a grammar will import later.
    names = [output, os.path.realpath(output)]
    if os.path.isfile(output) and any(name.lower().endswith(".py") for name in names):
        raise UsageError(f"{output} is Python source, which -o does not replace")
    modules = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    archives = [entry for entry in sys.path if os.path.isfile(entry)]
    require_not_an_input(output, [*filter(None, modules), *archives])


def hash_stream(stream: IO[bytes]) -> bytes:
    """Return a hash of a stream's content, which shows later whether the content has changed."""
    stream.seek(0)
    # All the streams here have `readinto`, although the type of a Windows temporary file does not
    # declare it.
    return hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").digest()


def hash_file(file: str) -> bytes | None:
    """Return the hash of a file's content, or `None` if the file does not exist."""
    try:
        with open(file, "rb") as stream:
            return hash_stream(stream)
    except FileNotFoundError:
        return None


def save(
    copy: IO[bytes], file: str, digest: bytes | None, console: Console, *, with_backup: bool = False
) -> bool:
    """Replace `file` with `copy` if its hash is still `digest`. Return whether it was replaced."""
    copy.seek(0)
    try:
        with defer_signals(interrupt=True), replacing(file, console.note) as target:
            shutil.copyfileobj(copy, target)
            # Copying a large file takes a while, so we check for changes as late as possible.
            with backing_up(file) if with_backup else nullcontext() as backup:
                if hash_file(file) != digest:
                    raise _KeepTheOldFile
            if backup:
                console.note(f"the old content of {file} is kept in {backup}")
    except _KeepTheOldFile:
        console.note(f"{file} has changed while this command ran, so it is not replaced")
        console.fail()
        return False
    return True


# Cleaning up before a signal ends a command.

# Windows has no SIGHUP.
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def defer_signals(*, interrupt: bool = False) -> Iterator[Callable[[], bool]]:
    """Delay SIGINT, SIGTERM and SIGHUP until the block ends, and then raise the first one again.

    The block gets a function that returns whether a signal has arrived. If one has, the block
    should finish quickly. With `interrupt`, a signal immediately raises `SystemExit` in the block,
    so that its ``finally`` clauses run.
    """
    received: list[int] = []

    def receive(number: int, frame: object) -> None:
        received.append(number)
        if interrupt:
            raise SystemExit(128 + number)

    handlers = {}
    try:
        # Only the main thread may set a handler.
        with suppress(ValueError):
            for number in _SIGNALS:
                # A signal that is already ignored, for example because of nohup, stays ignored.
                if signal.getsignal(number) is not signal.SIG_IGN:
                    handlers[number] = signal.signal(number, receive)
        yield lambda: bool(received)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


# Reading a copy back before it replaces a file. A record that is valid by itself may be read
# differently once it is encoded, or when it is between other records. A file may have any number of
# games, so we compare the sum of their hashes instead of keeping the games in memory.


def compute_checksum(game: Game | None) -> int:
    """Return what one record adds to the checksum of its file. A corrupt record adds 0."""
    return hash(game.tree.text) if game else 0


def require_not_too_large(reading: Reading) -> None:
    """Raise `FormatError` at ``too-large``. Reading may stop there, which would truncate a copy."""
    if any(each.code == "too-large" for each in reading.diagnostics):
        raise FormatError(select_errors(reading.diagnostics))


def reads_back(
    copy: IO[bytes],
    checksum: int,
    encoding: str | None,
    grammars: Sequence[Grammar],
    console: Console | None = None,
) -> bool:
    """Read `copy` from its start, and return whether its games add up to `checksum`.

    If a `console` is passed, the progress is shown on it.
    """
    copy.seek(0)
    cursor = Cursor(copy, encoding)
    readings = read_collection(cursor, grammars)
    if console:
        readings = with_progress(readings, cursor, console, "reading back: ")
    try:
        return checksum == sum(compute_checksum(reading.game) for reading in readings)
    except FormatError:
        return False
