"""`Reading`: what came of reading one record, in any format, and the ways to use one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Source,
    errors_in,
    strictly,
)
from ..extension.grammars import SHAKKI, Grammar
from ..game import Game

if TYPE_CHECKING:
    from ..repair.edits import Edit

E = TypeVar("E", bound=FormatError)


class Reading(NamedTuple):
    """The text of a record with what surrounds it, and what was found there.

    The sources of a SHAKKI file's readings join up to all of its text. So a reading may also have
    no game and no diagnostic, for text that was only skipped.
    """

    source: Source
    diagnostics: tuple[Diagnostic, ...] = ()
    game: Game | None = None
    grammar: Grammar = SHAKKI
    # The edits that repair a corrupt record, if it has only one plausible reading.
    edits: tuple[Edit, ...] = ()
    # If it has more, the edits of each candidate that the diagnostics list.
    candidates: tuple[tuple[Edit, ...], ...] = ()

    def strictly(self) -> Reading:
        """Return the reading for ``strict=True``: a warning is an error, and costs the game."""
        diagnostics = strictly(self.diagnostics)
        game = None if errors_in(diagnostics) else self.game
        return self._replace(diagnostics=diagnostics, game=game)


def game_or_raise(reading: Reading, strict: bool) -> Game:
    """Return the game, or raise `CorruptedChessFileError` with the errors."""
    if strict:
        reading = reading.strictly()
    if reading.game is None:
        raise CorruptedChessFileError(errors_in(reading.diagnostics))
    return reading.game


def games_of(
    readings: Iterator[Reading], error_type: type[E], on_error: Callable[[E], object] | None
) -> Iterator[Game]:
    """Yield each game. The error of a corrupt record is raised, or else given to `on_error`."""
    for outcome in _games_and_errors(readings, error_type):
        if isinstance(outcome, Game):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)


def _games_and_errors(readings: Iterator[Reading], error_type: type[E]) -> Iterator[Game | E]:
    # Text between two records has no game of its own, so the next game tells of it.
    gap_warnings: tuple[Diagnostic, ...] = ()
    try:
        for reading in readings:
            errors = errors_in(reading.diagnostics)
            if errors:
                error = error_type(errors)
                error.text = reading.source.text
                yield error
            elif reading.game and gap_warnings:
                yield replace(reading.game, warnings=(*gap_warnings, *reading.game.warnings))
                gap_warnings = ()
            elif reading.game:
                yield reading.game
            elif any(each.code == "trailing-data" for each in reading.diagnostics):
                gap_warnings = gap_warnings or reading.diagnostics
    except error_type as stream_error:
        yield stream_error
