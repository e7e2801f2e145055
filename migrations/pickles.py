"""Copy a pickle from an earlier release to a new file that this release can load.

Loading a pickle runs code, so migrate only files that you trust. If the pickle contains objects of
your own classes, run this script in the folder that has their modules. If the file is compressed,
unpack it first.

Use a Python that has the current version of the library installed.
"""

import argparse
import contextlib
import copyreg
import functools
import importlib
import io
import os
import pickle
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Self  # A pickle may hold values of any type.

import shakki_grammar
from shakki_grammar import ChessFile, Dialect, Game, Grammar
from shakki_grammar.conform import Report

PACKAGE = shakki_grammar.__name__
# These subpackages reuse names from the rest of the package, such as Game, State and load.
SUBPACKAGES = ("campo", "conform", "course", "readable")


# A pickle stores the module that each class was in. We look a class up by its name only, so that it
# can move to another module. If you rename a class or a function that a pickle can contain, or
# change a class's fields, add that change to this script. That includes the nodes of a parser.


def find_subpackage(module: str) -> str:
    _, _, path = module.partition(".")
    first, _, _ = path.partition(".")
    return first if first in SUBPACKAGES else ""


def import_modules(subpackage: str) -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(shakki_grammar.__path__, f"{PACKAGE}."):
        if find_subpackage(found.name) == subpackage and not found.name.endswith("__main__"):
            # A module that needs an optional package has no class that a pickle could hold.
            with contextlib.suppress(ImportError):
                yield importlib.import_module(found.name)


@functools.cache
def find_in_package(old_module: str, name: str) -> Any:
    """Return the class or function with this name, from any module of the subpackage."""
    found = [
        vars(module)[name]
        for module in import_modules(find_subpackage(old_module))
        if getattr(vars(module).get(name), "__module__", None) == module.__name__
    ]
    if len(found) > 1:
        # Several modules define this name, such as Rule, so we choose the one in the old module.
        found = [each for each in found if each.__module__ == old_module]
    if len(found) != 1:
        raise pickle.UnpicklingError(f"it contains a {name}, which this release cannot restore")
    return found[0]


# Each of these functions converts an old object's state to the current fields of its class.


def restore_tree(tree: ChessFile, state: list[Any]) -> None:
    # The last field was for the warning about a guessed encoding.
    dialect, version, date, chunks, span, source, *_ = state
    ChessFile.__init__(tree, dialect, version, date, chunks, span, source)


def restore_game(game: Game, state: list[Any]) -> None:
    tree, white, black, board, warnings, *stored_grammar = state
    grammar = (
        stored_grammar[0] if stored_grammar else plain_origin(tree.dialect, find_custom_tags(tree))
    )
    Game.__init__(game, tree, white, black, board, warnings, grammar)


def plain_origin(dialect: Dialect, own_syntax: frozenset[str]) -> Grammar | None:
    """Return the grammar for an old game, or `None` if the game used a user's own syntax.

    An old pickle stored only which tags had a user's syntax, and not the grammar itself. A game
    without a grammar cannot be edited until `check` restores it.
    """
    return None if own_syntax else Grammar.of(dialect)


def find_custom_tags(tree: ChessFile) -> frozenset[str]:
    """Return the tags that were parsed with a user's syntax. Two releases did not store them."""
    plain = shakki_grammar.parse(tree.text, grammar=Grammar.of(tree.dialect))
    pairs = zip(tree.chunks, plain.chunks, strict=True)
    changed = {stored.tag for stored, as_plain in pairs if stored.value != as_plain.value}
    return frozenset(changed & {"CMT", "PLR"})


def restore_report(report: Report, state: dict[str, Any]) -> None:
    note = "This report is from a release that gave no points."
    before_points = {"points": 0, "max_points": 0, "rules": (), "exercise": "chunks", "note": note}
    vars(report).update(before_points | state)


RESTORERS = {ChessFile: restore_tree, Game: restore_game, Report: restore_report}


class ScriptObject:
    """A placeholder for an object whose class is in the user's script, which we cannot import.

    It records how the pickle created it, and is pickled again in the same way.
    """

    def __new__(cls, *arguments: object) -> Self:
        self = super().__new__(cls)
        # The pickle protocol documents this function, although its stub lacks it.
        self._start(copyreg.__newobj__, (cls, *arguments))  # type: ignore[attr-defined]
        return self

    def __init__(self, *arguments: object) -> None:
        # This runs only if the pickle calls the class, as it does for an enum.
        self._start(type(self), arguments)

    def _start(self, function: object, arguments: tuple[object, ...]) -> None:
        self.call = function, arguments
        self.state: object = None
        self.list_items: list[object] = []
        self.dict_items: list[tuple[object, object]] = []

    def __setstate__(self, state: object) -> None:
        self.state = state

    def append(self, item: object) -> None:
        self.list_items.append(item)

    def __setitem__(self, key: object, value: object) -> None:
        self.dict_items.append((key, value))

    def __reduce__(self) -> tuple[Any, ...]:
        return *self.call, self.state, iter(self.list_items), iter(self.dict_items)


def find_in_the_script(qualified_name: str) -> Any:
    """Return the placeholder for a class. The class may be nested, as in Club.Member."""
    outer_name, _, name = qualified_name.rpartition(".")
    outer = find_in_the_script(outer_name) if outer_name else sys.modules["__main__"]
    if name not in vars(outer):
        names = {"__module__": "__main__", "__qualname__": qualified_name}
        setattr(outer, name, type(name, (ScriptObject,), names))
    return getattr(outer, name)


def reconstruct(cls: Any, base: Any, value: object) -> object:
    """Create an object as pickle protocols 0 and 1 do, without calling `__new__`."""
    original = copyreg._reconstructor  # type: ignore[attr-defined]  # Those protocols use it.
    if not issubclass(cls, ScriptObject):
        return original(cls, base, value)
    placeholder = cls()
    placeholder.call = original, (cls, base, value)
    return placeholder


class OldUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == "__main__":
            return find_in_the_script(name)
        if module.partition(".")[0] == PACKAGE:
            return plain_origin if name == "plain_origin" else find_in_package(module, name)
        if (module, name) == ("copy_reg", "_reconstructor"):
            return reconstruct
        return super().find_class(module, name)


def migrate(content: bytes, one_pickler: bool) -> bytes:
    """Pickle each value again. A file has several if `dump` was called several times."""
    old = io.BytesIO(content)
    new = io.BytesIO()
    unpickler, pickler = OldUnpickler(old), pickle.Pickler(new)
    while True:
        pickler.dump(unpickler.load())
        if old.tell() == len(content):
            return new.getvalue()
        # Values from one Pickler may refer to earlier ones. Otherwise each value is independent.
        if not one_pickler:
            unpickler, pickler = OldUnpickler(old), pickle.Pickler(new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="OLD", type=Path, help="the pickle; it is not changed")
    parser.add_argument("new", metavar="NEW", type=Path, help="a file that does not exist yet")
    help = "use this if one Pickler object wrote several values to the file"
    parser.add_argument("--one-pickler", action="store_true", help=help)
    args = parser.parse_args()

    sys.path.append(os.getcwd())
    # The placeholders get their own module, so that they cannot clash with this script's names.
    sys.modules["__main__"] = ModuleType("__main__")
    for cls, restore in RESTORERS.items():
        cls.__setstate__ = restore  # type: ignore[attr-defined]  # Only pickle looks for it.

    try:
        migrated = migrate(args.old.read_bytes(), args.one_pickler)
        with args.new.open("xb") as stream:
            stream.write(migrated)
    except OSError as error:
        parser.error(str(error))
    except ImportError as error:
        print(f"{args.old}: {error}; run this in the folder that has that module", file=sys.stderr)
        return 1
    except Exception as error:
        # A damaged pickle can raise nearly anything.
        print(f"{args.old} cannot be migrated: {error}; see --help", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
