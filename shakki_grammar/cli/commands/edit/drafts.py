"""Turns one record of a file into a draft for a person to edit, and writes the draft back.

A draft is always UTF-8, and the file keeps its own encoding. Everything else in the file stays the
same, byte for byte.
"""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, TypeAlias

from ....api import dumps
from ....convert.detecting import detect
from ....diagnostics import LINE_BREAK, Diagnostic, FormatError, Source, Span, select_errors
from ....extension.grammars import Grammar
from ....frames import DATE_WIDTH
from ....game import Game
from ....grammar import FINNISH
from ....plus_chunks import GIVEN_FOR
from ....readable.files import read_games
from ....readable.writer import write_game
from ....reader import Reading, apply_repair, parse_single_record, read_record
from ....reader.headers import GAP, choose_grammar
from ....reader.split import read_collection
from ....streams import Cursor
from ...extra_rules import add_extra_rules
from ...saving import compute_checksum, reads_back, require_not_too_large

# In a file, these codes are only warnings or notes. On a line that the user has just typed they are
# errors, because the record would not contain what the user meant.
_NOT_UNDERSTOOD = ("bad-date", "impossible-date", "bad-chunk", "unused-line", "missing-section")


Draft: TypeAlias = "_RecordDraft | _WholeFileDraft"
"""A draft has the `content` to edit and its `diagnostics`.

Its `apply` method checks the edited content, and writes the new file.
"""


def make_draft(
    file: IO[bytes],
    name: str,
    number: int | None,
    encoding: str | None,
    grammars: Sequence[Grammar],
) -> Draft:
    """Make the draft of a file's record `number`, or raise `LookupError` if there is none.

    The draft reads `file` again when it is applied, so `file` must stay open and unchanged.
    """
    cursor = Cursor(file, encoding, name)
    format = detect(cursor)
    if format in ("shakki", "chess"):
        return _RecordDraft(file, cursor, 1 if number is None else number, encoding, grammars)
    if format != "readable":
        raise LookupError(
            f"{name} is {format.upper()}, not SHAKKI; open it directly in your editor"
        )

    draft = _WholeFileDraft(file, cursor, grammars)
    if number is not None and not number == draft.game_count == 1:
        raise LookupError(
            f"{name} is in the readable format, so all of it is edited; omit --record"
        )
    return draft


class _WholeFileDraft:
    """The draft of a file in the readable format. It is the whole text of the file.

    Unlike in the draft of a record, a warning stays a warning even on a newly typed line.
    """

    def __init__(self, file: IO[bytes], cursor: Cursor, grammars: Sequence[Grammar]) -> None:
        self._cursor = cursor
        self._grammars = add_extra_rules(grammars, has_counts=False)
        self.game_count, self.diagnostics = self._check(cursor)
        file.seek(0)
        self.content = cursor.decoder.decode_all(file.read()).encode(errors="surrogateescape")

    def apply(self, edited: bytes, name: str, copy: IO[bytes]) -> list[Diagnostic]:
        cursor = Cursor(edited, name=name)
        game_count, diagnostics = self._check(cursor)
        if game_count == 0:
            return [_unwritable("the draft is empty", name)]
        if not select_errors(diagnostics):
            text = self._cursor.decoder.mark + cursor.decoder.decode_all(edited)
            copy.write(_encode(text, self._cursor, name))
        return diagnostics

    def _check(self, cursor: Cursor) -> tuple[int, list[Diagnostic]]:
        """Count the games, and list their diagnostics."""
        per_game = [reading.diagnostics for reading in read_games(cursor, self._grammars)]
        return len(per_game), [each for diagnostics in per_game for each in diagnostics]


class _RecordDraft:
    """The draft of one record of a SHAKKI file.

    The draft is in the readable format if the record is valid, and is the raw text if it is
    corrupt.
    """

    def __init__(
        self,
        file: IO[bytes],
        cursor: Cursor,
        number: int,
        encoding: str | None,
        grammars: Sequence[Grammar],
    ) -> None:
        self._file = file
        self._cursor = cursor
        self._encoding = encoding
        self._grammars = grammars
        self._bytes_before = 0
        self._checksum_of_others = 0
        self._others_have_bad_bytes = False
        self._reading = self._find_record(number)

        # The text around the record stays in the file, and so do the other records.
        source, game = self._reading.source, self._reading.game
        self._text = game.tree.text if game else source.text.strip(GAP)
        start = source.text.index(self._text)
        self._bytes_before += self._count_bytes(cursor.decoder.mark + source.text[:start])
        if source.bad_byte(start=start + len(self._text)):
            self._others_have_bad_bytes = True

        draft = write_game(game, is_a_draft=True) if game else f"{self._text}\n"
        self.content = draft.encode(errors="surrogateescape")
        self.diagnostics = self._reading.diagnostics

    def _find_record(self, number: int) -> Reading:
        """Read the whole file in constant memory, and return the reading of record `number`.

        Records are numbered from 1, and corrupt records are counted too.
        """
        cursor = self._cursor
        chosen = None
        count = 0
        for reading in read_collection(cursor, add_extra_rules(self._grammars, has_counts=True)):
            require_not_too_large(reading)
            if _is_a_record(reading, cursor):
                count += 1
                if count == number:
                    chosen = reading
                    continue
            if chosen is None:
                self._bytes_before += self._count_bytes(reading.source.text)
            self._checksum_of_others += compute_checksum(reading.game)
            if reading.source.bad_byte():
                self._others_have_bad_bytes = True
        if chosen is None:
            raise LookupError(
                f"{cursor.name} has no record {number}; the last record is number {count}"
            )
        return chosen

    def apply(self, edited: bytes, name: str, copy: IO[bytes]) -> list[Diagnostic]:
        read = self._read_readable if self._reading.game else self._read_raw
        text, checksum, diagnostics = read(Cursor(edited, name=name))
        if select_errors(diagnostics):
            return diagnostics
        if self._would_mix_encodings(text):
            message = "other text in the file is not UTF-8, so this edit would mix two encodings"
            return [
                _unwritable(message, name, "specify the file's encoding, as in --encoding cp1252")
            ]
        self._write_file(_encode(text, self._cursor, name), copy)
        checksum += self._checksum_of_others
        if not reads_back(copy, checksum, self._encoding, self._grammars):
            return [_unwritable("the saved file would not read back as what you typed", name)]
        return diagnostics

    def _read_readable(self, cursor: Cursor) -> tuple[str, int, list[Diagnostic]]:
        """Return the text for the file, the checksum of its games, and the draft's diagnostics."""
        grammars = add_extra_rules(
            [choose_grammar(self._text, 0, self._grammars)], has_counts=False
        )
        readings = list(read_games(cursor, grammars, self._reading.game))
        old_lines = set(self.content.decode().splitlines())
        diagnostics = [
            each for reading in readings for each in _promote_to_errors(reading, old_lines)
        ]
        if len(readings) != 1:
            message = f"the draft must have exactly one game, but it has {len(readings)}"
            diagnostics.append(_unwritable(message, cursor.name))
        game = readings[0].game if readings else None
        if game is None:
            return "", 0, diagnostics
        diagnostics += _note_other_position(game, readings[0].source)
        return dumps(game), compute_checksum(game), diagnostics

    def _read_raw(self, cursor: Cursor) -> tuple[str, int, list[Diagnostic]]:
        """Like `_read_readable`, but for a raw draft. Its stale counts are repaired."""
        grammars = add_extra_rules(self._grammars, has_counts=True)
        repaired = map(apply_repair, read_collection(cursor, grammars))
        readings = list(map(_with_computed_chunks, repaired))
        text = "".join(reading.source.text for reading in readings)
        checksum = sum(compute_checksum(reading.game) for reading in readings)
        diagnostics = [each for reading in readings for each in reading.diagnostics]
        return text.strip(GAP), checksum, diagnostics

    def _would_mix_encodings(self, record: str) -> bool:
        """Return whether the edit adds a non-ASCII character to a file of unknown encoding."""
        is_unknown = self._encoding is None and self._others_have_bad_bytes
        new_characters = set(record) - set(self._text)
        return is_unknown and not all(map(str.isascii, new_characters))

    def _write_file(self, record: bytes, copy: IO[bytes]) -> None:
        """Copy the whole file, and then overwrite the copy from the start of the record on."""
        self._file.seek(0)
        shutil.copyfileobj(self._file, copy)
        copy.seek(self._bytes_before)
        copy.write(record)
        self._file.seek(self._bytes_before + self._count_bytes(self._text))
        shutil.copyfileobj(self._file, copy)
        copy.truncate()

    def _count_bytes(self, text: str) -> int:
        return len(self._cursor.decoder.encode(text))


def _with_computed_chunks(reading: Reading) -> Reading:
    """Return the reading of an edited record, with its computed chunks brought up to date."""
    grammar = reading.grammar
    tree = parse_single_record(reading.source.text, grammar) if grammar.computed_types else None
    if tree is None:
        return reading
    text = grammar.with_computed_chunks(tree).text
    current = read_record(reading.source._replace(text=text), grammar)
    if current.game is None:
        return reading
    # The white space around the record stays as it was typed.
    source = reading.source._replace(text=reading.source.text.replace(tree.text, text, 1))
    repairs = tuple(each for each in reading.diagnostics if each.code == "mended")
    return current._replace(source=source, diagnostics=repairs + current.diagnostics)


def _is_a_record(reading: Reading, cursor: Cursor) -> bool:
    """Return whether the reading that the cursor has just passed counts for ``--record``."""
    if not select_errors(reading.diagnostics):
        return reading.game is not None
    # If nothing in the file looks like a record, its whole text counts as one record.
    if reading.source.offset == 0 and not cursor.peek(1):
        return True
    # Even a damaged record has a player, or a version and a date. A title such as "CHESS960 games"
    # has neither, although the reader treats it as a record.
    digits = DATE_WIDTH + min(FINNISH.version_digits, reading.grammar.dialect.version_digits)
    return bool(re.search(f"(?i:PLR)[0-9]|[A-Z][0-9]{{{digits}}}", reading.source.text))


def _promote_to_errors(reading: Reading, old_lines: set[str]) -> Iterator[Diagnostic]:
    """Yield a draft's diagnostics, as errors where a newly typed line was not understood."""
    lines = LINE_BREAK.split(reading.source.text)
    for diagnostic in reading.diagnostics:
        number = diagnostic.location.line - reading.source.line if diagnostic.location else 0
        is_new = lines[number].strip() not in old_lines
        misses_pieces = diagnostic.code == "bad-line" and diagnostic.severity == "warning"
        is_an_error = is_new and (misses_pieces or diagnostic.code in _NOT_UNDERSTOOD)
        yield replace(diagnostic, severity="error") if is_an_error else diagnostic


def _note_other_position(game: Game, source: Source) -> tuple[Diagnostic, ...]:
    """Return a note if the +GV chunk has a different position from the one on the board.

    A best move or a result is then ignored, even if the user has just typed it.
    """
    placement = game.board.fen()
    given = next((each.data for each in game.tree.chunks if each.tag == GIVEN_FOR.tag), placement)
    if given == placement:
        return ()
    at = source.text.rfind(given)
    message = "this position differs from the board, so the record's best move or result is ignored"
    help = f"to use it, write {placement} here"
    return source.locate(
        [Diagnostic("unused-line", message, Span(at, at + len(given)), "note", help)]
    )


def _encode(text: str, file: Cursor, name: str) -> bytes:
    """Encode a draft's text with the encoding of the file, or raise `FormatError`."""
    try:
        return file.decoder.encode(text)
    except UnicodeEncodeError as error:
        message = f"the file's encoding cannot represent {error.object[error.start]!r}"
        help = "use another character, or first convert the file to UTF-8 with `shakki convert`"
        raise FormatError([_unwritable(message, name, help)]) from None


def _unwritable(message: str, name: str, help: str | None = None) -> Diagnostic:
    error = Diagnostic("unwritable", message, Span(0, 0), help=help)
    (located,) = Source("", name).locate([error])
    return located
