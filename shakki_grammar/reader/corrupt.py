"""Explains a record that the grammar or the rules have refused, and asks repair to mend it."""

from ..diagnostics import Diagnostic, Source
from ..diagnostics.model import capped
from ..extension import Grammar
from ..frames import END
from ..repair.overflow import first_overflow
from ..repair.search import Repair, search
from ..syntax import ChessFile
from . import partial
from .reading import Reading


def refused_by_the_grammar(
    source: Source, start: int, grammar: Grammar, refusal: Diagnostic
) -> Reading:
    """Give the reading of the record at `start`, which does not parse."""
    text = source.text
    # What follows the last END00 is no part of the record, and may have another encoding.
    end = text.rfind(END) if END in text else len(text)
    bad_byte = source.bad_byte(end) or source.undecodable(len(text))
    if bad_byte:
        # We do not know what the text is, so there is nothing more to say about it.
        return Reading(source, bad_byte, grammar=grammar)
    cause = first_overflow(text, start, grammar) or refusal
    faults = partial.all_faults(text, start, grammar, cause)
    return _reading(source, grammar, faults, search(text, start, grammar))


def refused_by_the_rules(
    tree: ChessFile, source: Source, grammar: Grammar, faults: list[Diagnostic]
) -> Reading:
    """Give the reading of a tree in which the rules have found an error."""
    bad_byte = source.bad_byte(tree.span.end)
    if bad_byte:
        return Reading(source, bad_byte, grammar=grammar)
    # Sizes can lead to END00 by chance, and a name length can be stale on its own.
    found = search(tree.source[: tree.span.end], tree.span.start, grammar)
    is_last = not any(fault.code == "trailing-data" for fault in faults)
    return _reading(source, grammar, faults, found if found and found.edits and is_last else None)


def _reading(
    source: Source, grammar: Grammar, faults: list[Diagnostic], found: Repair | None
) -> Reading:
    if found and found.faults:
        # Repair has found the causes, and the other errors are only their echoes.
        warnings = [fault for fault in faults if fault.severity == "warning"]
        faults = found.faults + warnings
    diagnostics = source.locate(capped([*faults, *source.decoding_warnings()]))
    return Reading(source, diagnostics, grammar=grammar, edits=found.edits if found else ())
