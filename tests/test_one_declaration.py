"""Editing `grammar.py` changes the library, and mypy lists each walk that lacks a new node.

Each test edits a copy of the package.
"""

import json
import re
import shutil
import sys
import textwrap

import pytest

from shakki_grammar.combinators import nodes

from .manual.markdown import blocks
from .support import ROOT, python

WALKS = ["writing", "notation", "tracing"]

# This program uses the library on a record as a user would, and prints the results.
PROGRAM = """
import io, json, sys
import shakki_grammar as shakki
from shakki_grammar import convert, readable
from shakki_grammar.combinators import abnf

record, usual = sys.argv[1:]
game = shakki.loads(record, strict=True)
made = shakki.Game.new("Aino", "Eero", game.board, date=game.date).add_comment("hi")
shakki.dump_all([game, made], written := io.StringIO())
# The second record has lost its end, and the last two share a line.
collection = f"{record}\\n{record[:-7]}\\n{record}{record}"
errors = []
games = list(shakki.iter_load(io.StringIO(collection), on_error=errors.append))
print(json.dumps({
    "file": shakki.__file__,
    "fen": game.board.fen(),
    "written": written.getvalue(),
    "collection": [games == [game] * 3, len(errors)],
    "detected": list(convert.iter_games(io.StringIO(written.getvalue()))) == [game, game],
    "english": shakki.dumps(game, grammar=shakki.CHESS),
    "from fen": shakki.dumps(convert.from_fen(game.board.fen()).with_date(game.date))[:10],
    "readable": readable.loads(readable.dumps(game)) == game,
    "fixed": shakki.fix(record.replace("hi", "hello")).text,
    "usual": [each.code for each in shakki.diagnose(usual)][:1],
    "abnf": abnf(shakki.SHAKKI.syntax.file),
}))
"""


def make_record(magic="SHAKKI12", white="V", black="M", king="K", end="END", width=2, comment="hi"):
    chunks = [("PLR", f"{white}4Aino{king}e1"), ("PLR", f"{black}4Eeroa7"), ("CMT", comment)]
    body = "".join(f"{tag}{len(data):0{width}}{data}" for tag, data in [*chunks, (end, "")])
    return f"{magic}05072001{body}"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "shakki_grammar"
    shutil.copytree(ROOT / "shakki_grammar", folder, ignore=shutil.ignore_patterns("corpus"))
    return folder


def edit(path, old, new):
    source = path.read_text("utf-8")
    assert source.count(old) == 1
    path.write_text(source.replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("old", "new", "spelling", "code", "rule"),
    [
        ('string("K")', 'string("X")', {"king": "X"}, "bad-piece", 'king = %s"X"'),
        ('string("V")', 'string("W")', {"white": "W"}, "bad-color", 'white = %s"W"'),
        ('string("SHAKKI")', 'string("NOPE")', {"magic": "NOPE12"}, "bad-magic", '%s"NOPE"'),
        ('"version", digits(2)', '"version", digits(4)', {"magic": "SHAKKI0012"}, "bad-date", "4D"),
        ('END_TAG = "END"', 'END_TAG = "FIN"', {"end": "FIN"}, "missing-end", 'end = %s"FIN00"'),
        ('"size", digits(2)', '"size", digits(3)', {"width": 3}, None, 'end = %s"END000"'),
    ],
    ids=["king", "color", "magic", "version", "end", "size"],
)
def test_an_edit_of_the_grammar_changes_what_is_read_and_written(
    package, old, new, spelling, code, rule
):
    edit(package / "grammar.py", old, new)
    record = make_record(**spelling)
    run = python("-c", PROGRAM, record, make_record(), cwd=package.parent, text=True)
    assert run.stderr == ""
    found = json.loads(run.stdout)
    assert found.pop("file").startswith(str(package))
    assert rule in found.pop("abnf")
    (usual,) = found.pop("usual")
    assert usual == (code or usual)
    english = {"magic": "CHESS012", "white": "W", "black": "B", "king": "K"}
    assert found == {
        "fen": "8/p7/8/8/8/8/8/4K3",
        "written": f"{record}\n{record}\n",
        "collection": [True, 1],
        "detected": True,
        "english": make_record(**spelling | english),
        "from fen": record[:10],
        "readable": True,
        "fixed": make_record(**spelling, comment="hello"),
    }


def run_on(package, code, *arguments):
    prelude = "import sys, shakki_grammar as shakki\nfrom shakki_grammar import convert\n"
    return python("-c", prelude + code, *arguments, cwd=package.parent, text=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("magic >> version", 'magic >> string("-") >> version'),
        ("chunk.many() << end", '(chunk << string(";")).many() << end'),
        ("string(END_TAG)", 'string("FIN")'),
    ],
)
def test_an_edit_of_the_frame_is_rejected_at_import(package, old, new):
    edit(package / "grammar.py", old, new)
    assert "must accept a record such as SHAKKI0005072001XXX01xEND00" in run_on(package, "").stderr


def test_the_order_of_the_date_is_followed_in_the_help_too(package):
    month_first = "seq(month=month, day=day, year=year).combine_dict(Date)"
    edit(package / "grammar.py", "seq(day, month, year).combine(Date)", month_first)
    code = """
print(shakki.dumps(shakki.Game.new("A", "B", {}, date=shakki.Date(25, 7, 2001)))[8:16])
print(shakki.diagnose(sys.argv[1])[0].help)
"""
    assert run_on(
        package, code, make_record().replace("05072001", "20010705")
    ).stdout.splitlines() == [
        "07252001",
        "this looks like YYYYMMDD, but the date is MMDDYYYY: write 07052001",
    ]


def test_the_syntax_of_a_comment_and_the_limit_of_a_size_are_followed(package):
    edit(package / "grammar.py", '"size", digits(2)', '"size", digits(2, 0, 50)')
    code = """
game = shakki.Game.new("A", "B", {}).add_comment(sys.argv[1])
print(shakki.loads(shakki.dumps(game)).comments == (sys.argv[1],), game.tree.chunks[2].data[0])
"""
    assert run_on(package, code, "x" * 60).stdout == "True x\n"
    edit(package / "grammar.py", "rest.map(Comment)", 'string("#") >> rest.map(Comment)')
    assert run_on(package, code, "hi").stdout == "True #\n"


def test_players_of_another_layout_are_repaired_as_a_users_are(package):
    edit(
        package / "grammar.py",
        "_letter.optional(Kind.PAWN)",
        '_letter | string("S").result(Kind.PAWN)',
    )
    record = make_record().replace("PLR08M4Eeroa7", "PLR09M4EeroSa7")
    run = run_on(package, "print(shakki.fix(sys.argv[1]).text)", record.replace("hi", "hello"))
    assert run.stdout == record.replace("02hi", "05hello") + "\n"


def test_a_players_new_value_is_kept_in_the_way_that_the_manual_says(package):
    titled = """
@dataclass(frozen=True)
class Titled(Player):
    title: str = "--"

def _titled(color, title, name, pieces):
    return Titled(color, name, _player(color, name, pieces).placements, title)

def _parts(player):
    color, name, pieces = _color_name_and_pieces(player)
    return color, player.title, name, pieces

make_player = invertible(_titled, _parts)
"""
    edit(package / "syntax.py", "make_player = invertible(_player, _color_name_and_pieces)", titled)
    edit(package / "grammar.py", "seq(color, name,", 'seq(color, rule("title", regex("..")), name,')
    edit(package / "extension" / "grammars.py", '"PLR": Player', '"PLR": Titled')
    edit(
        package / "extension" / "grammars.py",
        "T = TypeVar",
        "from ..syntax import Titled\nT = TypeVar",
    )
    code = """
game = shakki.loads("SHAKKI1205072001PLR08VGM1AKe1PLR05M--1BEND00").move("e1", "e2")
print(shakki.dumps(convert.from_json(convert.to_json(game)), grammar=shakki.CHESS)[16:29])
convert.to_fen(game, on_loss=lambda loss: "title" in loss and print(loss))
"""
    run = run_on(package, code)
    assert run.stdout.splitlines() == ["PLR08WGM1AKe2", "FEN cannot hold a player's title"]


def test_a_sub_grammar_that_is_added_to_the_grammar_runs(package):
    edit(package / "grammar.py", '"PLR": plr_data}', '"PLR": plr_data, "CLK": digits(4)}')
    code = (
        "import sys, shakki_grammar as shakki\n"
        "print(shakki.loads(sys.argv[1]).find(int), shakki.diagnose(sys.argv[2])[0].code)"
    )
    texts = [make_record().replace("END", f"CLK04{data}END") for data in ("0300", "03x0")]
    assert python("-c", code, *texts, cwd=package.parent, text=True).stdout == "300 bad-chunk\n"


def test_any_node_lists_every_class_of_node():
    classes = [each for each in vars(nodes).values() if isinstance(each, type)]
    concrete = {each.__name__ for each in classes if issubclass(each, nodes.Node)}
    assert concrete - {"Node", "Leaf", "Wrapper"} == set(
        re.findall(r"[(|\n] *(\w+)", nodes.AnyNode)
    )


def add_the_manuals_combinator(package, *, with_cases):
    page = ROOT / "docs" / "architecture.md"
    new_class, function, *cases = [text for language, text in blocks(page) if language == "py"]
    folder = package / "combinators"
    edit(folder / "nodes.py", "AnyNode: TypeAlias", f"{new_class}\n\nAnyNode: TypeAlias")
    edit(folder / "nodes.py", "| Eof\n", "| Eof | Indented[object]\n")
    edit(folder / "constructors.py", "def coded(", f"{function}\n\ndef coded(")
    for walk, case in zip(WALKS, cases, strict=True) if with_cases else ():
        source = (folder / f"{walk}.py").read_text("utf-8")
        ending = re.search(r"( +)case _:\n +assert_never", source)
        edit(folder / f"{walk}.py", ending[0], textwrap.indent(case, ending[1]) + ending[0])


def test_the_manuals_combinator_parses_writes_prints_and_traces(package):
    add_the_manuals_combinator(package, with_cases=True)
    code = """
import pickle
from shakki_grammar import SHAKKI, grammar
from shakki_grammar.combinators import constructors, trace, write
own = pickle.loads(pickle.dumps(SHAKKI.with_syntax(piece=constructors.indented(grammar.piece))))
player = own.syntax.plr_data.parse("V1A Ka4  b3")
print(write(own.syntax.plr_data, player), repr(own.syntax.piece))
print(trace(own.syntax.piece, " a4").children[0].span)
"""
    run = python("-c", code, cwd=package.parent, text=True)
    assert run.stdout == 'V1AKa4b3 piece = *" " piece-2\nSpan(start=1, end=3)\n'


@pytest.mark.skipif(sys.platform == "win32", reason="mypy does not load under Wine")
@pytest.mark.parametrize("with_cases", [False, True])
def test_mypy_lists_the_walks_that_lack_a_new_combinator(package, with_cases):
    add_the_manuals_combinator(package, with_cases=with_cases)
    arguments = ["--config-file", ROOT / "pyproject.toml", "shakki_grammar/combinators"]
    arguments += ["--disable-error-code", "import-untyped"]
    run = python("-m", "mypy", *arguments, cwd=package.parent, text=True)
    missing = re.findall(r'(\w+)\.py:\d+: error: .*"assert_never".*"Indented', run.stdout)
    assert set(missing) == (set() if with_cases else set(WALKS))
    assert (run.returncode == 0) == with_cases, run.stdout
