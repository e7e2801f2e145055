"""The pickles of each release open whole after `migrations/pickles.py`."""

import enum
import io
import pickle
import re
import shutil
import sys
from dataclasses import dataclass
from typing import NamedTuple

import pytest
import rating

import shakki_grammar as shakki
from shakki_grammar import campo, combinators, conform, convert, course, grammar

from ..support import BAD_PIECE, MISCOUNTED, REMATCH, ROOT, SHORT, places, python
from .stored import (
    FENS,
    NAMES,
    RATED,
    SAMPLES,
    SECOND,
    TEXT,
    game_with_a_long_comment,
    games_with_long_values,
)

SCRIPT = ROOT / "migrations" / "pickles.py"
RELEASES = sorted(folder.name for folder in SAMPLES.iterdir())
PICKLES = {f"{path.parent.name}/{path.stem}": path for path in sorted(SAMPLES.glob("*/*.pickle"))}
FINDINGS = (conform.Finding("order", SHORT, "a game", "an error", None, 2),)
NO_POINTS = "This report is from a release that gave no points."
SHARES = (conform.Share("players", 6, 6), conform.Share("order", 0, 4))


# These three were in the script that wrote script-classes.pickle.
@dataclass(frozen=True)
class Titled(shakki.Player):
    title: str = ""


class Speed(enum.Enum):
    BLITZ = "b"


class Control(NamedTuple):
    speed: Speed
    minutes: int


def migrate(*arguments, **options):
    return python(SCRIPT, *arguments, encoding="utf-8", **{"cwd": ROOT / "examples", **options})


def all_in_one(folder):
    """Join every sample into one file, as repeated calls of `pickle.dump` would."""
    (folder / "old").write_bytes(b"".join(path.read_bytes() for path in PICKLES.values()))
    return folder / "old"


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pickles")
    run = migrate(all_in_one(folder), folder / "new")
    assert (run.returncode, run.stderr) == (0, "")
    with pytest.MonkeyPatch.context() as patch, open(folder / "new", "rb") as stream:
        patch.setitem(sys.modules, "__main__", sys.modules[__name__])
        values = {name: pickle.load(stream) for name in PICKLES}
        assert stream.read() == b""
    return values


def error_of(text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        shakki.loads(text)
    return refusal.value


MADE_TODAY = {
    "8ecd081/game": lambda: convert.from_fen(FENS[1], white=NAMES[0][0]).add_comment("kesken"),
    "8ecd081/game-with-warning": lambda: shakki.loads(REMATCH.replace("0507", "3102")),
    "8ecd081/tree": lambda: shakki.parse(BAD_PIECE.replace("END", "XYZ01aEND")),
    "8ecd081/board": shakki.DraughtsBoard,
    "8ecd081/diagnostic": lambda: shakki.diagnose(SHORT.replace("f1", "b3"))[0],
    "8ecd081/fixed": lambda: shakki.fix(REMATCH.replace("CMT54", "CMT53")),
    "8ecd081/campo": lambda: campo.start(campo.random_terrain(5, 8, seed=1)),
    "0da0e86/games": games_with_long_values,
    "0da0e86/loaded": lambda: shakki.loads(
        shakki.dumps(games_with_long_values()[0]), grammar=shakki.SHAKKI.with_chunk(TEXT)
    ),
    "0da0e86/english": lambda: next(convert.iter_games(SECOND / "english.sav")),
    "0da0e86/report": lambda: conform.Report(
        "chunkIO.py", 1, 2, FINDINGS, 0, 0, (), "chunks", NO_POINTS
    ),
    "f7dbad3/long-comment": game_with_a_long_comment,
    "f7dbad3/rated": lambda: shakki.loads(RATED, grammar=rating.grammar),
    "f7dbad3/guessed": lambda: shakki.loads(SHORT.replace("Lauri", "Väinö")),
    "f7dbad3/trace": lambda: combinators.trace(grammar.piece, "Ka9"),
    "f7dbad3/report": lambda: conform.Report(
        "chunkIO.py", 1, 2, FINDINGS, 6, 10, SHARES, "chunks", None
    ),
}


@pytest.mark.parametrize("name", MADE_TODAY)
def test_a_value_equals_the_one_that_is_made_today(migrated, name):
    stored, made = migrated[name], MADE_TODAY[name]()
    assert type(stored) is type(made)
    assert stored == made
    assert str(stored) == str(made)
    assert isinstance(made, list) or hash(stored) == hash(made)


def chunk_values(tree):
    return [chunk.value for chunk in tree.chunks]


@pytest.mark.parametrize(
    "name",
    ["8ecd081/game", "0da0e86/games", "0da0e86/loaded", "0da0e86/english", "f7dbad3/long-comment"],
)
def test_a_game_keeps_its_values_and_can_be_edited(migrated, name):
    stored, made = migrated[name], MADE_TODAY[name]()
    pairs = zip(stored, made, strict=True) if isinstance(made, list) else [(stored, made)]
    for old, new in pairs:
        assert chunk_values(old.tree) == chunk_values(new.tree)
        assert shakki.dumps(old.rename("black", "Aino")) == shakki.dumps(
            new.rename("black", "Aino")
        )


def test_values_keep_what_equality_does_not_compare(migrated):
    assert migrated["8ecd081/game"].find(convert.State).fullmove_number == 40
    assert str(migrated["8ecd081/game-with-warning"].warnings[0]).startswith("warning[impossible")
    assert migrated["f7dbad3/guessed"].warnings[0].code == "guessed-encoding"
    assert chunk_values(migrated["8ecd081/tree"]) == chunk_values(MADE_TODAY["8ecd081/tree"]())


def test_an_error_opens_whole(migrated):
    stored, made = migrated["8ecd081/error"], error_of(MISCOUNTED)
    assert type(stored) is type(made)
    assert places(stored.diagnostics) == places(made.diagnostics)
    # A pickle keeps the wording of the release that made it.
    assert str(stored).replace("mends", "repairs").replace("says", "declares") == str(made)


@pytest.mark.parametrize("release", RELEASES)
def test_a_game_of_the_course_s_classes_keeps_its_comment(migrated, release):
    game = migrated[f"{release}/course"]
    assert game.get_board().get_piece(0, 3).get_player() is game.get_black()
    course.ChunkIO().save_game(game, saved := io.StringIO())
    assert saved.getvalue() == SHORT.replace("END", "CMT02hiEND")


@pytest.mark.parametrize("release", RELEASES)
def test_a_script_s_own_classes_are_kept_and_no_edit_loses_their_fields(migrated, release):
    game = migrated[f"{release}/script-classes"]
    assert (type(game.black), game.black.name, game.black.title) == (Titled, "Marko", "GM")
    assert game.find(Control) == Control(Speed.BLITZ, 5)
    with pytest.raises(shakki.UnwritableError, match="does not have the grammar"):
        game.remove("d3")
    with pytest.raises(shakki.UnwritableError, match="plain SHAKKI cannot hold a player's title"):
        shakki.dumps(game, grammar=shakki.SHAKKI)


def test_a_game_can_be_given_its_grammar_again(migrated):
    game = shakki.check(migrated["f7dbad3/rated"].tree, grammar=rating.grammar)
    assert shakki.dumps(game.move("e8", "e7")) == RATED.replace("e8", "e7")


def test_it_works_when_the_classes_have_moved(tmp_path):
    package = tmp_path / "shakki_grammar"
    shutil.copytree(ROOT / "shakki_grammar", package, ignore=shutil.ignore_patterns("corpus"))
    moved = ["plus_chunks", "syntax", "pieces", "diagnostics/model", "campo/terrain"]
    for module in moved:
        (package / f"{module}.py").rename(package / f"{module}_moved.py")
    names = "|".join(module.split("/")[-1] for module in moved)
    for path in package.rglob("*.py"):
        source = re.sub(rf"\.({names})( import|\")", r".\1_moved\2", path.read_text("utf-8"))
        path.write_text(source, "utf-8")

    with_the_copy = {"PYTHONPATH": str(tmp_path)}
    run = migrate(all_in_one(tmp_path), tmp_path / "new", env=with_the_copy)
    assert (run.returncode, run.stderr) == (0, "")
    content = (tmp_path / "new").read_bytes()
    for module in moved:
        assert f"shakki_grammar.{module.replace('/', '.')}_moved".encode() in content


OWN_CLASSES = """
import collections, pickle, sys, shakki_grammar
class Games(list):
    class Inner: pass
class Name(str): pass
class ByName(collections.OrderedDict): pass
Pair = collections.namedtuple("Pair", "left right")
date = shakki_grammar.Date(5, 7, 2001)
value = [Games([date]), ByName({Name("a"): Pair(date, shakki_grammar.load)})]
action, protocol = sys.argv[1], int(sys.argv[2])
if protocol >= 4:
    value.append(Games.Inner)
if action == "write":
    open("old", "wb").write(pickle.dumps(value, protocol))
else:
    stored = pickle.load(open("new", "rb"))
    assert repr(stored) == repr(value) and type(stored[0]) is Games
    assert [type(key) for key in stored[1]] == [Name]
"""


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_containers_and_nested_classes_of_a_script_are_kept(tmp_path, protocol):
    python("-c", OWN_CLASSES, "write", protocol, cwd=tmp_path, check=True)
    assert migrate("old", "new", cwd=tmp_path).stderr == ""
    assert python("-c", OWN_CLASSES, "read", protocol, cwd=tmp_path).stderr == b""


def test_the_values_of_one_pickler_stay_shared(tmp_path):
    game = shakki.loads(SHORT)
    with open(tmp_path / "old", "wb") as stream:
        pickler = pickle.Pickler(stream)
        pickler.dump(game)
        pickler.dump([game])
    assert migrate("old", "new", "--one-pickler", cwd=tmp_path).returncode == 0
    with open(tmp_path / "new", "rb") as stream:
        unpickler = pickle.Unpickler(stream)
        first, (second,) = unpickler.load(), unpickler.load()
    assert first is second
    assert first == game


GAME = PICKLES["8ecd081/game"].read_bytes()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "cannot be migrated"),
        (SHORT.encode(), "cannot be migrated"),
        (GAME + GAME[:-9], "cannot be migrated"),
        (GAME.replace(b"FullName", b"FullNome"), "a FullNome, which this release cannot restore"),
        (PICKLES["f7dbad3/rated"].read_bytes(), "'rating'; run this in the folder that has"),
    ],
    ids=["empty", "no pickle", "cut short", "unknown class", "unknown module"],
)
def test_what_cannot_be_migrated_whole_gets_a_message_and_no_file(tmp_path, content, words):
    (tmp_path / "old").write_bytes(content)
    run = migrate("old", "new", cwd=tmp_path)
    assert (run.returncode, (tmp_path / "new").exists()) == (1, False)
    assert words in run.stderr
    assert "Traceback" not in run.stderr


def test_it_replaces_no_file(tmp_path):
    (tmp_path / "old").write_bytes(GAME)
    assert migrate("old", "old", cwd=tmp_path).returncode == 2
    assert (tmp_path / "old").read_bytes() == GAME
