"""The functions that most users call, such as `load`, `dump` and `fix`.

Each function takes text, a stream or a path, and passes it to the reader or the writer.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, AnyStr, Generic, NamedTuple

from .combinators import Result
from .combinators.comparing import values_equal
from .combinators.results import build_diagnostic
from .diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    Source,
    Span,
    UnwritableError,
    quoted,
    require,
    select_errors,
    with_warnings_as_errors,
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
    extract_games,
    game_or_raise,
    make_reading,
    parse_single_record,
    read_record,
    read_tree,
)
from .reader.split import FirstRecord, read_collection, split_off_first_record, take_first_record
from .streams import BOM, Cursor, InputStream, Path, open_cursor, write_texts
from .syntax import MAX_RECORD, UNKNOWN, ChessFile, Chunk, Player
from .translation import require_loadable, translate


def loads(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Game:
    """Parse a text that contains one record, and return its game.

    A corrupt record raises `CorruptedChessFileError`. So does a second record, so use `iter_load`
    to read a collection.

    With ``strict=True``, warnings count as errors. Bytes are decoded as UTF-8, unless a byte order
    mark or `encoding` specifies another encoding. Pass `grammar` to read another dialect, such as
    `CHESS`, or your own extension of the format.

    >>> loads("SHAKKI1205072001PLR10M5MarkoKa4PLR10V5LauriRf1END00").board["f1"]
    <white knight>
    """
    return _read_single_game(_first_record(text, encoding, grammar), grammar, strict)


def load(
    source: Path | InputStream,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Game:
    """Read a file that contains one record, and return its game.

    `source` is a path, or an open text or binary stream. The other arguments and the errors are the
    same as for `loads`.
    """
    require_grammar(grammar)
    with open_cursor(source, encoding) as cursor:
        record = take_first_record(cursor, grammar)
    return _read_single_game(record, grammar, strict)


def iter_load(
    source: Path | InputStream,
    *,
    on_error: Callable[[CorruptedChessFileError], object] | None = None,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> Iterator[Game]:
    """Yield the game of each record in a collection. Memory use does not grow with the file.

    A corrupt record raises `CorruptedChessFileError`. If you pass `on_error`, that function is
    called with the error instead, and reading continues with the next record. The other arguments
    are the same as for `load`.

    Other text between two records becomes a warning in the next game's `warnings`. Text after the
    last record has no next game, so only ``strict=True`` and `diagnose` report it.
    """
    require_grammar(grammar)
    with open_cursor(source, encoding) as cursor:
        readings = read_collection(cursor, [grammar])
        if strict:
            readings = map(Reading.with_warnings_as_errors, readings)
        yield from extract_games(readings, CorruptedChessFileError, on_error)


def parse(
    text: str | bytes, *, encoding: str | None = None, grammar: Grammar = SHAKKI
) -> ChessFile:
    """Parse a text that contains one record, and return its tree. Only the syntax is checked.

    A syntax error or a second record raises `CorruptedChessFileError`. The exception is an error
    inside a chunk's data: that chunk stays in the tree, with a `Diagnostic` as its value. Pass the
    tree to `check` to get a game.
    """
    source, tree, second_record = _first_record(text, encoding, grammar)
    result = Result.success(tree.span.end, tree) if tree else grammar.syntax.file(source.text, 0)
    error = source.bad_byte(end=result.index if result.status else len(source.text))
    if not error and not result.status:
        error = build_diagnostic(result, source.text, TRUNCATED.code)
    if error:
        raise CorruptedChessFileError(source.locate([error]))
    if second_record:
        raise CorruptedChessFileError(second_record)
    return result.value


def check(tree: ChessFile, *, strict: bool = False, grammar: Grammar = SHAKKI) -> Game:
    """Check the semantic rules on a tree, and return its game.

    A tree that breaks a rule raises `CorruptedChessFileError`. So does a tree that you built
    yourself, if it cannot be written and then read back unchanged.
    """
    require(tree, ChessFile, "a ChessFile from parse")
    require_grammar(grammar)
    grammar = grammar.in_dialect(tree.dialect)
    written = _verify_tree(tree, grammar)
    reading = make_reading(written, Source(written.source), grammar, grammar.apply_rules(written))
    return game_or_raise(reading, strict)


def diagnose(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar = SHAKKI,
) -> list[Diagnostic]:
    """Return all the errors and warnings of all the records in `text`, in order.

    Unlike `loads`, this function never raises an exception for a corrupt record.
    """
    require_grammar(grammar)
    diagnostics: list[Diagnostic] = []
    try:
        for reading in read_collection(Cursor(text, encoding), [grammar]):
            diagnostics += reading.diagnostics
    except CorruptedChessFileError as error:
        diagnostics += error.diagnostics
    return list(with_warnings_as_errors(diagnostics)) if strict else diagnostics


class Fixed(NamedTuple, Generic[AnyStr]):
    """The result of `fix`.

    `text` is the repaired text. `changes` has one note for each change, with the code ``mended``.
    """

    text: AnyStr
    changes: tuple[Diagnostic, ...]


def fix(text: AnyStr, *, encoding: str | None = None, grammar: Grammar = SHAKKI) -> Fixed[AnyStr]:
    """Repair stale sizes, stale name lengths and stray line breaks in every record.

    A corrupt record is repaired only if it has exactly one plausible repair. Otherwise this raises
    `CorruptedChessFileError`. If there are several candidate repairs, the `related` field of a
    diagnostic lists them. If `text` is bytes, the result is bytes in the same encoding.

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
    if select_errors(diagnostics):
        raise CorruptedChessFileError(select_errors(diagnostics))

    whole = cursor.decoder.mark + "".join(texts)
    changes = tuple(each for each in diagnostics if each.code == "mended")
    if isinstance(text, str):
        return Fixed(whole, changes)
    return Fixed(cursor.decoder.encode(whole), changes)


def dumps(game: Game, *, grammar: Grammar | None = None) -> str:
    """Return the game's record as text.

    By default the text is exactly what was loaded, apart from your edits. Pass `grammar` to convert
    the record to another dialect or extension.

    This raises `UnwritableError` if the grammar cannot store the game, or would reject the record
    when loading it. Without `grammar`, that check uses the game's own grammar.
    """
    require_game(game)
    if grammar is None:
        require_loadable(game)
    else:
        require_grammar(grammar)
        game = translate(game, grammar)
    return game.tree.text


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None) -> None:
    """Write the game's record to a path or an open stream, as UTF-8.

    An existing file is replaced atomically, so it is never left half written. A stream stays open.
    `grammar` and the errors are the same as for `dumps`.

    If the new file loses the old one's group or extended attributes, or if other hard links keep
    the old content, a Python warning says so. Python can see extended attributes and access lists
    only on Linux, so on other systems they are lost without a warning.
    """
    write_texts([dumps(game, grammar=grammar)], target)


def dump_all(
    games: Iterable[Game], target: Path | IO[str] | IO[bytes], *, grammar: Grammar | None = None
) -> None:
    """Write a collection with one record on each line. Memory use does not grow with the file.

    `target` and `grammar` are the same as for `dump`.
    """
    require(games, Iterable, "a list or an iterator of games (use dump for one game)")
    write_texts((f"{dumps(game, grammar=grammar)}\n" for game in games), target)


def _first_record(text: str | bytes, encoding: str | None, grammar: Grammar) -> FirstRecord:
    require_grammar(grammar)
    if not isinstance(text, str) or len(text) > MAX_RECORD:
        return take_first_record(Cursor(text, encoding), grammar)
    # A str needs no decoding, so a cursor is needed only if the text may have to be split.
    source = Source(text.removeprefix(BOM))
    tree = parse_single_record(source.text, grammar)
    return FirstRecord(source, tree) if tree else split_off_first_record(Cursor(text), grammar)


def _read_single_game(record: FirstRecord, grammar: Grammar, strict: bool) -> Game:
    source, tree, second_record = record
    reading = read_tree(tree, source, grammar) if tree else read_record(source, grammar)
    if reading.game and second_record:
        raise CorruptedChessFileError(second_record)
    return game_or_raise(reading, strict)


def _verify_tree(tree: ChessFile, grammar: Grammar) -> ChessFile:
    """Return the tree with correct spans, or raise if it cannot be written and read back.

    In a tree that a user built, the values and the spans may not match the text.
    """
    try:
        for chunk in tree.chunks:
            require_tag(chunk.tag)
            require_fit(chunk.tag, chunk.data)
        written = grammar.assemble(tree.version, tree.date, tree.chunks)
    except ValueError as error:
        raise _unwritable_error(str(error), tree, tree.span) from None

    read_back = grammar.record.parse(written.source)
    values = []
    for original, reparsed in zip(written.chunks, read_back.chunks, strict=True):
        try:
            is_the_same = _reads_back(original, reparsed)
        except UnwritableError as error:
            raise _unwritable_error(str(error), written, original.span) from None
        if not is_the_same:
            message = (
                f"the data of this {quoted(original.tag)} chunk does not read back as its value"
            )
            raise _unwritable_error(message, written, original.span)
        # The tree may have been parsed with another grammar, which left some chunks unknown. This
        # grammar's rules need the values of those chunks.
        values.append(reparsed.value if original.value is UNKNOWN else original.value)

    has_correct_spans = tree.source[tree.span.start : tree.span.end] == written.source
    placed = tree if has_correct_spans else written
    pairs = zip(placed.chunks, values, strict=True)
    return replace(placed, chunks=tuple(replace(chunk, value=value) for chunk, value in pairs))


def _reads_back(original: Chunk[object], reparsed: Chunk[object]) -> bool:
    if isinstance(original.value, Diagnostic):
        # The checker will report it.
        return True
    if isinstance(reparsed.value, Diagnostic):
        return False
    kind = type(reparsed.value)
    if isinstance(reparsed.value, Player) and type(original.value) is not kind:
        if not isinstance(original.value, Player):
            return False
        return as_plain(original.value) == as_plain(reparsed.value)
    # Two chunk types may parse one tag into different classes. Such values cannot be compared, and
    # only the data is written anyway.
    return type(original.value) is not kind or values_equal(reparsed.value, original.value)


def _unwritable_error(message: str, tree: ChessFile, span: Span) -> CorruptedChessFileError:
    error = Diagnostic("unwritable", message, span)
    return CorruptedChessFileError(Source(tree.source).locate([error]))
