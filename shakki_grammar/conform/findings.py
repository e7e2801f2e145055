"""Groups a reader's wrong answers so that one mistake is one finding, and makes each one small."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from .answers import Answer, Question
from .cases import Shape
from .exam import Exam
from .hints import Evidence, common_hint
from .readers import Reader
from .report import Finding
from .results import Result, differences, result_of
from .rules import Rule, foundations_of
from .wording import what_came, what_was_expected

_Groups: TypeAlias = dict[str, list[Result]]

# A reader that takes corrupt records of this many kinds for sound is refusing none on purpose.
_MANY_RULES = 6
_MOST_SMALLER_TEXTS = 120


def findings_of(
    results: Sequence[Result], reader: Reader, exam: Exam, shape: Shape
) -> tuple[Finding, ...]:
    """Give one finding for each rule that is to blame, the most basic first."""
    rules = exam.exercise.rules
    groups = _with_refusals_as_one(_by_blame(results, rules))

    def ask(text: str) -> Answer:
        return reader.ask(Question(text))

    findings = []
    for rule in rules:
        if rule not in groups:
            continue
        case, answer, _ = _smallest(_clearest(groups[rule]), reader, exam)
        evidence = Evidence(rule, case, answer, results, shape, ask)
        expected = what_was_expected(case, reader.is_python)
        got = what_came(rule, answer, reader.seconds)
        hint = _hint(evidence, exam)
        findings.append(Finding(rule, case.question.text, expected, got, hint, len(groups[rule])))

    printing = [result for result in results if result.answer.printed]
    if printing:
        case, answer, _ = printing[0]
        got = f"it printed: {answer.printed}"
        findings.append(Finding("prints", case.question.text, "no output", got, None, 0))
    return tuple(findings)


def _by_blame(results: Sequence[Result], rules: Mapping[str, Rule]) -> _Groups:
    """File each failure under the most basic rule that is broken and can explain it."""
    groups: _Groups = {}
    blames = _Blames(rules)
    for result in results:
        blamed = {blames.for_breaking(rule, result) for rule in result.broken}
        for rule in blamed:
            groups.setdefault(rule, []).append(result)
    return groups


class _Blames:
    """Remembers which rule was blamed for each broken rule, and for each crash, so far."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self._rules = rules
        self._by_rule: dict[str, str] = {}
        self._by_crash: dict[str, str] = {}

    def for_breaking(self, rule: str, result: Result) -> str:
        """Give the rule that is to blame when a result breaks `rule`, and remember it."""
        crash = _mark_of_a_crash(result.answer)
        blamed = self._choose(rule, result, crash)
        self._by_rule.setdefault(rule, blamed)
        if crash:
            self._by_crash.setdefault(crash, blamed)
        return blamed

    def _choose(self, rule: str, result: Result, crash: str | None) -> str:
        case, answer, _ = result
        if any(flaw.rule == rule for flaw in answer.flaws):
            # A flaw was seen in the game itself, so nothing else explains it.
            return rule
        wrong_parts = differences(case.expected, answer.position)
        for suspect in "players", *foundations_of(rule, self._rules), *wrong_parts:
            if suspect in self._by_rule:
                return self._by_rule[suspect]
        if crash and crash in self._by_crash:
            return self._by_crash[crash]
        return _rule_of_a_new_failure(result, rule)


def _mark_of_a_crash(answer: Answer) -> str | None:
    """Give a text that is the same for two crashes or hangs only if they have the same cause."""
    if answer.kind == "hung":
        return f"a hang: {answer.hint}"
    if answer.is_leak and answer.place:
        return f"{answer.exception} at {answer.place}"
    return None


def _rule_of_a_new_failure(result: Result, rule: str) -> str:
    case, answer, _ = result
    if answer.kind == "broken":
        return "runs"
    if answer.is_leak and case.expected is None:
        return "only-our-error"
    if answer.kind == "hung" and case.rule == "end":
        # A reader that waits for END for ever has not noticed that the text has ended.
        return "ends-early"
    return rule


def _with_refusals_as_one(groups: _Groups) -> _Groups:
    not_refused = [
        rule
        for rule, (first, *_) in groups.items()
        if first.case.expected is None and first.answer.kind != "hung" and rule != "only-our-error"
    ]
    if len(not_refused) < _MANY_RULES:
        return groups
    others = {rule: failures for rule, failures in groups.items() if rule not in not_refused}
    return others | {"refusals": [each for rule in not_refused for each in groups[rule]]}


def _clearest(failures: list[Result]) -> Result:
    """Choose the first failure, since the cases go from small to large.

    The own cases of `only-our-error` are texts of which the course says nothing, so they come last.
    """
    return min(failures, key=lambda failure: failure.case.rule == "only-our-error")


def _smallest(failure: Result, reader: Reader, exam: Exam) -> Result:
    """Make a sound text smaller, for as long as it stays sound and the reader fails on it alike.

    A corrupt text is a small record with one fault, and to cut it down would only add more faults.
    """
    case, answer, _ = failure
    if case.expected is None or case.rule == "players" or answer.kind == "hung":
        return failure

    def smaller_texts(text: str) -> list[str]:
        texts = exam.exercise.smaller_texts(text, exam.grammar)
        return sorted(filter(exam.position, texts), key=len)

    to_try = smaller_texts(case.question.text)
    for _ in range(_MOST_SMALLER_TEXTS):
        if not to_try:
            break
        question = case.question._replace(text=to_try.pop(0))
        smaller = exam.with_expected(case._replace(question=question))
        new = result_of(smaller, reader.ask(question))
        if new.answer.kind == "hung":
            break
        is_alike = (new.answer.kind, new.answer.place) == (answer.kind, answer.place)
        if is_alike and new.broken == failure.broken:
            failure = new
            to_try = smaller_texts(question.text)
    return failure


def _hint(evidence: Evidence, exam: Exam) -> str | None:
    """Give the hint with the best evidence: what was seen, tried, or changed in the case."""
    rule, case, answer = evidence.rule, evidence.case, evidence.answer
    for flaw in answer.flaws:
        if flaw.rule == rule:
            return flaw.hint or None
    of_the_case = case.hint if case.rule == rule else ""
    hint = answer.hint or common_hint(evidence) or exam.exercise.own_hint(evidence) or of_the_case
    return hint or None
