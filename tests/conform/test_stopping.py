"""However a run ends, it leaves no process and no folder."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from shakki_grammar import conform

from ..support import ROOT
from .students import student

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes")

STUBBORN = """import os
class ChunkIO:
    def load_game(self, input):
        with open({pids!r}, "a") as file:
            print(os.getpid(), file=file)
        while True:
            try:
                while True: pass
            except BaseException: pass
"""


def assert_all_have_ended(pids):
    for pid in pids.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_a_reader_that_always_hangs_leaves_no_process(tmp_path):
    pids = tmp_path / "pids"
    report = conform.judge(student(tmp_path, STUBBORN.format(pids=str(pids))), timeout=0.2)
    assert (report.passed, report.points) == (0, 0)
    assert [each.rule for each in report.findings] == ["players"]
    assert len(pids.read_text().split()) == 3
    assert_all_have_ended(pids)


@pytest.mark.parametrize("kind", ["class", "command"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_run_without_waiting_for_the_reader(tmp_path, name, kind):
    pids, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    source = STUBBORN.format(pids=str(pids))
    if kind == "class":
        readers = ["--handed-in", *(student(tmp_path / each, source) for each in "abcdef")]
    else:
        code = f"{source}ChunkIO().load_game(None)"
        readers = ["--command", shlex.join([sys.executable, "-c", code])]
    number = signal.Signals[name]
    with subprocess.Popen(
        [sys.executable, "-m", "shakki_grammar", "conform", "--timeout", "3600", *readers],
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # The tests themselves may have been started with these signals ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.01)
        run.send_signal(number)
        output, _ = run.communicate(timeout=60)
    assert (run.returncode, output) == (130 if name == "SIGINT" else -number, b"")
    assert_all_have_ended(pids)
    assert list(scratch.iterdir()) == []
