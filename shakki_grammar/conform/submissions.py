"""Finds a student's file in a submission, which is that file, a folder or a zip."""

import errno
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_MAX_MEGABYTES = 50
_MAX_FILES = 5000
# These are not the student's own work, and neither is a name that starts with a dot.
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "site-packages", "venv")
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2")


class SubmissionError(Exception):
    """There is no file that we could run. That costs the student the points, and stops no class."""


class Entry(NamedTuple):
    """A file of a submission."""

    name: PurePosixPath  # its path within the submission
    file: Path  # the file itself, or the zip that it is in
    member: PurePosixPath | None = None  # its path within that zip
    crc: int = 0  # the checksum that the zip has for it


def is_zip(path: Path) -> bool:
    """Return whether a path is a file that is named as a zip."""
    return path.suffix.lower() == ".zip" and path.is_file()


def find_candidates(path: Path, wanted: str) -> list[Entry]:
    """Return the files that have the `wanted` name, in any case or as a download renames it."""
    stem = wanted.removesuffix(".py")
    # A platform puts the student's name first, and it or a browser numbers a second copy.
    pattern = re.compile(rf"(?!test_{stem})(.*[-_ ])?{stem}(-\d+| ?\(\d+\))*\.py", re.IGNORECASE)
    return [entry for entry in _list_files(path) if pattern.fullmatch(entry.name.name)]


def is_submission(path: Path, wanted: str) -> bool:
    """Return whether a path was meant as a student's work, even if it has no file to judge."""
    is_alike = wanted.removesuffix(".py").lower() in path.name.lower()
    return path.is_dir() or (path.is_file() and (is_alike or path.suffix.lower() in _ARCHIVES))


def choose_file(path: Path, wanted: str, *, needs_exact_name: bool) -> tuple[Entry, str]:
    """Return the file to judge, and a note on the choice. Raise if we would have to guess."""
    candidates = find_candidates(path, wanted)
    closed = [entry for entry in _list_files(path) if entry.name.suffix.lower() in _ARCHIVES]
    if not candidates:
        raise SubmissionError(_describe_missing_file(path, wanted, closed))
    chosen = _choose_candidate(candidates, wanted, needs_exact_name)
    name = chosen.name.name
    if name != wanted and name.lower() == wanted.lower():
        raise SubmissionError(
            f"{name} must be named {wanted}: upper and lower case letters must match"
        )
    if name != wanted and needs_exact_name:
        raise SubmissionError(f"{name} must be named {wanted}")
    others = [entry for entry in candidates if entry is not chosen] + closed
    return chosen, f"{chosen.name} was graded instead of {_list_names(others)}." if others else ""


def _choose_candidate(candidates: list[Entry], wanted: str, needs_exact_name: bool) -> Entry:
    """Return the only candidate that can be meant, or raise if there are several."""
    exact = [entry for entry in candidates if entry.name.name == wanted]
    folders = [entry.name.parent for entry in candidates]
    top = PurePosixPath(posixpath.commonpath(folders))
    at_the_top = [entry for entry in exact if entry.name.parent == top]
    if at_the_top:
        # The course would take this file, and ignore the files beside or below it.
        choices = at_the_top
    elif exact and needs_exact_name:
        choices = exact
    else:
        choices = candidates

    # Identical copies, such as a zip and its unpacked folder, need no guess.
    if len(choices) > 1 and len(set(map(_checksum, choices))) > 1:
        names = _list_names(choices)
        raise SubmissionError(f"there are several files that may be {wanted}: {names}")
    return next((entry for entry in choices if entry in exact), choices[0])


def _checksum(entry: Entry) -> int:
    return entry.crc if entry.member else zlib.crc32(entry.file.read_bytes())


def _list_names(entries: list[Entry]) -> str:
    names = ", ".join(str(entry.name) for entry in entries[:5])
    return names if len(entries) <= 5 else f"{names} and {len(entries) - 5} more"


def _describe_missing_file(path: Path, wanted: str, closed: list[Entry]) -> str:
    if closed:
        why = "an archive must be an undamaged zip that is not inside another zip"
        return f"no {wanted} was found, and {_list_names(closed)} was not opened: {why}"
    if path.is_file() and not is_zip(path):
        return f"{path.name} must be named {wanted}"
    stem = wanted.removesuffix(".py")
    near = [entry for entry in _list_files(path) if stem in entry.name.name]
    instead = f", only {_list_names(near)}" if near else ""
    return f"the {'zip' if is_zip(path) else 'folder'} has no {wanted}{instead}"


def _list_files(path: Path) -> Iterator[Entry]:
    """Yield the files of a submission. A zip that we can open is replaced by its files."""
    if path.is_file():
        # A disk may ignore the case of what the user types, so we take the name that it lists.
        listed = [name for name in os.listdir(path.parent) if name.lower() == path.name.lower()]
        name = listed[0] if len(listed) == 1 else path.name
        yield from _open(Entry(PurePosixPath(name), path), PurePosixPath())
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(filter(_is_work, subfolders))
        files = [Path(folder, name) for name in sorted(filter(_is_work, names))]
        for file in filter(Path.is_file, files):
            relative = PurePosixPath(file.relative_to(path).as_posix())
            yield from _open(Entry(relative, file), relative)


def _is_work(name: str) -> bool:
    return not name.startswith(".") and name not in _TOOL_FOLDERS


def _open(entry: Entry, prefix: PurePosixPath) -> list[Entry]:
    if is_zip(entry.file):
        # zipfile has many kinds of exception for a damaged zip.
        with suppress(Exception), zipfile.ZipFile(entry.file) as archive:
            members = [(PurePosixPath(each.filename), each.CRC) for each in _list_members(archive)]
            return [Entry(prefix / member, entry.file, member, crc) for member, crc in members]
    return [entry]


def _list_members(archive: zipfile.ZipFile) -> Iterator[zipfile.ZipInfo]:
    """Yield the files that are the student's work. None has `..` in its path, or starts at /."""
    for member in archive.infolist():
        # Windows's PowerShell writes backslashes.
        member.filename = member.filename.replace("\\", "/").lstrip("/")
        parts = PurePosixPath(member.filename).parts
        if parts and all(map(_is_work, parts)) and not member.is_dir():
            yield member


def unpack(entry: Entry, folder: Path) -> Path:
    """Return where an entry is on the disk. If it is in a zip, unpack that into `folder` first."""
    if entry.member is None:
        return entry.file
    try:
        with zipfile.ZipFile(entry.file) as archive:
            members = list(_list_members(archive))
            # zipfile writes no more of a member than the size that it states.
            size = sum(member.file_size for member in members)
            if size > _MAX_MEGABYTES * 1_000_000 or len(members) > _MAX_FILES:
                raise ValueError(
                    f"it contains more than {_MAX_MEGABYTES} MB or {_MAX_FILES:,} files"
                )
            if any(member.flag_bits & 1 for member in members):
                raise ValueError("it needs a password")
            # zipfile keeps every path inside the folder, and makes no links.
            paths = {PurePosixPath(m.filename): archive.extract(m, folder) for m in members}
    except Exception as error:
        # A full disk is not the student's fault.
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        reason = getattr(error, "strerror", None) or str(error) or "it is damaged"
        raise SubmissionError(f"{entry.file.name} cannot be unpacked: {reason}") from error
    return Path(paths[entry.member])
