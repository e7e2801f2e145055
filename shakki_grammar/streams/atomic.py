"""Replaces a file so that a full disk or a kill leaves the old one whole.

The new content goes into a draft beside the file, and the finished draft is renamed over it. Only a
regular file is replaced. A device, a pipe or an open descriptor is written to.
"""

import errno
import os
import re
import signal
import stat
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO, TypeAlias

Path: TypeAlias = str | os.PathLike[str]

_MOST_LINKS = 40


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


@contextmanager
def replacing(path: Path, on_loss: Callable[[str], object] = _warn) -> Iterator[BinaryIO]:
    """Give a stream whose bytes become the file at `path` if the block ends without an error.

    `on_loss` is told of anything that the old file had and the new one cannot have.
    """
    name = os.fspath(path)
    if os.path.basename(name) in ("", ".", ".."):
        raise IsADirectoryError(errno.EISDIR, "this names a folder, not a file", name)
    try:
        with _output(name, on_loss) as stream:
            yield stream
    except OSError as error:
        # The user has never heard of the draft, and a failed write names no file at all.
        if error.filename is None or _is_draft(error.filename):
            error.filename = name
        raise


def is_replaceable(path: Path) -> bool:
    """Tell whether `replacing` would replace the file, and not write to it."""
    old = _status_of(path)
    return _descriptor_of(path) is None and (old is None or stat.S_ISREG(old.st_mode))


@contextmanager
def _output(path: str, on_loss: Callable[[str], object]) -> Iterator[BinaryIO]:
    if not is_replaceable(path):
        # Opening /dev/stdout again would empty the file that the shell has opened for appending.
        descriptor = _descriptor_of(path)
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
        return

    old = _status_of(path)
    if old and not os.access(path, os.W_OK):
        # Renaming a draft over the file would get around its protection.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    # Replacing the file that a link points to keeps the link a link.
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".shakki-{os.urandom(6).hex()}.tmp")
    # The old file may be private, so its draft is too until it gets the old permissions.
    mode = 0o600 if old else 0o666
    with _removed_at_the_end(draft):
        with _created(draft, mode) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        losses = list(_copy_properties(target, old, draft)) if old else []
        os.replace(draft, target)
    for loss in losses:
        on_loss(f"{path} {loss}")


def _created(draft: str, mode: int) -> BinaryIO:
    try:
        return open(draft, "xb", opener=partial(os.open, mode=mode))
    except PermissionError as error:
        # The file itself may well be writable, so "Permission denied" alone would mislead.
        error.strerror = f"no file can be made in its folder, {os.path.dirname(draft)}"
        raise


def _is_draft(name: object) -> bool:
    return os.path.basename(str(name)).startswith(".shakki-")


def _status_of(path: Path) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _descriptor_of(path: Path) -> int | None:
    """Give the number of our own open descriptor that a path such as /dev/stdout leads to."""
    for _ in range(_MOST_LINKS):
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
def _removed_at_the_end(draft: str) -> Iterator[None]:
    """Remove the draft if it is still there when the block ends, or when we are told to stop."""

    def remove() -> None:
        with suppress(OSError):
            os.unlink(draft)

    def remove_and_stop(number: int, frame: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # A program that handles a signal itself keeps its own handler.
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ours = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    try:
        _handle(ours, remove_and_stop)
        yield
    finally:
        remove()
        _handle(ours, signal.SIG_DFL)


def _handle(numbers: list[int], handler: Callable[[int, object], None] | signal.Handlers) -> None:
    # Only the main thread may set a handler.
    with suppress(ValueError):
        for number in numbers:
            signal.signal(number, handler)


def _copy_properties(target: str, old: os.stat_result, draft: str) -> Iterator[str]:
    """Give the draft the old file's owner, attributes and permissions. Yield what is lost."""
    if hasattr(os, "chown"):
        # Only root may give a file away, but any member of a group may give a file to it.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, group)
        if os.stat(draft).st_gid != old.st_gid:
            yield "now belongs to another group"
    if not _copy_extended_attributes(target, draft):
        yield "has lost extended attributes"
    os.chmod(draft, stat.S_IMODE(old.st_mode))
    if old.st_nlink > 1:
        yield "was replaced, and its other hard links keep the old content"


def _copy_extended_attributes(target: str, draft: str) -> bool:
    try:
        names = os.listxattr(target)
    except (OSError, AttributeError):
        # This file system has none, or Python cannot see them on this system.
        return True
    all_copied = True
    for name in names:
        try:
            os.setxattr(draft, name, os.getxattr(target, name))
        except OSError:
            all_copied = False
    return all_copied
