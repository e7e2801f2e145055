"""Runs the grammar and the checker on one record, and returns the result as a `Reading`.

The readers of the other formats also return a `Reading`. `split` splits a collection into records.
`corrupt` explains why a record was rejected. It is imported only when that happens, because it and
`repair` are slow to import.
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
    limit_diagnostics,
    select_errors,
    with_warnings_as_errors,
)
from ..extension.grammars import SHAKKI, Grammar
from ..game import Game, game_from_tree
from ..grammar import AFTER_RECORD, BEFORE_RECORD
from ..syntax import ChessFile
from .headers import GAP, find_record_start

if TYPE_CHECKING:
    from ..repair.edits import Edit
    from .corrupt import Explanation

E = TypeVar("E", bound=FormatError)


class Reading(NamedTuple):
    """The result of reading one record: its text, its diagnostics, and its game if it is valid.

    `source` includes the white space around the record. Joined together, the sources of a SHAKKI
    file's readings are the whole text of the file. So there are also readings for text that was
    only skipped, which may have neither a game nor a diagnostic.
    """

    source: Source
    diagnostics: tuple[Diagnostic, ...] = ()
    game: Game | None = None
    grammar: Grammar = SHAKKI
    # The edits that repair a corrupt record, if the repair is unambiguous.
    edits: tuple[Edit, ...] = ()
    # If the repair is ambiguous, the edits of each candidate that the diagnostics list.
    candidates: tuple[tuple[Edit, ...], ...] = ()

    def with_warnings_as_errors(self) -> Reading:
        """Return the reading for ``strict=True``: a warning is an error, so there is no game."""
        diagnostics = with_warnings_as_errors(self.diagnostics)
        game = None if select_errors(diagnostics) else self.game
        return self._replace(diagnostics=diagnostics, game=game)


def game_or_raise(reading: Reading, strict: bool) -> Game:
    """Return the game, or raise `CorruptedChessFileError` with the errors."""
    if strict:
        reading = reading.with_warnings_as_errors()
    if reading.game is None:
        raise CorruptedChessFileError(select_errors(reading.diagnostics))
    return reading.game


def extract_games(
    readings: Iterator[Reading], error_type: type[E], on_error: Callable[[E], object] | None
) -> Iterator[Game]:
    """Yield each game. Pass a corrupt record's error to `on_error`, or raise it if that is None."""
    for outcome in _games_and_errors(readings, error_type):
        if isinstance(outcome, Game):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)


def _games_and_errors(readings: Iterator[Reading], error_type: type[E]) -> Iterator[Game | E]:
    # Text between two records has no game, so its warnings are added to the next game.
    gap_warnings: tuple[Diagnostic, ...] = ()
    try:
        for reading in readings:
            errors = select_errors(reading.diagnostics)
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
    """Read a source that has one record. Bad input results in diagnostics, never an exception."""
    start = find_record_start(source.text)
    result = grammar.parse_record(source.text, start)
    if result.status:
        return read_tree(result.value, source, grammar)

    from .corrupt import explain_syntax_error

    return _corrupt_reading(source, grammar, explain_syntax_error(result, source, start, grammar))


def read_tree(tree: ChessFile, source: Source, grammar: Grammar) -> Reading:
    """Run the checker on a tree that was just parsed from `source`."""
    diagnostics = grammar.apply_rules(tree)
    if not diagnostics:
        return Reading(source, (), game_from_tree(tree, (), grammar), grammar)
    if not select_errors(diagnostics):
        return make_reading(tree, source, grammar, diagnostics)

    from .corrupt import explain_rule_errors

    return _corrupt_reading(
        source, grammar, explain_rule_errors(tree, source, grammar, diagnostics)
    )


def _corrupt_reading(source: Source, grammar: Grammar, explanation: Explanation) -> Reading:
    diagnostics, repair = explanation
    located = source.locate(limit_diagnostics(diagnostics))
    return Reading(source, located, None, grammar, repair.edits, repair.candidates)


def make_reading(
    tree: ChessFile, source: Source, grammar: Grammar, diagnostics: list[Diagnostic]
) -> Reading:
    """Build the reading of a tree. It has a game only if none of the diagnostics is an error."""
    located = source.locate(limit_diagnostics(diagnostics))
    game = None if select_errors(diagnostics) else game_from_tree(tree, located, grammar)
    return Reading(source, located, game, grammar)


def apply_repair(reading: Reading) -> Reading:
    """Apply a reading's edits, and return the new reading with a ``mended`` note for each edit.

    `fix`, ``shakki fix`` and ``shakki edit`` all repair a file by calling this on each reading.
    """
    if not reading.edits:
        return reading

    from ..repair.edits import apply_edits

    notes = [Diagnostic("mended", edit.description, edit.span, "note") for edit in reading.edits]
    source = reading.source._replace(text=apply_edits(reading.source.text, reading.edits))
    repaired = read_record(source._replace(text=source.text.rstrip(GAP)), reading.grammar)
    diagnostics = reading.source.locate(notes) + repaired.diagnostics
    return Reading(source, diagnostics, repaired.game, reading.grammar)


def parse_single_record(text: str, grammar: Grammar) -> ChessFile | None:
    """Return the tree of a text that is only one record and white space, or else `None`."""
    start = len(text) - len(text.lstrip(BEFORE_RECORD))
    result = grammar.parse_record(text, start)
    is_only_record = result.status and not text[result.index :].strip(AFTER_RECORD)
    return result.value if is_only_record else None
