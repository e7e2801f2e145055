"""However a run ends, it leaves no process and no folder."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from shakki_grammar import conform
from shakki_grammar.conform.exercises import CHUNKS
from shakki_grammar.conform.process import Child
from shakki_grammar.conform.readers import PythonReader

from ..support import ROOT, SHORT, posix_only
from .students import student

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


def is_running(pid):
    if os.name == "nt":
        import _winapi

        with suppress(OSError):
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
            return _winapi.WaitForSingleObject(process, 5000) == _winapi.WAIT_TIMEOUT
    else:
        with suppress(ProcessLookupError):
            os.kill(pid, 0)
            return True
    return False


def assert_all_have_ended(pids):
    assert [pid for pid in pids.read_text().split() if is_running(int(pid))] == []


@pytest.mark.parametrize(
    ("statement", "lines"),
    [
        ("while True: pass", "3"),
        ("import time; time.sleep(1000)", "3"),
        ("import queue; queue.Queue().get()", "3"),
        ("import re; re.match('(a*)*b', 'a' * 99)", ""),
        ("while True:\n            try: int(input.read(2) * 999)\n            except: pass", "345"),
    ],
)
def test_a_reader_that_hangs_is_told_its_line(tmp_path, statement, lines):
    source = f"class ChunkIO:\n    def load_game(self, input):\n        {statement}"
    folder = student(tmp_path / "Väinö", source)
    with closing(PythonReader(folder, CHUNKS, None, seconds=1, handed_in=False)) as reader:
        answer = reader.run(SHORT)
    assert answer.kind == "hung"
    # A single call into C lets no other thread look at the stack.
    assert answer.location in ([f"chunkIO.py:{line}" for line in lines] or [""])


def test_a_crash_after_a_hang_is_a_crash(tmp_path):
    source = "import os\nclass ChunkIO:\n    def load_game(self, input):\n"
    source += "        while input.read(1): os._exit(5)\n        while True: pass"
    folder = student(tmp_path, source)
    with closing(PythonReader(folder, CHUNKS, None, seconds=1, handed_in=False)) as reader:
        kinds = [reader.run(text).kind for text in ("", SHORT)]
    assert kinds == ["hung", "crashed"]


@pytest.mark.parametrize("start", ["run", "Popen"], ids=["waited for", "orphaned"])
def test_the_child_of_a_reader_ends_with_it(start):
    # The grandchild holds a connection to this test, which closes only when it dies.
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        holder = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        reader = f"import subprocess, sys; subprocess.{start}([sys.executable, '-c', {holder!r}])"
        child = Child([sys.executable, "-c", reader], lambda: None)
        connection, _ = server.accept()
    with connection:
        connection.settimeout(60)
        if start == "Popen":
            assert child.wait(60) == 0
        child.stop()
        with suppress(ConnectionResetError):
            assert connection.recv(1) == b""


def test_a_reader_that_always_hangs_leaves_no_process(tmp_path):
    pids = tmp_path / "pids"
    report = conform.judge(student(tmp_path, STUBBORN.format(pids=str(pids))), timeout=0.5)
    assert (report.passed, report.points) == (0, 0)
    assert [each.rule for each in report.findings] == ["players"]
    assert len(pids.read_text().split()) == 3
    assert_all_have_ended(pids)


@posix_only("signals")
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
