"""Copy a pickle from an earlier release to a new file that this release can load.

Loading a pickle runs code, so migrate only files that you trust. Run this in the folder that has
the modules of your own classes, if the pickle holds any.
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
from shakki_grammar import ChessFile, Game, Grammar
from shakki_grammar.conform import Report

PACKAGE = shakki_grammar.__name__
# These have classes whose names are also used elsewhere, such as Game and State.
SUBPACKAGES = ("campo", "conform", "course")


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
def find_ours(subpackage: str, name: str) -> Any:
    """Return the class or the function of this name, wherever in the subpackage it is today."""
    found = [
        vars(module)[name]
        for module in modules_in(subpackage)
        if getattr(vars(module).get(name), "__module__", None) == module.__name__
    ]
    if len(found) != 1:
        raise pickle.UnpicklingError(f"it holds a {name}, which this release cannot restore")
    return found[0]


# Each of these functions gives an old object the fields that its class has today.


def restore_tree(tree: ChessFile, state: list[Any]) -> None:
    # The last field was for the warning about a guessed encoding.
    dialect, version, date, chunks, span, source, *_ = state
    ChessFile.__init__(tree, dialect, version, date, chunks, span, source)


def restore_game(game: Game, state: list[Any]) -> None:
    tree, white, black, board, warnings, *stored_origin = state
    origin = stored_origin[0] if stored_origin else origin_of(tree)
    Game.__init__(game, tree, white, black, board, warnings, origin)


def origin_of(tree: ChessFile) -> Any:
    """Work out which chunks were in a user's own syntax, which the first two releases did not say.

    An edit of such a chunk is then refused until the game is given its grammar again.
    """
    record = tree.source[tree.span.start : tree.span.end]
    plain = shakki_grammar.parse(record, grammar=Grammar.of(tree.dialect))
    own_tags = set()
    for stored, as_plain in zip(tree.chunks, plain.chunks, strict=True):
        if stored.tag in ("CMT", "PLR") and stored.value != as_plain.value:
            own_tags.add(stored.tag)
    return find_ours("", "plain_origin")(tree.dialect, frozenset(own_tags))


def restore_report(report: Report, state: dict[str, Any]) -> None:
    before_points = {"points": 0, "max_points": 0, "rules": (), "exercise": "chunks", "note": None}
    vars(report).update(before_points | state)


RESTORERS = {ChessFile: restore_tree, Game: restore_game, Report: restore_report}


class ScriptObject:
    """Stands in for an object whose class is in the user's script, which we cannot import.

    It remembers how the pickle made it, and is pickled in the same way.
    """

    arguments: tuple[object, ...] = ()
    state: object = None
    was_called = False

    def __new__(cls, *arguments: object) -> Self:
        self = super().__new__(cls)
        self.arguments = arguments
        return self

    def __init__(self, *arguments: object) -> None:
        self.was_called = True

    def __setstate__(self, state: object) -> None:
        self.state = state

    def __reduce__(self) -> tuple[Any, ...]:
        if self.was_called:
            return type(self), self.arguments, self.state
        # The pickle protocol documents this function, although its stub lacks it.
        make = copyreg.__newobj__  # type: ignore[attr-defined]
        return make, (type(self), *self.arguments), self.state


class OldUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == "__main__":
            stand_in = type(name, (ScriptObject,), {"__module__": module})
            return vars(sys.modules[module]).setdefault(name, stand_in)
        if module.partition(".")[0] == PACKAGE:
            return find_ours(subpackage_of(module), name)
        return super().find_class(module, name)


def migrate(content: bytes) -> bytes:
    """Pickle each value again. A file has several if `pickle.dump` was called several times."""
    old = io.BytesIO(content)
    new = io.BytesIO()
    while True:
        pickle.dump(OldUnpickler(old).load(), new)
        if old.tell() == len(content):
            return new.getvalue()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", metavar="OLD", type=Path, help="the pickle, which is only read")
    parser.add_argument("new", metavar="NEW", type=Path, help="a file that does not exist yet")
    args = parser.parse_args()

    sys.path.append(os.getcwd())
    # The stand-ins get a module of their own, where they cannot clash with this script's names.
    sys.modules["__main__"] = ModuleType("__main__")
    for cls, restore in RESTORERS.items():
        cls.__setstate__ = restore  # type: ignore[attr-defined]  # Only pickle looks for it.

    try:
        migrated = migrate(args.old.read_bytes())
        with args.new.open("xb") as stream:
            stream.write(migrated)
    except OSError as error:
        parser.error(str(error))
    except ImportError as error:
        print(f"{args.old}: {error}; run this in the folder that has that module", file=sys.stderr)
        return 1
    except Exception as error:
        # A damaged pickle can raise nearly anything.
        print(f"{args.old} cannot be migrated: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
