"""`load`, `dump` and their kin for the readable format, and reading a file of many games."""

from collections.abc import Callable, Iterator, Sequence
from typing import IO

from ..diagnostics import CorruptedChessFileError, Diagnostic, FormatError, Source, Span
from ..diagnostics.model import too_large
from ..extension.grammars import Grammar, grammars_with, require_grammar
from ..extension.players import report_extras
from ..game import Game, require_game
from ..reader.headers import GAP
from ..reader.lines import lines_of
from ..reader.reading import Reading, game_or_raise
from ..streams import Cursor, InputStream, Path, opened, write_texts
from ..syntax import MAX_RECORD
from ..translation import require_that_it_loads
from .grammar import first_line
from .meaning import read_game
from .writer import write_game

OnLoss = Callable[[str], object]


def loads(
    text: str | bytes,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar | None = None,
    on_loss: OnLoss | None = None,
) -> Game:
    """Read the only game of a readable file, or raise `CorruptedChessFileError` with every error.

    The game is in the dialect of its language, or of `grammar`. It keeps all the text of the file,
    so `on_loss`, which the readers of all formats take, is never called.
    """
    return _only_game(Cursor(text, encoding), strict, grammar)


def load(
    source: Path | InputStream,
    *,
    strict: bool = False,
    encoding: str | None = None,
    grammar: Grammar | None = None,
    on_loss: OnLoss | None = None,
) -> Game:
    """Read the only game of a file, or of an open text or binary stream, as `loads` does."""
    with opened(source, encoding) as cursor:
        return _only_game(cursor, strict, grammar)


def load_as_in_the_course(stream: InputStream, grammar: Grammar | None = None) -> Game:
    """Read the only game of a stream by the course's rules, in which no title is an error."""
    return _only_game(Cursor(stream), False, grammar, as_in_the_course=True)


def dumps(game: Game, *, on_loss: OnLoss | None = None) -> str:
    """Write a game in the readable format, in the language of its dialect.

    A player's field of a user's own is an `UnwritableError`, or is left out if `on_loss` is given.
    """
    require_game(game)
    require_that_it_loads(game)
    report_extras([game.white, game.black], "the readable format", on_loss)
    return write_game(game)


def dump(game: Game, target: Path | IO[str] | IO[bytes], *, on_loss: OnLoss | None = None) -> None:
    """Write a game as UTF-8. A path is replaced atomically, and a stream stays open."""
    write_texts([dumps(game, on_loss=on_loss)], target)


def read_games(
    cursor: Cursor, grammars: Sequence[Grammar], original: Game | None = None
) -> Iterator[Reading]:
    """Read each game of a file. Each starts with its own first line.

    If the file is an edit of an `original`, its players keep what the format does not show of them.
    """
    for source in _sources(cursor):
        yield read_game(source, grammars, original)


def _sources(cursor: Cursor) -> Iterator[Source]:
    """Yield the text of each game. Only the first line of the next game shows its end."""
    lines: list[Source] = []
    length = 0
    has_text = False
    try:
        for line in lines_of(cursor, MAX_RECORD):
            content = line.text.lstrip(GAP).lstrip()
            if has_text and _starts_a_game(content):
                yield Source.joined(*lines)
                lines, length = [], 0
            has_text |= content != ""
            lines.append(line)
            length += len(line.text)
            if length > MAX_RECORD:
                raise FormatError(Source.joined(*lines).locate([too_large("record", MAX_RECORD)]))
    except FormatError as error:
        raise CorruptedChessFileError(error.diagnostics) from error.__cause__
    if lines:
        yield Source.joined(*lines)


def _starts_a_game(line: str) -> bool:
    # "Chess club save file" is a comment. A first line has capitals or a version number.
    stands_out = line[:2].isupper() or any(map(str.isdigit, line))
    return stands_out and first_line(line, 0).status


def _only_game(
    cursor: Cursor, strict: bool, grammar: Grammar | None, *, as_in_the_course: bool = False
) -> Game:
    if grammar is not None:
        require_grammar(grammar)
    grammars = grammars_with(None) if grammar is None else [grammar]
    sources = _sources(cursor)
    source = next(sources, Source("", cursor.name))
    reading = read_game(source, grammars, as_in_the_course=as_in_the_course)
    game = game_or_raise(reading, strict)
    # Whoever got only the first game and saved it again would erase the others.
    second = next(sources, None)
    if second:
        help = "read a file of many games with convert.iter_games"
        error = Diagnostic("trailing-data", "a second game follows", Span(0, 1), help=help)
        raise CorruptedChessFileError(second.locate([error]))
    return game
