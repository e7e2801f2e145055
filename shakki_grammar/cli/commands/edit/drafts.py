"""Turns one record of a file into a draft that a person can edit, and the draft back into the file.

A draft is always UTF-8, and the file keeps its own encoding. All else in the file stays byte
for byte. `editor.py` runs the editor in between.
"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, NamedTuple, TypeAlias

from ....api import dumps
from ....convert.detecting import detect
from ....diagnostics import Diagnostic, FormatError, Source, Span, errors_in
from ....diagnostics.excerpt import LINE_BREAK
from ....extension.grammars import Grammar
from ....fixing import apply_edits
from ....game import Game
from ....plus_chunks import GIVEN_FOR
from ....readable.files import read_games
from ....readable.writer import write_game
from ....reader.headers import GAP, grammar_at
from ....reader.reading import Reading
from ....reader.split import read_collection
from ....streams import Cursor
from ....streams.decoding import Decoder
from ...doubts import watchful
from ...read_back import checksum_of, read_repaired, reads_back
from .choosing import Chosen, choose_record

# In a file these are only warnings or notes. On a line that was just typed, they mean that the
# record would not say what was meant.
_NOT_UNDERSTOOD = ("bad-date", "impossible-date", "bad-chunk", "unused-line", "missing-section")


Draft: TypeAlias = "_OneRecord | _WholeFile"
"""The `content` to edit, and its `diagnostics`. `apply` checks an edit, and writes the new file."""


def draft_of(
    file: IO[bytes],
    name: str,
    number: int | None,
    encoding: str | None,
    grammars: Sequence[Grammar],
) -> Draft:
    """Make the draft of a file's record `number`, or raise `LookupError` if there is none.

    The draft reads `file` again when it is applied, so that must stay open and unchanged.
    """
    cursor = Cursor(file, encoding, name)
    format = detect(cursor)
    if format in ("shakki", "chess"):
        watching = watchful(grammars, has_counts=True)
        chosen = choose_record(cursor, 1 if number is None else number, watching)
        return _OneRecord(file, chosen, encoding, grammars)
    if format != "readable":
        raise LookupError(f"{name} is {format.upper()}, which can be edited as it is")

    count, diagnostics = _check_readable(cursor, grammars)
    if number is not None and not number == count == 1:
        raise LookupError(f"{name} is a readable file, which is edited whole; leave out --record")
    file.seek(0)
    text = cursor.decoder.decode_again(file.read())
    return _WholeFile(text, cursor.mark, cursor.decoder, diagnostics, grammars)


def _check_readable(cursor: Cursor, grammars: Sequence[Grammar]) -> tuple[int, list[Diagnostic]]:
    """Count the games of a readable file, and list its diagnostics."""
    readings = read_games(cursor, watchful(grammars, has_counts=False))
    of_each_game = [reading.diagnostics for reading in readings]
    return len(of_each_game), [each for diagnostics in of_each_game for each in diagnostics]


@dataclass(frozen=True)
class _WholeFile:
    """A readable file, whose whole text is the draft."""

    text: str
    mark: str
    decoder: Decoder
    diagnostics: Sequence[Diagnostic]
    grammars: Sequence[Grammar]

    @property
    def content(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    def apply(self, edited: bytes, name: str, copy: IO[bytes]) -> list[Diagnostic]:
        cursor = Cursor(edited, name=name)
        count, diagnostics = _check_readable(cursor, self.grammars)
        if count == 0:
            return [_refusal("the draft is empty", name)]
        if not errors_in(diagnostics):
            text = self.mark + cursor.decoder.decode_again(edited)
            copy.write(_encoded(text, self.decoder, name))
        return diagnostics


class _Meant(NamedTuple):
    """What a draft stands for: the text for the file, and the checksum of the games in it."""

    text: str
    checksum: int
    diagnostics: list[Diagnostic]


@dataclass(frozen=True)
class _OneRecord:
    """A record of a SHAKKI file. Its draft is readable if it is valid, and raw if it is not."""

    file: IO[bytes]
    chosen: Chosen
    encoding: str | None
    grammars: Sequence[Grammar]

    @property
    def content(self) -> bytes:
        game = self.chosen.reading.game
        text = write_game(game, is_a_draft=True) if game else f"{self.chosen.text}\n"
        return text.encode(errors="surrogateescape")

    @property
    def diagnostics(self) -> Sequence[Diagnostic]:
        return self.chosen.reading.diagnostics

    def apply(self, edited: bytes, name: str, copy: IO[bytes]) -> list[Diagnostic]:
        read = self._from_readable if self.chosen.reading.game else self._from_raw
        meant = read(Cursor(edited, name=name))
        if errors_in(meant.diagnostics):
            return meant.diagnostics
        if self._would_mix_encodings(meant.text):
            message = "other text in the file is not UTF-8, so this edit would mix two encodings"
            return [_refusal(message, name, "name the file's encoding, as in --encoding cp1252")]
        self._write_file(_encoded(meant.text, self.chosen.decoder, name), copy)
        checksum = self.chosen.checksum_of_others + meant.checksum
        if not reads_back(copy, checksum, self.encoding, self.grammars):
            return [_refusal("the file would not read back as you have typed it", name)]
        return meant.diagnostics

    def _from_readable(self, cursor: Cursor) -> _Meant:
        original = self.chosen.reading.game
        grammar = grammar_at(self.chosen.text, 0, self.grammars)
        grammars = watchful([grammar], has_counts=False)
        readings = list(read_games(cursor, grammars, original))
        old_lines = set(self.content.decode().splitlines())
        diagnostics = [each for reading in readings for each in _as_errors(reading, old_lines)]
        if len(readings) != 1:
            message = f"the draft must have one game, and it has {len(readings)}"
            diagnostics.append(_refusal(message, cursor.name))
        game = readings[0].game if readings else None
        if game is None:
            return _Meant("", 0, diagnostics)
        diagnostics += _left_behind(game, readings[0].source)
        return _Meant(dumps(game), checksum_of(game), diagnostics)

    def _from_raw(self, cursor: Cursor) -> _Meant:
        text = ""
        checksum = 0
        diagnostics: list[Diagnostic] = []
        for reading in read_collection(cursor, watchful(self.grammars, has_counts=True)):
            repaired_text, changes = apply_edits(reading)
            repaired = read_repaired(reading)
            text += repaired_text
            checksum += checksum_of(repaired.game)
            diagnostics += [*changes, *repaired.diagnostics]
        return _Meant(text.strip(GAP), checksum, diagnostics)

    def _would_mix_encodings(self, record: str) -> bool:
        """Tell whether the edit adds a letter beyond ASCII to a file whose encoding is unknown."""
        is_unknown = self.encoding is None and self.chosen.others_have_bad_bytes
        new_characters = set(record) - set(self.chosen.text)
        return is_unknown and not all(map(str.isascii, new_characters))

    def _write_file(self, record: bytes, copy: IO[bytes]) -> None:
        """Copy the whole file, and then write over all that lies from the record on."""
        self.file.seek(0)
        shutil.copyfileobj(self.file, copy)
        copy.seek(self.chosen.in_bytes.start)
        copy.write(record)
        self.file.seek(self.chosen.in_bytes.end)
        shutil.copyfileobj(self.file, copy)
        copy.truncate()


def _as_errors(reading: Reading, old_lines: set[str]) -> Iterator[Diagnostic]:
    """Return a draft's diagnostics, with an error for all that was typed and not understood."""
    lines = LINE_BREAK.split(reading.source.text)
    for diagnostic in reading.diagnostics:
        number = diagnostic.location.line - reading.source.line if diagnostic.location else 0
        is_new = lines[number].strip() not in old_lines
        misses_pieces = diagnostic.code == "bad-line" and diagnostic.severity == "warning"
        is_an_error = is_new and (misses_pieces or diagnostic.code in _NOT_UNDERSTOOD)
        yield replace(diagnostic, severity="error") if is_an_error else diagnostic


def _left_behind(game: Game, source: Source) -> tuple[Diagnostic, ...]:
    """Note a +GV of another position, since a best move that was just typed would not count."""
    placement = game.board.fen()
    given = next((each.data for each in game.tree.chunks if each.tag == GIVEN_FOR.tag), placement)
    if given == placement:
        return ()
    at = source.text.rfind(given)
    message = "this is another position, so a best move or a result in the record does not count"
    help = f"if it should, write {placement} here"
    return source.locate(
        [Diagnostic("unused-line", message, Span(at, at + len(given)), "note", help)]
    )


def _encoded(text: str, decoder: Decoder, name: str) -> bytes:
    """Encode a draft's text as the file is encoded, or raise `FormatError`."""
    try:
        return decoder.encode(text)
    except UnicodeEncodeError as error:
        message = f"the file's encoding has no {error.object[error.start]!r}"
        raise FormatError([_refusal(message, name)]) from None


def _refusal(message: str, name: str, help: str | None = None) -> Diagnostic:
    refusal = Diagnostic("unwritable", message, Span(0, 0), help=help)
    (located,) = Source("", name).locate([refusal])
    return located
