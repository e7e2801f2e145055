import io
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from shakki_grammar.cli import campo as campo_command
from shakki_grammar.cli import shakki as shakki_command

from .support import Run

# Many tests start Python. Without bytecode, each start would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _runner(main, monkeypatch, capsysbinary, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return Run(status, out, err.decode())

    return run


@pytest.fixture
def cli(monkeypatch, capsysbinary, tmp_path):
    """Runs `shakki` in this process, in an empty folder."""
    return _runner(shakki_command.main, monkeypatch, capsysbinary, tmp_path)


@pytest.fixture
def campo_cli(monkeypatch, capsysbinary, tmp_path):
    """Runs `campo` in this process, in an empty folder."""
    return _runner(campo_command.main, monkeypatch, capsysbinary, tmp_path)
