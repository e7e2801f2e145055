"""The functions that most users call, such as `load`, `dump` and `fix`.

Each takes text, a stream or a path, and hands it to the reader or the writer.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, AnyStr, Generic, NamedTuple

from .combinators import Result
from .combinators.comparing import agree
from .combinators.results import diagnostic_of
from .diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    Source,
    Span,
    UnwritableError,
    errors_in,
    quoted,
    require,
    strictly,
)
from .extension.chunk_types import require_tag
from .extension.grammars import SHAKKI, Grammar, require_grammar
from .extension.players import as_plain
from .frames import require_fit
from .game import Game, require_game
from .messages import TRUNCATED
from .reader import (
    Reading,
    apply_repair,
    game_or_raise,
    games_of,
    make_reading,
    parse_alone,
    read_record,
    read_tree,
)
from .reader.split import FirstRecord, read_collection, split_off_first_record, take_first_record
from .streams import BOM, Cursor, InputStream, Path, opened, write_texts
from .syntax import MAX_RECORD, UNKNOWN, ChessFile, Chunk, Player
from .translation import require_that_it_loads, translate


def loads(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Game:
    """Read the one record in `text`, or raise `CorruptedChessFileError`.

    A second record is an error: `iter_load` reads many. `strict` makes warnings errors. Bytes are
    UTF-8, unless a byte order mark or `encoding` says otherwise.

    >>> loads("SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00").board["f1"]
    <white knight>
    """
    return _only_game(_first_record(text, encoding, grammar), grammar, strict)


def load(
    source: Path | InputStream,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Game:
    """Read the one record of a file, or of an open text or binary stream, as `loads` does."""
    require_grammar(grammar)
    with opened(source, encoding) as cursor:
        record = take_first_record(cursor, grammar)
    return _only_game(record, grammar, strict)


def iter_load(
    source: Path | InputStream,
    *,
    on_error: Callable[[CorruptedChessFileError], object] | None = None,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Iterator[Game]:
    """Yield a game for each record of a collection, in constant memory.

    A corrupt record raises. With `on_error`, its error goes there instead, and reading goes on.
    """
    require_grammar(grammar)
    with opened(source, encoding) as cursor:
        readings = read_collection(cursor, [grammar])
        if strict:
            readings = map(Reading.strictly, readings)
        yield from games_of(readings, CorruptedChessFileError, on_error)


def parse(
    text: str | bytes, *, encoding: str | None = None, grammar: Grammar = SHAKKI
) -> ChessFile:
    """Return the tree of the one record in `text`, by syntax alone.

    A chunk whose data is bad stays in the tree. Any other error, or a second record, raises
    `CorruptedChessFileError`.
    """
    source, tree, second_record = _first_record(text, encoding, grammar)
    result = Result.success(tree.span.end, tree) if tree else grammar.syntax.file(source.text, 0)
    error = source.bad_byte(end=result.index if result.status else len(source.text))
    if not error and not result.status:
        error = diagnostic_of(result, source.text, TRUNCATED.code)
    if error:
        raise CorruptedChessFileError(source.locate([error]))
    if second_record:
        raise CorruptedChessFileError(second_record)
    return result.value


def check(tree: ChessFile, *, strict: bool = False, grammar: Grammar = SHAKKI) -> Game:
    """Return the game of a tree that keeps the rules, or raise `CorruptedChessFileError`.

    A tree that was built by hand must also be one that can be written and read back.
    """
    require(tree, ChessFile, "a ChessFile from parse")
    require_grammar(grammar)
    grammar = grammar.in_dialect(tree.dialect)
    written = _as_written(tree, grammar)
    reading = make_reading(written, Source(written.source), grammar, grammar.apply_rules(written))
    return game_or_raise(reading, strict)


def diagnose(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> list[Diagnostic]:
    """List every error and warning of every record in `text`, in order. Bad input never raises."""
    require_grammar(grammar)
    diagnostics: list[Diagnostic] = []
    try:
        for reading in read_collection(Cursor(text, encoding), [grammar]):
            diagnostics += reading.diagnostics
    except CorruptedChessFileError as error:
        diagnostics += error.diagnostics
    return list(strictly(diagnostics)) if strict else diagnostics


class Fixed(NamedTuple, Generic[AnyStr]):
    """A repaired `text`, and its `changes`: a note with the code ``mended`` for each."""

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Repair stale counts and stray line breaks in every record. Bytes keep their encoding.

    A corrupt record raises `CorruptedChessFileError` unless it has exactly one plausible reading.
    If it has more, the `related` places of an error list the candidate repairs.

    >>> fix("SHAKKI1205072001PLR07M5MarkoKa4PLR10V5LauriRf1END00").text
    'SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00'
    """
    require_grammar(grammar)
    cursor = Cursor(text, encoding)
    texts = []
    diagnostics: list[Diagnostic] = []
    for reading in map(apply_repair, read_collection(cursor, [grammar])):
        texts.append(reading.source.text)
        diagnostics += reading.diagnostics
    if errors_in(diagnostics):
        raise CorruptedChessFileError(errors_in(diagnostics))

    whole = cursor.decoder.mark + "".join(texts)
    changes = tuple(each for each in diagnostics if each.code == "mended")
    if isinstance(text, str):
        return Fixed(whole, changes)
    return Fixed(cursor.decoder.encode(whole), changes)


def dumps(game: Game, *, grammar: Grammar | None = None) -> str:
    """Write the game's record as it is, or as `grammar` writes it.

    What that grammar cannot hold, or would refuse to load, is an `UnwritableError`. With no
    `grammar`, the game's own must be able to load the record.
    """
    require_game(game)
    if grammar is None:
        require_that_it_loads(game)
    else:
        require_grammar(grammar)
        game = translate(game, grammar)
    return game.tree.text


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None) -> None:
    """Write the game's record as UTF-8. A path is replaced atomically, and a stream stays open."""
    write_texts([dumps(game, grammar=grammar)], target)


def dump_all(
    games: Iterable[Game], target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None
) -> None:
    """Write a collection, one record a line, in constant memory. The target is as for `dump`."""
    require(games, Iterable, "a list or an iterator of games (dump writes one)")
    write_texts((f"{dumps(game, grammar=grammar)}\n" for game in games), target)


def _first_record(text: str | bytes, encoding: str | None, grammar: Grammar) -> FirstRecord:
    require_grammar(grammar)
    if not isinstance(text, str) or len(text) > MAX_RECORD:
        return take_first_record(Cursor(text, encoding), grammar)
    # There is nothing to decode, so we need a cursor only if there is something to split.
    source = Source(text.removeprefix(BOM))
    tree = parse_alone(source.text, grammar)
    return FirstRecord(source, tree) if tree else split_off_first_record(Cursor(text), grammar)


def _only_game(record: FirstRecord, grammar: Grammar, strict: bool) -> Game:
    source, tree, second_record = record
    reading = read_tree(tree, source, grammar) if tree else read_record(source, grammar)
    if reading.game and second_record:
        raise CorruptedChessFileError(second_record)
    return game_or_raise(reading, strict)


def _as_written(tree: ChessFile, grammar: Grammar) -> ChessFile:
    """Return the tree with true spans, or raise if it could not be written and read back.

    A tree that was built by hand may not say what its own text would.
    """
    try:
        for chunk in tree.chunks:
            require_tag(chunk.tag)
            require_fit(chunk.tag, chunk.data)
        written = grammar.assemble(tree.version, tree.date, tree.chunks)
    except ValueError as error:
        raise _unwritable(str(error), tree, tree.span) from None

    read_back = grammar.record.parse(written.source)
    values = []
    for ours, theirs in zip(written.chunks, read_back.chunks, strict=True):
        try:
            is_the_same = _reads_back(ours, theirs)
        except UnwritableError as error:
            raise _unwritable(str(error), written, ours.span) from None
        if not is_the_same:
            message = f"the data of this {quoted(ours.tag)} chunk does not read back as its value"
            raise _unwritable(message, written, ours.span)
        # The tree may have been parsed without this grammar, whose rules need its own values.
        values.append(theirs.value if ours.value is UNKNOWN else ours.value)

    has_true_spans = tree.source[tree.span.start : tree.span.end] == written.source
    placed = tree if has_true_spans else written
    pairs = zip(placed.chunks, values, strict=True)
    return replace(placed, chunks=tuple(replace(chunk, value=value) for chunk, value in pairs))


def _reads_back(ours: Chunk[object], theirs: Chunk[object]) -> bool:
    if isinstance(ours.value, Diagnostic):
        # The checker will report it.
        return True
    if isinstance(theirs.value, Diagnostic):
        return False
    kind = type(theirs.value)
    if isinstance(theirs.value, Player) and type(ours.value) is not kind:
        return isinstance(ours.value, Player) and as_plain(ours.value) == as_plain(theirs.value)
    # Two chunk types may read one tag as different classes, and then only the data is written.
    return type(ours.value) is not kind or agree(theirs.value, ours.value)


def _unwritable(message: str, tree: ChessFile, span: Span) -> CorruptedChessFileError:
    error = Diagnostic("unwritable", message, span)
    return CorruptedChessFileError(Source(tree.source).locate([error]))
