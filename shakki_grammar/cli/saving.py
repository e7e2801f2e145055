"""Replaces a file for a command, and leaves nothing behind if the command is told to stop."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from io import BufferedIOBase, TextIOWrapper
from typing import IO, cast

from ..streams.atomic import backing_up, is_replaceable, replacing
from .console import SUCCESS, Console, UsageError
from .overwriting import require_not_an_input
from .signals import signals_put_off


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
