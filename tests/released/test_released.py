"""What was released keeps working, and what it stored keeps opening.

The files in `samples` were written by the release 8ecd081. Never write them again.
"""

import pickle
import re
import zlib
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import campo, convert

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


def test_nothing_that_was_released_is_gone():
    released = (HERE / "surface.txt").read_text("utf-8").splitlines()
    today = set(facts())
    gone = [fact for fact in released if fact not in today]
    # An argument that was required may become optional.
    assert [
        fact for fact in gone if re.sub(r"requires \(.*", "requires ()", fact) not in today
    ] == []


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
    assert (type(stored), stored, hash(stored)) == (type(made), made, hash(made))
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
    assert (type(stored), stored.diagnostics, str(stored)) == (
        type(made),
        made.diagnostics,
        str(made),
    )


def test_a_seed_gives_the_field_that_it_gave():
    sizes = [(5, 8), (7, 2), (20, 26)]
    fields = [
        campo.dumps_terrain(campo.random_terrain(*size, winnable=winnable, seed=seed))
        for size in sizes
        for winnable in (False, True)
        for seed in range(20)
    ]
    assert zlib.crc32("".join(fields).encode()) == 1510773529
