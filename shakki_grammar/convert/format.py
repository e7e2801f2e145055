"""`Format`, which is all that the rest of the library knows about a file format, and its inputs."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from ..extension.grammars import SHAKKI, Grammar, grammars_with
from ..game import Game
from ..pieces import Color
from ..plus_chunks import EPOCH, NO_NAMES
from ..reader import Reading
from ..streams import Cursor
from ..syntax import Date, Dialect

At: TypeAlias = Literal["start", "end"] | int
"""Which position of a game to take. A number counts half-moves."""

OnLoss: TypeAlias = Callable[[str], object]
"""A function that is called with a sentence for each thing that a conversion drops."""


def ignore(loss: str) -> None:
    """Do nothing. This is the `on_loss` of a caller who does not ask."""


def replace_controls(text: str, target: str, on_loss: OnLoss, replacement: str = " ") -> str:
    """Replace each control character, which could end a line or act on a terminal."""
    kept = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", replacement, text)
    if kept != text:
        on_loss(f"{target} cannot hold control characters, so they are replaced")
    return kept


class Details(NamedTuple):
    """What a record needs and a bare position lacks.

    The defaults are fixed, so that the same input always gives the same output.
    """

    white: str = NO_NAMES[Color.WHITE]
    black: str = NO_NAMES[Color.BLACK]
    date: Date | datetime.date = EPOCH


DEFAULT_DETAILS = Details()


@dataclass(frozen=True)
class Options:
    """What the user has said about how to read a file."""

    details: Details = DEFAULT_DETAILS
    on_loss: OnLoss = ignore
    grammars: tuple[Grammar, ...] = grammars_with(None)
    at: At = "end"
    # This is for the games of a format that has no dialect of its own, such as FEN.
    new_games: Grammar = SHAKKI

    def __post_init__(self) -> None:
        is_a_count = type(self.at) is int and self.at >= 0
        if not is_a_count and self.at not in ("start", "end"):
            raise ValueError(f'at is "start", "end" or a number of half-moves, not {self.at!r}')


def options_for(
    grammar: Grammar | None, details: Details, on_loss: OnLoss, at: At = "end"
) -> Options:
    """Return the options of a function that takes ``grammar=``."""
    grammars = grammars_with(grammar)
    return Options(details, on_loss, grammars, at, new_games=grammars[0])


Read: TypeAlias = Callable[[Cursor, Options], Iterator[Reading]]


class Write(Protocol):
    """A function that returns the text of one position, such as `to_fen`."""

    def __call__(self, game: Game, *, on_loss: OnLoss) -> str: ...


class Format(NamedTuple):
    """A file format. One that is only written has no `read`."""

    write: Write
    read: Read | None = None
    # The format may lack names and a date, so that the user's own are needed.
    takes_details: bool = False
    # This turns the texts of the positions into the parts of a file, if they need more around them.
    document: Callable[[Iterator[str]], Iterator[str]] = iter
    # The format is this dialect of records.
    dialect: Dialect | None = None
