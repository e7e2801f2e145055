"""Replaces a file atomically, so that a full disk or a killed process leaves the old file intact.

The new content is written to a temporary file in the same folder. When that file is complete, it is
renamed over the old one. Only a regular file is replaced. A device, a pipe or an open file
descriptor is written to directly.

The library sets no signal handler, so a program that is killed may leave the temporary file behind.
The commands remove it in `cli/saving.py`.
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

    `on_loss` is called with a message for each property of the old file that could not be kept.
    """
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "this is a folder, not a file", path)
    try:
        with (
            _replacement(path, on_loss) if is_replaceable(path) else _open_in_place(path) as stream
        ):
            yield stream
    except OSError as error:
        # Report the user's path. The name of the temporary file means nothing to the user, and the
        # error of a failed write has no file name at all.
        is_a_failed_write = error.errno is not None and error.filename is None
        if is_a_failed_write or os.path.basename(str(error.filename)).startswith(_PREFIX):
            error.filename = path
        raise


@contextmanager
def backing_up(path: str) -> Iterator[str]:
    """Copy a file to a backup in the same folder, and yield the backup's path.

    The backup is removed if the block raises an exception.
    """
    original = os.path.realpath(path) if os.path.islink(path) else path
    backup, descriptor = _create_backup(original)
    try:
        with open(descriptor, "wb") as target, open(original, "rb") as source:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(descriptor)
        # We ignore the losses here. The file's replacement has the same ones, and reports them.
        _copy_properties(original, backup)
        yield backup
    except BaseException:
        os.unlink(backup)
        raise


def _create_backup(original: str) -> tuple[str, int]:
    """Create the first unused one of NAME.bak, NAME.bak2, ... Return its path and descriptor."""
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
    """Return whether `replacing` would replace the file instead of writing to it directly."""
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
    """Return the descriptor of this process that a path such as /dev/stdout refers to, if any."""
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        is_descriptor_folder = re.fullmatch(rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", folder)
        if is_descriptor_folder and name.isdecimal():
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


@contextmanager
def _replacement(path: str, on_loss: Callable[[str], object]) -> Iterator[BinaryIO]:
    # We replace the file that a symbolic link points to, so that the link itself is kept.
    target = os.path.realpath(path)
    exists = os.path.exists(target)
    if exists and not os.access(target, os.W_OK):
        # Renaming another file over it would bypass its write protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    try:
        descriptor, temporary = tempfile.mkstemp(".tmp", _PREFIX, os.path.dirname(target))
    except PermissionError as error:
        # The file itself may be writable, so a plain "Permission denied" would be misleading.
        error.strerror = f"cannot create a file in its folder, {os.path.dirname(target)}"
        raise
    try:
        if not exists:
            # `mkstemp` creates a file that only its owner can read. We create the file again, so
            # that it gets the default permissions of a new file.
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
    """Copy the owner, permissions and attributes to the new file. List what could not be kept."""
    losses = []
    old = os.stat(target)
    if sys.platform != "win32":
        # Only root may change a file's owner, but any member of a group may assign a file to that
        # group. So we set the two separately.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(temporary, owner, group)
    shutil.copystat(target, temporary)
    # `copystat` also copied the old file's times, so a backup program would miss the change.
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
