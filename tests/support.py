"""Samples and helpers that many tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parent.parent
BOOKS = Path(os.environ.get("SHAKKI_BOOKS", ROOT.parent / "shared" / "data"))

HEADER = "SHAKKI1205072001"
COMMENT = "CMT54Laurin revanssipeli, hyvin huonosti on taas menossa..."
BLACK = "PLR17M5MarkoKa4b3Ta6c3"
WHITE = "PLR13V5LauriKd3Rf1"
PLACEMENT = "8/8/r7/8/k7/1ppK4/8/5N2"


class Run(NamedTuple):
    """What came of running a command."""

    status: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()


SILENT = Run(status=0, stdout=b"", err="")


def posix_only(what):
    return pytest.mark.skipif(os.name != "posix", reason=f"needs {what}, as POSIX has")


def named(encoding):
    """The option that a command needs for a file in this encoding, if it needs one."""
    return [] if encoding.startswith("utf") else [f"--encoding={encoding}"]


def slow(*values):
    """A case of a parametrized test that only .ci/release runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


def chunk(tag, data):
    return f"{tag}{len(data):02}{data}"


def record(*chunks):
    return HEADER + "".join(chunks) + "END00"


REMATCH = record(COMMENT, BLACK, WHITE)
SHORT = record(BLACK, WHITE)
BAD_PIECE = SHORT.replace("Ka4", "Ha4")
MISCOUNTED = SHORT.replace("PLR17", "PLR15")
ENGLISH = "CHESS01205072001PLR17B5MarkoKa4b3Ra6c3PLR13W5LauriKd3Nf1END00"


def corpus(folder):
    """The name, text and expected result of each case."""
    paths = sorted((ROOT / "shakki_grammar" / "conform" / "corpus" / folder).glob("*.shakki"))
    assert paths
    return [
        (p.stem, p.read_bytes().decode(), json.loads(p.with_suffix(".json").read_bytes()))
        for p in paths
    ]


def book(name):
    """The FEN lines of a public position book, which is not part of the repository."""
    if not (path := BOOKS / f"{name}.epd").exists():
        pytest.skip(f"{path.name} is absent; set SHAKKI_BOOKS to its folder")
    return path.read_text().splitlines()


def places(diagnostics):
    return [(found.code, found.span.start) for found in diagnostics]


def share(outcomes, wanted):
    """The part of the outcomes that is `wanted`. A test that allows a refusal must bound it."""
    assert len(outcomes) >= 20
    return outcomes.count(wanted) / len(outcomes)


def environment(**more):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("NO_COLOR", "FORCE_COLOR", "PYTHONUNBUFFERED")
    }
    return {
        **inherited,
        "PYTHONPATH": str(ROOT),
        "PYTHONIOENCODING": "utf-8",
        "TERM": "xterm-256color",
        **more,
    }


def python(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=environment(**env or {}), **options
    )


def in_terminal(*arguments, typed=b"", env=None):
    """Run Python in a real pseudo-terminal that does not echo, and give its status and output."""
    termios = pytest.importorskip("termios", reason="needs a pseudo-terminal, as POSIX has")
    ours, theirs = os.openpty()
    settings = termios.tcgetattr(theirs)
    settings[3] &= ~termios.ECHO
    termios.tcsetattr(theirs, termios.TCSANOW, settings)
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment(**env or {})
    ) as process:
        os.close(theirs)
        os.write(ours, typed)
        output = b""
        try:
            while block := os.read(ours, 65536):
                output += block
        except OSError:  # Linux's way to say that the other side has closed
            pass
    os.close(ours)
    return process.returncode, output.decode().replace("\r\n", "\n")
