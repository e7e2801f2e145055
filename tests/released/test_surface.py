"""The names, flags and codes that the manual shows keep working. `surface.txt` lists them."""

import importlib
import inspect
import re
from itertools import product
from pathlib import Path

import pytest

from ..manual.markdown import PAGES, names
from ..support import ROOT


def sections():
    text = (Path(__file__).parent / "surface.txt").read_text("utf-8")
    _, *parts = re.split(r"(?m)^\[(.*)\]$", re.sub("#.*", "", text))
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


MODULES = sections()
COMMANDS = MODULES.pop("commands").splitlines()
CODES = MODULES.pop("codes").split()
ENTRY = re.compile(r"(\.?)(\w+)(\(.*?\))?")


def assert_accepts(function, call, *, is_a_method):
    arguments = re.findall(r"\w+=?", call)
    keywords = {each.removesuffix("="): None for each in arguments if each.endswith("=")}
    positional = [None] * (len(arguments) - len(keywords) + is_a_method)
    inspect.signature(function).bind(*positional, **keywords)


@pytest.mark.parametrize("module_name", MODULES)
def test_each_name_is_there_and_takes_its_arguments(module_name):
    module = importlib.import_module(module_name)
    cls = None
    for dot, name, call in ENTRY.findall(MODULES[module_name]):
        if not dot:
            cls = getattr(module, name)
            assert name in module.__all__
            if call:
                assert_accepts(cls, call, is_a_method=False)
        elif call:
            is_a_method = inspect.isroutine(inspect.getattr_static(cls, name))
            is_static = isinstance(inspect.getattr_static(cls, name), staticmethod | classmethod)
            assert_accepts(getattr(cls, name), call, is_a_method=is_a_method and not is_static)
        else:
            assert hasattr(cls, name) or name in inspect.get_annotations(cls), (cls, name)


@pytest.mark.parametrize("line", COMMANDS)
def test_each_command_is_accepted(line):
    program, *words = line.split()
    parser = importlib.import_module(f"shakki_grammar.cli.{program}")._parser()
    for arguments in product(*(word.split("|") for word in words)):
        _, unknown = parser.parse_known_args(arguments)
        assert unknown == []


def test_each_code_is_in_a_table_of_the_manual():
    # Another test holds those tables against the codes in the source.
    pages = [page for page in PAGES if "\n| Code |" in page.read_text("utf-8")]
    listed = {code for page in pages for code in names(page, "| Code |")}
    assert [code for code in CODES if code not in listed] == []


def test_nothing_is_pinned_that_the_manual_does_not_show():
    paths = [*PAGES, *(ROOT / "examples").glob("*.py")]
    shown = set(re.findall(r"\w+", "".join(path.read_text("utf-8") for path in paths)))
    pinned = [name for section in MODULES.values() for _, name, _ in ENTRY.findall(section)]
    assert [name for name in pinned if name not in shown] == []
