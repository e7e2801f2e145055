"""Checks a tree that may have been built by hand, and so may not say what its own text would."""

from dataclasses import replace

from ..combinators.comparing import agree
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, UnwritableError, quoted
from ..extension.chunk_types import require_tag
from ..extension.grammars import Grammar
from ..extension.players import as_plain
from ..syntax import UNKNOWN, ChessFile, Chunk, Player
from ..writer import assemble, require_fit


def as_written(tree: ChessFile, grammar: Grammar) -> ChessFile:
    """Give the tree with true spans, or raise if it could not be written and read back."""
    try:
        for chunk in tree.chunks:
            require_tag(chunk.tag)
            require_fit(chunk.tag, chunk.data)
        written = assemble(tree.dialect, tree.version, tree.date, tree.chunks)
    except ValueError as error:
        raise _refusal(str(error), tree, tree.span) from None

    read_back = grammar.record.parse(written.source)
    values = []
    for ours, theirs in zip(written.chunks, read_back.chunks, strict=True):
        try:
            is_the_same = _reads_back(ours, theirs)
        except UnwritableError as error:
            raise _refusal(str(error), written, ours.span) from None
        if not is_the_same:
            message = f"the data of this {quoted(ours.tag)} chunk does not read back as its value"
            raise _refusal(message, written, ours.span)
        # The tree may have been parsed without this grammar, whose rules need its own values.
        values.append(theirs.value if ours.value is UNKNOWN else ours.value)

    has_true_spans = tree.source[tree.span.start : tree.span.end] == written.source
    placed = tree if has_true_spans else written
    pairs = zip(placed.chunks, values, strict=True)
    return replace(placed, chunks=tuple(replace(chunk, value=value) for chunk, value in pairs))


def _reads_back(ours: Chunk[object], theirs: Chunk[object]) -> bool:
    if isinstance(ours.value, Diagnostic):
        # The checker will report it.
        return True
    if isinstance(theirs.value, Diagnostic):
        return False
    kind = type(theirs.value)
    if isinstance(theirs.value, Player) and type(ours.value) is not kind:
        return isinstance(ours.value, Player) and as_plain(ours.value) == as_plain(theirs.value)
    # Two chunk types may read one tag as different classes, and then only the data is written.
    return type(ours.value) is not kind or agree(theirs.value, ours.value)


def _refusal(message: str, tree: ChessFile, span: Span) -> CorruptedChessFileError:
    fault = Diagnostic("unwritable", message, span)
    return CorruptedChessFileError(Source(tree.source).locate([fault]))
