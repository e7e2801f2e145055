"""Takes the text of one record through the grammar and the checker.

`corrupt` and `repair` are imported only when a record is corrupt, because they are slow to import.
"""

from __future__ import annotations

from ..combinators import Parser, Result
from ..diagnostics import Diagnostic, Source, errors_in
from ..diagnostics.model import MAX_FAULTS, capped
from ..extension.grammars import Grammar, chunk_parser, faults_of, record_parser
from ..game import game_of
from ..grammar import AFTER_RECORD, BEFORE_RECORD
from ..origin import Origin
from ..syntax import ChessFile, Chunk
from .headers import GAP, record_start
from .reading import Reading

# A text up to this long cannot have enough errors to be slow, so we need not count them.
_SHORT = 32_768


def read_record(source: Source, grammar: Grammar) -> Reading:
    """Read a source that has one record. Bad input never raises."""
    start = record_start(source.text)
    result = parse_record(source.text, start, grammar)
    if result.status:
        return read_tree(result.value, source, grammar)

    from .corrupt import explain_syntax_error

    return explain_syntax_error(result, source, start, grammar)


def read_tree(tree: ChessFile, source: Source, grammar: Grammar) -> Reading:
    """Apply the rules to the tree that was just parsed from `source`."""
    diagnostics = faults_of(tree, grammar)
    if not diagnostics:
        return Reading(source, (), game_of(tree, (), Origin(grammar)), grammar)
    if not errors_in(diagnostics):
        return make_reading(tree, source, grammar, diagnostics)

    from .corrupt import explain_rule_errors

    return explain_rule_errors(tree, source, grammar, diagnostics)


def make_reading(
    tree: ChessFile, source: Source, grammar: Grammar, diagnostics: list[Diagnostic]
) -> Reading:
    """Return the reading of a tree with these diagnostics. It has a game if none is an error."""
    located = source.locate(capped(diagnostics))
    game = None if errors_in(diagnostics) else game_of(tree, located, Origin(grammar))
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
    result = parse_record(text, start, grammar)
    is_alone = result.status and not text[result.index :].strip(AFTER_RECORD)
    return result.value if is_alone else None


def parse_record(text: str, start: int, grammar: Grammar) -> Result[ChessFile]:
    """Parse the record at `start`. In a long one, give up once there are too many errors."""
    if len(text) <= _SHORT:
        return grammar.record(text, start)
    return record_parser(grammar, chunk_with_error_limit(grammar))(text, start)


def chunk_with_error_limit(grammar: Grammar) -> Parser[Chunk[object]]:
    """Return a parser of chunks, for one use, that fails after more than `MAX_FAULTS` bad ones.

    Explaining each of 200,000 errors would take long, and help nobody.
    """
    chunk = chunk_parser(grammar)
    errors = 0

    def parse(text: str, index: int) -> Result[Chunk[object]]:
        nonlocal errors
        if errors > MAX_FAULTS:
            return Result.failure(index, "fewer errors")
        result = chunk(text, index)
        if result.status and isinstance(result.value.value, Diagnostic):
            errors += 1
        return result

    return Parser(parse)
