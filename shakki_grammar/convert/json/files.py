"""Our JSON, which holds all of a record. We write one a line. `docs/formats.md` has its shape."""

import json
import re
from collections.abc import Iterator, Sequence

from ...api import loads
from ...diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, quoted
from ...extension.chunk_types import require_tag
from ...extension.grammars import Grammar, grammars_with, player_type, type_of
from ...extension.players import as_plain, new_player, player_chunk
from ...game import VERSION, Game, require_game
from ...pieces import SQUARES, Color, choose, create_piece
from ...reader.reading import Reading
from ...streams import Cursor
from ...syntax import UNKNOWN, Chunk, Date, Dialect, Player, is_player
from ...translation import require_that_it_loads
from ...writer import assemble, new_chunk
from ..format import Format, Options
from ..reading import Fault, only_game, reading_of, require_decoded, span_of_all, with_errors
from .shape import Node, WrongShape, span_of
from .splitting import RECORD_KEYS, split_records

JSON_VERSION = 1

# JSON allows these unescaped, but terminals obey some of them, and some tools end a line at others.
_RISKY_CHARACTER = re.compile("[\x7f-\x9f\u2028\u2029]")


def to_json(game: Game) -> str:
    """Write the game as one line of JSON."""
    require_game(game)
    require_that_it_loads(game)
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
    is_plain = type(player) is Player and player_type(dialect).read(chunk.data) == player
    if not is_plain:
        # Only the data itself is sure to hold all that a user's grammar has put there.
        members["data"] = chunk.data
    return members


def from_json(
    text: str | bytes, *, encoding: str | None = None, grammar: Grammar | None = None
) -> Game:
    """Read one record, in the dialect that it names, or raise `FormatError`."""
    return only_game(_read, text, encoding, Options(grammars=grammars_with(grammar)))


def _read(cursor: Cursor, options: Options) -> Iterator[Reading]:
    for part in split_records(cursor):
        if isinstance(part, Reading):
            yield part
        else:
            yield from with_errors(part, _reading_in(part, options.grammars))


def _reading_in(source: Source, grammars: Sequence[Grammar]) -> Iterator[Reading]:
    """Yield the reading of one record's text, or raise `Fault`."""
    require_decoded(source)
    text = source.text.rstrip()
    document = _decoded(text)
    try:
        yield reading_of(source, _game(Node(document), grammars))
    except WrongShape as error:
        span = span_of(error.path, text, 0)
        raise Fault(Diagnostic("bad-json", str(error), span)) from None
    except CorruptedChessFileError as error:
        first = error.diagnostics[0]
        raise Fault(Diagnostic(first.code, first.message, span_of_all(text))) from None


def _decoded(text: str) -> object:
    try:
        document, _ = json.JSONDecoder(object_pairs_hook=_without_repeats).raw_decode(text)
        return document
    except json.JSONDecodeError as error:
        message = f"this is not JSON: {error.msg.removesuffix(' at')}"
        span = Span(error.pos, min(error.pos + 1, len(text)))
    except RecursionError:
        message = "this JSON is nested too deeply"
        span = span_of_all(text)
    except ValueError as error:
        message = str(error)
        span = span_of_all(text)
    raise Fault(Diagnostic("bad-json", message, span))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("an object has the same key twice")
    return members


def _game(record: Node, grammars: Sequence[Grammar]) -> Game:
    # Another version may have other keys, so the version is looked at first.
    if record.has("version") and record["version"].get(int) != JSON_VERSION:
        version = record["version"]
        version.refuse(
            f"this is version {version.value} of the JSON, and only {JSON_VERSION} can be read"
        )
    record.require_keys("a record", *RECORD_KEYS)
    grammar = _grammar(record["dialect"], grammars)
    date = _date(record["date"])
    version_number = record["record_version"].get(int)
    with record["date"].blamed():
        assemble(grammar.dialect, VERSION, date, [])
    with record["record_version"].blamed():
        assemble(grammar.dialect, version_number, date, [])
    chunks = [_chunk(chunk, grammar) for chunk in record["chunks"].items()]
    with record["chunks"].blamed():
        tree = assemble(grammar.dialect, version_number, date, chunks)
    # The data of the chunks is still raw, and only the grammar knows what each tag means.
    return loads(tree.source, grammar=grammar)


def _grammar(magic: Node, grammars: Sequence[Grammar]) -> Grammar:
    named = [grammar for grammar in grammars if grammar.dialect.magic == magic.value]
    if not named:
        choices = sorted({grammar.dialect.magic for grammar in grammars})
        magic.refuse(f"this must be {' or '.join(choices)}")
    return named[0]


def _date(date: Node) -> Date:
    found = re.fullmatch("([0-9]{4})-([0-9]{2})-([0-9]{2})", date.get(str))
    if found is None:
        date.refuse("this must be YYYY-MM-DD")
    year, month, day = map(int, found.groups())
    return Date(day, month, year)


def _chunk(chunk: Node, grammar: Grammar) -> Chunk[object]:
    if chunk.has("tag") and chunk["tag"].value == "PLR":
        return _player_chunk(chunk, grammar)
    chunk.require_keys("a chunk", "tag", "data")
    tag = chunk["tag"].get(str)
    with chunk["tag"].blamed():
        require_tag(tag)
    with chunk["data"].blamed():
        return new_chunk(tag, chunk["data"].get(str), UNKNOWN)


def _player_chunk(chunk: Node, grammar: Grammar) -> Chunk[object]:
    player = _player(chunk)
    if not chunk.has("data"):
        with chunk.blamed():
            own = new_player(grammar, player.color, player.name, player.placements)
            return player_chunk(grammar, own)
    data = chunk["data"]
    as_read = type_of(grammar, "PLR").read(data.get(str))
    if isinstance(as_read, Diagnostic):
        data.refuse(f"read this with the grammar that wrote it; for this one, {as_read.message}")
    if as_plain(as_read) != player:
        data.refuse("this must have the same color, name and pieces as the keys beside it")
    with data.blamed():
        return new_chunk("PLR", data.get(str), UNKNOWN)


def _player(player: Node) -> Player:
    data = ["data"] if player.has("data") else []
    player.require_keys("a PLR chunk", "tag", "color", "name", "pieces", *data)
    with player["color"].blamed():
        color = choose(Color, player["color"].get(str))
    placements = []
    for piece in player["pieces"].items():
        piece.require_keys("a piece", "kind", "square")
        square = piece["square"].get(str)
        if square not in SQUARES:
            piece["square"].refuse(f"{quoted(square)} is not a square from a1 to h8")
        with piece["kind"].blamed():
            placements.append((square, create_piece(piece["kind"].get(str), color)))
    return Player(color, player["name"].get(str), tuple(placements))


JSON_FORMAT = Format(lambda game, _: to_json(game), _read)
