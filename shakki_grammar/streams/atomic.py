"""Replaces a file so that a full disk or a kill leaves the old one whole.

The new content goes into a draft beside the file, and the finished draft is renamed over it.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a stream whose bytes become the file at `path` if the block ends without an error."""
    old = _status_of(path)
    if old and not stat.S_ISREG(old.st_mode):
        # A device or a pipe is written to, and never replaced.
        with open(path, "wb") as stream:
            yield stream
        return
    if old and not os.access(path, os.W_OK):
        # Renaming a draft over the file would get around its protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))

    # Replacing the file that a link points to keeps the link a link.
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".shakki-{os.urandom(6).hex()}.tmp")
    # The old file may be private, so its draft is too until it gets the old permissions.
    mode = 0o600 if old else 0o666
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            _copy_owner_and_permissions(old, draft)
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            # The user has never heard of the draft.
            error.filename = os.fspath(path)
        raise


def _status_of(path: str | os.PathLike[str]) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _copy_owner_and_permissions(old: os.stat_result, draft: str) -> None:
    # Only root may give a file away, and Windows has no chown.
    with suppress(OSError, AttributeError):
        os.chown(draft, old.st_uid, old.st_gid)
    os.chmod(draft, stat.S_IMODE(old.st_mode))
