"""Reads and writes this library's JSON format, which holds everything in a record.

Each record is written on one line. `docs/formats.md` describes the keys.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from ..api import loads
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, UnwritableError, quoted
from ..extension.chunk_types import require_tag
from ..extension.grammars import Grammar, list_candidate_grammars
from ..extension.players import as_plain, new_player, player_chunk
from ..frames import new_chunk
from ..game import VERSION, Game, require_game
from ..pieces import SQUARES, Color, choose, create_piece
from ..reader import Reading
from ..streams import Cursor
from ..syntax import UNKNOWN, Chunk, Date, Dialect, Player, is_player
from ..translation import require_loadable
from .files import (
    PositionError,
    error_reading,
    game_reading,
    read_one_game,
    require_decoded,
    trimmed_span,
)
from .format import Format, Options
from .json_splitting import RECORD_KEYS, split_records

T = TypeVar("T")

JSON_VERSION = 1

# JSON allows these characters unescaped, but we escape them. Terminals treat some of them as
# commands, and some tools treat others as line breaks.
_RISKY_CHARACTER = re.compile("[\x7f-\x9f\u2028\u2029]")
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "an array", dict: "an object"}
_PUNCTUATION = re.compile(r"\s*[\[{:,]\s*")


def to_json(game: Game) -> str:
    """Write the game as one line of JSON."""
    require_game(game)
    require_loadable(game)
    document = {
        "version": JSON_VERSION,
        "dialect": game.tree.dialect.magic,
        "record_version": game.version,
        "date": str(game.date),
        "chunks": [_chunk_to_json(chunk, game.tree.dialect) for chunk in game.tree.chunks],
    }
    text = json.dumps(document, ensure_ascii=False)
    return _RISKY_CHARACTER.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _chunk_to_json(chunk: Chunk[object], dialect: Dialect) -> dict[str, object]:
    if not is_player(chunk):
        return {"tag": chunk.tag, "data": chunk.data}
    player = chunk.value
    pieces = [{"kind": piece.kind.value, "square": square} for square, piece in player.placements]
    members: dict[str, object] = {
        "tag": chunk.tag,
        "color": player.color.value,
        "name": player.name,
        "pieces": pieces,
    }
    plain_players = Grammar.of(dialect).chunk_types["PLR"]
    is_plain = type(player) is Player and plain_players.read(chunk.data) == player
    if not is_plain:
        # A user's grammar may store more than the keys above hold, so we write the raw data too.
        members["data"] = chunk.data
    return members


def from_json(
    text: str | bytes, *, encoding: str | None = None, grammar: Grammar | None = None
) -> Game:
    """Read one record in the dialect that its JSON specifies, or raise `FormatError`.

    A player in your own syntax also has the key ``data``, which is the chunk's raw data. Pass the
    `grammar` that wrote it. The data must agree with the player's other keys. If ``data`` is
    missing, the grammar writes the player from those keys.
    """
    return read_one_game(_read, text, encoding, Options(grammars=list_candidate_grammars(grammar)))


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    for part in split_records(cursor):
        yield part if isinstance(part, Reading) else _read_record(part, options.grammars)


def _read_record(source: Source, grammars: Sequence[Grammar]) -> Reading:
    text = source.text.rstrip()
    try:
        require_decoded(source)
        return game_reading(source, _read_game(_Node(_decode(text), text), grammars))
    except (PositionError, UnwritableError) as error:
        return error_reading(source, error)
    except CorruptedChessFileError as error:
        first = error.diagnostics[0]
        diagnostic = Diagnostic(first.code, first.message, trimmed_span(text))
        return Reading(source, source.locate([diagnostic]))


def _decode(text: str) -> object:
    try:
        document, _ = json.JSONDecoder(object_pairs_hook=_reject_duplicate_keys).raw_decode(text)
        return document
    except json.JSONDecodeError as error:
        message = f"this is not JSON: {error.msg.removesuffix(' at')}"
        span = Span(error.pos, min(error.pos + 1, len(text)))
    except RecursionError:
        message = "this JSON is nested too deeply"
        span = trimmed_span(text)
    except ValueError as error:
        message = str(error)
        span = trimmed_span(text)
    raise PositionError(Diagnostic("bad-json", message, span))


def _reject_duplicate_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


@dataclass(slots=True)
class _Node:
    """A decoded JSON value, with its path of keys and indexes. `text` is the record's JSON."""

    value: object
    text: str
    path: tuple[str | int, ...] = ()

    def __getitem__(self, key: str) -> _Node:
        return _Node(self.get(dict)[key], self.text, (*self.path, key))

    def has(self, key: str) -> bool:
        """Return whether this is an object that has `key`."""
        return isinstance(self.value, dict) and key in self.value

    def items(self) -> list[_Node]:
        """Require an array, and return its items."""
        items = enumerate(self.get(list))
        return [_Node(item, self.text, (*self.path, index)) for index, item in items]

    def get(self, kind: type[T]) -> T:
        """Require a value of this type, and return it."""
        # In Python, `bool` is a subclass of `int`.
        if not isinstance(self.value, kind) or isinstance(self.value, bool):
            self.reject(f"this must be {_TYPE_NAMES[kind]}")
        return self.value

    def require_keys(self, what: str, *keys: str) -> None:
        """Require an object with exactly these keys. Ignoring an unknown key would lose data."""
        rule = f"{what} is an object with exactly the keys {', '.join(keys)}"
        if not isinstance(self.value, dict):
            self.reject(rule)
        for key in self.value:
            if key not in keys:
                self[key].reject(f"this key is unknown; {rule}")
        for key in keys:
            if key not in self.value:
                self.reject(f"{quoted(key)} is missing; {rule}")

    def reject(self, why: str) -> NoReturn:
        """Raise `PositionError` for this value, with a message that starts with its path."""
        steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path]
        name = "".join(steps).removeprefix(".")
        message = f"{name}: {why}" if name else why
        raise PositionError(
            Diagnostic("bad-json", message, _find_span(self.path, self.text))
        ) from None

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Report a `ValueError` from the `with` block as an error at this value."""
        try:
            yield
        except ValueError as error:
            self.reject(str(error))


def _find_span(path: Sequence[str | int], text: str) -> Span:
    """Find the value at `path` in valid JSON. Python's decoder does not record positions."""
    start = 0
    read = json.JSONDecoder().raw_decode
    for step in path:
        start = _skip_punctuation(text, start)
        if isinstance(step, int):
            for _ in range(step):
                start = _skip_punctuation(text, read(text, start)[1])
            continue
        while True:
            key, end = read(text, start)
            start = _skip_punctuation(text, end)
            if key == step:
                break
            start = _skip_punctuation(text, read(text, start)[1])
    _, end = read(text, start)
    return Span(start, end)


def _skip_punctuation(text: str, at: int) -> int:
    found = _PUNCTUATION.match(text, at)
    return found.end() if found else at


def _read_game(record: _Node, grammars: Sequence[Grammar]) -> Game:
    # Another version may have other keys, so the version is checked first.
    if record.has("version") and record["version"].get(int) != JSON_VERSION:
        version = record["version"]
        version.reject(
            f"this is version {version.value} of the JSON, but only {JSON_VERSION} can be read"
        )
    record.require_keys("a record", *RECORD_KEYS)
    grammar = _find_grammar(record["dialect"], grammars)
    date = _read_date(record["date"])
    version_number = record["record_version"].get(int)
    with record["date"].locating_errors():
        grammar.assemble(VERSION, date, [])
    with record["record_version"].locating_errors():
        grammar.assemble(version_number, date, [])
    chunks = [_read_chunk(chunk, grammar) for chunk in record["chunks"].items()]
    with record["chunks"].locating_errors():
        tree = grammar.assemble(version_number, date, chunks)
    # The data of the chunks is still raw, and only the grammar knows what each tag means.
    return loads(tree.source, grammar=grammar)


def _find_grammar(magic: _Node, grammars: Sequence[Grammar]) -> Grammar:
    named = [grammar for grammar in grammars if grammar.dialect.magic == magic.value]
    if not named:
        choices = sorted({grammar.dialect.magic for grammar in grammars})
        magic.reject(f"this must be {' or '.join(choices)}")
    return named[0]


def _read_date(date: _Node) -> Date:
    found = re.fullmatch("([0-9]{4})-([0-9]{2})-([0-9]{2})", date.get(str))
    if found is None:
        date.reject("this must be YYYY-MM-DD")
    year, month, day = map(int, found.groups())
    return Date(day, month, year)


def _read_chunk(chunk: _Node, grammar: Grammar) -> Chunk[object]:
    if chunk.has("tag") and chunk["tag"].value == "PLR":
        return _read_player_chunk(chunk, grammar)
    chunk.require_keys("a chunk", "tag", "data")
    tag = chunk["tag"].get(str)
    with chunk["tag"].locating_errors():
        require_tag(tag)
    with chunk["data"].locating_errors():
        return new_chunk(tag, chunk["data"].get(str), UNKNOWN)


def _read_player_chunk(chunk: _Node, grammar: Grammar) -> Chunk[object]:
    player = _read_player(chunk)
    if not chunk.has("data"):
        with chunk.locating_errors():
            converted = new_player(grammar, player.color, player.name, player.placements)
            return player_chunk(grammar, converted)
    data = chunk["data"]
    parsed = grammar.chunk_types["PLR"].read(data.get(str))
    if isinstance(parsed, Diagnostic):
        data.reject(
            f"read this with the grammar that wrote it; this grammar says: {parsed.message}"
        )
    if as_plain(parsed) != player:
        data.reject(
            "this must have the same color, name and pieces as the other keys of this chunk"
        )
    with data.locating_errors():
        return new_chunk("PLR", data.get(str), UNKNOWN)


def _read_player(player: _Node) -> Player:
    data = ["data"] if player.has("data") else []
    player.require_keys("a PLR chunk", "tag", "color", "name", "pieces", *data)
    with player["color"].locating_errors():
        color = choose(Color, player["color"].get(str))
    placements = []
    for piece in player["pieces"].items():
        piece.require_keys("a piece", "kind", "square")
        square = piece["square"].get(str)
        if square not in SQUARES:
            piece["square"].reject(f"{quoted(square)} is not a square from a1 to h8")
        with piece["kind"].locating_errors():
            placements.append((square, create_piece(piece["kind"].get(str), color)))
    return Player(color, player["name"].get(str), tuple(placements))


JSON_FORMAT = Format(lambda game, on_loss: to_json(game), _read)
