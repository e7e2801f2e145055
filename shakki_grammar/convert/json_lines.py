"""Our JSON, which holds all of a record, one record a line. `docs/formats.md` has its shape."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from .. import hints
from ..api import loads
from ..diagnostics import CorruptedChessFileError, Diagnostic, Span
from ..extension import Grammar, grammars_with, require_tag
from ..game import Game
from ..pieces import Color, choose, create_piece
from ..reader.reading import Reading
from ..streams import Cursor
from ..syntax import MAX_RECORD, UNKNOWN, Chunk, Date, Dialect, Player, is_player
from ..writer import assemble, new_chunk, player_chunk
from .format import Format, Options
from .reading import Fault, groups_of_lines, only_game, readings_of, span_of_all

T = TypeVar("T")

JSON_VERSION = 1

# This is enough for the largest record, even if every character in it needs an escape.
_MAX_LENGTH = 8 * MAX_RECORD
# JSON allows these unescaped, but terminals obey some of them, and some tools end a line at others.
_RISKY_CHARACTER = re.compile("[\x7f-\x9f\u2028\u2029]")
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "an array"}


def to_json(game: Game) -> str:
    """Write the game as one line of JSON."""
    document = {
        "version": JSON_VERSION,
        "dialect": game.tree.dialect.magic,
        "record_version": game.version,
        "date": str(game.date),
        "chunks": [_chunk_to_json(chunk) for chunk in game.tree.chunks],
    }
    text = json.dumps(document, ensure_ascii=False)
    return _RISKY_CHARACTER.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _chunk_to_json(chunk: Chunk[object]) -> dict[str, object]:
    if not is_player(chunk):
        return {"tag": chunk.tag, "data": chunk.data}
    player = chunk.value
    pieces = [{"kind": piece.kind.value, "square": square} for square, piece in player.placements]
    return {"tag": chunk.tag, "color": player.color.value, "name": player.name, "pieces": pieces}


def from_json(text: str | bytes, *, grammar: Grammar | None = None) -> Game:
    """Read one JSON object, in the dialect that it names, or raise `FormatError`."""
    return only_game(_read, text, Options(grammars=grammars_with(grammar)))


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    for source in groups_of_lines(cursor, _ObjectFinder().starts_object, _MAX_LENGTH):
        yield from readings_of(source, _games_in(source.text, options.grammars))


class _ObjectFinder:
    """Finds where objects start. One takes a line, unless a pretty-printer has spread it out."""

    def __init__(self) -> None:
        self._last_was_one_line = False

    def starts_object(self, line: str) -> bool:
        content = line.strip()
        starts = line.startswith("{") or (self._last_was_one_line and content != "")
        if starts:
            goes_on = content == "{" or content.endswith((",", "["))
            self._last_was_one_line = not goes_on
        return starts


def _games_in(text: str, grammars: Sequence[Grammar]) -> Iterator[Game]:
    if not text.strip():
        return
    try:
        document = json.loads(text.rstrip(), object_pairs_hook=_without_repeats)
        yield _game(document, grammars)
    except json.JSONDecodeError as error:
        message = f"this is not JSON: {error.msg.removesuffix(' at')}"
        span = Span(error.pos, min(error.pos + 1, len(error.doc)))
        raise Fault(Diagnostic("bad-json", message, span)) from None
    except CorruptedChessFileError as error:
        first = error.diagnostics[0]
        raise Fault(Diagnostic(first.code, first.message, span_of_all(text))) from None
    except RecursionError:
        message = "this JSON is nested too deeply"
        raise Fault(Diagnostic("bad-json", message, span_of_all(text))) from None
    except ValueError as error:
        raise Fault(Diagnostic("bad-json", str(error), span_of_all(text))) from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


def _object(value: object, what: str, *keys: str) -> dict[str, object]:
    """Require an object with exactly these keys. Passing over another key would lose its value."""
    if not isinstance(value, dict) or value.keys() != set(keys):
        raise ValueError(f"{what} is an object with exactly the keys {', '.join(keys)}")
    return value


def _get(members: dict[str, object], key: str, kind: type[T]) -> T:
    value = members[key]
    # To Python, true and false are whole numbers too.
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f'"{key}" must be {_TYPE_NAMES[kind]}')
    return value


def _game(document: object, grammars: Sequence[Grammar]) -> Game:
    # Another version may have other keys, so the version is looked at first.
    if isinstance(document, dict) and "version" in document:
        version = _get(document, "version", int)
        if version != JSON_VERSION:
            raise ValueError(
                f"this is version {version} of the JSON, and only {JSON_VERSION} can be read"
            )
    keys = ("version", "dialect", "record_version", "date", "chunks")
    record = _object(document, "a record", *keys)
    grammar = _grammar(record["dialect"], grammars)
    date = _date(_get(record, "date", str))
    chunks = [_chunk(chunk, grammar.dialect) for chunk in _get(record, "chunks", list)]
    tree = assemble(grammar.dialect, _get(record, "record_version", int), date, chunks)
    # The data of the chunks is still raw, and only the grammar knows what each tag means.
    return loads(tree.source, grammar=grammar)


def _grammar(magic: object, grammars: Sequence[Grammar]) -> Grammar:
    for grammar in grammars:
        if grammar.dialect.magic == magic:
            return grammar
    choices = sorted({grammar.dialect.magic for grammar in grammars})
    raise ValueError(f'"dialect" must be {" or ".join(choices)}')


def _date(text: str) -> Date:
    found = re.fullmatch("([0-9]{4})-([0-9]{2})-([0-9]{2})", text)
    if found is None:
        raise ValueError('"date" must be YYYY-MM-DD')
    year, month, day = map(int, found.groups())
    return Date(day, month, year)


def _chunk(value: object, dialect: Dialect) -> Chunk[object]:
    if isinstance(value, dict) and value.get("tag") == "PLR":
        return player_chunk(dialect, _player(value))
    chunk = _object(value, "a chunk", "tag", "data")
    tag = _get(chunk, "tag", str)
    require_tag(tag)
    return new_chunk(tag, _get(chunk, "data", str), UNKNOWN)


def _player(value: object) -> Player:
    player = _object(value, "a PLR chunk", "tag", "color", "name", "pieces")
    color = choose(Color, _get(player, "color", str))
    placements = []
    for item in _get(player, "pieces", list):
        piece = _object(item, "a piece", "kind", "square")
        square = _get(piece, "square", str)
        placements.append((square, create_piece(_get(piece, "kind", str), color)))
    return Player(color, _get(player, "name", str), tuple(placements))


JSON = Format("json", (".json", ".jsonl"), hints.JSON, _read, lambda game, _: to_json(game))
