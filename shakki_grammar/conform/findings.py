"""Turns a reader's wrong answers into findings: one for each mistake, with a small input.

A false hint is worse than no hint. A hint therefore either states what all the answers have in
common, or is confirmed by an experiment. In an experiment, we write the text in the form that a
reader with the suspected mistake would accept, and check whether the reader loads it. A hint states
a fact about the format or about Python, and never contains the solution's code.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from ..extension.grammars import CHESS, SHAKKI
from ..pieces import FILES, RANKS, Color, Square
from .cases import Answer, Case, Position, Result, check_answer, compare, read_pieces
from .exercises.common import Exam, Failure, ReaderExercise, Shape
from .readers import Reader
from .report import Finding
from .rules import Rule
from .unit_tests import write_test

_Groups: TypeAlias = dict[str, list[Result]]

# If a reader fails this many rejection rules, we assume that it does not validate its input at all.
_MANY_RULES = 6


def make_findings(
    results: Sequence[Result], reader: Reader, exam: Exam, shape: Shape
) -> tuple[Finding, ...]:
    """Return one finding for each rule that is the cause of a failure, the most basic first."""
    rules = exam.exercise.rules
    groups = _merge_rejections(_group_by_cause(results, rules))
    findings = []
    for rule in rules:
        if rule not in groups:
            continue
        # The cases are ordered from small to large, so we show the first one. The cases written for
        # only-our-error are the last choice, because the course does not define their texts.
        clearest = min(groups[rule], key=lambda result: result.case.rule == "only-our-error")
        case, answer, _ = _shrink(clearest, reader, exam)
        violation = answer.find_violation(rule)
        if violation:
            # The reader may also have raised an exception, but its calls are unrelated to the
            # violation.
            got, hint = violation.got, violation.hint
            calls: tuple[str, ...] = ()
        else:
            got = _describe_answer(answer, reader.seconds)
            calls = tuple(answer.calls)
            failure = Failure(rule, case, answer, shape, reader.run)
            hint = _find_hint(failure, results, exam.exercise)
        finding = Finding(rule, "", "", got, hint or None, len(groups[rule]), calls)
        # A file that cannot be started has not read any input, so there is no input to show.
        if rule != "runs":
            expected = _describe_expected(case, reader.is_python)
            test = write_test(rule, case, exam) if reader.is_python else None
            finding = replace(finding, text=case.text, expected=expected, test=test)
        # A violation costs only its own rule, whatever else is wrong with the same answers.
        others = [] if violation else [name for each in groups[rule] for name in each.broken_rules]
        findings.append(replace(finding, costs=tuple(dict.fromkeys([rule, *others]))))

    printing = [result for result in results if result.answer.printed]
    if printing:
        case, answer, _ = printing[0]
        got = f"it printed: {answer.printed}"
        findings.append(Finding("prints", case.text, "no output", got, None, 0))
    return tuple(findings)


# Finding the rule that is the cause of each failure.


def _group_by_cause(results: Sequence[Result], rules: Mapping[str, Rule]) -> _Groups:
    """Group each failure under the most basic broken rule that can explain it."""
    # Maps each broken rule and each crash signature to the first cause that was found for it.
    cause_by_symptom: dict[str, str] = {}
    groups: _Groups = {}
    for result in results:
        causes = set()
        for rule in result.broken_rules:
            crash = _crash_signature(result.answer)
            wrong_parts = compare(result.case.expected, result.answer.position)
            suspects = ["players", *_prerequisites(rule, rules), *wrong_parts, crash]
            if result.answer.is_wrong_exception and result.case.expected is None:
                # A wrong exception is a separate mistake, unless the reader cannot load anything.
                suspects = ["players", crash]
            known_causes = [cause_by_symptom[each] for each in suspects if each in cause_by_symptom]
            if result.answer.find_violation(rule):
                # A violation was seen in the game itself, so nothing else explains it.
                cause = rule
            elif known_causes:
                cause = known_causes[0]
            else:
                cause = _choose_new_cause(result, rule)
            causes.add(cause)
            cause_by_symptom.setdefault(rule, cause)
            if crash:
                cause_by_symptom.setdefault(crash, cause)
        for cause in causes:
            groups.setdefault(cause, []).append(result)
    return groups


def _prerequisites(name: str, rules: Mapping[str, Rule]) -> Iterator[str]:
    """Yield the rules that a rule builds on, recursively, with the most basic ones first."""
    for each in rules[name].builds_on:
        if each in rules:
            yield from _prerequisites(each, rules)
            yield each


def _crash_signature(answer: Answer) -> str:
    """Return a key that is equal only for crashes or hangs with the same cause, or else ""."""
    if answer.kind == "hung":
        return f"a hang: {answer.hint}"
    if answer.is_wrong_exception and answer.location:
        return f"{answer.exception} at {answer.location}"
    return ""


def _choose_new_cause(result: Result, rule: str) -> str:
    case, answer, _ = result
    if answer.kind == "not-started":
        return "runs"
    if answer.is_wrong_exception and case.expected is None:
        return "only-our-error"
    if answer.kind == "hung" and case.rule == "end":
        # A reader that waits forever for END has not noticed that the text has ended.
        return "ends-early"
    return rule


def _merge_rejections(groups: _Groups) -> _Groups:
    not_rejected = [
        rule
        for rule, (first, *_) in groups.items()
        if first.case.expected is None and first.answer.kind != "hung" and rule != "only-our-error"
    ]
    if len(not_rejected) < _MANY_RULES:
        return groups
    others = {rule: failures for rule, failures in groups.items() if rule not in not_rejected}
    return others | {"refusals": [each for rule in not_rejected for each in groups[rule]]}


def _shrink(failure: Result, reader: Reader, exam: Exam) -> Result:
    """Shrink the text of a failure until nothing more can be removed.

    A smaller text must have the same errors as the original (none, if it is valid), and the reader
    must fail on it in the same way.
    """
    case, answer, _ = failure
    # The offset at which a stream fails is valid only for the original text.
    if case.fail_at or answer.kind == "not-started":
        return failure
    errors = exam.list_errors(case.text)
    for text in sorted(dict.fromkeys(exam.exercise.shrink(case.text, exam.grammar)), key=len):
        if len(text) >= len(case.text) or exam.list_errors(text) != errors:
            continue
        smaller = exam.with_expected(case._replace(text=text))
        new = check_answer(smaller, reader.run(*smaller.request))
        if _is_same_failure(new, failure):
            return _shrink(new, reader, exam)
    return failure


def _is_same_failure(one: Result, other: Result) -> bool:
    if (one.broken_rules, one.answer.kind) != (other.broken_rules, other.answer.kind):
        return False
    # An endless loop may be stopped at any of its lines, so the location of a hang is ignored.
    is_in_the_same_place = one.answer.location == other.answer.location
    return one.answer.kind == "hung" or (
        is_in_the_same_place and one.answer.calls == other.answer.calls
    )


# Describing a failure.


def _describe_expected(case: Case, is_python: bool) -> str:
    if case.expected is None:
        rejection = "CorruptedChessFileError" if is_python else "exit status 1"
        if case.fail_at:
            return f"{rejection}, because the stream raises OSError at character {case.fail_at}"
        return rejection
    after = f", after loading {case.earlier!r}" if case.earlier else ""
    return _describe_position(case.expected) + after


def _describe_answer(answer: Answer, seconds: float) -> str:
    return _describe_position(answer.position) if answer.position else answer.describe(seconds)


def _describe_position(position: Position) -> str:
    """Describe a position. A few pieces are easier to read by name than as FEN."""
    pieces = read_pieces(position)
    if pieces is None or len(pieces) > 4:
        board = position.placement[:100] or "no board"
    else:
        named = [f"{p.color.value} {p.kind.value} on {square}" for square, p in pieces.items()]
        board = ", ".join(named) or "no pieces"
    return f"white {position.white[:40]!r}, black {position.black[:40]!r}; {board}"


# The hints that are the same in every exercise.


def _find_hint(failure: Failure, results: Sequence[Result], exercise: ReaderExercise) -> str:
    """Return the hint that has the best evidence.

    A mistake that was observed directly comes first, then the result of an analysis or an
    experiment, and last the hint that belongs to the case.
    """
    return (
        failure.answer.hint
        or _common_hint(failure, results)
        or exercise.find_hint(failure)
        or _dialect_hint(failure, exercise)
        or (failure.case.hint if failure.case.rule == failure.rule else "")
    )


def _common_hint(failure: Failure, results: Sequence[Result]) -> str | None:
    rule, case, answer = failure.rule, failure.case, failure.answer
    if rule == "only-our-error":
        return _wrong_exception_hint(answer)
    if case.expected is None and answer.detail.startswith("load_game returned"):
        return (
            "Reject a corrupt record by raising CorruptedChessFileError, not by returning a value."
        )
    if rule == "bad-square":
        return _negative_index_hint(case, answer)
    if rule == "squares":
        return _coordinates_hint(results)
    if rule == "names" and case.expected and answer.position:
        return _name_hint(case.expected, answer.position)
    return None


def _dialect_hint(failure: Failure, exercise: ReaderExercise) -> str | None:
    """If the reader loads nothing, test whether it loads the other dialect."""
    if not failure.loads_nothing:
        return None
    own_dialect = failure.shape.grammar.dialect
    for grammar in SHAKKI, CHESS:
        usual = Shape(grammar, has_kings=True, has_comment=True, has_blank_lines=True)
        if grammar.dialect != own_dialect and failure.run_reader(exercise.write(usual)).position:
            magic = grammar.dialect.magic
            return (
                f"The reader loads the {magic} dialect. "
                f"To grade it in that dialect, pass --dialect {magic.lower()}."
            )
    return None


def _wrong_exception_hint(answer: Answer) -> str | None:
    if not answer.is_wrong_exception or answer.exception.startswith("status"):
        return None
    module, _, name = answer.exception.rpartition(".")
    if name.startswith("CorruptedChessFile"):
        return (
            f"This {name} is defined in {module}.py. The course's tests catch only "
            "the class in corrupted_chess_file_error.py, so import that one."
        )
    return (
        f"load_game raises {answer.exception}, but it must raise CorruptedChessFileError instead."
    )


def _name_hint(expected: Position, got: Position) -> str | None:
    wanted, name = expected.black, got.black
    if name == wanted:
        wanted, name = expected.white, got.white
    if name == wanted:
        return None
    if name.strip() == wanted:
        return "White space around the name is not part of the name, but the reader included it."
    if name.strip().casefold() == wanted.casefold():
        return "Do not change a name to upper or lower case."
    if name[:-1] == wanted:
        return "The reader reads one character too many into the name."
    return None


def _negative_index_hint(case: Case, answer: Answer) -> str | None:
    """Look for a piece that a negative index has put on the opposite side of the board."""
    for square in read_pieces(answer.position) or {}:
        column, row = _indexes(square)
        file_before_a = chr(ord(FILES[0]) + column - len(FILES))
        rank_before_1 = chr(ord(RANKS[0]) + row - len(RANKS))
        for spelled in file_before_a + square[1], square[0] + rank_before_1:
            if spelled in case.text and square not in case.text:
                return (
                    "In Python, a negative index counts from the end of a list, "
                    f"so {spelled} ends up on {square}."
                )
    return None


def _coordinates_hint(results: Sequence[Result]) -> str | None:
    """Return a hint only if one mistake explains the wrong square of every piece."""
    moves = []
    for case, answer, _ in results:
        if case.rule == "squares":
            wanted, found = _black_squares(case.expected), _black_squares(answer.position)
            if len(wanted) == len(found) == 1:
                moves.append((_indexes(wanted[0]), _indexes(found[0])))
    if len(moves) < len(FILES):
        return None
    if all(end == start[::-1] for start, end in moves):
        return (
            "The column and the row are swapped. "
            "The column comes first, and it is the letter of the square."
        )
    shifts = {(end[0] - start[0], end[1] - start[1]) for start, end in moves}
    is_upside_down = all(end == (start[0], 7 - start[1]) for start, end in moves)
    if is_upside_down or shifts in ({(0, 1)}, {(1, 0)}, {(1, 1)}):
        return "Column and row indexes start from 0, so a1 is (0, 0) and a4 is (0, 3)."
    return None


def _black_squares(position: Position | None) -> list[Square]:
    pieces = read_pieces(position) or {}
    return [square for square, piece in pieces.items() if piece.color is Color.BLACK]


def _indexes(square: Square) -> tuple[int, int]:
    return FILES.index(square[0]), RANKS.index(square[1])
