"""The experiments that name a mistake in the first exercise."""

from ...frames import SIZE_WIDTH, TAG_WIDTH, write_chunk
from ...pieces import Color, Kind
from ..hints import Evidence, about_the_dialect, has_colors_swapped
from ..results import pieces_in
from .records import around, chunks, joined, record, with_chunk, with_data

_ONE_DIGIT = "Only {} of a chunk's size is used. A size has two, so PLR17 has 17 characters."


def hint(evidence: Evidence) -> str | None:
    """Give a sentence about the cause of a wrong answer, or `None` if we cannot tell."""
    rule = evidence.rule
    if has_colors_swapped(evidence):
        colors = evidence.shape.grammar.dialect.colors
        is_finnish = colors[Color.BLACK] == "M"
        black, white = (" (musta)", " (valkoinen)") if is_finnish else ("", "")
        return f"{colors[Color.BLACK]}{black} is black, and {colors[Color.WHITE]}{white} is white."
    if evidence.is_hopeless:
        return _about_the_start_of_a_size(evidence) or about_the_dialect(evidence, record)
    if rule == "sizes" and _loads_with_sizes_as(evidence, "9{last}"):
        return _ONE_DIGIT.format("the last digit")
    if rule == "comments" and _takes_only_empty_comments(evidence):
        return "After a chunk's head is read, as many characters as its size must be read too."
    if rule == "pieces" and _takes_three_for_a_pawn(evidence):
        return "A pawn has no letter, so it takes two characters and not three."
    return None


def _about_the_start_of_a_size(evidence: Evidence) -> str | None:
    if _loads_with_sizes_as(evidence, "{last}0"):
        return _ONE_DIGIT.format("the first digit")
    if _loads_with_sizes_as(evidence, "{last}"):
        return _ONE_DIGIT.format("one digit")
    return None


def _loads_with_sizes_as(evidence: Evidence, pattern: str) -> bool:
    """Try a small record whose sizes are all wrong, unless one takes only one digit of them."""
    changed = []
    # A reader that pays no heed to the size of a player must still use that of a comment.
    for chunk in chunks(evidence.shape._replace(has_comment=True)):
        data_start = TAG_WIDTH + SIZE_WIDTH
        size = pattern.format(last=chunk[data_start - 1])
        changed.append(chunk[:TAG_WIDTH] + size + chunk[data_start:])
    return evidence.gives_both_players(joined(evidence.shape.grammar, changed))


def _takes_only_empty_comments(evidence: Evidence) -> bool:
    def loads_with(comment: str) -> bool:
        return evidence.gives_both_players(with_chunk(evidence.shape, write_chunk("CMT", comment)))

    return loads_with("") and not loads_with("x") and not loads_with("hi")


def _takes_three_for_a_pawn(evidence: Evidence) -> bool:
    """See whether a pawn is read right once it has a letter before it, or one more after it."""
    shape = evidence.shape
    shown = pieces_in(evidence.case.expected) or {}
    if not any(piece.kind is Kind.PAWN for piece in shown.values()):
        return False

    def has_a_pawn_and_a_queen(text: str) -> bool:
        found = pieces_in(evidence.ask(text).position) or {}
        kinds = {square: piece.kind for square, piece in found.items()}
        return (kinds.get("b3"), kinds.get("c5")) == (Kind.PAWN, Kind.QUEEN)

    # The last piece is the one that gets a character before it.
    for pieces, character in ("Dc5b3", "P"), ("b3Dc5", "x"):
        before, last, after = around(shape, "piece", pieces=pieces)
        padded = with_data(shape, before + character + last + after)
        if has_a_pawn_and_a_queen(padded):
            return not has_a_pawn_and_a_queen(record(shape, black=pieces))
    return False
