import gzip
import io
import os
import pickle
import signal
import stat
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from clock import Clock
from clock import grammar as with_clock

import shakki_grammar as shakki
from shakki_grammar import CorruptedChessFileError

from ..support import (
    BAD_PIECE,
    BLACK,
    MISCOUNTED,
    REMATCH,
    SHORT,
    WHITE,
    chunk,
    places,
    posix_only,
    python,
    record,
)

TEXT = record(chunk("CMT", "€\r\nä"), "PLR10M5VäinöKa4", WHITE)
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


class Trickle:
    """Returns one character or byte at a time, and then the failure, if there is one."""

    def __init__(self, data, failure=None):
        self.data, self.failure = data, failure

    def read(self, size):
        if self.failure and not self.data:
            raise self.failure
        first, self.data = self.data[:1], self.data[1:]
        return first


def catch_error(function, *arguments, **options):
    with pytest.raises(CorruptedChessFileError) as raised:
        function(*arguments, **options)
    return raised.value


@pytest.mark.parametrize("ending", ["", "\r\n", "\r", "\n\x1a"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), *(("\ufeff", name) for name in MARKED)]
)
def test_every_way_to_save_reads_the_same(tmp_path, mark, encoding, ending):
    data = (mark + TEXT + ending).encode(encoding)
    (path := tmp_path / "saved").write_bytes(data)
    for game in (
        shakki.load(path),
        shakki.load(Trickle(data)),
        shakki.loads(data),
        shakki.check(shakki.parse(data)),
    ):
        assert shakki.dumps(game) == TEXT
        assert game.warnings == ()


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("iso8859-15", "latin9"),
        ("utf-8-sig", "utf-8"),
        ("utf-8", "utf-8-sig"),
        ("utf-16-le", "utf-16"),
        ("utf-32", "UTF32"),
    ],
)
def test_a_named_encoding_overrides(saved, named):
    assert shakki.dumps(shakki.loads(TEXT.encode(saved), encoding=named, strict=True)) == TEXT


@pytest.mark.parametrize("name", ["nonsense", "hex", "rot13"])
def test_an_unknown_encoding_is_the_callers_mistake(name):
    with pytest.raises(LookupError):
        shakki.loads(b"x", encoding=name)


@pytest.mark.parametrize(
    ("data", "encoding", "at"),
    [
        (TEXT.encode("cp1252"), "utf-8", 21),
        (b"\xef\xbb\xbfSHAK\xff", None, 4),
        (SHORT.encode("utf-16")[:-1], None, 60),
    ],
)
def test_undecodable_bytes(data, encoding, at):
    assert places(catch_error(shakki.loads, data, encoding=encoding).diagnostics) == [
        ("bad-encoding", at)
    ]
    assert places(shakki.diagnose(data, encoding=encoding)) == [("bad-encoding", at)]


def test_a_bad_byte_far_into_a_file_has_its_line():
    games = shakki.iter_load(io.BytesIO((f"{REMATCH}\n" * 1000 + TEXT).encode("cp1252")))
    (found,) = catch_error(list, games).diagnostics
    assert (found.code, found.location.line) == ("bad-encoding", 1001)


@pytest.mark.parametrize("data", [TEXT, TEXT.encode()])
def test_a_stream_that_fails_at_any_point(data):
    for length in range(len(data) + 1):
        error = catch_error(shakki.load, Trickle(data[:length], cause := OSError("no")))
        assert error.diagnostics[0].code == "read-error"
        assert error.__cause__ == cause


def test_streams_fail_in_other_ways_too():
    (closed := io.StringIO()).close()
    cut_short = gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(TEXT.encode())[:-9]))
    undecodable = io.TextIOWrapper(io.BytesIO(b"\xff"), "utf-8")
    codes = [
        catch_error(shakki.load, stream).diagnostics[0].code
        for stream in (closed, cut_short, undecodable)
    ]
    assert codes == ["read-error", "read-error", "bad-encoding"]


def test_paths(tmp_path):
    with pytest.raises(FileNotFoundError):
        shakki.load(tmp_path / "absent")
    with pytest.raises(FileNotFoundError) as raised:
        shakki.dump(shakki.loads(TEXT), path := tmp_path / "absent" / "file")
    assert raised.value.filename == str(path)
    (path := tmp_path / "bad").write_text(BAD_PIECE)
    assert f" --> {path}:1:29\n" in str(catch_error(shakki.load, path))
    for mistake in (
        lambda: shakki.load(TEXT.encode()),
        lambda: shakki.loads(None),
        lambda: shakki.loads(path),
    ):
        with pytest.raises(TypeError):
            mistake()


def test_streams_stay_open():
    with tempfile.SpooledTemporaryFile() as spooled:
        for stream in io.StringIO(), io.BytesIO(), spooled:
            shakki.dump(shakki.loads(TEXT), stream)
            stream.seek(0)
            assert shakki.dumps(shakki.load(stream)) == TEXT
            assert not stream.closed


@posix_only("symbolic links and permissions")
def test_dump_keeps_links_and_permissions(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    shakki.dump(shakki.loads(f"\ufeff{TEXT}\n"), link)
    assert real.read_bytes() == TEXT.encode()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert link.is_symlink()
    assert sorted(tmp_path.iterdir()) == [link, real]


@posix_only("named pipes")
def test_dump_writes_into_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        shakki.dump(shakki.loads(TEXT), pipe)
    assert read.result() == TEXT.encode()


def test_dump_respects_a_read_only_file(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # for root, every file is writable
    with pytest.raises(PermissionError):
        shakki.dump(shakki.loads(TEXT), path)
    assert path.read_text() == "old"


WRITES = {
    "dump": "shakki.dump(shakki.load('input'), 'file')",
    "fix": "sys.exit(main(['fix', '--write', 'file']))",
    "convert": "sys.exit(main(['convert', 'input', '--to', 'json', '-o', 'file']))",
}
FAULTS = {
    "full disk": "resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))",
    "kill": "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
}


@posix_only("signals and limits")
@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("fault", FAULTS)
def test_an_error_while_writing_leaves_the_old_file_whole(tmp_path, write, fault):
    (tmp_path / "input").write_text(REMATCH)
    (tmp_path / "file").write_text(MISCOUNTED)
    imports = "import os, resource, signal, sys, shakki_grammar as shakki"
    imports += "; from shakki_grammar.cli.shakki import main"
    # With no -B, the limit on file size would also cut Python's own cache files short.
    run = python("-B", "-c", f"{imports}; {FAULTS[fault]}; {WRITES[write]}", cwd=tmp_path)
    assert (tmp_path / "file").read_text() == MISCOUNTED
    if fault == "kill":
        assert run.returncode == -signal.SIGKILL
    else:
        assert b"File too large" in run.stderr
        if write != "dump":
            assert run.returncode == 2
            assert b"Traceback" not in run.stderr
        assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "input"]


def test_threads_share_a_grammar():
    grammar = with_clock.with_rule(
        lambda file: ()
    )  # a new one, so that the threads also race to build its parsers
    texts = [record(f"CLK08{n:04}0000", BLACK, WHITE) for n in range(500)]
    with ThreadPoolExecutor(8) as pool:
        clocks = pool.map(lambda text: shakki.loads(text, grammar=grammar).find(Clock), texts)
    assert list(clocks) == [Clock(n, 0) for n in range(500)]


def test_games_and_errors_cross_processes():
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        assert pool.submit(shakki.dumps, pool.submit(shakki.loads, TEXT).result()).result() == TEXT
        there, here = (
            pool.submit(shakki.loads, BAD_PIECE).exception(),
            catch_error(shakki.loads, BAD_PIECE),
        )
    assert type(there) is type(here)
    assert there.diagnostics == here.diagnostics
    assert str(there) == str(here)
    assert str(pickle.loads(pickle.dumps(CorruptedChessFileError("words")))) == "words"
