"""`shakki edit`: opens one record in the user's editor, as `git commit` and `visudo` do."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from ....diagnostics import FormatError, select_errors
from ....streams.atomic import is_replaceable
from ....streams.programs import build_windows_command
from ...console import Console, UsageError
from ...inputs import grammars
from ...saving import hash_stream, save
from .drafts import Draft, make_draft


def run(args: Namespace, console: Console) -> None:
    """Open a draft of one record in the editor, and replace the record with the result."""
    if args.file == "-" or not is_replaceable(args.file):
        raise UsageError("edit needs a regular file, not standard input, a pipe or a device")
    console.must_finish = True
    # We work from a copy, since someone may save the file while the editor is open.
    with tempfile.TemporaryFile() as original:
        with open(args.file, "rb") as stream:
            shutil.copyfileobj(stream, original)
        digest = hash_stream(original)
        original.seek(0)
        try:
            draft = make_draft(original, args.file, args.record, args.encoding, grammars(args))
        except LookupError as error:
            raise UsageError(error) from error
        console.show(draft.diagnostics)

        descriptor, name = tempfile.mkstemp(prefix="shakki-", suffix=".sav")
        with open(descriptor, "wb") as target:
            target.write(draft.content)
        is_done = False
        try:
            is_done = _edit_and_save(draft, Path(name), args.file, digest, console)
        finally:
            if is_done:
                os.unlink(name)
            else:
                console.fail()
                console.note(f"{args.file} was not written, and your text is kept in {name}")


def _edit_and_save(draft: Draft, path: Path, file: str, digest: bytes, console: Console) -> bool:
    """Run the editor and save the result. Return whether the draft file can be deleted."""
    while _run_editor(path, console):
        edited = path.read_bytes()
        if edited == draft.content:
            if select_errors(draft.diagnostics):
                console.fail()
            return True
        with tempfile.TemporaryFile() as copy:
            try:
                diagnostics = draft.apply(edited, str(path), copy)
            except FormatError as error:
                diagnostics = list(error.diagnostics)
            console.show(diagnostics)
            if not select_errors(diagnostics):
                is_unchanged = hash_stream(copy) == digest
                return is_unchanged or save(copy, file, digest, console)
        if not _wants_another_try(console):
            break
    return False


def _run_editor(path: Path, console: Console) -> bool:
    is_windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if is_windows else "vi")
    # As with git, the variable is a command for the shell, and the path is only an argument.
    if is_windows:
        line = f'{build_windows_command(editor)} "{path}"'
    else:
        line = f"{editor} {shlex.quote(str(path))}"
    # While the editor runs, Ctrl-C is meant for the editor, so we ignore it.
    previous_handler = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        status = subprocess.run(line, shell=True).returncode
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    if status != 0:
        console.note(f"the editor ({editor}) failed with exit status {status}")
    return status == 0


def _wants_another_try(console: Console) -> bool:
    answer = console.ask("Edit again? [Y/n]") if console.can_ask() else None
    return answer is not None and not answer.lower().startswith(("n", "q"))
