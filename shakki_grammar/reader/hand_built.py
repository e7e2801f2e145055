"""Checks a tree that may have been built by hand, and so may not say what its own text would."""

from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, quoted
from ..extension.chunk_types import require_tag
from ..extension.grammars import Grammar
from ..extension.players import as_plain
from ..syntax import ChessFile, Chunk, Player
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
    for ours, theirs in zip(written.chunks, read_back.chunks, strict=True):
        if not _agree(ours, theirs):
            message = f"the data of this {quoted(ours.tag)} chunk does not read back as its value"
            raise _refusal(message, written, ours.span)

    has_true_spans = tree.source[tree.span.start : tree.span.end] == written.source
    return tree if has_true_spans else written


def _agree(ours: Chunk[object], theirs: Chunk[object]) -> bool:
    if isinstance(ours.value, Diagnostic):
        # The checker will report it.
        return True
    if isinstance(theirs.value, Diagnostic):
        return False
    kind = type(theirs.value)
    if isinstance(theirs.value, Player) and type(ours.value) is not kind:
        return isinstance(ours.value, Player) and as_plain(ours.value) == as_plain(theirs.value)
    can_be_compared = type(ours.value) is kind and kind.__eq__ is not object.__eq__
    return not can_be_compared or ours.value == theirs.value


def _refusal(message: str, tree: ChessFile, span: Span) -> CorruptedChessFileError:
    fault = Diagnostic("unwritable", message, span)
    return CorruptedChessFileError(Source(tree.source).locate([fault]))
