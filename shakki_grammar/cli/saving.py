"""Replaces a file for `edit` and `fix --write`, unless someone else has saved it meanwhile."""

import hashlib
import shutil
from typing import IO

from ..streams import replacing
from .console import Console


class _HasChanged(Exception):
    """Leaves the block that would replace the file."""


def digest_of(file: str) -> bytes | None:
    """Sum up a file's content, to tell later whether it has changed."""
    try:
        with open(file, "rb") as stream:
            return _digest(stream)
    except FileNotFoundError:
        return None


def _digest(stream: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    while block := stream.read(1 << 20):
        digest.update(block)
    return digest.digest()


def save(copy: IO[bytes], file: str, digest: bytes | None, console: Console) -> bool:
    """Replace `file` with `copy` if it still has this digest, and tell whether all went well."""
    copy.seek(0)
    if _digest(copy) == digest:
        # The edit has changed nothing, and so the file need not be touched.
        return True
    copy.seek(0)
    try:
        with replacing(file, console.note) as target:
            shutil.copyfileobj(copy, target)
            # Copying a large file takes a while, so we look as late as we can.
            if digest_of(file) != digest:
                raise _HasChanged
    except _HasChanged:
        console.note(f"{file} has changed while this command ran, so it is not replaced")
        console.fail()
        return False
    return True
