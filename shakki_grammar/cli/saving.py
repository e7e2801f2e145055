"""Replaces a file for a command, and leaves nothing behind if the command is told to stop."""

import hashlib
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedIOBase
from typing import IO, BinaryIO

from ..streams.atomic import replacing
from .console import Console


class _HasChanged(Exception):
    """Leaves the block that would replace the file."""


@contextmanager
def replacing_tidily(file: str, console: Console) -> Iterator[BinaryIO]:
    """Replace a file. After SIGTERM or SIGHUP, remove the temporary file before obeying."""
    with ExitStack() as at_the_end:

        def unwind(number: int, frame: object) -> None:
            at_the_end.callback(signal.raise_signal, number)
            at_the_end.callback(signal.signal, number, signal.SIG_DFL)
            raise SystemExit(128 + number)

        # Windows has no SIGHUP, and only the main thread may set a handler.
        with suppress(AttributeError, ValueError):
            for name in "SIGTERM", "SIGHUP":
                number = getattr(signal, name)
                # A signal that is ignored, as under nohup, stays ignored.
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, unwind)
                    at_the_end.callback(signal.signal, number, signal.SIG_DFL)
        with replacing(file, console.note) as stream:
            yield stream


def digest_of(stream: BufferedIOBase) -> bytes:
    """Sum up a stream's content, to tell later whether it has changed."""
    stream.seek(0)
    return hashlib.file_digest(stream, "sha256").digest()


def digest_of_file(file: str) -> bytes | None:
    """Give the digest of a file, or `None` if it is gone."""
    try:
        with open(file, "rb") as stream:
            return digest_of(stream)
    except FileNotFoundError:
        return None


def save(copy: IO[bytes], file: str, digest: bytes | None, console: Console) -> bool:
    """Replace `file` with `copy` if it still has this digest, and tell whether it was replaced."""
    copy.seek(0)
    try:
        with replacing_tidily(file, console) as target:
            shutil.copyfileobj(copy, target)
            # Copying a large file takes a while, so we look as late as we can.
            if digest_of_file(file) != digest:
                raise _HasChanged
    except _HasChanged:
        console.note(f"{file} has changed while this command ran, so it is not replaced")
        console.fail()
        return False
    return True
