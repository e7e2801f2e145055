"""The same bytes give the same results, however they are cut on their way through a pipe."""

import io
import os
import random
import tarfile

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert, readable

from ..support import (
    BAD_PIECE,
    BLACK,
    MISCOUNTED,
    PLACEMENT,
    SHORT,
    WHITE,
    chunk,
    places,
    record,
    share,
)

GAME = shakki.loads(SHORT)
PARTS = {
    "records": [
        SHORT,
        BAD_PIECE,
        MISCOUNTED,
        SHORT[:-9],
        SHORT.replace("PLR13", "PLR16"),
        SHORT.replace("Marko", "Väinö"),
        record(chunk("CMT", "END00\nSHAKKI12"), BLACK, WHITE),
        record("PLR07M5MarkoKa4", WHITE, chunk("CMT", "END00\nmore")),
        record("PLR07M5MarkoKa4", WHITE, "CMT30short"),
        "junk",
        "junk END00",
        "SHAKKI notes",
    ],
    "readable": [readable.dumps(GAME), readable.dumps(GAME).replace("Tallennustiedosto", "")],
    "fen": [f"{PLACEMENT} b - - 0 1", "# a remark", "8/8 x"],
    "json": [convert.to_json(GAME), '{\n "version": 1\n}', "}"],
    "pgn": [convert.to_pgn(GAME).strip(), "1. e4 1-0", "1. d4 (1-0)", "{a\n*\nb}", "A title *"],
}


class Pipe:
    """Returns one piece at each read, and counts the reads."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)
        self.reads = 0

    def read(self, size):
        self.reads += 1
        return next(self.pieces, b"")


def results(read, stream, **options):
    found = []
    for game in read(stream, on_error=lambda error: found.append(str(error)), **options):
        found.append([shakki.dumps(game), *map(str, game.warnings)])
    return found


@pytest.mark.parametrize("kind", PARTS)
def test_a_slow_pipe_reads_as_a_file_does(kind):
    gaps = ["\n", "\n", "\r\n", "\r", "\n\n", " ", ""]
    ways = [(convert.iter_games, {})]
    if kind == "records":
        ways.append((shakki.iter_load, {"strict": True}))
    is_a_game = []
    for seed in range(25):
        chance = random.Random(seed)
        text = "".join(part + chance.choice(gaps) for part in chance.choices(PARTS[kind], k=4))
        data = text.encode(chance.choice(["utf-8", "cp1252", "utf-16"]))
        for read, options in ways:
            from_a_file = results(read, io.BytesIO(data), **options)
            one_at_a_time = Pipe(bytes([byte]) for byte in data)
            assert results(read, one_at_a_time, **options) == from_a_file, data
            is_a_game += [isinstance(each, list) for each in from_a_file]
    assert share(is_a_game, True) > 0.15


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
def test_a_record_that_ends_its_line_is_answered_before_the_next_read(line_end):
    pipe = Pipe([f"{SHORT}{line_end}".encode()] * 2)
    reads_before_each_game = [pipe.reads for _ in shakki.iter_load(pipe)]
    assert reads_before_each_game == [1, 2]


class WindowsPipe(io.FileIO):
    """A real pipe that claims to be seekable. A read that would have to wait fails instead.

    A pipe makes that claim on Windows but not under Wine, so the tests have to imitate it.
    """

    has_been_read = False

    def seekable(self):
        return True

    def readinto(self, buffer):
        assert not self.has_been_read
        self.has_been_read = True
        return super().readinto(buffer)


def test_a_pipe_that_claims_to_be_seekable_is_answered_immediately():
    ours, theirs = os.pipe()
    with io.BufferedReader(WindowsPipe(ours)) as pipe, open(theirs, "wb", buffering=0) as sender:
        sender.write(f"{SHORT}\n".encode())
        assert next(shakki.iter_load(pipe)) == GAME


def test_a_stream_with_no_descriptor_is_read_as_a_file(tmp_path):
    shakki.dump(GAME, tmp_path / "game")
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(tmp_path / "game", "game")
    with tarfile.open(tmp_path / "all.tar") as archive:
        assert shakki.load(archive.extractfile("game")) == GAME
    assert shakki.load(io.BufferedReader(io.BytesIO(SHORT.encode()))) == GAME


def test_a_line_of_a_comment_does_not_end_a_record_with_a_stale_size():
    valid = record(BLACK, WHITE, chunk("CMT", "it ends in END00\n and more"))
    assert shakki.fix(valid.replace("PLR17", "PLR14")).text == valid


def test_strict_rejects_a_line_of_junk_and_keeps_the_record_before_it():
    games = shakki.iter_load(io.StringIO(f"{SHORT}\njunk\n"), strict=True)
    assert next(games) == GAME
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        next(games)
    assert places(refusal.value.diagnostics) == [("trailing-data", 62)]


def test_the_next_game_reports_a_line_of_junk():
    first, second, third = shakki.iter_load(io.StringIO(f"{SHORT}\njunk\n{SHORT}\n{SHORT}"))
    assert first.warnings == ()
    assert places(second.warnings) == [("trailing-data", 62)]
    assert third.warnings == ()
