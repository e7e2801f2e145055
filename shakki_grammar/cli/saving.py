"""Replaces a file for a command, and leaves nothing behind if the command is told to stop."""

import hashlib
import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import BufferedIOBase, TextIOWrapper
from typing import IO, cast

from ..diagnostics import FormatError, errors_in
from ..extension.grammars import Grammar
from ..game import Game
from ..reader import Reading
from ..reader.split import read_collection
from ..streams import Cursor
from ..streams.atomic import backing_up, is_replaceable, replacing
from .console import SUCCESS, Console, UsageError, require_not_an_input
from .inputs import with_progress


class _KeepTheOldFile(Exception):
    """Leaves the block that would replace the file."""


@contextmanager
def printing_to(file: str, console: Console) -> Iterator[None]:
    """Make a file of what the block prints, as UTF-8 with line feeds.

    Nothing is written if the block raises, or if the command fails and prints nothing. The partial
    output of a command that fails may make a new file, but never replaces an old one's content.
    """
    _require_no_python_code(file)
    console.must_finish = True
    with (
        suppress(_KeepTheOldFile),
        signals_put_off(interrupt=True),
        replacing(file, console.note) as stream,
    ):
        text = TextIOWrapper(stream, "utf-8", "backslashreplace", newline="\n", write_through=True)
        try:
            with redirect_stdout(text):
                yield
        finally:
            # The wrapper would close the stream, which is not finished yet.
            text.detach()
        # A device or a pipe has had the output already.
        if console.status == SUCCESS or not is_replaceable(file):
            return
        if stream.tell() == 0:
            raise _KeepTheOldFile
        has_content = os.path.exists(file) and os.path.getsize(file) > 0
        if has_content and not console.output_is_complete:
            advice = "to get what there is of it, name a new file"
            console.note(f"{file} is unchanged, since the output is incomplete; {advice}")
            raise _KeepTheOldFile


def _require_no_python_code(output: str) -> None:
    """Raise if the file from -o holds code that a --grammar or a reader may need."""
    # We cannot know all that a reader imports, or what a grammar will import later.
    names = [output, os.path.realpath(output)]
    if os.path.isfile(output) and any(name.lower().endswith(".py") for name in names):
        raise UsageError(f"{output} is Python source, which -o does not replace")
    modules = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    archives = [entry for entry in sys.path if os.path.isfile(entry)]
    require_not_an_input(output, [*filter(None, modules), *archives])


def digest_of(stream: IO[bytes]) -> bytes:
    """Sum up a stream's content, to tell later whether it has changed."""
    stream.seek(0)
    # Our files all have `readinto`, though the type of Windows's temporary file does not say so.
    return hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").digest()


def digest_of_file(file: str) -> bytes | None:
    """Return the digest of a file, or `None` if it is gone."""
    try:
        with open(file, "rb") as stream:
            return digest_of(stream)
    except FileNotFoundError:
        return None


def save(
    copy: IO[bytes], file: str, digest: bytes | None, console: Console, *, with_backup: bool = False
) -> bool:
    """Replace `file` with `copy` if it still has this digest, and tell whether it was replaced."""
    copy.seek(0)
    try:
        with signals_put_off(interrupt=True), replacing(file, console.note) as target:
            shutil.copyfileobj(copy, target)
            # Copying a large file takes a while, so we look as late as we can.
            with backing_up(file) if with_backup else nullcontext() as backup:
                if digest_of_file(file) != digest:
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
def signals_put_off(*, interrupt: bool = False) -> Iterator[Callable[[], bool]]:
    """Hold back the signals that end a program until the block is left, and then obey the first.

    The block gets a function that tells whether one has come, and should then hurry to its end.
    With `interrupt`, a signal raises in the block at once, so that its ``finally`` clauses run.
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
                # A signal that we were told to ignore, as by nohup, stays ignored.
                if signal.getsignal(number) is not signal.SIG_IGN:
                    handlers[number] = signal.signal(number, receive)
        yield lambda: bool(received)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


# Reading a copy back before it replaces a file. A record that is right on its own may read
# otherwise as bytes, or among its neighbors. A file may have any number of games, so we compare a
# sum of their hashes and not the games.


def checksum_of(game: Game | None) -> int:
    """Return what one record adds to the checksum of its file. A corrupt one adds nothing."""
    return hash(game.tree.text) if game else 0


def require_no_stop(reading: Reading) -> None:
    """Raise at a record that is too large. Reading may stop there, and a copy would end too."""
    if any(each.code == "too-large" for each in reading.diagnostics):
        raise FormatError(errors_in(reading.diagnostics))


def reads_back(
    copy: IO[bytes],
    checksum: int,
    encoding: str | None,
    grammars: Sequence[Grammar],
    console: Console | None = None,
) -> bool:
    """Tell whether the games of `copy`, from its start, add up to `checksum`.

    A `console` is shown how far the reading has come.
    """
    copy.seek(0)
    cursor = Cursor(copy, encoding)
    readings = read_collection(cursor, grammars)
    if console:
        readings = with_progress(readings, cursor, console, "reading back: ")
    try:
        return checksum == sum(checksum_of(reading.game) for reading in readings)
    except FormatError:
        return False
