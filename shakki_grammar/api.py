"""`load`, `dump` and their kin: the functions that most users call.

Each takes text, a stream or a path, and hands it to the reader or the writer.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO

from .combinators.failures import diagnostic_of
from .diagnostics import CorruptedChessFileError, Diagnostic, Source, strictly
from .diagnostics.misuse import require
from .extension.grammars import SHAKKI, Grammar, faults_of, require_grammar
from .game import Game, require_game
from .messages.table import TRUNCATED
from .reader.hand_built import as_written
from .reader.reading import Reading, game_or_raise, games_of
from .reader.record import judged, read_record
from .reader.split import first_record, read_collection, require_no_second_record
from .streams import BOM, Cursor, InputStream, Path, opened, write_texts
from .syntax import MAX_RECORD, ChessFile
from .translation import require_that_it_loads, translate
from .writer import write_record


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
    return _only_game(_source_of(text, encoding, grammar), grammar, strict)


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
        text = first_record(cursor, grammar)
    return _only_game(text, grammar, strict)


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
    source = _source_of(text, encoding, grammar)
    result = grammar.syntax.file(source.text, 0)
    end = result.index if result.status else len(source.text)
    bad_byte = source.bad_byte(end=end)
    if bad_byte:
        raise CorruptedChessFileError(source.locate([bad_byte]))
    if not result.status:
        fault = diagnostic_of(result, source.text, TRUNCATED.code)
        raise CorruptedChessFileError(source.locate([fault]))
    require_no_second_record(source, result.value.span.end, grammar)
    return result.value


def check(tree: ChessFile, *, strict: bool = False, grammar: Grammar = SHAKKI) -> Game:
    """Give the game of a tree that keeps the rules, or raise `CorruptedChessFileError`.

    A tree that was built by hand must also be one that can be written and read back.
    """
    require(tree, ChessFile, "a ChessFile from parse")
    require_grammar(grammar)
    if grammar.dialect != tree.dialect:
        grammar = replace(Grammar.of(tree.dialect), rules=grammar.rules)
    written = as_written(tree, grammar)
    faults = faults_of(written, grammar)
    return game_or_raise(judged(written, Source(written.source), grammar, faults), strict)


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
    return write_record(game.tree)


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None) -> None:
    """Write the game's record as UTF-8. A path is replaced atomically, and a stream stays open."""
    write_texts([dumps(game, grammar=grammar)], target)


def dump_all(
    games: Iterable[Game], target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None
) -> None:
    """Write a collection, one record a line, in constant memory. The target is as for `dump`."""
    require(games, Iterable, "a list or an iterator of games (dump writes one)")
    write_texts((f"{dumps(game, grammar=grammar)}\n" for game in games), target)


def _only_game(source: Source, grammar: Grammar, strict: bool) -> Game:
    reading = read_record(source, grammar)
    if reading.game:
        require_no_second_record(source, reading.game.tree.span.end, grammar)
    return game_or_raise(reading, strict)


def _source_of(text: str | bytes, encoding: str | None, grammar: Grammar) -> Source:
    require_grammar(grammar)
    if isinstance(text, str) and len(text) <= MAX_RECORD:
        # There is nothing to decode, and no limit to watch.
        return Source(text.removeprefix(BOM))
    return first_record(Cursor(text, encoding), grammar)
