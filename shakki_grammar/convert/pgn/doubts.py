"""Where a PGN game could be read in two ways: which way we take, and the notes that say so."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from ...diagnostics import Diagnostic, quoted
from ...pieces import Color
from ..fen.grammar import read_line
from . import words
from .syntax import CODE, GameText, Token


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
    is_after_blacks_number = kinds[-2:] == ["number", "move"] and _is_blacks(line[-2])
    return not line or kinds[-3:] == ["number", "move", "move"] or is_after_blacks_number


def _is_blacks(number: Token) -> bool:
    return "…" in number.text or number.text.count(".") > 1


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


def late_start(found: GameText, tags: Mapping[str, Token]) -> Token | None:
    """Find a first move number which says that the start of the game is missing."""
    if "FEN" in tags:
        return None
    moves_before = 0
    for token in found.tokens:
        if token.kind == "move":
            moves_before += 1
        elif token.kind == "number":
            expected = moves_before // 2 + 1
            return token if _value_of(token) > expected else None
    return None


def _value_of(number: Token) -> int:
    """Give the value of a move number, or 0 if it is only dots."""
    return int(re.sub(r"\D", "", number.text) or 0)


def doubts(found: GameText, tags: Mapping[str, Token]) -> Iterator[Diagnostic]:
    """Yield a note for each place where a sound game may not say what its writer meant."""
    yield from _doubts_about_the_start(found, tags)
    moves_before = 0
    for at, token in enumerate(found.tokens):
        if token.kind == "move":
            moves_before += 1
        elif token.text == "1." and moves_before > 1:
            yield _note_at(token, "the move numbers start again, but are read as one game's")
        elif token.kind == "comment" and token.text.startswith("{") and "{" in token.text[1:]:
            yield _note_at(token, "a comment has a { in it; if its } is missing, moves are lost")
        elif token.text == "N" and _is_before_a_square(found.tokens, at):
            yield _note_at(token, "this N is read as the sign of a new move, and not as a knight")


def _is_before_a_square(tokens: list[Token], at: int) -> bool:
    is_last = at == len(tokens) - 1
    return not is_last and bool(re.match("[a-h][1-8]", tokens[at + 1].text))


def _doubts_about_the_start(found: GameText, tags: Mapping[str, Token]) -> Iterator[Diagnostic]:
    if number := late_start(found, tags):
        yield _note_at(number, "the moves do not start at 1, but are played from the start")
    if "FEN" not in tags or not found.moves:
        return
    first_move = found.moves[0]
    opening = takewhile(lambda token: token is not first_move, found.tokens)
    is_numbered_as_blacks = any(each.kind == "number" and _is_blacks(each) for each in opening)
    is_null = re.match(words.NULL_MOVE, first_move.text)
    if is_numbered_as_blacks and _turn_in(tags["FEN"]) is Color.WHITE:
        yield _note_at(first_move, "this move is numbered as black's, but is played as white's")
    elif is_null and _turn_in(tags["FEN"]) is Color.BLACK:
        yield _note_at(first_move, "this null move is played as black's, so white moves next")


def _turn_in(fen: Token) -> Color:
    return read_line(fen.text).state.turn


def _note_at(token: Token, remark: str) -> Diagnostic:
    return Diagnostic(CODE, remark, token.span, "note")
