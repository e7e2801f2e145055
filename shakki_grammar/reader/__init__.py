"""Takes one record through the grammar and the checker. What comes of that is a `Reading`.

The other formats give readings too. `split` cuts a collection into records. `corrupt` explains a
record that is refused, and is imported only then, because it and `repair` are slow to import.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    FormatError,
    Source,
    capped,
    errors_in,
    strictly,
)
from ..extension.grammars import SHAKKI, Grammar
from ..game import Game, game_of
from ..grammar import AFTER_RECORD, BEFORE_RECORD
from ..syntax import ChessFile
from .headers import GAP, record_start

if TYPE_CHECKING:
    from ..repair.edits import Edit
    from .corrupt import Explanation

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


def read_record(source: Source, grammar: Grammar) -> Reading:
    """Read a source that has one record. Bad input never raises."""
    start = record_start(source.text)
    result = grammar.parse_record(source.text, start)
    if result.status:
        return read_tree(result.value, source, grammar)

    from .corrupt import explain_syntax_error

    return _corrupt_reading(source, grammar, explain_syntax_error(result, source, start, grammar))


def read_tree(tree: ChessFile, source: Source, grammar: Grammar) -> Reading:
    """Apply the rules to the tree that was just parsed from `source`."""
    diagnostics = grammar.apply_rules(tree)
    if not diagnostics:
        return Reading(source, (), game_of(tree, (), grammar), grammar)
    if not errors_in(diagnostics):
        return make_reading(tree, source, grammar, diagnostics)

    from .corrupt import explain_rule_errors

    return _corrupt_reading(
        source, grammar, explain_rule_errors(tree, source, grammar, diagnostics)
    )


def _corrupt_reading(source: Source, grammar: Grammar, explanation: Explanation) -> Reading:
    diagnostics, repair = explanation
    located = source.locate(capped(diagnostics))
    return Reading(source, located, None, grammar, repair.edits, repair.candidates)


def make_reading(
    tree: ChessFile, source: Source, grammar: Grammar, diagnostics: list[Diagnostic]
) -> Reading:
    """Return the reading of a tree with these diagnostics. It has a game if none is an error."""
    located = source.locate(capped(diagnostics))
    game = None if errors_in(diagnostics) else game_of(tree, located, grammar)
    return Reading(source, located, game, grammar)


def apply_repair(reading: Reading) -> Reading:
    """Return the reading of a record after its edits, with a ``mended`` note for each.

    `fix`, ``shakki fix`` and ``shakki edit`` all repair a file by applying this to its readings.
    """
    if not reading.edits:
        return reading

    from ..repair.edits import edited

    notes = [Diagnostic("mended", edit.description, edit.span, "note") for edit in reading.edits]
    source = reading.source._replace(text=edited(reading.source.text, reading.edits))
    repaired = read_record(source._replace(text=source.text.rstrip(GAP)), reading.grammar)
    diagnostics = reading.source.locate(notes) + repaired.diagnostics
    return Reading(source, diagnostics, repaired.game, reading.grammar)


def parse_alone(text: str, grammar: Grammar) -> ChessFile | None:
    """Return the tree of a text that is one record and white space, with nothing to split off."""
    start = len(text) - len(text.lstrip(BEFORE_RECORD))
    result = grammar.parse_record(text, start)
    is_alone = result.status and not text[result.index :].strip(AFTER_RECORD)
    return result.value if is_alone else None
