"""`Format`, which is all that the rest of the library needs to know about one file format."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from ..extension.grammars import Grammar, grammars_with
from ..game import Game
from ..reader.reading import Reading
from ..streams import Cursor
from ..syntax import Dialect
from .losses import OnLoss, ignore
from .position import Details

At: TypeAlias = Literal["start", "end"] | int
"""Which position of a game to take. A number counts half-moves."""


def require_at(at: At) -> At:
    """Give `at` back, or raise `ValueError` if it names no position."""
    is_a_count = type(at) is int and at >= 0
    if not is_a_count and at not in ("start", "end"):
        raise ValueError(f'at is "start", "end" or a number of half-moves, not {at!r}')
    return at


class Options(NamedTuple):
    """What the user has said about how to read a file."""

    details: Details = Details()
    on_loss: OnLoss = ignore
    grammars: tuple[Grammar, ...] = grammars_with(None)
    at: At = "end"


Read: TypeAlias = Callable[[Cursor, Options], Iterator[Reading]]
Write: TypeAlias = Callable[[Game, OnLoss], str]


class Format(NamedTuple):
    """A file format. One that is only written has no `read`."""

    write: Write
    read: Read | None = None
    # The format may lack names and a date, so that the user's own are needed.
    takes_details: bool = False
    # A file holds only one position.
    holds_one: bool = False
    # This turns the texts of the positions into the parts of a file, if they need more around them.
    document: Callable[[Iterator[str]], Iterator[str]] = iter
    # The format is this dialect of records, and a game is translated into it before it is written.
    dialect: Dialect | None = None
