"""Finds a student's file in a submission. A submission is the file itself, a folder or a zip."""

import errno
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_MAX_MEGABYTES = 50
_MAX_FILES = 5000
# These folders are not the student's own work. Names that start with a dot are skipped too.
TOOL_FOLDERS = ("__MACOSX", "__pycache__", "site-packages", "venv")
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".xz", ".bz2")


class SubmissionError(Exception):
    """The submission has no file that we can run.

    The student gets no points, but the rest of the class is still graded.
    """


class Entry(NamedTuple):
    """A file of a submission."""

    name: PurePosixPath  # its path within the submission
    file: Path  # the file itself, or the zip that it is in
    member: PurePosixPath | None = None  # its path within that zip
    crc: int = 0  # the checksum that the zip has for it


def is_zip(path: Path) -> bool:
    """Return whether a path is a file with the suffix `.zip`."""
    return path.suffix.lower() == ".zip" and path.is_file()


def is_python_file(path: Path) -> bool:
    """Return whether a path is a file with the suffix `.py`."""
    return path.suffix.lower() == ".py" and path.is_file()


def find_candidates(path: Path, wanted: str) -> list[Entry]:
    """Return the files with the `wanted` name, ignoring case and what a download adds to it."""
    return _select_candidates(_list_files(path), wanted)


def _select_candidates(files: Iterable[Entry], wanted: str) -> list[Entry]:
    stem = wanted.removesuffix(".py")
    # A course platform may add the student's name as a prefix. The platform or a browser may also
    # add a number to a second copy.
    pattern = re.compile(rf"(?!test_{stem})(.*[-_ ])?{stem}(-\d+| ?\(\d+\))*\.py", re.IGNORECASE)
    return [entry for entry in files if pattern.fullmatch(entry.name.name)]


def is_submission(path: Path, wanted: str) -> bool:
    """Return whether a path was meant as a student's work, even if it has no file to grade."""
    has_similar_name = wanted.removesuffix(".py").lower() in path.name.lower()
    return path.is_dir() or (
        path.is_file() and (has_similar_name or path.suffix.lower() in _ARCHIVES)
    )


def choose_file(path: Path, wanted: str, *, needs_exact_name: bool) -> tuple[Entry, str]:
    """Return the file to grade and a note about the choice. Raise if the choice is ambiguous."""
    files = list(_list_files(path))
    stem = wanted.removesuffix(".py")
    candidates = _select_candidates(files, wanted)
    similar = [entry for entry in files if stem in entry.name.name and entry not in candidates]
    unopened = [entry for entry in files if entry.name.suffix.lower() in _ARCHIVES]
    if not candidates:
        raise SubmissionError(_describe_missing_file(path, wanted, similar, unopened))
    chosen = _choose_candidate(candidates, wanted, needs_exact_name)
    name = chosen.name.name
    if name != wanted and name.lower() == wanted.lower():
        raise SubmissionError(
            f"{name} must be named {wanted}: upper and lower case letters must match"
        )
    if name != wanted and needs_exact_name:
        raise SubmissionError(f"{name} must be named {wanted}")
    # A file such as chunkIO_final.py is not a candidate, but the teacher should know about it.
    other_versions = [entry for entry in similar if entry.name.match(f"{stem}*.py")]
    other_candidates = [entry for entry in candidates if entry is not chosen]
    others = other_candidates + other_versions + unopened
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

    # Identical copies, such as a zip and its unpacked folder, are not ambiguous.
    if len(choices) > 1 and len(set(map(_checksum, choices))) > 1:
        names = _list_names(choices)
        raise SubmissionError(f"there are several files that may be {wanted}: {names}")
    return next((entry for entry in choices if entry in exact), choices[0])


def _checksum(entry: Entry) -> int:
    return entry.crc if entry.member else zlib.crc32(entry.file.read_bytes())


def _list_names(entries: list[Entry]) -> str:
    names = ", ".join(str(entry.name) for entry in entries[:5])
    return names if len(entries) <= 5 else f"{names} and {len(entries) - 5} more"


def _describe_missing_file(
    path: Path, wanted: str, similar: list[Entry], unopened: list[Entry]
) -> str:
    if unopened:
        reason = "an archive must be an undamaged zip that is not inside another zip"
        return f"no {wanted} was found, and {_list_names(unopened)} was not opened: {reason}"
    if path.is_file() and not is_zip(path):
        return f"{path.name} must be named {wanted}"
    instead = f", only {_list_names(similar)}" if similar else ""
    return f"the {'zip' if is_zip(path) else 'folder'} has no {wanted}{instead}"


def _list_files(path: Path) -> Iterator[Entry]:
    """Yield the files of a submission. A zip that we can open is replaced by its files."""
    if path.is_file():
        # The file system may ignore letter case, so we use the name from the directory listing
        # instead of the name that the user typed.
        listed = [name for name in os.listdir(path.parent) if name.lower() == path.name.lower()]
        name = listed[0] if len(listed) == 1 else path.name
        yield from _expand_zip(Entry(PurePosixPath(name), path), PurePosixPath())
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(filter(is_student_work, subfolders))
        files = [Path(folder, name) for name in sorted(filter(is_student_work, names))]
        for file in filter(Path.is_file, files):
            relative = PurePosixPath(file.relative_to(path).as_posix())
            yield from _expand_zip(Entry(relative, file), relative)


def is_student_work(name: str) -> bool:
    """Return whether a file or folder is neither hidden nor made by a tool."""
    return not name.startswith(".") and name not in TOOL_FOLDERS


def _expand_zip(entry: Entry, prefix: PurePosixPath) -> list[Entry]:
    if is_zip(entry.file):
        # zipfile raises many different exceptions for a damaged zip.
        with suppress(Exception), zipfile.ZipFile(entry.file) as archive:
            members = [(PurePosixPath(each.filename), each.CRC) for each in _list_members(archive)]
            return [Entry(prefix / member, entry.file, member, crc) for member, crc in members]
    return [entry]


def _list_members(archive: zipfile.ZipFile) -> Iterator[zipfile.ZipInfo]:
    """Yield the files that are the student's work. No path contains `..` or starts with `/`."""
    for member in archive.infolist():
        # PowerShell on Windows writes backslashes.
        member.filename = member.filename.replace("\\", "/").lstrip("/")
        parts = PurePosixPath(member.filename).parts
        if parts and all(map(is_student_work, parts)) and not member.is_dir():
            yield member


def unpack(entry: Entry, folder: Path) -> Path:
    """Return an entry's path on disk. If it is in a zip, unpack the zip into `folder` first."""
    if entry.member is None:
        return entry.file
    try:
        with zipfile.ZipFile(entry.file) as archive:
            members = list(_list_members(archive))
            # zipfile never extracts more than a member's declared size, so we can trust the sizes.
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
        # A full disk must not count against the student.
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        reason = getattr(error, "strerror", None) or str(error) or "it is damaged"
        raise SubmissionError(f"{entry.file.name} cannot be unpacked: {reason}") from error
    return Path(paths[entry.member])
