"""One record's text through the grammar, the checker and the repair search."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from . import checker, framing, outline, repair
from .combinators.failures import explain_failure
from .diagnostics import CorruptedChessFileError, Diagnostic, Source
from .game import Game, game_of
from .grammars import SHAKKI, Grammar
from .syntax import ChessFile


class Record(NamedTuple):
    """A record with what surrounds it. A file's records join up to all of its text."""

    source: Source
    grammar: Grammar
    diagnostics: tuple[Diagnostic, ...] = ()
    game: Game | None = None
    edits: tuple[repair.Edit, ...] = ()  # the one way to mend it


def examine(source: Source, grammar: Grammar) -> Record:
    text = source.text
    start = framing.record_start(text)
    result = grammar.record(text, start)
    if result.status:
        return judge(result.value, source, grammar, source.warnings())
    if cut := framing.next_header_line(text, start, grammar.dialect.magic):
        # The next record is no part of this one's fault.
        return examine(source._replace(text=text[:cut]), grammar)._replace(source=source)
    faults = [*outline.faults(text, start, grammar, explain_failure(result, text, "truncated")), *source.warnings()]
    if found := repair.search(text, start, grammar):  # then the other errors are only its echoes
        faults = [found.diagnostic, *(fault for fault in faults if fault.severity == "warning")]
    return Record(source, grammar, source.locate(faults), edits=found.edits if found else ())


def judge(tree: ChessFile, source: Source, grammar: Grammar, warnings: tuple[Diagnostic, ...]) -> Record:
    found = checker.apply(grammar.rules, tree)
    diagnostics = source.locate([*found, *warnings]) if found or warnings else ()
    return Record(source, grammar, diagnostics, None if found and errors(found) else game_of(tree, diagnostics))


def errors(diagnostics: Iterable[Diagnostic], strict: bool = False) -> list[Diagnostic]:
    return [found for found in (promoted(diagnostics) if strict else diagnostics) if found.severity == "error"]


def promoted(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """The diagnostics as ``strict=True`` has them."""
    return tuple(replace(found, severity="error") if found.severity == "warning" else found for found in diagnostics)


def game_or_raise(record: Record, strict: bool) -> Game:
    if record.game and not (strict and errors(record.diagnostics, strict)):
        return record.game
    raise CorruptedChessFileError(errors(record.diagnostics, strict))


def check(tree: ChessFile, *, strict: bool = False, grammar: Grammar = SHAKKI) -> Game:
    """The game of a tree that keeps the rules. Otherwise `CorruptedChessFileError`, with every fault."""
    return game_or_raise(judge(tree, Source(tree.source), grammar, tree.warnings), strict)
