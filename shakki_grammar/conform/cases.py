"""A test case, a reader's answer to it, and the rules that the answer breaks."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..boards.placement import read_placement
from ..diagnostics import FormatError
from ..pieces import Piece, Square

# The cases of these rules are so simple that the wrong part of an answer identifies the rule.
_BASIC_RULES = ("players", "board", "squares", "pieces", "owners", "stream-open")
# The cases of these rules use unusual names on purpose. A wrong name there breaks the rule of the
# case, and not the rule "names".
_RULES_WITH_UNUSUAL_NAMES = ("look-alikes", "whole-records", "rulings")


class Position(NamedTuple):
    """The names and pieces that a reader must load from a valid record."""

    white: str
    black: str
    placement: str


class Case(NamedTuple):
    """A text to load, and the rule that it tests.

    The `hint` is shown if this is the first failing case of its rule. A hint can therefore assume
    that the earlier cases passed, and it describes only the one thing that this case changes.
    """

    rule: str
    text: str
    hint: str = ""
    # The next three fields apply only to a Python reader.
    fail_at: int | None = None  # the stream fails when this many characters have been requested
    earlier: str | None = None  # a record to load first; its game must not change afterwards
    reuses_reader: bool = False  # whether the same reader object loads both records
    # `Exam` gets this from the built-in reader. `None` means that the text must be rejected.
    expected: Position | None = None

    @property
    def request(self) -> tuple[str, int | None, str | None, bool]:
        """The fields of the case that are sent to the reader's process."""
        return self.text, self.fail_at, self.earlier, self.reuses_reader


class Violation(NamedTuple):
    """A rule that a game breaks even if its position is right, with a description and a hint."""

    rule: str
    got: str
    hint: str = ""


class Answer(NamedTuple):
    """What a reader did with a text.

    The kind is "not-started" if the reader could not even be started. For a student's test,
    "passed" and "failed" (at an assertion) are used instead of "loaded".
    """

    kind: Literal["loaded", "rejected", "crashed", "hung", "not-started", "passed", "failed"]
    position: Position | None = None
    detail: str = ""  # the message of an exception or another crash
    location: str = ""  # the file and line in the student's code
    exception: str = ""  # the name of the exception that the reader raised
    violations: tuple[Violation, ...] = ()
    printed: str = ""
    # Some mistakes can be observed directly while the reader runs, so they need no experiment.
    hint: str = ""
    calls: Sequence[str] = ()  # the student's functions that an exception passed through
    tests: Sequence[str] = ()  # the names of a student's tests, when they are requested

    @property
    def is_wrong_exception(self) -> bool:
        """Whether the reader raised an exception other than the course's error."""
        return self.kind == "crashed" and self.exception != ""

    def describe(self, seconds: float) -> str:
        """Describe where and how a run ended, when it did not produce a game."""
        message = f"no answer in {seconds:g} s" if self.kind == "hung" else self.detail
        message = message or "the reader rejected the record"
        return f"{self.location}: {message}" if self.location else message

    def find_violation(self, rule: str) -> Violation | None:
        """Return the violation of this rule, if the game has one."""
        return next((each for each in self.violations if each.rule == rule), None)


class Result(NamedTuple):
    """A case, its answer, and the names of the rules that the answer breaks."""

    case: Case
    answer: Answer
    broken_rules: tuple[str, ...]


def check_answer(case: Case, answer: Answer, earlier: Sequence[Result] = ()) -> Result:
    """Return which rules an answer breaks.

    If the answer only repeats a mistake that an `earlier` basic case has shown, the mistake counts
    against the rules of that earlier result, and not against the rule of this case.
    """
    broken = [violation.rule for violation in answer.violations]
    if case.expected is None:
        is_right = answer.kind == "rejected"
        if case.rule == "only-our-error":
            # The course does not define these texts, so the reader may load or reject them.
            is_right = answer.kind != "hung" and not answer.is_wrong_exception
        return Result(case, answer, tuple(broken) if is_right else (case.rule,))
    if answer.position is None:
        return Result(case, answer, (case.rule,))

    for difference in compare(case.expected, answer.position):
        if _identifies_rule(difference, case, answer.position):
            broken.append(difference)
        else:
            same = _find_same_mistake(difference, case, answer.position, earlier)
            broken += same.broken_rules if same else [case.rule]
    return Result(case, answer, tuple(dict.fromkeys(broken)))


def _identifies_rule(difference: str, case: Case, got: Position) -> bool:
    """Return whether a difference identifies the broken rule, regardless of the case's own rule."""
    if case.rule in ("pieces", "owners") and difference == "squares":
        # A piece on the wrong square shows nothing about its kind or its owner.
        return False
    if case.rule in _BASIC_RULES:
        return True
    has_both_names = got.white != "" and got.black != ""
    return difference == "names" and has_both_names and case.rule not in _RULES_WITH_UNUSUAL_NAMES


def _find_same_mistake(
    difference: str, case: Case, got: Position, earlier: Sequence[Result]
) -> Result | None:
    """Find an earlier basic case that failed in the same way without this case's change."""
    is_about_names = difference in ("players", "names")
    if case.rule in _BASIC_RULES or not (is_about_names or read_pieces(got)):
        # An empty board looks the same whatever its cause is, so it cannot be matched.
        return None

    def compared_part(position: Position | None) -> object:
        if position is None:
            return None
        return (position.white, position.black) if is_about_names else position.placement

    for result in earlier:
        is_basic = result.case.rule in _BASIC_RULES
        expects_the_same = compared_part(result.case.expected) == compared_part(case.expected)
        if (
            is_basic
            and expects_the_same
            and compared_part(result.answer.position) == compared_part(got)
        ):
            return result
    return None


def compare(expected: Position | None, got: Position | None) -> list[str]:
    """Return the name of a rule for each difference between two positions."""
    if expected is None or got is None or got == expected:
        return []
    rules = []
    for wanted_name, name in (expected.white, got.white), (expected.black, got.black):
        if name != wanted_name:
            rules.append("names" if _is_similar_name(wanted_name, name) else "players")

    wanted, found = read_pieces(expected), read_pieces(got)
    if found is None or wanted is None or found.keys() != wanted.keys():
        return [*rules, "squares"]
    if any(found[square].kind is not piece.kind for square, piece in wanted.items()):
        rules.append("pieces")
    if any(found[square].color is not piece.color for square, piece in wanted.items()):
        rules.append("owners")
    return rules


def _is_similar_name(wanted: str, got: str) -> bool:
    """Return whether one of the names contains the other, ignoring letter case."""
    wanted, got = wanted.casefold(), got.casefold()
    return wanted in got or got in wanted


def read_pieces(position: Position | None) -> dict[Square, Piece] | None:
    """Return the pieces of a position, or `None` if there is none or its placement is not FEN."""
    try:
        return read_placement(position.placement) if position else None
    except FormatError:
        return None
