"""Takes the text of one record through the grammar and the checker, and repair if need be."""

from .. import checker
from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, Source, errors_in
from ..extension import Grammar
from ..game import game_of
from ..messages import TRUNCATED
from ..syntax import ChessFile
from . import headers, partial, repair
from .reading import Reading


def read_record(source: Source, grammar: Grammar) -> Reading:
    """Read the record that the source starts with. Bad input never raises."""
    text = source.text
    start = headers.record_start(text)
    result = grammar.record(text, start)
    if result.status:
        return judge(result.value, source, grammar, source.decoding_warnings())

    next_record = headers.next_header_line(text, start, grammar)
    if next_record:
        # The next record is no part of this one's fault, so we read this one again without it.
        alone = source._replace(text=text[:next_record])
        return read_record(alone, grammar)._replace(source=source)

    refusal = diagnostic_of(result, text, TRUNCATED.code)
    faults = [*partial.all_faults(text, start, grammar, refusal), *source.decoding_warnings()]
    found = repair.search(text, start, grammar)
    if found is None:
        return Reading(source, source.locate(faults), grammar=grammar)
    # Repair has found the cause, and the other errors are only its echoes.
    warnings = [fault for fault in faults if fault.severity == "warning"]
    diagnostics = source.locate([found.diagnostic, *warnings])
    return Reading(source, diagnostics, grammar=grammar, edits=found.edits)


def judge(
    tree: ChessFile, source: Source, grammar: Grammar, warnings: tuple[Diagnostic, ...]
) -> Reading:
    """Apply the grammar's rules to a tree. `warnings` are those from decoding its source."""
    found = checker.apply(grammar.rules, tree)
    if not found and not warnings:
        return Reading(source, (), game_of(tree, ()), grammar)
    diagnostics = source.locate([*found, *warnings])
    game = None if errors_in(found) else game_of(tree, diagnostics)
    return Reading(source, diagnostics, game, grammar)
