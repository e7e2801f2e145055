"""`shakki fix` asks when a repair is ambiguous, and keeps a backup of what it replaces."""

import errno
import os
import stat
from pathlib import Path

import pytest

from ..support import MISCOUNTED, SHORT, WHITE, in_terminal, record

AMBIGUOUS = record("PLR08M3Kone2Ka4", WHITE)
KON = record("PLR10M3Kone2Ka4", WHITE)
KONE2 = record("PLR10M5Kone2Ka4", WHITE)
QUESTION = "Choose a candidate (1-2), or press Enter to leave the record unchanged: "

only_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def fix_in_terminal(file, typed):
    return in_terminal("-m", "shakki_grammar", "fix", "--write", file, typed=typed)


@pytest.mark.parametrize(("typed", "meant"), [(b"1\n", KON), (b"3\nx\n 2 \n", KONE2)])
def test_on_a_terminal_the_user_chooses(tmp_path, typed, meant):
    file = tmp_path / "game.shakki"
    file.write_text(AMBIGUOUS)
    status, output = fix_in_terminal(file, typed)
    assert (status, file.read_text()) == (0, meant)
    assert output.count(QUESTION) == typed.count(b"\n")
    assert output.index("for the player 'Kone2', with Ka4") < output.index(QUESTION)
    assert (tmp_path / "game.shakki.bak").read_text() == AMBIGUOUS


def test_enter_leaves_one_record_and_ctrl_d_leaves_the_rest(tmp_path):
    file = tmp_path / "games.shakki"
    file.write_text("\n".join([AMBIGUOUS] * 4 + [MISCOUNTED]))
    status, output = fix_in_terminal(file, b"\n2\n\x04")
    assert status == 1
    assert file.read_text().split() == [AMBIGUOUS, KONE2, AMBIGUOUS, AMBIGUOUS, SHORT]
    assert output.count(QUESTION) == 3
    assert output.count("candidate 2:") == 4
    assert "3 records have no safe repair" in output


def test_a_pipe_is_never_taken_for_an_answer(cli):
    Path("game").write_text(AMBIGUOUS)
    run = cli("fix", "--write", "game", stdin="1\n")
    assert (run.status, Path("game").read_text(), os.listdir()) == (1, AMBIGUOUS, ["game"])
    assert "candidate 2: PLR10M5 for the player 'Kone2', with Ka4" in run.err


def test_each_write_keeps_a_new_backup_and_names_it(cli):
    versions = {"game.bak": "PLR15", "game.bak2": "PLR16", "game.bak3": "PLR18"}
    for backup, size in versions.items():
        Path("game").write_text(SHORT.replace("PLR17", size))
        run = cli("fix", "--write", "game")
        assert (run.status, Path("game").read_text()) == (0, SHORT)
        assert run.err.endswith(f"note: the old content of game is kept in {backup}\n")
    for backup, size in versions.items():
        assert Path(backup).read_text() == SHORT.replace("PLR17", size)


def test_a_valid_file_gets_no_backup(cli):
    Path("game").write_text(SHORT)
    assert cli("fix", "--write", "game").status == 0
    assert os.listdir() == ["game"]


@only_posix
def test_a_backup_is_as_private_as_the_file_and_lies_beside_the_real_one(cli):
    Path("real").mkdir()
    Path("real/game").write_text(MISCOUNTED)
    Path("real/game").chmod(0o640)
    Path("link").symlink_to("real/game")
    # A link that leads nowhere has taken the first name, and must not be written through.
    Path("real/game.bak").symlink_to("elsewhere")
    assert cli("fix", "--write", "link").status == 0
    assert sorted(os.listdir("real")) == ["game", "game.bak", "game.bak2"]
    assert Path("real/game.bak2").read_text() == MISCOUNTED
    assert stat.S_IMODE(os.stat("real/game.bak2").st_mode) == 0o640


def test_with_no_room_for_a_backup_the_file_stays(cli, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("game").write_text(MISCOUNTED)
    monkeypatch.setattr(os, "fsync", full_disk)
    assert cli("fix", "--write", "game").status == 2
    assert (Path("game").read_text(), os.listdir()) == (MISCOUNTED, ["game"])
