"""Extra checker rules that the commands add, and that the library's functions do not use.

Each rule reports a record that is valid but probably has a mistake.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..combinators import alt, digits
from ..combinators.results import parse_all
from ..diagnostics import CorruptedChessFileError, Diagnostic, Span, quoted, select_errors
from ..extension import long_values
from ..extension.grammars import SHAKKI, Grammar, list_candidate_grammars
from ..frames import DATE_WIDTH, END, SIZE_WIDTH, find_end_of_chunks, size_text
from ..pieces import Kind
from ..plus_chunks import PLUS_TYPES, STATE, known_types
from ..reader import Reading
from ..syntax import UNKNOWN, ChessFile, Chunk, Dialect, Player, is_player

_TAG_OR_END = re.compile("|".join(map(re.escape, [*known_types(SHAKKI), END])))


def add_extra_rules(grammars: Sequence[Grammar], *, has_counts: bool) -> tuple[Grammar, ...]:
    """Return the grammars with this module's rules added.

    `has_counts` says whether the file's format has sizes and name lengths. Only then can those be
    stale, so only then are they checked.
    """
    extended = []
    for grammar in grammars:
        checks_names = has_counts and grammar.spelling.is_plain
        with_names = grammar.with_rule(check_name_lengths) if checks_names else grammar
        with_sizes = with_names.with_rule(check_comment_sizes) if has_counts else with_names
        extended.append(with_sizes.with_rule(check_plus_chunks))
    return tuple(extended)


def check_plus_chunks(file: ChessFile) -> Iterator[Diagnostic]:
    """Yield a warning for each built-in ``+`` chunk that does not parse."""
    unread = [each for each in file.chunks if each.tag in PLUS_TYPES and each.value is UNKNOWN]
    # Most values are a single chunk that parses. Then there is no need to join long values.
    if all(_parses_alone(chunk) for chunk in unread):
        return
    for tag in dict.fromkeys(chunk.tag for chunk in unread):
        chunk_type = PLUS_TYPES[tag]
        for place in chunk_type.runs(file.chunks):
            value = chunk_type.read_run(file.chunks[place])
            if isinstance(value, Diagnostic):
                example = "; valid data looks like b KQkq - 3 40" if chunk_type is STATE else ""
                help = f"correct this {tag} chunk or remove it{example}"
                yield replace(value, severity="warning", help=help)


def promote_chunk_warning(reading: Reading, error: CorruptedChessFileError) -> list[Diagnostic]:
    """Return a reading's diagnostics after a command needed a ``+`` chunk that does not parse.

    A game does not know its file, so `error` has only a position within the record. The warning
    from `check_plus_chunks` has the position in the file, so we turn that warning into the error.
    """
    messages = [each.message for each in error.diagnostics]
    diagnostics = [
        replace(each, severity="error") if each.message in messages else each
        for each in reading.diagnostics
    ]
    if not select_errors(diagnostics):
        # There is no such warning if the record had too many diagnostics, or if a user's grammar
        # defines the tag.
        diagnostics += error.diagnostics
    return diagnostics


def _parses_alone(chunk: Chunk[object]) -> bool:
    is_full = long_values.is_continued_by(chunk, chunk.tag)
    return not is_full and parse_all(PLUS_TYPES[chunk.tag].parser, chunk.data).status


def check_comment_sizes(file: ChessFile) -> Iterator[Diagnostic]:
    """Yield a note for each comment whose size is probably stale, although the record loads.

    A comment that was shortened can have a size that covers exactly the chunks after it.
    """
    for chunk in file.chunks:
        start = _find_hidden_text(chunk.data, file.dialect) if chunk.tag == "CMT" else None
        if start is not None:
            message = (
                f"this comment ends in {quoted(chunk.data[start:])}, which may not belong to it"
            )
            shorter = quoted(chunk.data[:start])
            help = f"if the comment is {shorter}, change its size to {size_text(start)}"
            size = Span(-SIZE_WIDTH, 0).shifted(chunk.data_span.start)
            yield Diagnostic("doubtful-size", message, size, "note", help)


def _find_hidden_text(data: str, dialect: Dialect) -> int | None:
    """Return the offset of text in a comment's data that is probably not part of the comment.

    That text is a series of chunks that either reaches the end of the comment, or reaches an end
    marker that is followed by another record.
    """
    for found in _TAG_OR_END.finditer(data):
        stop = find_end_of_chunks(data, found.start())
        # A chunk that a comment only quotes has a space before it.
        is_quoted = data.endswith(" ", 0, found.start())
        if (stop == len(data) and not is_quoted) or _joins_two_records(data[stop:], dialect):
            return found.start()
    return None


def _joins_two_records(text: str, dialect: Dialect) -> bool:
    """Return whether `text` starts with the end of one record and the start of another."""
    if not text.startswith(END):
        return False
    following = text.removeprefix(END).lstrip()
    # The next record may be damaged, so we require only a magic word and enough digits for a date.
    magics = [grammar.syntax.magic for grammar in list_candidate_grammars(Grammar.of(dialect))]
    next_record = alt(*magics) >> digits(DATE_WIDTH)
    return next_record(following, 0).status


def check_name_lengths(file: ChessFile) -> Iterator[Diagnostic]:
    """Yield a note for each name whose length is probably stale, although the record loads.

    For example, ``PLR09M5EeroKa4`` is valid, but it means "EeroK" with a pawn on a4.
    """
    for chunk in filter(is_player, file.chunks):
        name = chunk.value.name
        # Only a name with a capital after its first letter can end in a piece, and few names do.
        if name[1:].islower():
            continue
        ending = _find_swallowed_pieces(chunk.value, file.dialect)
        oddity = _describe_oddity(chunk.value, ending, file.dialect)
        if oddity:
            shorter = name.removesuffix(ending)
            message = f"the name is read as {quoted(name)}, which leaves {oddity}"
            help = f"if the name is {quoted(shorter)}, change its length to {len(shorter)}"
            # The name's length lies between the color and the name.
            start = len(file.dialect.colors[chunk.value.color])
            length = Span(start, chunk.data.index(name, start + 1)).shifted(chunk.data_span.start)
            yield Diagnostic("doubtful-name", message, length, "note", help)


def _find_swallowed_pieces(player: Player, dialect: Dialect) -> str:
    """Return the end of the name that could be pieces, or "". It starts with a piece letter."""
    letters = tuple(filter(None, dialect.letters.values()))  # A pawn's letter is empty.
    starts_with_a_pawn = [piece.kind for _, piece in player.placements[:1]] == [Kind.PAWN]
    for start in range(1, len(player.name)):
        ending = player.name[start:]
        if ending.startswith(letters):
            _, leftover = Grammar.of(dialect).syntax.piece.many().parse_partial(ending)
            # A letter that is left over may belong to the square that was read as a pawn.
            if not leftover or (starts_with_a_pawn and leftover in letters):
                return ending
    return ""


def _describe_oddity(player: Player, ending: str, dialect: Dialect) -> str | None:
    """Describe what is odd about the pieces, if moving `ending` to them would fix it."""
    has_king = any(piece.kind is Kind.KING for _, piece in player.placements)
    if dialect.letters[Kind.KING] in ending and not has_king:
        return f"{player.color.value} with no king"
    if ending[-1:].isupper():
        square, _ = player.placements[0]
        return f"a pawn on {square}" if square.endswith(("1", "8")) else None
    return None
