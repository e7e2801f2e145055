"""Grades a student's tests by running them on a correct reader, and on readers with mistakes."""

from collections.abc import Sequence

from .cases import Answer
from .exercises import Exercise
from .exercises.tests import MISTAKES, TESTS, Mistake, make_reader
from .readers import Progress, PythonReader
from .report import Finding, Grade, Share

_BUILT_IN_READER_NOTE = (
    "Your tests are run on a built-in reader, not on your chunkIO.py. "
    "That reader has only the methods of the course's template, "
    "and it does not check the version or the date."
)
_ONE_ERROR_NOTE = (
    "A test of a corrupt record must expect CorruptedChessFileError. "
    "The record must have only the error that you are testing, "
    "and no second one, such as a wrong size or a square that is used twice."
)
_NO_ASSERTIONS_HINT = (
    "Assert that the loaded game matches the record, "
    "and that a corrupt record raises CorruptedChessFileError."
)


def grade_tests(student: PythonReader, exercise: Exercise, on_progress: Progress) -> Grade:
    """Grade the tests. They earn the points of each mistake that at least one test catches."""
    correct = make_reader(None)
    listing = student.run(correct, None)
    wrong = _find_failures(student, correct, listing.tests)
    while True:
        tests = [test for test in listing.tests if test not in wrong]
        outcomes = {}
        for mistake in MISTAKES:
            outcomes[mistake] = _run_tests(student, make_reader(mistake), tests)
            on_progress(len(outcomes), len(MISTAKES))
        # Run the tests on the correct reader again, because a test that passes only in its first
        # run would seem to catch every mistake.
        flaky = _find_failures(student, correct, tests)
        if not flaky:
            break
        wrong |= flaky

    findings = [_make_finding("wrong-test", wrong[test], student, test) for test in wrong]
    caught = [mistake for mistake in MISTAKES if outcomes[mistake]]
    if listing.kind != "passed":
        findings.append(_make_finding("runs", listing, student))
    elif not listing.tests:
        got = f"the class {exercise.class_name} has no method whose name starts with 'test'"
        findings.append(Finding("runs", "", "", got, None, 1))
    elif any("failed" in kinds for kinds in outcomes.values()):
        findings += [_describe_miss(each) for each in MISTAKES if each not in caught]
    elif tests:
        # A test that only loads a record would catch the readers that crash, but it checks nothing,
        # so it earns no points.
        caught = []
        got = "no assertion in your tests failed on any of the readers that have a mistake"
        findings.insert(0, Finding("assertions", "", "", got, _NO_ASSERTIONS_HINT, 1))

    failed = len(MISTAKES) - len(caught) + len(wrong)
    notes = [_BUILT_IN_READER_NOTE] if wrong else []
    if any(exercise.rules[finding.rule].is_rejection for finding in findings):
        notes.append(_ONE_ERROR_NOTE)
    return Grade(len(caught), failed, findings, _score(caught, exercise), " ".join(notes))


def _find_failures(student: PythonReader, reader: str, tests: Sequence[str]) -> dict[str, Answer]:
    answers = {test: student.run(reader, test) for test in tests}
    return {test: answer for test, answer in answers.items() if answer.kind != "passed"}


def _run_tests(student: PythonReader, reader: str, tests: Sequence[str]) -> set[str]:
    """Run the tests until an assertion fails, and return the kinds of failure that occurred."""
    kinds: set[str] = set()
    for test in tests:
        kinds.add(student.run(reader, test).kind)
        if "failed" in kinds:
            break
    # None of the built-in readers hangs, so a test that times out is only slow.
    return kinds - {"passed", "hung"}


def _make_finding(rule: str, answer: Answer, student: PythonReader, test: str = "") -> Finding:
    message = answer.describe(student.seconds)
    got = f"{test} fails on a correct reader: {message}" if test else message
    return Finding(rule, "", "", got, answer.hint or None, 1, tuple(answer.calls))


def _describe_miss(mistake: Mistake) -> Finding:
    got = f"your tests do not catch a reader that {mistake.description}"
    return Finding(mistake.rule, "", "", got, None, 1, costs=(mistake.rule,))


def _score(caught: Sequence[Mistake], exercise: Exercise) -> list[Share]:
    """Return each rule's share of the points.

    A teacher's custom points are divided among the mistakes in the same proportions as the default
    points, and the result is rounded down.
    """
    shares = []
    for name, rule in exercise.rules.items():
        default_points = TESTS.rules[name].points
        earned = sum(mistake.points for mistake in caught if mistake.rule == name)
        if default_points:
            shares.append(Share(name, rule.points * earned // default_points, rule.points))
    return shares
