"""Our JSON, which holds all of a record. `docs/formats.md` has its shape."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ..chunk_type import ChunkType
from ..combinators import rest
from ..cursor import Cursor
from ..diagnostics import CorruptedChessFileError, Diagnostic, Span
from ..files import loads
from ..game import Game
from ..grammars import Grammar, grammars_with, player_type
from ..pieces import Color, choose, create_piece
from ..records import Record
from ..syntax import MAX_RECORD, Chunk, Date, Dialect, Player
from ..writer import assemble
from .reading import Fault, Options, attempt, grouped, only_game, whole

T = TypeVar("T")

JSON_VERSION = 1
_LIMIT = 8 * MAX_RECORD  # the JSON of the largest record, where every character needs an escape
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "an array"}


def to_json(game: Game) -> str:
    """One line of JSON."""
    document = {
        "version": JSON_VERSION,
        "dialect": game.tree.dialect.magic,
        "record_version": game.version,
        "date": str(game.date),
        "chunks": [_chunk_to_json(chunk) for chunk in game.tree.chunks],
    }
    # JSON allows these raw, but terminals obey some, and some tools end a line at others.
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", json.dumps(document, ensure_ascii=False))


def _chunk_to_json(chunk: Chunk[object]) -> dict[str, object]:
    if chunk.tag == "PLR" and isinstance(player := chunk.value, Player):
        pieces = [{"kind": piece.kind.value, "square": square} for square, piece in player.placements]
        return {"tag": chunk.tag, "color": player.color.value, "name": player.name, "pieces": pieces}
    return {"tag": chunk.tag, "data": chunk.data}


def from_json(text: str | bytes, *, grammar: Grammar | None = None) -> Game:
    """The game of one JSON record, in the dialect that it names, or `FormatError`."""
    return only_game(read, text, Options(grammars=grammars_with(grammar)))


def read(cursor: Cursor, options: Options) -> Iterator[Record]:
    def games(text: str) -> Iterator[Game]:
        if not text.strip():
            return
        try:
            yield _game(json.loads(text.rstrip(), object_pairs_hook=_without_repeats), options.grammars)
        except json.JSONDecodeError as error:
            span = Span(error.pos, min(error.pos + 1, len(error.doc)))
            raise Fault(Diagnostic("bad-json", f"this is not JSON: {error.msg.removesuffix(' at')}", span)) from None
        except CorruptedChessFileError as error:
            first = error.diagnostics[0]
            raise Fault(Diagnostic(first.code, first.message, whole(text))) from None
        except (ValueError, RecursionError) as error:
            raise Fault(Diagnostic("bad-json", str(error), whole(text))) from None

    is_whole = False

    def starts_record(line: str) -> bool:
        """A record is a line, or an object that a pretty-printer has spread over many."""
        nonlocal is_whole
        starts = line.startswith("{") or (is_whole and bool(line.strip()))
        if starts:
            is_whole = line.strip() != "{" and not line.rstrip().endswith((",", "["))
        return starts

    for source in grouped(cursor, starts_record, _LIMIT):
        yield from attempt(source, games)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


def _object(value: object, what: str, *keys: str) -> dict[str, object]:
    """Unknown keys are refused, since passing over them would lose them."""
    if not isinstance(value, dict) or value.keys() != set(keys):
        raise ValueError(f"{what} is an object with exactly the keys {', '.join(keys)}")
    return value


def _get(members: dict[str, object], key: str, kind: type[T]) -> T:
    if not isinstance(value := members[key], kind) or isinstance(value, bool):
        raise ValueError(f'"{key}" must be {_TYPE_NAMES[kind]}')
    return value


def _game(document: object, grammars: Sequence[Grammar]) -> Game:
    if isinstance(document, dict) and "version" in document and _get(document, "version", int) != JSON_VERSION:
        raise ValueError(f"this is version {document['version']} of the JSON, and only {JSON_VERSION} can be read")
    record = _object(document, "a record", "version", "dialect", "record_version", "date", "chunks")
    grammar = next((grammar for grammar in grammars if grammar.dialect.magic == record["dialect"]), None)
    if grammar is None:
        raise ValueError(f'"dialect" must be {" or ".join(sorted({g.dialect.magic for g in grammars}))}')
    date = re.fullmatch("([0-9]{4})-([0-9]{2})-([0-9]{2})", _get(record, "date", str))
    if date is None:
        raise ValueError('"date" must be YYYY-MM-DD')
    chunks = [_chunk(chunk, grammar.dialect) for chunk in _get(record, "chunks", list)]
    year, month, day = map(int, date.groups())
    tree = assemble(grammar.dialect, _get(record, "record_version", int), Date(day, month, year), chunks)
    return loads(tree.source, grammar=grammar)


def _chunk(value: object, dialect: Dialect) -> Chunk[object]:
    if isinstance(value, dict) and value.get("tag") == "PLR":
        player = _object(value, "a PLR chunk", "tag", "color", "name", "pieces")
        color = choose(Color, _get(player, "color", str))
        pieces = [_object(piece, "a piece", "kind", "square") for piece in _get(player, "pieces", list)]
        placements = tuple((_get(p, "square", str), create_piece(_get(p, "kind", str), color)) for p in pieces)
        return player_type(dialect).chunk(Player(color, _get(player, "name", str), placements))
    chunk = _object(value, "a chunk", "tag", "data")
    return ChunkType(_get(chunk, "tag", str), str, rest, str).chunk(_get(chunk, "data", str))
