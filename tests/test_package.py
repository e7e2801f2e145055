"""The package's shape: its public names, the direction of its imports, and how it installs."""

import ast
import importlib
import os
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from .markdown import names
from .support import ROOT, python

PUBLIC = {
    "shakki_grammar": """
        CHESS SHAKKI UNKNOWN Board ChessBoard ChessFile Chunk ChunkType Color Comment CorruptedChessFileError Date
        Diagnostic Dialect DraughtsBoard Fixed FormatError Game Grammar Kind Location Piece Player Related Rule Span
        Square UnwritableError check create_piece diagnose dump dumps fix iter_load load loads parse""",
    "shakki_grammar.combinators": """
        ParseError Parser Result Seq alt any_char char_from coded digits eof fail fault from_enum index
        length_prefixed located one_of peek regex rest seq string string_from success switch test_char tokens""",
    "shakki_grammar.convert": """
        FULL_NAME GIVEN_FOR STATE FullName GivenFor State from_chess from_fen from_json from_pgn full_names
        iter_games to_chess to_fen to_json to_pgn""",
    "shakki_grammar.course": """
        Board BrokenReader ChunkIO CorruptedChessFileError CorruptedChessFileException Game Piece Player""",
    "shakki_grammar.campo": """
        Cell Outcome State Terrain column_legend default_mines draw dumps_terrain has_route hide is_legal_move
        is_number_showing is_valid_mine_count is_valid_name load_terrain loads_terrain menu move parse_cell
        random_terrain reveal_around start""",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names(name):
    module = importlib.import_module(name)
    assert sorted(module.__all__) == sorted(PUBLIC[name].split())
    assert all(hasattr(module, public) for public in module.__all__)


def imports():
    """Each part of the package with another that it imports."""
    for path in (ROOT / "shakki_grammar").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if parts[1] == "__init__" or parts[-1] == "__main__":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                targets = [f"{module}.{alias.name}" for alias in node.names]
            else:
                targets = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for package, part, *_ in (f"{target}.".split(".") for target in targets):
                if package == "shakki_grammar" and part not in (parts[1], "__version__"):
                    yield parts[1], part


def test_imports_point_one_way():
    order = names(ROOT / "docs" / "architecture.md", "| Modules |")
    edges = set(imports())
    assert {part for edge in edges for part in edge} == set(order)
    assert [(user, used) for user, used in edges if order.index(used) > order.index(user)] == []
    assert {used for user, used in edges if user == "campo"} == {"diagnostics", "cursor", "combinators"}
    assert {user for user, used in edges if used == "campo"} == {"cli"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "build", "--outdir", folder, ROOT, check=True, timeout=600)
    return {"wheel": next(folder.glob("*.whl")), "sdist": next(folder.glob("*.tar.gz")), "git": f"git+{ROOT.as_uri()}"}


@pytest.mark.shipping
@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_an_install_in_a_clean_environment(built, source, tmp_path):
    def run(*command, **options):
        env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "MYPYPATH")}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", **options)

    run(sys.executable, "-m", "venv", "env", check=True)
    run("env/bin/pip", "install", built[source], check=True)
    installed = {
        line.split("==")[0].replace("_", "-") for line in run("env/bin/pip", "list", "--format=freeze").stdout.split()
    }
    assert installed - {"pip", "setuptools"} == {"parsy", "shakki-grammar"}
    assert "Black:   Marko" in run("env/bin/shakki", "show", ROOT / "examples" / "rematch.shakki").stdout
    assert "Bem vindo" in run("env/bin/campo", input="0\n").stdout
    assert "pip install" in run("env/bin/shakki", "show", ROOT / "examples" / "opera.pgn").stderr
    (tmp_path / "user.py").write_text("from shakki_grammar.combinators import digits\nreveal_type(digits(2).many())")
    mypy = run(sys.executable, "-m", "mypy", "--strict", "--python-executable", "env/bin/python", "user.py")
    assert (mypy.returncode, "Parser[list[int]]" in mypy.stdout) == (0, True)
