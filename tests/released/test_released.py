"""What was released keeps working, and what it stored keeps opening.

The files in `samples` were written by the release 8ecd081, and those in `samples/0da0e86` by that
release. Never write them again.
"""

import pickle
import re
import zlib
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import campo, conform, convert, readable
from shakki_grammar.combinators import rest

from ..support import BAD_PIECE, MISCOUNTED, PLACEMENT, REMATCH, SHORT
from .surface import facts

HERE = Path(__file__).parent
SAMPLES = HERE / "samples"

FENS = [
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
    "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 3 40",
    f"{PLACEMENT} w - - 0 1",
]
NAMES = [("Häkkinen-Söderström, Päivi", "Eero"), ("Aino", "x" * 200), ("Lauri", "Marko")]


def still_holds(fact, today):
    """An argument that was required may become optional, if it keeps its name and its place."""
    if fact in today:
        return True
    if found := re.fullmatch(r"(.* requires) \((.*)\)", fact):
        start, names = found[1], found[2].split(", ")
        return any(f"{start} ({', '.join(names[:count])})" in today for count in range(len(names)))
    if found := re.fullmatch(r"(.*\(\w+)(\) .*)", fact):
        return any(each.startswith(f"{found[1]}=") and each.endswith(found[2]) for each in today)
    return False


def test_nothing_that_was_released_is_gone():
    released = (HERE / "surface.txt").read_text("utf-8").splitlines()
    today = set(facts())
    assert [fact for fact in released if not still_holds(fact, today)] == []


@pytest.mark.parametrize("name", ["finnish.shakki", "english.shakki", "version-1.jsonl"])
def test_stored_records_open_whole(name):
    games = list(convert.iter_games(SAMPLES / name))
    assert [convert.to_fen(game) for game in games] == FENS
    assert [convert.full_names(game) for game in games] == NAMES
    tags = {chunk.tag for game in games for chunk in game.tree.chunks}
    assert tags == {"PLR", "CMT", "XYZ", "+ST", "+NM", "+GV"}
    write = convert.to_json if name.endswith("jsonl") else shakki.dumps
    assert "".join(f"{write(game)}\n" for game in games).encode() == (SAMPLES / name).read_bytes()


def test_a_stored_terrain_opens_whole():
    terrain = campo.load_terrain(SAMPLES / "terrain.txt")
    assert terrain == campo.random_terrain(5, 8, 9, winnable=True, seed=1)
    assert campo.dumps_terrain(terrain) == (SAMPLES / "terrain.txt").read_text()


def error_of(text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        shakki.loads(text)
    return refusal.value


PICKLED = {
    "game": lambda: convert.from_fen(FENS[1], white=NAMES[0][0]).add_comment("kesken"),
    "game-with-warning": lambda: shakki.loads(REMATCH.replace("0507", "3102")),
    "tree": lambda: shakki.parse(BAD_PIECE.replace("END", "XYZ01aEND")),
    "board": shakki.DraughtsBoard,
    "diagnostic": lambda: shakki.diagnose(SHORT.replace("f1", "b3"))[0],
    "fixed": lambda: shakki.fix(REMATCH.replace("CMT54", "CMT53")),
    "campo": lambda: campo.start(campo.random_terrain(5, 8, seed=1)),
}


def unpickled(name):
    return pickle.loads((SAMPLES / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickled_value_opens_whole(name):
    stored, made = unpickled(name), PICKLED[name]()
    assert type(stored) is type(made)
    assert stored == made
    assert hash(stored) == hash(made)
    assert pickle.loads(pickle.dumps(stored)) == made


def test_pickled_values_keep_what_equality_does_not_compare():
    game = unpickled("game")
    assert game.find(convert.State).fullmove_number == 40
    assert convert.to_fen(game.rename("black", "Eero")) == FENS[1]
    assert str(unpickled("game-with-warning").warnings[0]).startswith("warning[impossible-date]")
    assert str(unpickled("diagnostic")) == str(PICKLED["diagnostic"]())
    assert [chunk.value for chunk in unpickled("tree").chunks] == [
        chunk.value for chunk in PICKLED["tree"]().chunks
    ]


def test_a_pickled_error_opens_whole():
    stored, made = unpickled("error"), error_of(MISCOUNTED)
    assert type(stored) is type(made)
    assert stored.diagnostics == made.diagnostics
    assert str(stored) == str(made)


def test_a_seed_gives_the_field_that_it_gave():
    sizes = [(5, 8), (7, 2), (20, 26)]
    fields = [
        campo.dumps_terrain(campo.random_terrain(*size, winnable=winnable, seed=seed))
        for size in sizes
        for winnable in (False, True)
        for seed in range(20)
    ]
    assert zlib.crc32("".join(fields).encode()) == 1510773529


LATER = SAMPLES / "0da0e86"

TEXT = shakki.ChunkType("TXT", str, rest, str, long=True)
LONG_TEXTS = ("pitkä " * 40, "x" * 99)
EPD = f'4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id "{"long " * 30}"; c0 "a \\"b\\"";'
PGN = f"""[Event "{"Kerhoilta " * 12}"]
[Site "Espoo \\"T\\""]
[Date "1972.??.??"]
[Round "3"]
[White "Häkkinen-Söderström, Päivi"]
[Black "Eero"]
[Result "1-0"]
[SetUp "1"]
[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]

1-0"""


def later_games():
    with_texts = shakki.loads(REMATCH).add(TEXT, LONG_TEXTS[0]).add(TEXT, LONG_TEXTS[1])
    return [with_texts, convert.from_fen(EPD), convert.from_pgn(PGN)]


@pytest.mark.parametrize(
    "name", ["long-values.shakki", "long-values.jsonl", "finnish.sav", "english.sav"]
)
def test_stored_long_values_and_readable_files_open_whole(name):
    games = list(convert.iter_games(LATER / name))
    with_texts, from_epd, from_pgn = games
    assert with_texts.find_all(TEXT) == LONG_TEXTS
    assert sorted(convert.to_epd(from_epd).split(";")) == sorted(EPD.split(";"))
    assert set(PGN.splitlines()) <= set(convert.to_pgn(from_pgn).splitlines())
    assert {"+OP", "+PT", "+DT"} <= {chunk.tag for game in games for chunk in game.tree.chunks}
    records = [shakki.dumps(game, grammar=shakki.SHAKKI) for game in games]
    assert records == [shakki.dumps(game) for game in later_games()]


@pytest.mark.parametrize("name", ["finnish.sav", "english.sav"])
def test_a_readable_file_is_written_as_it_was(name):
    texts = map(readable.dumps, convert.iter_games(LATER / name))
    assert "\n".join(texts).encode() == (LATER / name).read_bytes()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_edit_wrote_opens_whole(encoding):
    games = list(shakki.iter_load(LATER / f"edited-{encoding}.shakki"))
    names = [(game.white.name, game.black.name) for game in games]
    assert names == [("Väinö", "Marko"), ("Lauri", "Päivi")]
    assert [game.board.fen() for game in games] == [PLACEMENT, PLACEMENT]


LATER_PICKLED = {
    "games": later_games,
    "loaded": lambda: shakki.loads(
        shakki.dumps(later_games()[0]), grammar=shakki.SHAKKI.with_chunk(TEXT)
    ),
    "english": lambda: readable.load(LATER / "english.sav"),
    "report": lambda: conform.Report(
        "chunkIO.py", 1, 2, (conform.Finding("order", SHORT, "a game", "an error", None, 2),)
    ),
}


def later_unpickled(name):
    return pickle.loads((LATER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", LATER_PICKLED)
def test_a_later_pickle_opens_whole(name):
    assert later_unpickled(name) == LATER_PICKLED[name]()


def test_later_pickles_keep_their_values_and_can_be_edited():
    def values(game):
        return [chunk.value for chunk in game.tree.chunks]

    stored = [*later_unpickled("games"), later_unpickled("loaded"), later_unpickled("english")]
    made = [*later_games(), LATER_PICKLED["loaded"](), LATER_PICKLED["english"]()]
    assert list(map(values, stored)) == list(map(values, made))
    for old, new in zip(stored, made, strict=True):
        assert shakki.dumps(old.rename("black", "Aino")) == shakki.dumps(
            new.rename("black", "Aino")
        )
