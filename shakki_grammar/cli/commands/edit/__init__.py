"""`shakki edit`: one record in the user's editor. It works as `git commit` and `visudo` do."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from ....diagnostics import FormatError, errors_in
from ....streams.atomic import is_replaceable
from ....streams.programs import line_for_windows
from ...console import Console, UsageError
from ...inputs import grammars
from ...saving import digest_of, save
from .drafts import Draft, make_draft


def run(args: Namespace, console: Console) -> None:
    """Open a draft of one record in the editor, and put the result in its place."""
    if args.file == "-" or not is_replaceable(args.file):
        raise UsageError("edit needs a regular file, not standard input, a pipe or a device")
    console.must_finish = True
    # We work from a copy, since someone may save the file while the editor is open.
    with tempfile.TemporaryFile() as original:
        with open(args.file, "rb") as stream:
            shutil.copyfileobj(stream, original)
        digest = digest_of(original)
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
    """Tell whether all went well, so that the draft is no longer needed."""
    while _run_editor(path, console):
        edited = path.read_bytes()
        if edited == draft.content:
            if errors_in(draft.diagnostics):
                console.fail()
            return True
        with tempfile.TemporaryFile() as copy:
            try:
                diagnostics = draft.apply(edited, str(path), copy)
            except FormatError as error:
                diagnostics = list(error.diagnostics)
            console.show(diagnostics)
            if not errors_in(diagnostics):
                is_as_it_was = digest_of(copy) == digest
                return is_as_it_was or save(copy, file, digest, console)
        if not _wants_another_try(console):
            break
    return False


def _run_editor(path: Path, console: Console) -> bool:
    is_windows = os.name == "nt"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if is_windows else "vi")
    # As with git, the variable is a command for the shell, and the path is only an argument.
    if is_windows:
        line = f'{line_for_windows(editor)} "{path}"'
    else:
        line = f"{editor} {shlex.quote(str(path))}"
    # Ctrl-C belongs to the editor while it runs.
    usual = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        status = subprocess.run(line, shell=True).returncode
    finally:
        signal.signal(signal.SIGINT, usual)
    if status != 0:
        console.note(f"the editor ({editor}) failed, with the status {status}")
    return status == 0


def _wants_another_try(console: Console) -> bool:
    answer = console.ask("Edit again? [Y/n]") if console.can_ask() else None
    return answer is not None and not answer.lower().startswith(("n", "q"))
