"""A test case, a reader's answer to it, and the rules that the answer breaks."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..boards.placement import read_placement
from ..diagnostics import FormatError
from ..pieces import Piece, Square

# The cases of these rules are so simple that the way in which an answer is wrong names the rule.
_BASIC_RULES = ("players", "board", "squares", "pieces", "owners", "stream-open")
# A wrong name in a case of these rules may be just what the case is there to find.
_RULES_WITH_ODD_NAMES = ("look-alikes", "whole-records", "rulings")


class Position(NamedTuple):
    """What a reader must get out of a valid record."""

    white: str
    black: str
    placement: str


class Case(NamedTuple):
    """A text to load, and the rule that it tests.

    The `hint` is shown if this is the first case of its rule to fail. So it may rely on the earlier
    ones having passed, and it speaks only of the one thing that this case changes.
    """

    rule: str
    text: str
    hint: str = ""
    # These three are only for a reader in Python.
    fail_at: int | None = None  # the stream fails when this many characters have been asked for
    earlier: str | None = None  # another record is loaded first, and its game must not change
    reuses_reader: bool = False  # the same object loads both
    # `Exam` fills this in from our own reader. `None` means that the text must be refused.
    expected: Position | None = None

    @property
    def request(self) -> tuple[str, int | None, str | None, bool]:
        """What the reader is told of the case."""
        return self.text, self.fail_at, self.earlier, self.reuses_reader


class Violation(NamedTuple):
    """A rule that a game breaks even if its position is right, and the words for that."""

    rule: str
    got: str
    hint: str = ""


class Answer(NamedTuple):
    """What a reader did with a text. It is "broken" if it could not even be started.

    A student's test is "passed", or "failed" at an assertion, where a reader would have "loaded".
    """

    kind: Literal["loaded", "refused", "crashed", "hung", "broken", "passed", "failed"]
    position: Position | None = None
    detail: str = ""  # the message of an exception or another crash
    location: str = ""  # the reader's own file and line
    exception: str = ""  # the name of the exception that got out of the reader
    violations: tuple[Violation, ...] = ()
    printed: str = ""
    # Some mistakes can be seen happening, and then no experiment is needed to name them.
    hint: str = ""
    calls: Sequence[str] = ()  # the student's functions that an exception came through
    tests: Sequence[str] = ()  # the names of a student's tests, when they are asked for

    @property
    def is_leak(self) -> bool:
        """Whether another exception than the course's error got out."""
        return self.kind == "crashed" and self.exception != ""

    def describe(self, seconds: float) -> str:
        """Say where and how an attempt ended that gave no game."""
        words = f"no answer in {seconds:g} s" if self.kind == "hung" else self.detail
        words = words or "the reader rejected the record"
        return f"{self.location}: {words}" if self.location else words

    def find_violation(self, rule: str) -> Violation | None:
        """Return the violation of this rule, if the game has one."""
        return next((each for each in self.violations if each.rule == rule), None)


class Result(NamedTuple):
    """A case, its answer, and the names of the rules that the answer breaks."""

    case: Case
    answer: Answer
    broken: tuple[str, ...]


def check_answer(case: Case, answer: Answer, earlier: Sequence[Result] = ()) -> Result:
    """Judge one answer. A mistake that an `earlier` basic case has shown is not held against it."""
    broken = [violation.rule for violation in answer.violations]
    if case.expected is None:
        is_right = answer.kind == "refused"
        if case.rule == "only-our-error":
            # The course does not say whether these texts are valid, so either verdict will do.
            is_right = answer.kind != "hung" and not answer.is_leak
        return Result(case, answer, tuple(broken) if is_right else (case.rule,))
    if answer.position is None:
        return Result(case, answer, (case.rule,))

    for difference in compare(case.expected, answer.position):
        if _names_its_rule(difference, case, answer.position):
            broken.append(difference)
        else:
            same = _find_same_mistake(difference, case, answer.position, earlier)
            broken += same.broken if same else [case.rule]
    return Result(case, answer, tuple(dict.fromkeys(broken)))


def _names_its_rule(difference: str, case: Case, got: Position) -> bool:
    """Return whether a difference shows which rule is broken, whatever the case tests."""
    if case.rule in ("pieces", "owners") and difference == "squares":
        # A piece that is not in its place shows nothing about its kind or its owner.
        return False
    if case.rule in _BASIC_RULES:
        return True
    has_both_names = got.white != "" and got.black != ""
    return difference == "names" and has_both_names and case.rule not in _RULES_WITH_ODD_NAMES


def _find_same_mistake(
    difference: str, case: Case, got: Position, earlier: Sequence[Result]
) -> Result | None:
    """Find a basic case that, without this case's change, has gone wrong in the same way."""
    is_about_names = difference in ("players", "names")
    if case.rule in _BASIC_RULES or not (is_about_names or read_pieces(got)):
        # An empty board would be the same whatever the case had changed.
        return None

    def part(position: Position | None) -> object:
        if position is None:
            return None
        return (position.white, position.black) if is_about_names else position.placement

    for result in earlier:
        is_basic = result.case.rule in _BASIC_RULES
        expects_the_same = part(result.case.expected) == part(case.expected)
        if is_basic and expects_the_same and part(result.answer.position) == part(got):
            return result
    return None


def compare(expected: Position | None, got: Position | None) -> list[str]:
    """Return a rule's name for each way in which two positions differ."""
    if expected is None or got is None or got == expected:
        return []
    rules = []
    for wanted_name, name in (expected.white, got.white), (expected.black, got.black):
        if name != wanted_name:
            rules.append("names" if _is_nearly(wanted_name, name) else "players")

    wanted, found = read_pieces(expected), read_pieces(got)
    if found is None or wanted is None or found.keys() != wanted.keys():
        return [*rules, "squares"]
    if any(found[square].kind is not piece.kind for square, piece in wanted.items()):
        rules.append("pieces")
    if any(found[square].color is not piece.color for square, piece in wanted.items()):
        rules.append("owners")
    return rules


def _is_nearly(wanted: str, got: str) -> bool:
    """Return whether a name is the right one, but for its ends or the case of its letters."""
    wanted, got = wanted.casefold(), got.casefold()
    return wanted in got or got in wanted


def read_pieces(position: Position | None) -> dict[Square, Piece] | None:
    """Return the pieces of a position, or `None` if there is none or its placement is not FEN."""
    try:
        return read_placement(position.placement) if position else None
    except FormatError:
        return None
