"""The programs that we start for a user: a reader in another language, and an editor."""

import os
import shlex
import sys
from pathlib import Path

import pytest

from shakki_grammar import conform
from shakki_grammar.streams.programs import split_on_windows

from .support import SHORT, SILENT

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows's batch files")

COMPLAIN = "import sys\nsys.exit('I got ' + '|'.join(sys.argv[1:]))"
# As Notepad may, this editor saves with a byte order mark and CRLF.
RENAME = r"""import pathlib, sys
draft = pathlib.Path(sys.argv[-1])
text = draft.read_text("utf-8").replace("Marko", "P\xe4ivi")
draft.write_text(text, "utf-8-sig", newline="\r\n")
"""


@pytest.mark.parametrize(
    ("command", "program", "rest"),
    [
        (r"python examples\reader.py", "python", r" examples\reader.py"),
        (r' "C:\My Tools\run.exe" "a  b" c ', r'"C:\My Tools\run.exe"', ' "a  b" c'),
        (r"'C:\My Tools\run.exe' 'a b\' ''", r'"C:\My Tools\run.exe"', r' "a b\\" ""'),
        (r"C:\O'Hara\run D:\O'Neil\x", r"C:\O'Hara\run", r" D:\O'Neil\x"),
        ("""run "print( 'a' )" """, "run", ''' "print( 'a' )"'''),
        (shlex.join(["run", "it's here"]), "run", ''' "it's here"'''),
        ("java -cp out;lib/* Adapter", "java", " -cp out;lib/* Adapter"),
        ("  ", "", ""),
    ],
)
def test_a_line_for_windows_stays_as_typed_but_for_single_quotes(command, program, rest):
    assert split_on_windows(command) == (program, rest)


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """A folder on the PATH with two batch files, each beside a script for another system."""
    folder = tmp_path / "My Tools"
    folder.mkdir()
    for name, source in ("scala.bat", COMPLAIN), ("code.cmd", RENAME):
        batch = folder / name
        batch.with_suffix(".py").write_text(source)
        batch.with_suffix("").write_text("#!/bin/sh")
        batch.write_text('@"%OUR_PYTHON%" -S "%~dpn0.py" %*\n@exit /b %errorlevel%\n')
    # A batch file has no sure way to spell a path with a letter such as ä.
    monkeypatch.setenv("OUR_PYTHON", sys.executable)
    monkeypatch.setenv("TOOLS", str(folder))
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.chdir(tmp_path)


@windows_only
@pytest.mark.parametrize(
    "program", ["scala", r"'My Tools\scala'", f'"{sys.executable}" -S "My Tools\\scala.py"']
)
def test_a_command_is_found_and_gets_its_arguments(tools, program):
    report = conform.judge(command=program + r" out\Reader 'a b'")
    assert report.findings[0].got.endswith(r"I got out\Reader|a b")


@windows_only
@pytest.mark.parametrize(
    "editor",
    [
        "code --wait",
        r"My Tools\code.cmd",
        '"My Tools/code" -w',
        r"'My Tools\code' -w",
        r'"%TOOLS%\code.cmd" -w',
    ],
)
def test_an_editor_is_found(tools, cli, monkeypatch, editor):
    monkeypatch.setenv("VISUAL", editor)
    Path("file").write_text(SHORT)
    assert cli("edit", "file") == SILENT
    assert Path("file").read_text("utf-8") == SHORT.replace("Marko", "Päivi")


def test_a_file_that_is_no_program_does_not_stop_a_class(cli):
    Path("notes.exe").write_text("These are notes.")
    Path("notes.exe").chmod(0o755)
    run = cli("conform", "--command", "./notes.exe", "--command", "no-such-program")
    assert run.status == 1
    assert "./notes.exe" in run.out
