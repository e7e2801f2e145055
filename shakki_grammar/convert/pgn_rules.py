"""The rules that the text of a PGN game must keep before its moves are played.

The grammar takes any text. Here a game that has a fault is refused whole, so that no part of it
passes for all of it.
"""

import re
from collections.abc import Iterator, Mapping

from ..diagnostics import Diagnostic, Span, quoted
from . import pgn_words as words
from .kept import ROSTER
from .pgn_details import CHESS960, STANDARD, WILD, variant_of
from .pgn_syntax import CODE, GameText, Token
from .reading import Fault

_FAULTS = ("junk", "unclosed")
_TAG_HELP = 'a tag is written [Name "value"]'
_MOVE_HELP = "a move is written as Nf3, exd5 or O-O, with the English letters K, Q, R, B and N"
_GAME_HELP = "a game is tags, or moves such as 1. e4 e5, or both"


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


def check(found: GameText, tags: Mapping[str, Token], text: str) -> None:
    """Raise `Fault` for the first fault of a game. `text` is what it was parsed from."""
    for tag in found.tags:
        if tag.value.kind == "bad_tag":
            at = Span(tag.value.start, tag.value.start + 1)
            raise Fault(Diagnostic(CODE, "this tag is malformed", at, help=_TAG_HELP))
    if tags:
        _check_the_start(tags)
    else:
        _check_moves_alone(found, text)
    for token in found.tokens:
        if token.kind in _FAULTS:
            raise Fault(_diagnostic_of(token))

    late_start = _late_start(found, tags)
    if late_start and tags.keys().isdisjoint(ROSTER):
        message = "the moves do not start at 1, and no FEN tag says where they start"
        raise Fault(Diagnostic(CODE, message, late_start.span))
    if not (found.moves or found.result or "FEN" in tags or "Result" in tags):
        last_tag = found.tags[-1].value
        raise Fault(Diagnostic(CODE, "this game has neither moves nor a result", last_tag.span))


def _check_the_start(tags: Mapping[str, Token]) -> None:
    """Refuse a game whose rules or starting position we cannot know."""
    variant = variant_of(tags)
    if variant not in (*STANDARD, *CHESS960, *WILD):
        message = "only standard chess and Chess960 can be converted"
        raise Fault(Diagnostic(CODE, message, tags["Variant"].span))

    is_set_up = "SetUp" in tags and tags["SetUp"].text == "1"
    if "FEN" not in tags and (is_set_up or variant not in STANDARD):
        message = "this game has its own starting position, but no FEN tag"
        raise Fault(Diagnostic(CODE, message, tags["SetUp" if is_set_up else "Variant"].span))


def _check_moves_alone(found: GameText, text: str) -> None:
    """Refuse prose and stray signs, which would pass for a game from the starting position."""
    tokens = [each for each in found.tokens if each.kind != "comment"]
    first = tokens[0] if tokens else found.result
    if first is None or first.kind == "unclosed":
        return
    has_numbers = any(each.kind == "number" for each in tokens)
    junk = [each for each in tokens if each.kind == "junk"]
    has_a_real_move = any(not re.match(words.NULL_MOVE, each.text) for each in found.moves)
    # Among numbered moves, junk gets its own message later.
    is_a_game = first.kind == "number" if junk else has_a_real_move
    if not is_a_game:
        at = junk[0] if junk else first
        raise Fault(Diagnostic(CODE, "this is not a PGN game", at.span, help=_GAME_HELP))

    if not has_numbers and not found.result:
        blank_line = re.compile(words.BLANK_LINE).search(text, first.start, tokens[-1].start)
        if blank_line:
            message = "these moves may be one game or two"
            help = "end each game with its result, or with *"
            raise Fault(Diagnostic(CODE, message, Span(*blank_line.span()), help=help))


def _diagnostic_of(token: Token) -> Diagnostic:
    """Say what is wrong with a token that the grammar could not read."""
    if token.kind == "unclosed":
        what = "comment" if token.text.startswith("{") else "variation"
        return Diagnostic(CODE, f"this {what} is never closed", Span(token.start, token.start + 1))
    if token.text.startswith(")"):
        return Diagnostic(CODE, "this ')' closes no variation", Span(token.start, token.start + 1))
    if re.fullmatch(words.RESULT, token.text):
        return Diagnostic(CODE, "the moves go on after this result", token.span)
    if token.text[0].isalpha():
        message = f"{quoted(token.text)} is not a move"
        return Diagnostic("bad-move", message, token.span, help=_MOVE_HELP)
    return Diagnostic(CODE, f"{quoted(token.text)} has no meaning here", token.span)


def _late_start(found: GameText, tags: Mapping[str, Token]) -> Token | None:
    """Find a first move number which says that the start of the game is missing."""
    if "FEN" in tags:
        return None
    for number, moves_before in _numbers(found):
        return number if _value_of(number) > moves_before // 2 + 1 else None
    return None


def _numbers(found: GameText) -> Iterator[tuple[Token, int]]:
    """Yield each move number, with the count of the half-moves before it."""
    moves_before = 0
    for token in found.tokens:
        if token.kind == "move":
            moves_before += 1
        elif token.kind == "number":
            yield token, moves_before


def _value_of(number: Token) -> int:
    """Give the value of a move number, or 0 if it is only dots."""
    return int(re.sub(r"\D", "", number.text) or 0)


def doubts(found: GameText, tags: Mapping[str, Token]) -> Iterator[Diagnostic]:
    """Yield a note for each place where a sound game may not say what its writer meant."""
    late_start = _late_start(found, tags)
    if late_start:
        yield note_at(
            late_start, "the moves do not start at 1, but are played from the starting position"
        )
    for number, moves_before in _numbers(found):
        if moves_before > 1 and number.text == "1.":
            yield note_at(
                number, "the move numbers start again, but the moves are read as one game"
            )
    for token in found.tokens:
        if token.kind == "comment" and token.text.startswith("{") and "{" in token.text[1:]:
            yield note_at(
                token, "a comment has a { in it; if its } is missing, moves are lost in it"
            )


def note_at(token: Token, remark: str) -> Diagnostic:
    """Make a note about one token."""
    return Diagnostic(CODE, remark, token.span, "note")
