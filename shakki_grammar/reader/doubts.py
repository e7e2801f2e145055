"""Rules that only the commands add. Each points out a legal record that is probably a mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .. import long_values
from ..chunk_types import read_run
from ..diagnostics import Diagnostic, Span, quoted
from ..extension import Grammar, spelling_of
from ..pieces import Kind
from ..plus_chunks import PLUS_TYPES, STATE
from ..syntax import UNKNOWN, ChessFile, is_player


def watchful(grammars: Sequence[Grammar], *, has_counts: bool) -> tuple[Grammar, ...]:
    """Add these rules to each grammar. A name length can be stale only if the file `has_counts`."""
    watching = []
    for grammar in grammars:
        has_our_names = has_counts and spelling_of(grammar).is_plain
        with_names = grammar.with_rule(name_hides_no_king) if has_our_names else grammar
        watching.append(with_names.with_rule(plus_chunks_parse))
    return tuple(watching)


def plus_chunks_parse(file: ChessFile) -> Iterator[Diagnostic]:
    """Warn of each of our own chunks that does not parse."""
    unread = [each.tag for each in file.chunks if each.tag in PLUS_TYPES and each.value is UNKNOWN]
    for tag in dict.fromkeys(unread):
        chunk_type = PLUS_TYPES[tag]
        for place in long_values.runs(file.chunks, tag, long=chunk_type.long):
            value = read_run(chunk_type, file.chunks[place])
            if isinstance(value, Diagnostic):
                example = "; one is like b KQkq - 3 40" if chunk_type is STATE else ""
                help = f"a {tag} chunk that does not parse is not used{example}"
                yield replace(value, severity="warning", help=help)


def name_hides_no_king(file: ChessFile) -> Iterator[Diagnostic]:
    """Note a name that has probably taken the letter of its side's king, as in M5EeroKa4."""
    letter = file.dialect.letters[Kind.KING]
    for chunk in filter(is_player, file.chunks):
        name = chunk.value.name
        if name == letter or not name.endswith(letter):
            continue
        kinds = [piece.kind for _, piece in chunk.value.placements]
        if kinds[:1] != [Kind.PAWN] or Kind.KING in kinds:
            continue
        square, _ = chunk.value.placements[0]
        shorter = name.removesuffix(letter)
        message = f"the name is read as {quoted(name)}, with a pawn on {square} and no king"
        help = f"for {quoted(shorter)} with a king there, change the name length to {len(shorter)}"
        # The name length comes right after the one letter of the color.
        digit = Span(1, 2).shifted(chunk.data_span.start)
        yield Diagnostic("doubtful-name", message, digit, "note", help)
