"""Takes the text of one record through the grammar and the checker, and repair if need be."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, Source, errors_in
from ..diagnostics.model import capped
from ..extension import Grammar, faults_of
from ..game import game_of
from ..messages import TRUNCATED
from ..origin import Origin
from ..syntax import ChessFile
from . import headers, partial
from .flood import parse_record
from .overflow import first_overflow
from .reading import Reading

if TYPE_CHECKING:
    from .repair import Repair


def read_record(source: Source, grammar: Grammar) -> Reading:
    """Read the record that the source starts with. Bad input never raises."""
    text = source.text
    start = headers.record_start(text)
    result = parse_record(text, start, grammar)
    if result.status:
        return read_tree(result.value, source, grammar)

    next_record = headers.next_record(text, start, [grammar])
    if next_record:
        # The next record is no part of this one's fault, so we read this one again without it.
        alone = source._replace(text=text[:next_record])
        return read_record(alone, grammar)._replace(source=source)

    undecodable = source.undecodable(len(text))
    if undecodable:
        # We do not know what the text is, so there is nothing more to say about it.
        return Reading(source, source.locate(undecodable), grammar=grammar)
    overflow = first_overflow(text, start, grammar)
    refusal = overflow or diagnostic_of(result, text, TRUNCATED.code)
    faults = partial.all_faults(text, start, grammar, refusal)
    return _corrupt(source, grammar, faults, _search(text, start, grammar))


def read_tree(tree: ChessFile, source: Source, grammar: Grammar) -> Reading:
    """Apply the rules to the tree that was just parsed from `source`."""
    faults = faults_of(tree, grammar)
    if not faults and not source.guessed:
        return Reading(source, (), game_of(tree, (), Origin(grammar)), grammar)
    undecodable = source.undecodable(tree.span.end)
    if undecodable:
        return Reading(source, source.locate(undecodable), grammar=grammar)
    if not errors_in(faults):
        return judged(tree, source, grammar, [*faults, *source.decoding_warnings()])

    # Sizes can lead to END00 by chance, and a name length can be stale on its own.
    record = tree.source[: tree.span.end]
    found = _search(record, tree.span.start, grammar)
    is_last = not any(fault.code == "trailing-data" for fault in faults)
    return _corrupt(source, grammar, faults, found if found and found.edits and is_last else None)


def judged(tree: ChessFile, source: Source, grammar: Grammar, faults: list[Diagnostic]) -> Reading:
    """Give the reading of a tree that has these faults. It has a game if none is an error."""
    diagnostics = source.locate(capped(faults))
    game = None if errors_in(faults) else game_of(tree, diagnostics, Origin(grammar))
    return Reading(source, diagnostics, game, grammar)


def _search(text: str, start: int, grammar: Grammar) -> Repair | None:
    # The import is here because it is slow, and no sound record needs it.
    from .repair import search

    return search(text, start, grammar)


def _corrupt(
    source: Source, grammar: Grammar, faults: list[Diagnostic], found: Repair | None
) -> Reading:
    if found and found.faults:
        # Repair has found the causes, and the other errors are only their echoes.
        warnings = [fault for fault in faults if fault.severity == "warning"]
        faults = found.faults + warnings
    diagnostics = source.locate(capped([*faults, *source.decoding_warnings()]))
    return Reading(source, diagnostics, grammar=grammar, edits=found.edits if found else ())
