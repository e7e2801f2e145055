"""The line of progress. The clock is fake, so no test depends on the machine's speed."""

import io
import itertools
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from shakki_grammar.cli import console, shakki

from ..support import BAD_PIECE, MISCOUNTED, SHORT


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def progress(self):
        """Each line that was shown only for a while."""
        parts = self.getvalue().split("\r")[1::2]
        return [part.strip() for part in parts if part.strip()]

    def screen(self):
        """What stays in sight, when a carriage return goes back to the start of its line."""
        lines = []
        for line in self.getvalue().split("\n"):
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return "\n".join(lines)


class Pipe(io.StringIO):
    def seekable(self):
        return False


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs `shakki` with a clock that jumps at each look, and returns its standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_COLOR", "1")
    Path("four").write_bytes(f"{SHORT}\n".encode() * 4)
    Path("mixed").write_bytes(f"{SHORT}\n{MISCOUNTED}\n{SHORT}\n{BAD_PIECE}\n{SHORT}\n".encode())

    def run(command, stdout=None, stderr=Terminal, jump=2):
        clock = itertools.count(0, jump)
        monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=lambda: next(clock)))
        monkeypatch.setattr(sys, "stderr", stderr())
        monkeypatch.setattr(sys, "stdout", stdout or sys.stderr)
        shakki.main(command.split())
        return sys.stderr

    return run


QUARTERS = [
    "1 record, 25% of the file",
    "2 records, 50% of the file",
    "3 records, 75% of the file",
    "4 records, 100% of the file",
]


@pytest.mark.parametrize(
    "command",
    ["check four", "check four --format json", "fix four", "convert four --to json -o out"],
)
def test_long_work_says_how_far_it_has_come(run, command):
    assert run(command).progress() == QUARTERS


def test_the_share_is_of_the_bytes(run):
    Path("four").write_bytes(f"{SHORT}\n".encode("utf-16-le") * 4)
    assert run("check four --encoding utf-16").progress() == QUARTERS


def test_several_files_are_counted_too(run):
    assert run("check mixed four").progress()[-1] == f"1 of 2 files, {QUARTERS[-1]}"


def test_reading_a_repaired_file_back_has_its_own_count(run):
    assert run("fix mixed --write").progress()[-1] == "reading back: 5 records"


@pytest.mark.parametrize(
    "command",
    ["check mixed four", "check mixed --format json", "fix mixed", "convert mixed --to fen"],
)
def test_the_screen_ends_as_it_would_without_progress(run, command):
    assert run(command).screen() == run(command, jump=0).screen()


def test_output_into_a_file_leaves_the_progress_on(run):
    output = io.StringIO()
    assert run("convert four --to shakki", stdout=output).progress() == QUARTERS
    assert output.getvalue() == f"{SHORT}\n" * 4


def test_output_into_a_pipe_ends_it(run):
    assert run("convert four --to shakki", stdout=Pipe()).getvalue() == ""


def test_a_short_run_has_none(run):
    assert run("check four", jump=0.2).getvalue() == ""


def test_only_a_terminal_gets_it(run):
    assert run("check four", stderr=io.StringIO).getvalue() == ""
