"""Bytes that are not UTF-8: a file in Windows-1252, and a stray byte in one that is UTF-8."""

import io
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert, readable

from ..support import BLACK, MISCOUNTED, SHORT, WHITE, chunk, places, record

NAMED = record("CMT04hyvä", "PLR10M5VäinöKa4", WHITE)
# In Windows-1252, Ä… is the two bytes of one letter of UTF-8.
LOOKS_MIXED = record(chunk("CMT", "HYVÄ…"), "PLR10M5VäinöKa4", WHITE)


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [(b"hyv", b"hy\xe4v", 23), (b"hyv", b"h\xffv", 22), (b"\xc3\xb6", b"\xc3", 36)],
)
def test_a_stray_byte_in_utf_8_is_named_and_never_mended(cli, old, new, at):
    damaged = NAMED.encode().replace(old, new)
    assert places(shakki.diagnose(damaged)) == [("bad-encoding", at)]
    Path("file").write_bytes(damaged + f"\n{MISCOUNTED}".encode())
    run = cli("fix", "--write", "file")
    assert run.status == 1
    assert "is not UTF-8, although the text around it is" in run.err
    assert Path("file").read_bytes() == damaged + f"\n{SHORT}".encode()


def test_a_stray_byte_after_a_byte_order_mark_is_not_windows_1252():
    damaged = b"\xef\xbb\xbf" + record("CMT01ä", BLACK, WHITE).encode("cp1252")
    assert places(shakki.diagnose(damaged)) == [("bad-encoding", 21)]


@pytest.mark.parametrize("gap", ["", " ", "\n", "\r\n"])
def test_windows_1252_that_looks_partly_like_utf_8_is_read_whole(gap):
    text = gap.join([LOOKS_MIXED, LOOKS_MIXED, MISCOUNTED])
    data = text.encode("cp1252")
    assert shakki.loads(data).comments == ("HYVÄ…",)
    found = shakki.diagnose(data)
    assert places(found) == [("guessed-encoding", 24), ("wrong-size", text.index("PLR15") + 3)]
    assert shakki.fix(data).text == data.replace(b"PLR15", b"PLR17")


def test_text_after_a_record_does_not_choose_its_encoding():
    data = NAMED.encode() + " käsin".encode("cp1252")
    assert shakki.loads(data).black.name == "Väinö"
    assert next(shakki.iter_load(io.BytesIO(data))).black.name == "Väinö"


@pytest.mark.parametrize("write", [readable.dumps, convert.to_json, convert.to_pgn])
def test_the_other_formats_are_judged_a_line_at_a_time(write):
    game = shakki.loads(SHORT).add_comment("HYVÄ… päivä")
    data = f"{write(game)}\n".encode("cp1252") + f"{write(game)}\n".encode()
    games = convert.iter_games(io.BytesIO(data))
    assert [each.comments for each in games] == [("HYVÄ… päivä",)] * 2
