"""The commands among real pipes, terminals, descriptors and signals."""

import errno
import io
import os
import signal
import subprocess
import sys
import threading

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert
from shakki_grammar.cli.shakki import main

from ..support import (
    BAD_PIECE,
    MISCOUNTED,
    PLACEMENT,
    SHORT,
    environment,
    in_terminal,
    posix_only,
    python,
)

SHAKKI = ("-m", "shakki_grammar")
FEN = f"{PLACEMENT} w - - 0 1"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file").write_text(MISCOUNTED)
    return tmp_path / "file"


def test_a_file_is_written_even_if_nobody_reads_the_notes(path):
    reader, writer = os.pipe()
    os.close(reader)
    run = python(*SHAKKI, "fix", "--write", path, stdout=writer, stderr=writer)
    assert run.returncode == 0
    assert path.read_text() == SHORT
    out = path.with_name("out")
    run = python(*SHAKKI, "convert", path, "--to", "fen", "-o", out, stderr=writer)
    assert run.returncode == 0
    assert out.read_text() == f"{FEN}\n"
    os.close(writer)


@posix_only("/dev/stdin")
def test_write_rejects_a_pipe():
    run = python(*SHAKKI, "fix", "--write", "/dev/stdin", input=MISCOUNTED.encode())
    assert run.returncode == 2
    assert b"regular file" in run.stderr


@posix_only("paths for descriptors")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_descriptor_is_written_through(path, name):
    with path.open("a") as log:
        python(*SHAKKI, "convert", "-", "--to", "fen", "-o", name, input=SHORT.encode(), stdout=log)
    assert path.read_text() == f"{MISCOUNTED}{FEN}\n"


def test_a_command_does_not_feed_on_itself(path):
    path.write_text(SHORT)
    with path.open("a") as same:
        run = python(*SHAKKI, "convert", path, "--to", "shakki", stdout=same)
    assert run.returncode == 2
    assert path.read_text() == SHORT


def test_a_folder_is_not_a_file(cli):
    assert cli("convert", "-", "--to", "fen", "-o", "new/", stdin=SHORT).status == 2
    assert os.listdir() == []
    os.mkdir("old")
    assert "old: this is a folder" in cli("board", "chess", "-o", "old").err


@posix_only("owners and groups")
def test_the_group_is_kept_where_the_owner_cannot_be(path, monkeypatch):
    changes = []

    def chown(name, owner, group):
        if owner != -1:
            raise PermissionError
        changes.append(group)

    monkeypatch.setattr(os, "chown", chown)
    shakki.dump(shakki.loads(SHORT), path)
    assert changes == [path.stat().st_gid]


def test_split_hard_links_are_reported(path, cli):
    os.link(path, "other")
    assert "other hard links keep the old content" in cli("fix", "--write", path).err
    os.link(path, "third")
    with pytest.warns(UserWarning, match="hard links"):
        shakki.dump(shakki.loads(SHORT), path)


def test_extended_attributes_are_kept_or_their_loss_is_reported(path, cli, monkeypatch):
    try:
        os.setxattr(path, "user.origin", b"club")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    shakki.dump(shakki.loads(SHORT), path)
    assert os.getxattr(path, "user.origin") == b"club"
    path.write_text(MISCOUNTED)

    def refuse(*arguments, **options):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "setxattr", refuse)
    assert "has lost extended attributes" in cli("fix", "--write", path).err


@posix_only("signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("command", ["fix --write file", "convert - --to fen -o file"])
def test_a_command_that_is_told_to_stop_leaves_no_temporary_file(path, command, name):
    number = signal.Signals[name]
    # The tests may run under nohup, and a child would inherit the ignored signal.
    code = f"""if True:
        import os, signal
        from shakki_grammar.cli.shakki import main
        signal.signal({number.value}, signal.SIG_DFL)
        os.fsync = lambda _: os.kill(os.getpid(), {number.value})
        main({command.split()})"""
    assert python("-c", code, cwd=path.parent, input=SHORT.encode()).returncode == -number
    assert os.listdir(path.parent) == ["file"]
    assert path.read_text() == MISCOUNTED


@posix_only("signals")
@pytest.mark.parametrize("command", ["fix --write file", "convert - --to fen -o file"])
def test_ctrl_c_while_saving_leaves_no_temporary_file(path, command):
    code = f"""if True:
        import os, signal, sys
        from shakki_grammar.cli.shakki import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGINT)
        sys.exit(main({command.split()}))"""
    run = python("-c", code, cwd=path.parent, input=SHORT.encode())
    assert run.returncode == 130
    assert b"Traceback" not in run.stderr
    assert os.listdir(path.parent) == ["file"]
    assert path.read_text() == MISCOUNTED


@posix_only("signals")
def test_a_command_under_nohup_finishes_its_file(path):
    code = """if True:
        import os, signal
        from shakki_grammar.cli.shakki import main
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGHUP)
        main(["fix", "--write", "file"])"""
    assert python("-c", code, cwd=path.parent).returncode == 0
    assert path.read_text() == SHORT


def test_the_library_leaves_signals_alone(path, monkeypatch):
    handled = []
    monkeypatch.setattr(signal, "signal", lambda number, handler: handled.append(number))
    shakki.dump(shakki.loads(SHORT), path)
    assert handled == []


def test_a_replaced_file_is_new_by_its_time(path):
    os.utime(path, (1000, 1000))
    shakki.dump(shakki.loads(SHORT), path)
    assert path.stat().st_mtime > 1000


def test_a_new_file_has_the_permissions_of_any_other(path):
    shakki.dump(shakki.loads(SHORT), new := path.with_name("new"))
    assert new.stat().st_mode == path.stat().st_mode


def test_a_short_write_is_finished():
    class Slow(io.RawIOBase):
        taken = b""

        def write(self, data):
            self.taken += bytes(data[:7])
            return len(data[:7])

    stream = Slow()
    shakki.dump(shakki.loads(SHORT), stream)
    assert stream.taken == SHORT.encode()


def test_a_closed_pipe_is_quiet_as_windows_reports_it(monkeypatch, capsys):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    assert main(["board", "chess"]) == 0
    assert capsys.readouterr().err == ""


def answers(arguments, pieces):
    """Send each piece down a pipe that stays open, and wait for the words that answer it."""
    command = [sys.executable, *SHAKKI, *arguments.split(), "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment(), bufsize=0, **pipes) as process:
        giving_up = threading.Timer(60, process.kill)
        giving_up.daemon = True
        giving_up.start()
        for piece, expected in pieces:
            process.stdin.write(piece if isinstance(piece, bytes) else piece.encode())
            output = b""
            while expected.encode() not in output:
                more = process.stdout.read(65536)
                assert more, (expected, output)
                output += more
        process.stdin.close()
        process.stdout.read()
        giving_up.cancel()
    return process.returncode


NAMED = SHORT.replace("Lauri", "Väinö")


@pytest.mark.parametrize(
    ("arguments", "pieces", "status"),
    [
        ("show", [(f"{NAMED}\r", "Väinö"), (f"\n{NAMED}\n".encode("cp1252"), "bad-encoding")], 1),
        ("check", [(f"{BAD_PIECE}\n", "bad-piece"), (f"{MISCOUNTED}\n", "<stdin>:2:20")], 1),
        ("show", [(f"{SHORT}\n", "Marko"), (f"junk\nmore\n{NAMED}\n", "Väinö")], 0),
        ("fix", [(f"{MISCOUNTED}\n", SHORT), (f"{NAMED}\n", NAMED)], 0),
        ("convert --to shakki", [(f"{FEN}\n", "END00")] * 2, 0),
        ("convert --to fen", [(convert.to_json(shakki.loads(NAMED)) + "\n", FEN)] * 2, 0),
        ("convert --to fen", [('[Event "?"]\n\n1. e4 *\n', "4P3")] * 2, 0),
    ],
)
def test_a_record_that_has_arrived_is_answered_immediately(arguments, pieces, status):
    assert answers(arguments, pieces) == status


def test_one_ctrl_d_ends_the_input():
    status, output = in_terminal(*SHAKKI, "show", "-", typed=f"{NAMED}\n\x04".encode())
    assert status == 0
    assert "Väinö" in output
