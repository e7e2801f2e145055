"""The package's shape: its public names, the direction of its imports, and how it installs."""

import ast
import importlib
import inspect
import os
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

import shakki_grammar

from .manual.markdown import names
from .support import REMATCH, ROOT, python

MODULES = ["", ".grammar", ".combinators", ".convert", ".course", ".campo", ".conform", ".readable"]


def modules():
    return list((ROOT / "shakki_grammar").rglob("*.py"))


def test_every_module_says_what_it_is_for():
    assert [path for path in modules() if not ast.get_docstring(parsed(path))] == []


@pytest.mark.parametrize("suffix", MODULES)
def test_every_public_function_and_class_has_a_docstring(suffix):
    module = importlib.import_module(f"shakki_grammar{suffix}")
    values = [getattr(module, name) for name in module.__all__]
    ours = [value for value in values if inspect.isclass(value) or inspect.isfunction(value)]
    ours = [value for value in ours if value.__module__.startswith("shakki_grammar")]
    for cls in filter(inspect.isclass, list(ours)):
        members = [value for name, value in vars(cls).items() if not name.startswith("_")]
        ours += [each for each in members if inspect.isfunction(each) or type(each) is property]
    # A dataclass with no docstring gets its signature as its docstring.
    docstrings = {value: value.__doc__ or "" for value in ours}
    assert [value for value, text in docstrings.items() if not re.match(r"[^(\s]+ ", text)] == []


def parsed(path):
    return ast.parse(path.read_text("utf-8"))


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def imports():
    """Each module with another of this package that it imports, at the top or inside a function."""
    ours = set(map(module_name, modules()))
    for path in modules():
        package = ".".join(path.relative_to(ROOT).parts[:-1])
        for node in ast.walk(parsed(path)):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                for alias in node.names:
                    inner = f"{module}.{alias.name}"
                    used = inner if inner in ours else module
                    if used in ours and alias.name != "__version__":
                        yield module_name(path), used


def find_layer(module):
    """The row of the manual's table that a module is in."""
    return module.partition(".")[2].partition(".")[0]


def test_imports_point_one_way():
    paths = names(ROOT / "docs" / "architecture.md", "| Modules |")
    assert [path for path in paths if not (ROOT / "shakki_grammar" / path).exists()] == []
    order = [path.removesuffix(".py") for path in paths]
    users = [(user, used) for user, used in imports() if not user.endswith("__main__")]
    edges = {(find_layer(user), find_layer(used)) for user, used in users if find_layer(user)}
    assert {part for edge in edges for part in edge} == set(order)
    assert [(user, used) for user, used in edges if order.index(used) > order.index(user)] == []
    used_by_campo = {used for user, used in edges if user == "campo"}
    assert used_by_campo == {"campo", "diagnostics", "streams", "combinators"}
    assert {user for user, used in edges if used == "campo"} == {"campo", "cli"}


def test_no_module_imports_itself_through_others():
    graph = {}
    for user, used in imports():
        graph.setdefault(user, set()).add(used)
    # The repr of a node is its ABNF, and the ABNF is a walk over the classes of node.
    graph["shakki_grammar.combinators.nodes"].remove("shakki_grammar.combinators.notation")
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)


def test_a_valid_record_needs_few_modules():
    code = """
import sys, shakki_grammar
imported = [name for name in sys.modules if name.startswith("shakki_grammar")]
shakki_grammar.loads(sys.argv[1])
files = set()
sys.setprofile(lambda frame, *_: files.add(frame.f_globals["__name__"]))
shakki_grammar.loads(sys.argv[1])
sys.setprofile(None)
print(len(imported), len(files.intersection(imported)))
"""
    imported, run = map(int, python("-c", code, REMATCH, text=True).stdout.split())
    assert 0 < imported <= 40
    assert 0 < run <= 10


def test_the_changelog_starts_with_this_version():
    versions = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert versions[0] == shakki_grammar.__version__


def test_a_command_imports_only_what_it_uses():
    code = "import sys; from shakki_grammar.cli.shakki import main; main(sys.argv[1:])"
    record = ROOT / "examples" / "rematch.shakki"
    run = python("-c", f"{code}; print(*sys.modules)", "show", record, text=True)
    unused = "repair.search readable convert.fen convert.pgn convert.json conform streams.atomic"
    assert "shakki_grammar.cli.commands.show" in run.stdout.split()
    assert [name for name in unused.split() if f"shakki_grammar.{name}" in run.stdout.split()] == []


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "build", "--outdir", folder, ROOT, check=True, timeout=600)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_an_install_in_a_clean_environment(built, source, tmp_path):
    def run(*command, **options):
        env = {
            name: value
            for name, value in os.environ.items()
            if name not in ("PYTHONPATH", "MYPYPATH")
        }
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", **options
        )

    run(sys.executable, "-m", "venv", "env", check=True)
    run("env/bin/pip", "install", built[source], check=True)
    installed = {
        line.split("==")[0].replace("_", "-")
        for line in run("env/bin/pip", "list", "--format=freeze").stdout.split()
    }
    assert installed - {"pip", "setuptools"} == {"parsy", "shakki-grammar"}
    assert (
        "Black:   Marko"
        in run("env/bin/shakki", "show", ROOT / "examples" / "rematch.shakki").stdout
    )
    (tmp_path / "chunkIO.py").write_text(
        (ROOT / "tests/conform/solutions/by_slices.txt").read_text()
    )
    assert run("env/bin/shakki", "conform", "chunkIO.py").returncode == 0
    assert "Bem vindo" in run("env/bin/campo", input="0\n").stdout
    assert "pip install" in run("env/bin/shakki", "show", ROOT / "examples" / "opera.pgn").stderr
    (tmp_path / "user.py").write_text(
        "from shakki_grammar.combinators import digits\nreveal_type(digits(2).many())"
    )
    mypy = run(
        sys.executable, "-m", "mypy", "--strict", "--python-executable", "env/bin/python", "user.py"
    )
    assert mypy.returncode == 0
    assert "Parser[list[int]]" in mypy.stdout
