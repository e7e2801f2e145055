"""Replaces a file for `edit` and `fix --write`, unless someone else has saved it meanwhile."""

import hashlib
import shutil
from io import BufferedIOBase
from typing import IO

from ..streams import replacing
from .console import Console


class _HasChanged(Exception):
    """Leaves the block that would replace the file."""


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
        with replacing(file, console.note) as target:
            shutil.copyfileobj(copy, target)
            # Copying a large file takes a while, so we look as late as we can.
            if digest_of_file(file) != digest:
                raise _HasChanged
    except _HasChanged:
        console.note(f"{file} has changed while this command ran, so it is not replaced")
        console.fail()
        return False
    return True
