"""What `grammar.py` says is what runs, and mypy knows each walk over the nodes.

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

# This is what a user does with each text. It prints what came of it.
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


def text_of(magic="SHAKKI12", white="V", black="M", king="K", end="END", width=2, comment="hi"):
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
    record = text_of(**spelling)
    run = python("-c", PROGRAM, record, text_of(), cwd=package.parent, text=True)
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
        "english": text_of(**spelling | english),
        "from fen": record[:10],
        "readable": True,
        "fixed": text_of(**spelling, comment="hello"),
    }


def test_a_sub_grammar_that_is_added_to_the_grammar_runs(package):
    edit(package / "grammar.py", '"PLR": plr_data}', '"PLR": plr_data, "CLK": digits(4)}')
    code = (
        "import sys, shakki_grammar as shakki\n"
        "print(shakki.loads(sys.argv[1]).find(int), shakki.diagnose(sys.argv[2])[0].code)"
    )
    texts = [text_of().replace("END", f"CLK04{data}END") for data in ("0300", "03x0")]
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
