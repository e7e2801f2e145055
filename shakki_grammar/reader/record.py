"""Takes the text of one record through the grammar and the checker.

`corrupt` is imported only when a record is, because it is slow to import.
"""

from ..combinators.failures import diagnostic_of
from ..diagnostics import Diagnostic, Source, errors_in
from ..diagnostics.model import capped
from ..extension.grammars import Grammar, faults_of
from ..game import game_of
from ..messages.table import TRUNCATED
from ..origin import Origin
from ..syntax import ChessFile
from . import headers
from .flood import parse_record
from .reading import Reading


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

    from .corrupt import refused_by_the_grammar

    refusal = diagnostic_of(result, text, TRUNCATED.code)
    return refused_by_the_grammar(source, start, grammar, refusal)


def read_tree(tree: ChessFile, source: Source, grammar: Grammar) -> Reading:
    """Apply the rules to the tree that was just parsed from `source`."""
    faults = faults_of(tree, grammar)
    if not faults:
        return Reading(source, (), game_of(tree, (), Origin(grammar)), grammar)
    if not errors_in(faults):
        return judged(tree, source, grammar, faults)

    from .corrupt import refused_by_the_rules

    return refused_by_the_rules(tree, source, grammar, faults)


def judged(tree: ChessFile, source: Source, grammar: Grammar, faults: list[Diagnostic]) -> Reading:
    """Give the reading of a tree that has these faults. It has a game if none is an error."""
    diagnostics = source.locate(capped(faults))
    game = None if errors_in(faults) else game_of(tree, diagnostics, Origin(grammar))
    return Reading(source, diagnostics, game, grammar)
