"""The built-in extension chunks, which store data that plain SHAKKI cannot. Tags start with +.

Each rule has the same name as in `docs/plus-chunks.md`, and its ABNF is in the comment above it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from . import grammar
from .combinators import invertible, one_of, regex, seq, string, write
from .combinators.constructors import labelled, rule
from .diagnostics import UnwritableError
from .extension.chunk_types import AnyChunkType, ChunkType
from .extension.grammars import Grammar
from .extension.long_values import CONTINUATION_CHUNK
from .frames import MAX_DATA, MAX_NAME, new_chunk
from .pieces import Color, Square
from .syntax import Chunk, Date

EPOCH = Date(1, 1, 1970)
"""The default date, for a record converted from a source with no date."""

DEFAULT_NAMES = {Color.WHITE: "White", Color.BLACK: "Black"}
"""The default names, for a record converted from a source with no names."""

TEXT_OPERATIONS = {"id", *(f"c{digit}" for digit in range(10))}
"""The EPD operations that hold a position's name and the comments on it."""

OPENING_OPERATIONS = {"eco", "nic", *(f"v{digit}" for digit in range(10))}
"""The EPD operations that name a position's opening."""

_OPERAND = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s"]+)')
_ESCAPE = re.compile(r'\\(["\\])')
_SIDE_LETTERS = {Color.WHITE: "w", Color.BLACK: "b"}


@dataclass(frozen=True)
class State:
    """The state of play: the five fields of a FEN after the placement.

    `castling` has FEN's letters, and is empty if neither side may castle.
    """

    turn: Color = Color.WHITE
    castling: str = ""
    en_passant: Square | None = None
    halfmove_clock: int = 0
    fullmove_number: int = 1

    def __str__(self) -> str:
        rights = f"{self.castling or '-'} {self.en_passant or '-'}"
        return f"{_SIDE_LETTERS[self.turn]} {rights} {self.halfmove_clock} {self.fullmove_number}"


@dataclass(frozen=True)
class FullName:
    """A player's name in full, or the next part of a name that is too long for one chunk."""

    color: Color
    text: str


@dataclass(frozen=True)
class GivenFor:
    """The piece placement at the time when the state of play was stored.

    It shows whether a piece has been moved since then. It is stored only if other data depends on
    the placement: a state that does not fit the rules of standard chess, a best move, or a result.
    """

    placement: str


Pairs: TypeAlias = tuple[tuple[str, str], ...]
"""A sequence of (name, value) pairs."""


@dataclass(frozen=True)
class Operations:
    """EPD's operations, each a name and its operands, and the side that was to move."""

    turn: Color
    pairs: Pairs


@dataclass(frozen=True)
class Tags:
    """PGN's tags, and the side that was to move."""

    turn: Color
    pairs: Pairs


@dataclass(frozen=True)
class GivenDate:
    """A date as its source wrote it, such as 1972.??.??, and the substitute date in the record."""

    stored_as: Date
    text: str


class Place(IntEnum):
    """The places in a readable file that may have text that is not game data, from the top down."""

    VERSION = 1
    TOP = 2
    METADATA = 3
    SECTION = 4


@dataclass(frozen=True)
class KeptText:
    """A line of a readable file that is not game data, or a version that is not a number.

    The title of an unknown section is a line too, as in ``+TX06s#Hall+TX10sSeat : 12``.
    """

    place: Place
    text: str


# side = %s"w" / %s"b"
side = rule("side", one_of({letter: color for color, letter in _SIDE_LETTERS.items()}))

# castling = "-" / 1*4(%s"K" / %s"Q" / %x41-48 / %s"k" / %s"q" / %x61-68)
castling = rule(
    "castling", labelled("castling letters", regex("[KQA-Hkqa-h]{1,4}")) | one_of({"-": ""})
)

# passant = "-" / %x61-68 ("3" / "6")
passant = rule(
    "passant", one_of({"-": None}) | labelled("a square on rank 3 or 6", regex("[a-h][36]"))
)

# counter = 1*9DIGIT
counter = rule("counter", labelled("a number", regex("[0-9]{1,9}")).map(int))
LARGEST_COUNTER = 999_999_999

_gap = string(" ")


def _pair(name: str, value: str) -> tuple[str, str]:
    return name, value


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value)


def unescaped(value: str) -> str:
    """Undo `escaped`. Other backslashes are kept, because people write paths without escapes."""
    return _ESCAPE.sub(lambda found: found[1], value)


def escaped(value: str) -> str:
    """Escape a tag's value as PGN does."""
    return value.replace("\\", "\\\\").replace('"', '\\"')


_as_a_pair = invertible(_pair, tuple)


# st-data = side " " castling " " passant " " counter " " counter
st_data = rule(
    "st-data",
    seq(side, _gap >> castling, _gap >> passant, _gap >> counter, _gap >> counter).combine(State),
)

# full-name = 1*98any
full_name = rule("full-name", labelled("a name", regex("(?s).+")))

# nm-data = side full-name
nm_data = rule("nm-data", seq(side, full_name).combine(FullName))

# gv-data = 1*99(%x31-38 / "/" / "K" / "Q" / "R" / "B" / "N" / "P")
gv_data = rule("gv-data", labelled("a placement", regex("[KQRBNPkqrbnp1-8/]+")).map(GivenFor))


# word = 1*(%x00-09 / %x0B-0C / %x0E-1F / "!" / %x23-3A / %x3C-5A / %x5E-10FFFF)
word = rule("word", labelled("a name", regex(r'[^ ";\[\]\\\r\n]+')))

# in-quotes = *(%x00-09 / %x0B-0C / %x0E-21 / %x23-5B / %x5D-10FFFF / "\" in-tag)
in_quotes = rule("in-quotes", regex(r'(?:[^"\\\r\n]|\\[^\r\n])*+'), alphabet=(grammar.in_tag,))

# operands = *(%x00-09 / %x0B-0C / %x0E-21 / %x23-3A / %x3C-10FFFF / DQUOTE in-quotes DQUOTE)
operands = rule(
    "operands", (regex(r'[^";\r\n]+') | string('"') + in_quotes + string('"')).many().concat()
)

# operation = " " word [" " operands] %x3B
operation = rule(
    "operation",
    seq(_gap >> word, string(";").result("") | _gap >> operands << string(";")).combine(_as_a_pair),
)

# op-data = side 1*operation
op_data = rule("op-data", seq(side, operation.at_least(1).map(tuple)).combine(Operations))

# pgn-tag = "[" word " " DQUOTE in-quotes DQUOTE "]"
pgn_tag = rule(
    "pgn-tag",
    seq(
        string("[") >> word,
        string(' "') >> in_quotes.map(invertible(_unescaped, escaped)) << string('"]'),
    ).combine(_as_a_pair),
)

# pt-data = side 1*pgn-tag
pt_data = rule("pt-data", seq(side, pgn_tag.at_least(1).map(tuple)).combine(Tags))

# dt-data = date *any
dt_data = rule(
    "dt-data", seq(labelled("a date as DDMMYYYY", grammar.date), grammar.data).combine(GivenDate)
)

# cc-data = ""
cc_data = rule("cc-data", labelled("no data", string("")))

# place = %s"v" / %s"t" / %s"m" / %s"s"
place = rule(
    "place", one_of({"v": Place.VERSION, "t": Place.TOP, "m": Place.METADATA, "s": Place.SECTION})
)

# tx-data = place *any
tx_data = rule("tx-data", seq(place, grammar.data).combine(KeptText))


def write_operations(pairs: Iterable[tuple[str, str]]) -> str:
    """Write operations as EPD does."""
    return " ".join(f"{name} {operands};" if operands else f"{name};" for name, operands in pairs)


def split_operands(text: str) -> tuple[str, ...]:
    """Return the operands of one operation, with the quotes removed from strings."""
    return tuple(bare or unescaped(in_quotes) for in_quotes, bare in _OPERAND.findall(text))


# These are not lambdas, so that a grammar with one of these chunk types can be pickled.


def _describe_placement(given: GivenFor) -> str:
    return f"the placement was {given.placement}"


def _describe_operations(operations: Operations) -> str:
    return f"EPD operations: {write_operations(operations.pairs)}"


def _describe_date(given: GivenDate) -> str:
    return f"the date was given as {given.text}"


def _describe_joint(_: str) -> str:
    return "the comment continues"


def _describe_kept_text(kept: KeptText) -> str:
    return f"text of a readable file: {kept.text}"


def _describe_tags(tags: Tags) -> str:
    return f"PGN tags: {write(pgn_tag.many(), list(tags.pairs))}"


def _describe_state(state: State) -> str:
    return f"state of play: {state.turn.value} to move ({state})"


def _describe_full_name(name: FullName) -> str:
    return f"{name.color.value}'s full name: {name.text}"


STATE = ChunkType("+ST", State, st_data, write=str, describe=_describe_state)
"""The chunk for the state of play. Its data is FEN's fields, as ``str(state)`` returns them."""

FULL_NAME = ChunkType("+NM", FullName, nm_data, describe=_describe_full_name)
"""The chunk for a name that has more than 9 characters."""

GIVEN_FOR = ChunkType("+GV", GivenFor, gv_data, describe=_describe_placement)
"""The chunk for the placement that the other + chunks refer to."""

OPERATIONS = ChunkType("+OP", Operations, op_data, describe=_describe_operations, long=True)
"""The chunks for a position's EPD operations."""

TAGS = ChunkType("+PT", Tags, pt_data, describe=_describe_tags, long=True)
"""The chunks for a position's PGN tags."""

GIVEN_DATE = ChunkType("+DT", GivenDate, dt_data, describe=_describe_date, long=True)
"""The chunk for a date that the record's date field cannot express."""

COMMENT_CONTINUES = ChunkType(CONTINUATION_CHUNK.tag, str, cc_data, describe=_describe_joint)
"""The chunk between two CMT chunks that are parts of one comment."""

KEPT_TEXT = ChunkType("+TX", KeptText, tx_data, describe=_describe_kept_text, long=True)
"""The chunks for one line of a readable file that is not game data."""

_TYPES: list[AnyChunkType] = [
    STATE, FULL_NAME, GIVEN_FOR, OPERATIONS, TAGS, GIVEN_DATE, COMMENT_CONTINUES, KEPT_TEXT,
]  # fmt: skip
PLUS_TYPES: dict[str, AnyChunkType] = {each.tag: each for each in _TYPES}
"""The built-in + chunk types by tag."""


def known_types(users_grammar: Grammar) -> dict[str, AnyChunkType]:
    """Return the built-in and the grammar's chunk types by tag. The grammar's take priority."""
    return {**PLUS_TYPES, **users_grammar.chunk_types}


def is_full_name_of(color: Color, chunk: Chunk[object]) -> bool:
    """Return whether a chunk is a part of this player's full name, without parsing it."""
    return chunk.tag == FULL_NAME.tag and chunk.data[:1] == _SIDE_LETTERS[color]


def full_name_chunks(color: Color, name: str) -> list[Chunk[FullName]]:
    """Build the chunks of a full name. A name that fits in its PLR chunk needs none."""
    if len(name) <= MAX_NAME:
        return []
    # The color takes one character of each chunk.
    room = MAX_DATA - 1
    parts = [FullName(color, name[start : start + room]) for start in range(0, len(name), room)]
    return [new_chunk(FULL_NAME.tag, FULL_NAME.write_data(part), part) for part in parts]


def named_player_chunks(
    color: Color, name: str, with_name: Callable[[str], Chunk[object]]
) -> list[Chunk[object]]:
    """Make the chunks of a player whose name has any length. `with_name` makes the PLR chunk."""
    if len(name) > MAX_NAME:
        # A user's grammar may allow a longer name in PLR, and then no +NM chunks are needed.
        with suppress(UnwritableError):
            return [with_name(name)]
    return [*full_name_chunks(color, name), with_name(name[:MAX_NAME])]
