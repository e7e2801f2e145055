import datetime
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import shakki_grammar as shakki

from ..boards.test_boards import CHESS, DRAUGHTS, FLIPPED_LETTERS
from ..support import (
    BAD_PIECE,
    BLACK,
    ENGLISH,
    MISCOUNTED,
    PLACEMENT,
    REMATCH,
    ROOT,
    SHORT,
    SILENT,
    WHITE,
    chunk,
    in_terminal,
    named,
    python,
    record,
)

FEN = f"{PLACEMENT} w - - 0 1"
SHAKKI = ("-m", "shakki_grammar")


def file(content, name="file"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def test_show(cli):
    text = record(chunk("CMT", "a\r\n\x1b[2J"), BLACK, WHITE)
    heading = "White:   Lauri\nBlack:   Marko\nDate:    2001-07-05\n"
    first, second = (
        f"{heading}Comment: a\\r\\n\\x1b[2J\n\n{FLIPPED_LETTERS}\n",
        f"{heading}\n{FLIPPED_LETTERS}\n",
    )
    run = cli("show", "-", "--ascii", "--flip", stdin=f"{text}\n{BAD_PIECE}\n{ENGLISH}")
    assert run.status == 1
    assert run.out == f"{first}\n{second}"
    assert " --> <stdin>:3:29\n" in run.err


def test_every_way_to_save_shows_the_same(cli):
    text = SHORT.replace("Lauri", "Väinö")
    ((status, out),) = {
        cli("show", file((text + end).encode(encoding)), *named(encoding))[:2]
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
        for end in ("", "\r\n")
    }
    assert status == 0
    assert out.decode().split()[1] == "Väinö"


def test_new_and_the_boards(cli):
    before = datetime.date.today()
    new = cli("new", "--white", "Aino", "--black", "Eero").out
    assert before <= shakki.loads(new, strict=True).date.to_date() <= datetime.date.today()
    assert cli("show", "-", stdin=new).out.endswith(f"\n\n{CHESS}\n")
    assert cli("board", "chess").out == f"{CHESS}\n"
    assert cli("board", "draughts").out == f"{DRAUGHTS}\n"
    assert cli("board", "draughts", "--svg").out == shakki.DraughtsBoard().svg() + "\n"


def test_check_goes_through_every_file_and_the_worst_status_wins(cli):
    assert cli("check", file(REMATCH, "good")) == SILENT
    assert cli("check", file(f"{SHORT} x", "odd")).status == 0
    assert cli("check", "--strict", "odd").status == 1
    assert cli("check", file(BAD_PIECE, "bad"), "good").status == 1
    run = cli("check", "absent\x9b", ".", "bad")
    assert run.status == 2
    assert run.out == ""
    assert run.err.splitlines()[:2] == [
        "shakki: absent\\x9b: No such file or directory",
        "shakki: .: Is a directory",
    ]
    assert " --> bad:1:29\n" in run.err


def test_check_as_json(cli):
    assert json.loads(cli("check", "--format", "json", file(SHORT)).out) == []
    run = cli(
        "check",
        "--format",
        "json",
        file(f"{SHORT}\n{SHORT.replace('f1', 'b3')}"),
        "-",
        stdin=b"\x81",
    )
    taken, undecodable = json.loads(run.out)
    assert run.status == 1
    assert run.err == ""
    assert undecodable["code"] == "bad-encoding"
    assert taken == {
        "code": "square-taken",
        "severity": "error",
        "message": "two pieces stand on b3",
        "file": "file",
        "line": 2,
        "column": 54,
        "span": {"start": 115, "end": 118},
        "label": "Lauri's knight",
        "help": "move or remove one of them",
        "related": [
            {
                "label": "Marko's pawn",
                "file": "file",
                "line": 2,
                "column": 32,
                "span": {"start": 93, "end": 95},
            }
        ],
    }


def test_inspect_goes_as_far_as_it_can(cli):
    text = (
        record("XYZ00", "CMT01\t", "PLR06M1AHa1", "PLR05V1Ba1")
        + "\nSHAKKI1205072001CMT50short\nSHAKKI12xx"
    )
    run = cli("inspect", file(text))
    assert run.status == 1
    assert run.out.splitlines() == [
        "offset  tag  size  meaning",
        "     0          6  header SHAKKI",
        "     6          2  version 12",
        "     8          8  date 2001-07-05",
        "    16  XYZ     0  unknown chunk, skipped",
        "    21  CMT     1  comment: \\t",
        "    27  PLR     6  corrupt: 'H' is not a piece letter",
        "    38  PLR     5  white player B, 1 piece",
        "    48  END     0  end of the record",
        "    54          6  header SHAKKI",
        "    60          2  version 12",
        "    62          8  date 2001-07-05",
        "    70  CMT    50  corrupt: the text ends inside this chunk",
        "    81          6  header SHAKKI",
        "    87          2  version 12",
        "    89          8  corrupt: expected a day from 01 to 31, but found 'xx'",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fix_keeps_every_other_byte(cli, encoding):
    damaged = f" {SHORT}\r\n\r\n{MISCOUNTED}\r\n\x1a".replace("Lauri", "Väinö")
    mended = damaged.replace("PLR15", "PLR17").encode(encoding)
    run = cli("fix", file(damaged.encode(encoding)), *named(encoding))
    assert run.status == 0
    assert run.stdout == mended
    assert "note[mended]: changed this PLR chunk's size from 15 to 17; the player" in run.err
    assert " --> file:3:20\n" in run.err
    os.chmod("file", 0o604)
    mode = os.stat("file").st_mode
    run = cli("fix", "--write", "file", *named(encoding))
    assert run.status == 0
    assert run.stdout == b""
    after = os.stat("file")
    assert Path("file").read_bytes() == mended
    assert after.st_mode == mode
    run = cli("fix", "file", *named(encoding))
    assert run.status == 0
    assert run.stdout == mended
    assert cli("fix", "--write", "file", *named(encoding)).status == 0
    assert os.stat("file").st_ino == after.st_ino


@pytest.mark.parametrize("text", [BAD_PIECE, record("CMT09keskenHUH00", BLACK, WHITE), ""])
def test_fix_declines(cli, text):
    for options in [], ["--write"]:
        run = cli("fix", file(text), *options)
        assert run.status == 1
        assert run.out == ""
        assert Path("file").read_text() == text
        assert run.err.endswith("note: 1 record has no safe repair, and stays unchanged\n")


def test_fix_repairs_what_it_can_of_a_collection_unless_it_cannot_read_it_all(cli):
    assert cli("fix", "--write", file(f"{BAD_PIECE}\n{MISCOUNTED}")).status == 1
    assert Path("file").read_text() == f"{BAD_PIECE}\n{SHORT}"
    half_a_character = f"{MISCOUNTED}\n".encode("utf-16") + b"\x81"
    too_large = f"{MISCOUNTED}\nSHAKKI1".encode() + b"x" * 1_100_000
    for data in half_a_character, too_large:
        run = cli("fix", "--write", file(data))
        assert run.status == 1
        assert Path("file").read_bytes() == data


def test_convert_continues_after_a_bad_record_and_says_each_loss_once(cli):
    run = cli("convert", file(f"{SHORT}\n{BAD_PIECE}\n{SHORT}"), "--to", "fen")
    assert run.status == 1
    assert run.out == f"{FEN}\n" * 2
    assert run.err.count("FEN cannot hold names") == 1
    assert run.err.count("file:2:29") == 1
    run = cli("convert", file(ENGLISH.replace("012", "100") + f"\n{ENGLISH}"), "--to", "shakki")
    assert run.status == 1
    assert run.out == f"{SHORT}\n"
    assert run.err[:17] == "error[unwritable]"


@pytest.mark.parametrize("format", ["shakki", "chess", "readable", "epd", "fen", "pgn", "json"])
def test_each_format_is_detected_by_its_content(cli, format):
    there = cli("convert", "-", "--to", format, stdin=f"{SHORT}\n{SHORT}")
    back = cli("convert", file(there.out, "misnamed.epd"), "--to", "fen")
    assert there.status == 0
    assert back.status == 0
    assert back.out == f"{FEN}\n" * 2
    assert cli("show", "misnamed.epd", "--ascii", "--flip").out.count(FLIPPED_LETTERS) == 2


def test_the_extension_and_from_decide_where_the_content_cannot(cli):
    assert "bad-pgn" in cli("show", file("junk", "a.PGN")).err
    assert "bad-json" in cli("show", "a.PGN", "--from", "json").err
    assert "bad-magic" in cli("show", file("junk")).err


def test_convert_options(cli):
    run = cli(
        "convert",
        file(FEN),
        "--to",
        "shakki",
        "--white",
        "Lauri",
        "--black",
        "Marko",
        "--date",
        "2001-07-05",
        "-o",
        "out",
    )
    assert run == (0, b"", "")
    assert Path("out").read_text() == record(WHITE, "PLR17M5MarkoTa6Ka4b3c3") + "\n"
    assert "ignored" in cli("convert", "out", "--to", "json", "--white", "X").err
    assert cli("convert", "out", "--to", "svg").out == shakki.load("out").svg() + "\n"


def test_the_output_never_destroys_anything(cli):
    # On Windows, a symbolic link takes a privilege that students lack.
    make_link = os.symlink if os.name == "posix" else os.link
    make_link(file(SHORT), "link")
    assert cli("convert", "file", "--to", "fen", "-o", "link").status == 2
    with open("file") as same:
        assert (
            python(*SHAKKI, "convert", "-", "--to", "fen", "-o", "file", stdin=same).returncode == 2
        )
    for bad in BAD_PIECE.encode(), f"{REMATCH}\n".encode("utf-16") + b"\x81":
        assert cli("convert", file(bad, "bad"), "--to=fen", "-o", "file").status == 1
    assert cli("convert", file(SHORT * 2, "two"), "--to", "svg", "-o", "file").status == 2
    assert Path("file").read_text() == SHORT
    assert sorted(os.listdir()) == ["bad", "file", "link", "two"]


@pytest.mark.parametrize("command", ["show", "check", "inspect", "fix", "convert --to json"])
def test_a_users_grammar_comes_to_every_command(cli, command):
    name = file(record(BLACK, WHITE, "CLK01x"))
    assert cli(*command.split(), name).status == 0
    for run in (
        cli("--grammar", "clock:grammar", *command.split(), name),
        cli(*command.split(), name, "--grammar", "clock:grammar"),
    ):
        assert run.status == 1
        assert run.err[:16] == "error[bad-chunk]"


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "show",
        "show absent",
        "show file --encoding hex",
        "show file --grammar clock",
        "show file --grammar absent:grammar",
        "show file --grammar clock:CLOCK",
        "fix --write -",
        "convert file --to pdf",
        "convert file --to fen --date 31.2.",
        "convert file --to fen --white=",
        "convert file --to fen -o absent/out",
        "new --white 1234567890 --black B",
    ],
)
def test_usage_errors(cli, arguments):
    file(SHORT)
    run = cli(*arguments.split())
    assert run.status == 2
    assert run.out == ""
    assert "shakki" in run.err


@pytest.mark.parametrize(
    "command",
    [
        "",
        "show",
        "check",
        "inspect",
        "fix",
        "convert",
        "board",
        "new",
        "edit",
        "conform",
        "generate",
    ],
)
def test_help_has_an_example(cli, command):
    assert f"example:\n  shakki {command}" in cli(*command.split(), "--help").out


def test_version(cli):
    run = cli("--version")
    assert run.status == 0
    assert run.stdout == f"shakki {shakki.__version__}\n".encode()


@pytest.mark.parametrize("command", ["show", "fix", "convert --to json", "--help"])
@pytest.mark.parametrize("count", [1, 500])
def test_a_closed_pipe_is_no_error(command, count):
    reader, writer = os.pipe()
    os.close(reader)
    run = python(*SHAKKI, *command.split(), "-", input=f"{SHORT}\n".encode() * count, stdout=writer)
    os.close(writer)
    assert run.returncode == 0
    assert run.stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev/full")
def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "wb") as full:
        run = python(*SHAKKI, "board", "chess", stdout=full)
    assert run.returncode == 2
    assert run.stderr == b"shakki: No space left on device\n"


def test_an_ascii_terminal_gets_letters():
    text = SHORT.replace("Lauri", "Väinö").encode()
    run = python(
        *SHAKKI,
        "show",
        "-",
        "--flip",
        input=text,
        env={"PYTHONIOENCODING": "ascii"},
        stderr=subprocess.STDOUT,
    )
    assert (
        run.stdout.decode().replace(os.linesep, "\n")
        == f"White:   V\\xe4in\\xf6\nBlack:   Marko\nDate:    2001-07-05\n\n{FLIPPED_LETTERS}\n"
    )


@pytest.mark.parametrize(
    ("env", "colored"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_color_is_for_terminals_that_want_it(env, colored):
    assert in_terminal(*SHAKKI, "board", "chess", env=env) == (
        0,
        shakki.ChessBoard().draw(color=colored) + "\n",
    )
    assert (
        "\x1b[" in in_terminal(*SHAKKI, "check", ROOT / "examples" / "bad-piece.shakki", env=env)[1]
    ) == colored


@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_color_can_be_forced(no_color, colored):
    run = python(*SHAKKI, "board", "chess", env={"FORCE_COLOR": "1", "NO_COLOR": no_color})
    assert (b"\x1b[" in run.stdout) == colored


def test_a_terminal_gets_no_raw_control_characters(tmp_path):
    (path := tmp_path / "in").write_text(record("CMT04\x1b[2J", BLACK, WHITE) + "\n")
    assert in_terminal(*SHAKKI, "fix", path)[1] == path.read_text().replace("\x1b", "\\x1b")


def test_check_starts_without_what_only_help_and_json_need():
    code = "import sys; from shakki_grammar.cli.shakki import main; main(); print(*sys.modules)"
    run = python("-c", code, "check", ROOT / "examples" / "rematch.shakki", text=True)
    assert "argparse" in run.stdout.split()
    assert {"shutil", "json"}.isdisjoint(run.stdout.split())


@pytest.mark.parametrize("argument", ["--help", "--no-such-flag"])
def test_the_usage_is_as_wide_as_the_terminal(cli, monkeypatch, argument):
    monkeypatch.setenv("COLUMNS", "300")
    run = cli("show", argument)
    assert (run.out + run.err).splitlines()[0].endswith(" FILE")
