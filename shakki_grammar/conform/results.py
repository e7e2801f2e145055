"""Says which rules an answer breaks."""

from collections.abc import Sequence
from typing import NamedTuple

from ..boards.placement import read_placement
from ..diagnostics import FormatError
from ..pieces import Piece, Square
from .answers import Answer, Position
from .cases import Case

# The cases of these rules are so plain that the way in which an answer is wrong names the rule.
_PLAIN_RULES = ("players", "board", "squares", "pieces", "owners", "stream-open")
# A wrong name in a case of these rules may be just what the case is there to find.
_RULES_WITH_ODD_NAMES = ("look-alikes", "whole-records", "rulings")


class Result(NamedTuple):
    """A case, its answer, and the names of the rules that the answer breaks."""

    case: Case
    answer: Answer
    broken: tuple[str, ...]


def result_of(case: Case, answer: Answer, earlier: Sequence[Result] = ()) -> Result:
    """Judge one answer. A mistake that an `earlier` plain case has shown is not held against it."""
    if case.expected is None:
        return Result(case, answer, () if _is_a_right_refusal(case, answer) else (case.rule,))
    if answer.position is None:
        return Result(case, answer, (case.rule,))

    broken = [flaw.rule for flaw in answer.flaws]
    for rule in differences(case.expected, answer.position):
        if _lies_elsewhere(rule, case, answer.position):
            broken.append(rule)
        else:
            same = _same_mistake(rule, case, answer.position, earlier)
            broken += same.broken if same else [case.rule]
    return Result(case, answer, tuple(dict.fromkeys(broken)))


def _is_a_right_refusal(case: Case, answer: Answer) -> bool:
    if case.rule == "only-our-error":
        # The course does not say whether these texts are sound, so either verdict will do.
        return answer.kind != "hung" and not answer.is_leak
    return answer.kind == "refused"


def _lies_elsewhere(difference: str, case: Case, got: Position) -> bool:
    """Tell whether a difference shows by its own nature which rule is broken."""
    if case.rule in ("pieces", "owners") and difference == "squares":
        # A piece that is not in its place shows nothing about its kind or its owner.
        return False
    if case.rule in _PLAIN_RULES:
        return True
    has_both_names = got.white != "" and got.black != ""
    return difference == "names" and has_both_names and case.rule not in _RULES_WITH_ODD_NAMES


def _same_mistake(
    difference: str, case: Case, got: Position, earlier: Sequence[Result]
) -> Result | None:
    """Find a plain record that, without this case's change, has gone wrong in the same way."""
    is_about_names = difference in ("players", "names")
    if case.rule in _PLAIN_RULES or not (is_about_names or pieces_in(got)):
        # An empty board would be the same whatever the case had changed.
        return None

    def part(position: Position | None) -> object:
        if position is None:
            return None
        return (position.white, position.black) if is_about_names else position.placement

    for result in earlier:
        is_plain = result.case.rule in _PLAIN_RULES
        is_asked_the_same = part(result.case.expected) == part(case.expected)
        if is_plain and is_asked_the_same and part(result.answer.position) == part(got):
            return result
    return None


def differences(expected: Position | None, got: Position | None) -> list[str]:
    """Name a rule for each way in which two positions differ."""
    if expected is None or got is None or got == expected:
        return []
    rules = []
    for wanted_name, name in (expected.white, got.white), (expected.black, got.black):
        if name != wanted_name:
            rules.append("names" if _is_cut_wrongly(wanted_name, name) else "players")

    wanted, found = pieces_in(expected), pieces_in(got)
    if found is None or wanted is None or found.keys() != wanted.keys():
        return [*rules, "squares"]
    if any(found[square].kind is not piece.kind for square, piece in wanted.items()):
        rules.append("pieces")
    if any(found[square].color is not piece.color for square, piece in wanted.items()):
        rules.append("owners")
    return rules


def _is_cut_wrongly(wanted: str, got: str) -> bool:
    """Tell whether a name is the right one, but for its ends or the case of its letters."""
    wanted, got = wanted.casefold(), got.casefold()
    return wanted in got or got in wanted


def pieces_in(position: Position | None) -> dict[Square, Piece] | None:
    """Give the pieces of a position, or `None` if there is none or its placement is not FEN."""
    try:
        return read_placement(position.placement) if position else None
    except FormatError:
        return None
