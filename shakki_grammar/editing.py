"""Turns one record of a file into a draft that a person can edit, and the draft back into the file.

All else in the file stays byte for byte. `cli/editor.py` runs the editor in between.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .api import dumps
from .convert import registry
from .diagnostics import Diagnostic, FormatError, Source, Span, errors_in, strictly
from .extension import Grammar
from .fixing import mend
from .readable.files import read_games
from .readable.writer import write_game
from .reader.headers import GAP
from .reader.reading import Reading
from .reader.reading import edited as edited_text
from .reader.split import read_collection
from .streams import Cursor
from .streams.guessing import as_escapes

# These are only warnings in a file, but in a draft they would throw away what was just typed.
_LOSES_TEXT = ("bad-key", "bad-line", "trailing-data")


class Outcome(NamedTuple):
    """The new content of the file, or `None` if the draft has an error, and what to tell."""

    content: bytes | None
    diagnostics: list[Diagnostic]


class Draft(Protocol):
    """The text to edit, and the way back from it."""

    @property
    def content(self) -> bytes:
        """What the editor opens."""

    @property
    def diagnostics(self) -> Sequence[Diagnostic]:
        """What is wrong with the record as it stands."""

    def apply(self, edited: bytes, name: str) -> Outcome:
        """Check the edited draft, whose path is `name`, and give the file that it makes."""


def draft_of(
    content: bytes, name: str, number: int, encoding: str | None, grammars: Sequence[Grammar]
) -> Draft:
    """Make the draft of a file's record `number`, or raise `LookupError` if there is none."""
    cursor = Cursor(content, encoding, name)
    format = registry.detect(cursor).name
    if format == "readable":
        readings = read_games(cursor, grammars, lambda loss: None)
        return _AsItIs(content, _diagnostics(list(readings)), encoding, grammars)
    if format not in ("shakki", "chess"):
        raise LookupError(f"{name} is {format.upper()}, which can be edited as it is")

    all_readings = list(read_collection(cursor, grammars))
    if any(each.code == "too-large" for each in _diagnostics(all_readings)):
        # Reading may have stopped there, and then we could not write the rest back.
        raise FormatError(errors_in(_diagnostics(all_readings)))
    records = [each for each in all_readings if each.game or errors_in(each.diagnostics)]
    if not 1 <= number <= len(records):
        raise LookupError(f"{name} has no record {number}; its last is record {len(records)}")
    return _OneRecord(cursor, all_readings, records[number - 1], grammars)


def _diagnostics(readings: list[Reading]) -> list[Diagnostic]:
    return [diagnostic for reading in readings for diagnostic in reading.diagnostics]


@dataclass(frozen=True)
class _AsItIs:
    """A readable file, which is its own draft."""

    content: bytes
    diagnostics: Sequence[Diagnostic]
    encoding: str | None
    grammars: Sequence[Grammar]

    def apply(self, edited: bytes, name: str) -> Outcome:
        cursor = Cursor(edited, self.encoding, name)
        readings = list(read_games(cursor, self.grammars, lambda loss: None))
        diagnostics = _diagnostics(readings) if readings else [_refusal("the draft is empty", name)]
        return Outcome(None if errors_in(diagnostics) else edited, diagnostics)


@dataclass(frozen=True)
class _OneRecord:
    """A record of a SHAKKI file. Its draft is readable if it is sound, and raw if it is not."""

    cursor: Cursor
    readings: list[Reading]
    chosen: Reading
    grammars: Sequence[Grammar]

    @property
    def content(self) -> bytes:
        if self.chosen.game:
            return write_game(self.chosen.game).encode()
        span = self._span
        return f"{self.chosen.source.text[span.start : span.end]}\n".encode(
            errors="surrogateescape"
        )

    @property
    def diagnostics(self) -> Sequence[Diagnostic]:
        return self.chosen.diagnostics

    @property
    def _span(self) -> Span:
        if self.chosen.game:
            return self.chosen.game.tree.span
        text = self.chosen.source.text
        return Span(len(text) - len(text.lstrip(GAP)), len(text.rstrip(GAP)))

    def apply(self, edited: bytes, name: str) -> Outcome:
        cursor = Cursor(edited, name=name)
        read = self._from_readable if self.chosen.game else self._from_raw
        record, diagnostics = read(cursor)
        if errors_in(diagnostics):
            return Outcome(None, diagnostics)
        try:
            return Outcome(self._file_with(record), diagnostics)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            return Outcome(None, [_refusal(f"the file's encoding has no {character!r}", name)])

    def _from_readable(self, cursor: Cursor) -> tuple[str, list[Diagnostic]]:
        losses: list[str] = []
        readings = list(read_games(cursor, [self.chosen.grammar], losses.append, self.chosen.game))
        diagnostics: list[Diagnostic] = []
        for diagnostic in _diagnostics(readings):
            would_lose_text = diagnostic.code in _LOSES_TEXT
            diagnostics += strictly([diagnostic]) if would_lose_text else [diagnostic]
        if len(readings) != 1:
            losses.append(f"the draft must have one game, and it has {len(readings)}")
        diagnostics += [_refusal(loss, cursor.name) for loss in losses]
        game = readings[0].game if readings else None
        return (dumps(game) if game else ""), diagnostics

    def _from_raw(self, cursor: Cursor) -> tuple[str, list[Diagnostic]]:
        text = ""
        diagnostics: list[Diagnostic] = []
        for reading in read_collection(cursor, self.grammars):
            text += edited_text(reading.source.text, reading.edits)
            diagnostics += mend(reading).changes or reading.diagnostics
        return text.strip(GAP), diagnostics

    def _file_with(self, record: str) -> bytes:
        # A record of plain ASCII takes the encoding of the rest of its file.
        is_ascii = self.chosen.source.text.isascii()
        others_are_guessed = any(reading.source.guessed for reading in self.readings)
        if self.chosen.source.guessed or (is_ascii and others_are_guessed):
            record = as_escapes(record, [Span(0, len(record))])

        parts = [self.cursor.decoder.mark]
        for reading in self.readings:
            text = as_escapes(reading.source.text, reading.source.guessed)
            if reading is self.chosen:
                text = text[: self._span.start] + record + text[self._span.end :]
            parts.append(text)
        return self.cursor.decoder.encode("".join(parts))


def _refusal(message: str, name: str) -> Diagnostic:
    (located,) = Source("", name).locate([Diagnostic("unwritable", message, Span(0, 0))])
    return located
