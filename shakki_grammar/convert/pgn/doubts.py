"""Where a PGN game could be read in two ways: which way we take, and the notes that say so."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

import chess

from ...diagnostics import Diagnostic, quoted
from . import missing, words
from .syntax import CODE, GameText, Token

_ENDS_IN_MOVES = rf"[0-9]\.++\s*+{words.MOVE}[!?]*+\s*+(?:{words.MOVE}[!?]*+\s*+)?\Z"


def with_a_doubtful_result(found: GameText, tags: Mapping[str, Token]) -> GameText:
    """Take a last word for the game's result, if it looks like a move but is none.

    A double forfeit is written 0-0, as castling is, and a forfeit may be --+, as a null move is.
    """
    if found.result:
        return found
    line = [each for each in found.tokens if each.kind in ("move", "number", "junk")]
    if not line or (len(line) > 1 and line[-2].kind == "number"):
        return found
    last = line[-1]
    is_as_in_the_tag = "Result" in tags and last.text == tags["Result"].text
    is_no_castling = re.fullmatch(words.ZERO_ZERO, last.text) and _needs_a_number(line[:-1])
    if not (is_as_in_the_tag or is_no_castling):
        return found
    return GameText(found.tags, [each for each in found.tokens if each is not last], last)


def _needs_a_number(line: list[Token]) -> bool:
    """Tell whether a move after these would be white's, and would have a number before it."""
    kinds = [each.kind for each in line]
    is_numbered = kinds[-2:] == ["number", "move"]
    is_after_blacks_number = is_numbered and words.is_blacks_number(line[-2].text)
    return not line or kinds[-3:] == ["number", "move", "move"] or is_after_blacks_number


def result(in_the_tag: str, last_word: Token) -> tuple[str, list[Diagnostic]]:
    """Choose between a game's two results. If they disagree, also give a note that says so."""
    tag = words.standard_result(in_the_tag)
    marker = words.standard_result(last_word.text.strip("()"))
    if tag == "*":
        return marker, []
    if marker in ("*", tag):
        return in_the_tag, []
    chosen = in_the_tag if tag in words.RESULTS else marker
    first = f"the Result tag says {quoted(in_the_tag)}"
    second = f"the moves end in {quoted(last_word.text)}"
    return chosen, [_note_at(last_word, f"{first}, but {second}; {quoted(chosen)} is kept")]


def doubts(found: GameText, tags: Mapping[str, Token], end: chess.Board) -> Iterator[Diagnostic]:
    """Yield a note for each place where a valid game may not say what its writer meant.

    `end` is the position after the last move.
    """
    if "FEN" in tags and found.moves:
        yield from _doubts_about_the_start(found, end.root())
    for token, following in pairwise(found.tokens):
        if token.text == "N" and re.match("[a-h][1-8]", following.text):
            yield _note_at(token, "this N is read as the sign of a new move, and not as a knight")
    yield from _doubts_about_the_end(found, tags, end)


def _doubts_about_the_end(
    found: GameText, tags: Mapping[str, Token], end: chess.Board
) -> Iterator[Diagnostic]:
    """Look for weaker signs of missing moves than those that `missing` refuses."""
    for comment in missing.last_comments(found):
        if comment.text.startswith("{") and "{" in comment.text[1:]:
            yield _note_at(comment, "a comment has a { in it; if its } is missing, moves are lost")
        elif comment.text.startswith(";") and re.search(_ENDS_IN_MOVES, comment.text):
            yield _note_at(comment, "the moves at the end of this comment are not played")
    if found.moves and found.moves[-1].text.endswith("#") and not end.is_checkmate():
        yield _note_at(found.moves[-1], "this move is no checkmate, so moves may be missing")
    if found.moves and found.tokens[-1].kind == "number":
        yield _note_at(found.tokens[-1], "this number has no move after it, so one may be missing")
    if missing.half_moves_short(found, tags):
        yield _note_at(tags["PlyCount"], "the game has fewer half-moves than its PlyCount tag says")


def _doubts_about_the_start(found: GameText, start: chess.Board) -> Iterator[Diagnostic]:
    """Compare the first move and its number with the position in the FEN tag."""
    first_move = found.moves[0]
    numbers = [each.text for each in missing.first_numbers(found)]
    if any(map(words.is_blacks_number, numbers)) and start.turn == chess.WHITE:
        yield _note_at(first_move, "this move is numbered as black's, but is played as white's")
    elif re.match(words.NULL_MOVE, first_move.text) and start.turn == chess.BLACK:
        yield _note_at(first_move, "this null move is played as black's, so white moves next")

    first_number = max(map(words.number_value, numbers), default=0)
    in_the_tag = start.fullmove_number
    # Many FENs have the move number 1 whatever the position.
    if first_number > in_the_tag > 1:
        remark = f"the FEN tag is at move {in_the_tag}, so moves may be missing before this one"
        yield _note_at(first_move, remark)


def cut_short(found: GameText) -> Diagnostic | None:
    """Return a note if the moves end with no result."""
    moves = found.moves
    if found.result or not moves:
        return None
    remark = "a PGN game has no result after its moves, so it may have been cut short"
    return _note_at(moves[-1], remark)


def _note_at(token: Token, remark: str) -> Diagnostic:
    return Diagnostic(CODE, remark, token.span, "note")
