"""The files that each release wrote open whole."""

import re
import zlib

import pytest
import rating

import shakki_grammar as shakki
from shakki_grammar import campo, convert, readable

from ..support import BLACK, PLACEMENT, ROOT, SHORT, WHITE, chunk, python, record
from .stored import (
    EPD,
    FENS,
    FIRST,
    LONG_COMMENTS,
    LONG_TEXTS,
    NAMES,
    PGN,
    RATED,
    SECOND,
    TEXT,
    THIRD,
    game_with_a_long_comment,
    games_with_long_values,
)


@pytest.mark.parametrize("name", ["finnish.shakki", "english.shakki", "version-1.jsonl"])
def test_stored_records_open_whole(name):
    games = list(convert.iter_games(FIRST / name))
    assert [convert.to_fen(game) for game in games] == FENS
    assert [convert.full_names(game) for game in games] == NAMES
    tags = {chunk.tag for game in games for chunk in game.tree.chunks}
    assert tags == {"PLR", "CMT", "XYZ", "+ST", "+NM", "+GV"}
    write = convert.to_json if name.endswith("jsonl") else shakki.dumps
    assert "".join(f"{write(game)}\n" for game in games).encode() == (FIRST / name).read_bytes()


def test_a_stored_terrain_opens_whole():
    terrain = campo.load_terrain(FIRST / "terrain.txt")
    assert terrain == campo.random_terrain(5, 8, 9, winnable=True, seed=1)
    assert campo.dumps_terrain(terrain) == (FIRST / "terrain.txt").read_text()


def test_a_seed_gives_the_field_that_it_gave():
    sizes = [(5, 8), (7, 2), (20, 26)]
    fields = [
        campo.dumps_terrain(campo.random_terrain(*size, winnable=winnable, seed=seed))
        for size in sizes
        for winnable in (False, True)
        for seed in range(20)
    ]
    assert zlib.crc32("".join(fields).encode()) == 1510773529


@pytest.mark.parametrize(
    "name", ["long-values.shakki", "long-values.jsonl", "finnish.sav", "english.sav"]
)
def test_stored_long_values_and_readable_files_open_whole(name):
    games = list(convert.iter_games(SECOND / name))
    with_texts, from_epd, from_pgn = games
    assert with_texts.find_all(TEXT) == LONG_TEXTS
    assert sorted(convert.to_epd(from_epd).split(";")) == sorted(EPD.split(";"))
    assert set(PGN.splitlines()) <= set(convert.to_pgn(from_pgn).splitlines())
    assert {"+OP", "+PT", "+DT"} <= {chunk.tag for game in games for chunk in game.tree.chunks}
    records = [shakki.dumps(game, grammar=shakki.SHAKKI) for game in games]
    assert records == [shakki.dumps(game) for game in games_with_long_values()]


@pytest.mark.parametrize(("name", "long"), [("finnish.sav", "Pitkät"), ("english.sav", "Long")])
def test_a_readable_file_is_written_as_it_was_but_with_one_line_for_a_value(name, long):
    whole_values = f'TXT : "{LONG_TEXTS[0]}"\nTXT : {LONG_TEXTS[1]}\n{long} : TXT\n'
    stored = (SECOND / name).read_bytes().decode()
    texts = map(readable.dumps, convert.iter_games(SECOND / name))
    assert "\n".join(texts) == re.sub("(TXT : .*\n)+", whole_values, stored)


@pytest.mark.parametrize(("saved", "named"), [("utf-16", None), ("cp1252", "cp1252")])
def test_a_file_that_edit_wrote_opens_whole(saved, named):
    games = list(shakki.iter_load(SECOND / f"edited-{saved}.shakki", encoding=named))
    names = [(game.white.name, game.black.name) for game in games]
    assert names == [("Väinö", "Marko"), ("Lauri", "Päivi")]
    assert [game.board.fen() for game in games] == [PLACEMENT, PLACEMENT]


@pytest.mark.parametrize("suffix", ["shakki", "jsonl", "sav"])
def test_a_stored_long_comment_opens_whole(suffix):
    (game,) = convert.iter_games(THIRD / f"long-comment.{suffix}")
    assert game.comments == LONG_COMMENTS
    assert "+CC" in [chunk.tag for chunk in game.tree.chunks]
    assert game == game_with_a_long_comment()


def test_a_stored_player_with_its_own_data_opens_whole():
    game = convert.from_json((THIRD / "rated.jsonl").read_bytes(), grammar=rating.grammar)
    assert (game.black.rating, game.white.rating) == (1850, 1500)
    assert shakki.dumps(game) == RATED


@pytest.fixture
def unmix(tmp_path):
    """Runs the migration on some bytes, and gives the run and the path of the new file."""

    def run(content):
        old, new = tmp_path / "old", tmp_path / "new"
        old.write_bytes(content)
        done = python(ROOT / "migrations" / "mixed_encodings.py", old, new, encoding="utf-8")
        assert old.read_bytes() == content
        return done, new

    return run


def test_a_mixed_file_that_edit_wrote_opens_whole_after_its_migration(unmix):
    run, new = unmix((THIRD / "edited-mixed.shakki").read_bytes())
    assert (run.returncode, run.stderr) == (0, "")
    games = shakki.iter_load(new, strict=True)
    assert [(each.white.name, each.black.name) for each in games] == [
        ("Väinö", "Marko"),
        ("Jörgé", "Päivi"),
    ]


NAMED = SHORT.replace("Lauri", "Väinö")


@pytest.mark.parametrize("gap", ["", " ", "\n", "\r\n", "\r", "\n\ufeff"])
def test_the_encoding_may_change_wherever_a_record_ends(unmix, gap):
    # In Windows-1252, Ä… is the two bytes of one letter of UTF-8.
    looks_mixed = record(chunk("CMT", "HYVÄ… päivä"), BLACK, WHITE)
    two_lines = record(chunk("CMT", "hyvä\r\npäivä"), BLACK, WHITE)
    texts = [NAMED, looks_mixed, two_lines]
    parts = [text.encode(encoding) for text in texts for encoding in ("cp1252", "utf-8")]
    run, new = unmix(gap.encode().join(parts))
    assert run.returncode == 0
    assert new.read_bytes().decode() == gap.join(text for text in texts for _ in range(2))


@pytest.mark.parametrize("byte", [b"\x81", b"\xe4"], ids=["in neither", "stray in UTF-8"])
def test_a_line_of_neither_encoding_is_copied_and_named(unmix, byte):
    damaged = NAMED.encode().replace(b"Marko", b"M" + byte + b"rko")
    run, new = unmix(f"{NAMED}\n".encode("cp1252") + damaged)
    assert run.returncode == 1
    assert f"{new}:2: this is neither UTF-8 nor Windows-1252" in run.stderr
    assert new.read_bytes() == f"{NAMED}\n".encode() + damaged


def test_the_migration_of_encodings_refuses_utf_16_and_replaces_no_file(unmix):
    run, new = unmix(NAMED.encode("utf-16"))
    assert (run.returncode, new.exists()) == (2, False)
    new.write_text("precious")
    run, new = unmix(NAMED.encode("cp1252"))
    assert (run.returncode, new.read_text()) == (2, "precious")
