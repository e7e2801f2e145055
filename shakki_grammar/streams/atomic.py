"""Replaces a file so that a full disk or a kill leaves the old one whole.

The new content goes into a temporary file beside it, and that is renamed over it when it is whole.
Only a regular file is replaced. A device, a pipe or an open descriptor is written to.
"""

import errno
import os
import re
import shutil
import stat
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_PREFIX = ".shakki-"
_MAX_LINKS = 40


@contextmanager
def replacing(path: str, on_loss: Callable[[str], object] = warnings.warn) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes become the file at `path` if the block ends without an error.

    `on_loss` is told of anything that the old file had and the new one cannot have.
    """
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "this names a folder, not a file", path)
    try:
        with (
            _replacement(path, on_loss) if is_replaceable(path) else _open_in_place(path) as stream
        ):
            yield stream
    except OSError as error:
        # The user has never heard of the temporary file, and a failed write names no file at all.
        is_a_failed_write = error.errno is not None and error.filename is None
        if is_a_failed_write or os.path.basename(str(error.filename)).startswith(_PREFIX):
            error.filename = path
        raise


@contextmanager
def backing_up(path: str) -> Iterator[str]:
    """Copy a file to a new one beside it, and yield that one's path. An error removes the copy."""
    original = os.path.realpath(path) if os.path.islink(path) else path
    backup, descriptor = _new_backup(original)
    try:
        with open(descriptor, "wb") as target, open(original, "rb") as source:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(descriptor)
        # What the copy cannot have, the file's replacement cannot either, and that is reported.
        _copy_properties(original, backup)
        yield backup
    except BaseException:
        os.unlink(backup)
        raise


def _new_backup(original: str) -> tuple[str, int]:
    """Create the first of NAME.bak, NAME.bak2 and so on that is free. Return it, and it open."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    number = 1
    while True:
        backup = f"{original}.bak{number if number > 1 else ''}"
        try:
            # Nobody else may read it until it has the permissions of the original.
            return backup, os.open(backup, flags, 0o600)
        except FileExistsError:
            number += 1


def is_replaceable(path: str) -> bool:
    """Tell whether `replacing` would replace the file, and not write to it."""
    try:
        is_regular = stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        is_regular = True
    return is_regular and _find_descriptor(path) is None


def _open_in_place(path: str) -> BinaryIO:
    # Opening /dev/stdout again would empty the file that the shell has opened for appending.
    descriptor = _find_descriptor(path)
    return open(path if descriptor is None else os.dup(descriptor), "wb")


def _find_descriptor(path: str) -> int | None:
    """Return the number of our own open descriptor that a path such as /dev/stdout leads to."""
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        is_descriptors = re.fullmatch(rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", folder)
        if is_descriptors and name.isdecimal():
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


@contextmanager
def _replacement(path: str, on_loss: Callable[[str], object]) -> Iterator[BinaryIO]:
    # Replacing the file that a link points to keeps the link a link.
    target = os.path.realpath(path)
    exists = os.path.exists(target)
    if exists and not os.access(target, os.W_OK):
        # Renaming another file over it would get around its protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    try:
        descriptor, temporary = tempfile.mkstemp(".tmp", _PREFIX, os.path.dirname(target))
    except PermissionError as error:
        # The file itself may well be writable, so "Permission denied" alone would mislead.
        error.strerror = f"no file can be made in its folder, {os.path.dirname(target)}"
        raise
    try:
        if not exists:
            # `mkstemp` makes a private file. Made again, it has the permissions of any new file.
            os.close(descriptor)
            os.unlink(temporary)
        with open(descriptor, "wb") if exists else open(temporary, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        losses = _copy_properties(target, temporary) if os.path.exists(target) else []
        os.replace(temporary, target)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
    for loss in losses:
        on_loss(f"{path} {loss}")


def _copy_properties(target: str, temporary: str) -> list[str]:
    """Copy the old file's owner, permissions and attributes to the new one. Return what is lost."""
    losses = []
    old = os.stat(target)
    if sys.platform != "win32":
        # Only root may give a file away, but any member of a group may give a file to it.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(temporary, owner, group)
    shutil.copystat(target, temporary)
    # That has also copied the old file's times, and a backup would then miss the change.
    os.utime(temporary)
    if os.stat(temporary).st_gid != old.st_gid:
        losses.append("now belongs to another group")
    # Python sees extended attributes only on Linux.
    if sys.platform == "linux":
        with suppress(OSError):
            if set(os.listxattr(target)) - set(os.listxattr(temporary)):
                losses.append("has lost extended attributes")
    if old.st_nlink > 1:
        losses.append("was replaced, and its other hard links keep the old content")
    return losses
