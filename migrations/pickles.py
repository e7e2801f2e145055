"""Copy a pickle from an earlier release to a new file that this release can load.

Loading a pickle runs code, so migrate only files that you trust. Run this in the folder that has
the modules of your own classes, if the pickle holds any. Unpack a compressed file first.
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
# These have names that are also used elsewhere, such as Game, State and load.
SUBPACKAGES = ("campo", "conform", "course", "readable")


# A pickle names the module that a class was in. We go by the name alone, so a class may move.


def subpackage_of(module: str) -> str:
    _, _, path = module.partition(".")
    first, _, _ = path.partition(".")
    return first if first in SUBPACKAGES else ""


def modules_in(subpackage: str) -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(shakki_grammar.__path__, f"{PACKAGE}."):
        if subpackage_of(found.name) == subpackage and not found.name.endswith("__main__"):
            # A module that needs an optional package has no class that a pickle could hold.
            with contextlib.suppress(ImportError):
                yield importlib.import_module(found.name)


@functools.cache
def find_ours(old_module: str, name: str) -> Any:
    """Return the class or the function of this name, wherever in the subpackage it is today."""
    found = [
        vars(module)[name]
        for module in modules_in(subpackage_of(old_module))
        if getattr(vars(module).get(name), "__module__", None) == module.__name__
    ]
    if len(found) > 1:
        # Two modules have a class of this name, such as Rule, and one may be where it was.
        found = [each for each in found if each.__module__ == old_module]
    if len(found) != 1:
        raise pickle.UnpicklingError(f"it holds a {name}, which this release cannot restore")
    return found[0]


# Each of these functions gives an old object the fields that its class has today.


def restore_tree(tree: ChessFile, state: list[Any]) -> None:
    # The last field was for the warning about a guessed encoding.
    dialect, version, date, chunks, span, source, *_ = state
    ChessFile.__init__(tree, dialect, version, date, chunks, span, source)


def restore_game(game: Game, state: list[Any]) -> None:
    tree, white, black, board, warnings, *stored_grammar = state
    grammar = stored_grammar[0] if stored_grammar else plain_origin(tree.dialect, own_tags(tree))
    Game.__init__(game, tree, white, black, board, warnings, grammar)


def plain_origin(dialect: Dialect, own_syntax: frozenset[str]) -> Grammar | None:
    """Return the grammar of an old game, whose pickle only named what was in a user's own syntax.

    A game with no grammar refuses edits until it is given one again.
    """
    return None if own_syntax else Grammar.of(dialect)


def own_tags(tree: ChessFile) -> frozenset[str]:
    """Work out which chunks were in a user's own syntax, which two releases did not store."""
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
    """Stands in for an object whose class is in the user's script, which we cannot import.

    It remembers how the pickle made it, and is pickled in the same way.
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
    """Return the stand-in for a class, which may be inside another, as in Club.Member."""
    outer_name, _, name = qualified_name.rpartition(".")
    outer = find_in_the_script(outer_name) if outer_name else sys.modules["__main__"]
    if name not in vars(outer):
        names = {"__module__": "__main__", "__qualname__": qualified_name}
        setattr(outer, name, type(name, (ScriptObject,), names))
    return getattr(outer, name)


def reconstruct(cls: Any, base: Any, value: object) -> object:
    """Make an object as protocols 0 and 1 do, which bypass `__new__`."""
    original = copyreg._reconstructor  # type: ignore[attr-defined]  # Those pickles name it.
    if not issubclass(cls, ScriptObject):
        return original(cls, base, value)
    stand_in = cls()
    stand_in.call = original, (cls, base, value)
    return stand_in


class OldUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == "__main__":
            return find_in_the_script(name)
        if module.partition(".")[0] == PACKAGE:
            return plain_origin if name == "plain_origin" else find_ours(module, name)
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
        # The values of one Pickler may refer to earlier ones. All others start afresh.
        if not one_pickler:
            unpickler, pickler = OldUnpickler(old), pickle.Pickler(new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="OLD", type=Path, help="the pickle, which is only read")
    parser.add_argument("new", metavar="NEW", type=Path, help="a file that does not exist yet")
    help = "give this if one Pickler object wrote several values to the file"
    parser.add_argument("--one-pickler", action="store_true", help=help)
    args = parser.parse_args()

    sys.path.append(os.getcwd())
    # The stand-ins get a module of their own, where they cannot clash with this script's names.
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
