"""The `edit` command, which works as `git commit` and `visudo` do. Its docstring is its help."""

import os
import shlex
import signal
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..diagnostics import FormatError, errors_in
from ..streams import is_replaceable, replacing
from .console import Console, UsageError
from .inputs import grammars

if TYPE_CHECKING:
    from ..editing import Draft


def edit(args: Namespace, console: Console) -> None:
    """edit a record in the readable form, in $VISUAL or $EDITOR"""
    # The imports are here because they are slow, and no other command needs them.
    import tempfile

    from ..editing import draft_of

    if args.file == "-" or not is_replaceable(args.file):
        raise UsageError("edit needs a regular file, not standard input, a pipe or a device")
    console.must_finish = True
    original = Path(args.file).read_bytes()
    try:
        draft = draft_of(original, args.file, args.record, args.encoding, grammars(args))
    except LookupError as error:
        raise UsageError(error) from error
    console.show(draft.diagnostics)

    descriptor, name = tempfile.mkstemp(prefix="shakki-", suffix=".sav")
    with open(descriptor, "wb") as stream:
        stream.write(draft.content)
    is_done = False
    try:
        is_done = _edit_and_save(draft, Path(name), Path(args.file), original, console)
    finally:
        if is_done:
            os.unlink(name)
        else:
            console.fail()
            console.note(f"{args.file} is unchanged, and your text is kept in {name}")


def _edit_and_save(
    draft: "Draft", path: Path, file: Path, original: bytes, console: Console
) -> bool:
    """Tell whether all went well, so that the draft is no longer needed."""
    while True:
        if not _run_editor(path, console):
            return False
        edited = path.read_bytes()
        if edited == draft.content:
            if errors_in(draft.diagnostics):
                console.fail()
            return True
        try:
            content, diagnostics = draft.apply(edited, str(path))
        except FormatError as error:
            content, diagnostics = None, list(error.diagnostics)
        console.show(diagnostics)
        if content is not None:
            break
        if not _wants_another_try():
            return False

    if not file.exists() or file.read_bytes() != original:
        console.note(f"{file} has changed while you were editing")
        return False
    if content != original:
        with replacing(file, console.note) as stream:
            stream.write(content)
    return True


def _run_editor(path: Path, console: Console) -> bool:
    import subprocess

    is_windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if is_windows else "vi")
    # As with git, the variable is a command for the shell, and the path is only an argument.
    argument = f'"{path}"' if is_windows else shlex.quote(str(path))
    # Ctrl-C belongs to the editor while it runs.
    usual = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        status = subprocess.run(f"{editor} {argument}", shell=True).returncode
    finally:
        signal.signal(signal.SIGINT, usual)
    if status != 0:
        console.note(f"the editor ({editor}) failed, with the status {status}")
    return status == 0


def _wants_another_try() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print("Edit again? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return answer != "" and not answer.strip().lower().startswith(("n", "q"))
