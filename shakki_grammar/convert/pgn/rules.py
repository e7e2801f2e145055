"""The rules that the text of a PGN game must keep before its moves are played.

The grammar takes any text. Here a game that has a fault is refused whole, so that no part of it
passes for all of it.
"""

import re
from collections.abc import Mapping

from ...diagnostics import Diagnostic, Span, quoted
from ..reading import Fault
from . import grammar, words
from .details import STANDARD, VARIANTS, variant_of
from .syntax import CODE, GameText, Token

_FAULTS = ("junk", "unclosed", "too_deep")
_TAG_HELP = 'a tag is written [Name "value"]'
_MOVE_HELP = "a move is written as Nf3, exd5 or O-O, with the English letters K, Q, R, B and N"
_GAME_HELP = "a game is tags, or moves such as 1. e4 e5, or both"


def check(found: GameText, tags: Mapping[str, Token], text: str) -> None:
    """Raise `Fault` for the first fault of a game. `text` is what it was parsed from."""
    for tag in found.tags:
        if tag.value.kind == "bad_tag":
            at = Span(tag.value.start, min(tag.value.start + 1, len(text)))
            raise Fault(Diagnostic(CODE, "this tag is malformed", at, help=_TAG_HELP))
    if tags:
        _check_the_start(tags)
    else:
        _check_moves_alone(found, text)
    for token in found.tokens:
        if token.kind in _FAULTS:
            raise Fault(_diagnostic_of(token))


def _check_the_start(tags: Mapping[str, Token]) -> None:
    """Refuse a game whose rules or starting position we cannot know."""
    variant = variant_of(tags)
    if variant not in VARIANTS:
        message = "only standard chess and Chess960 can be converted"
        raise Fault(Diagnostic(CODE, message, tags["Variant"].span))

    is_set_up = "SetUp" in tags and tags["SetUp"].text == "1"
    if "FEN" not in tags and (is_set_up or variant not in STANDARD):
        message = "this game has its own starting position, but no FEN tag"
        raise Fault(Diagnostic(CODE, message, tags["SetUp" if is_set_up else "Variant"].span))


def check_tags_alone(found: GameText, tags: Mapping[str, Token]) -> None:
    """Refuse stray tags, which would pass for a game from the starting position."""
    if found.moves or found.result or "FEN" in tags:
        return
    at = found.tags[-1].value.span
    if "Result" not in tags:
        raise Fault(Diagnostic(CODE, "this game has neither moves nor a result", at))
    if tags.keys().isdisjoint(["Event", "White", "Black"]):
        message = "these tags have no moves, no players and no event"
        raise Fault(Diagnostic(CODE, message, at, help="a game's tags come before its moves"))


def _check_moves_alone(found: GameText, text: str) -> None:
    """Refuse prose and stray signs, which would pass for a game from the starting position."""
    tokens = [each for each in found.tokens if each.kind != "comment"]
    first = tokens[0] if tokens else found.result
    if first is None or first.kind in ("unclosed", "too_deep"):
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
    if token.kind == "too_deep":
        message = f"these variations are nested deeper than the limit of {grammar.MAX_DEPTH:,}"
        return Diagnostic(CODE, message, token.opening)
    if token.kind == "unclosed":
        what = "comment" if token.text.startswith("{") else "variation"
        return Diagnostic(CODE, f"this {what} is never closed", token.opening)
    if token.text.startswith(")"):
        return Diagnostic(CODE, "this ')' closes no variation", token.opening)
    if re.fullmatch(words.RESULT, token.text):
        return Diagnostic(CODE, "the moves go on after this result", token.span)
    if token.text[0].isalpha():
        message = f"{quoted(token.text)} is not a move"
        return Diagnostic("bad-move", message, token.span, help=_MOVE_HELP)
    return Diagnostic(CODE, f"{quoted(token.text)} has no meaning here", token.span)
