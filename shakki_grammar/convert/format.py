"""Defines `Format`, the library's only interface to a file format, and the options for reading."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from ..extension.grammars import SHAKKI, Grammar, list_candidate_grammars
from ..game import Game
from ..pieces import Color
from ..plus_chunks import DEFAULT_NAMES, EPOCH
from ..reader import Reading
from ..streams import Cursor
from ..syntax import Date, Dialect

At: TypeAlias = Literal["start", "end"] | int
"""Which position of a game to take. A number counts half-moves."""

OnLoss: TypeAlias = Callable[[str], object]
"""A function that is called with a sentence for each thing that a conversion drops."""


def ignore(loss: str) -> None:
    """Do nothing. This is the default `on_loss`."""


def replace_controls(text: str, target: str, on_loss: OnLoss, replacement: str = " ") -> str:
    """Replace each control character, because it could end a line or be run by a terminal."""
    kept = re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", replacement, text)
    if kept != text:
        on_loss(f"{target} cannot hold control characters, so they are replaced")
    return kept


class Details(NamedTuple):
    """The names and the date, which a record needs but a bare position does not have.

    The defaults are constants, so that the same input always produces the same output.
    """

    white: str = DEFAULT_NAMES[Color.WHITE]
    black: str = DEFAULT_NAMES[Color.BLACK]
    date: Date | datetime.date = EPOCH


DEFAULT_DETAILS = Details()


@dataclass(frozen=True)
class Options:
    """The user's options for reading a file."""

    details: Details = DEFAULT_DETAILS
    on_loss: OnLoss = ignore
    grammars: tuple[Grammar, ...] = list_candidate_grammars(None)
    at: At = "end"
    # The grammar for games that are read from a format with no dialect, such as FEN.
    new_games: Grammar = SHAKKI

    def __post_init__(self) -> None:
        is_a_count = type(self.at) is int and self.at >= 0
        if not is_a_count and self.at not in ("start", "end"):
            raise ValueError(
                f'at must be "start", "end" or a number of half-moves, not {self.at!r}'
            )


def make_options(
    grammar: Grammar | None, details: Details, on_loss: OnLoss, at: At = "end"
) -> Options:
    """Build the options for a public function that takes ``grammar=``."""
    grammars = list_candidate_grammars(grammar)
    return Options(details, on_loss, grammars, at, new_games=grammars[0])


Read: TypeAlias = Callable[[Cursor, Options], Iterator[Reading]]


class Write(Protocol):
    """A function that returns the text of one position, such as `to_fen`."""

    def __call__(self, game: Game, *, on_loss: OnLoss) -> str: ...


class Format(NamedTuple):
    """A file format. For an output-only format, `read` is `None`."""

    write: Write
    read: Read | None = None
    # Whether the format may lack names and a date, so that the user can supply them.
    takes_details: bool = False
    # Turns the texts of the positions into the parts of a file, such as a whole HTML page.
    document: Callable[[Iterator[str]], Iterator[str]] = iter
    # The dialect, if the format is a dialect of records.
    dialect: Dialect | None = None
