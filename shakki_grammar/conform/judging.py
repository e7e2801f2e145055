"""Asks a reader every case, and groups its wrong answers so that one bug is one finding."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from .answers import Answer, Question
from .cases import BASES, Base, Case, cases
from .mistakes import likely_mistake
from .readers import CommandReader, PythonReader
from .report import Finding, Report
from .rules import RULES
from .shrinking import shrink
from .wording import what_came, what_was_expected

Reader: TypeAlias = PythonReader | CommandReader

# A command has longer for each case, since it must start anew, perhaps with a virtual machine.
_PYTHON_SECONDS = 2
_COMMAND_SECONDS = 5
# After this many endless loops we stop asking, and the cases that are left count as failed.
_MOST_HANGS = 3
# A reader that takes corrupt records of this many kinds for sound is refusing none on purpose.
_MANY_RULES = 6


class _Failure(NamedTuple):
    case: Case
    answer: Answer


def judge(
    reader: str | os.PathLike[str] | None = None,
    *,
    command: str | None = None,
    level: Literal["course", "full"] = "course",
    seed: int = 0,
    template: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Judge a `chunkIO.py` (or its folder), or else a `command`, as `shakki conform` does.

    `timeout` is the seconds for each case. `on_progress` is told the cases done and their total.
    """
    if (reader is None) == (command is None):
        raise TypeError("give either the path of a chunkIO.py, or a command")
    if level not in ("course", "full"):
        raise ValueError(f'the level is "course" or "full", not {level!r}')
    asked: Reader
    if reader is None:
        asked = CommandReader(str(command), timeout or _COMMAND_SECONDS)
    else:
        folder = Path(template) if template else None
        asked = PythonReader(Path(reader), folder, timeout or _PYTHON_SECONDS)

    with closing(asked):
        trial = _Trial(asked)
        base = trial.find_base()
        to_ask = cases(
            base or BASES[0], is_full=level == "full", is_python=asked.is_python, seed=seed
        )
        in_order = sorted(to_ask, key=lambda case: list(RULES).index(case.rule))
        for done, case in enumerate(in_order, 1):
            trial.ask(case)
            if on_progress:
                on_progress(done, len(in_order))
        findings = trial.findings()
    name = str(command) if reader is None else os.fspath(reader)
    return Report(name, 1 + len(to_ask) - trial.failed, trial.failed, findings)


class _Trial:
    """One reader's answers so far."""

    def __init__(self, reader: Reader) -> None:
        self.failed = 0
        self._reader = reader
        self._failures: dict[str, list[_Failure]] = {}
        self._hangs: list[_Failure] = []
        self._printed: _Failure | None = None
        self._is_hopeless = False

    def find_base(self) -> Base | None:
        """Find a shape of record that the reader can read. Finding none is a failure."""
        failures = []
        for base in BASES:
            case = Case("players", Question(base.record()))
            answer = self._answer(case)
            if _has_right_names(case, answer):
                return base
            failures.append(_Failure(case, answer))
            if answer.kind == "broken" or len(self._hangs) >= _MOST_HANGS:
                self._is_hopeless = True
                break
        self.failed += 1
        self._is_hopeless |= answer.kind == "crashed" and not answer.exception
        self._failures["runs" if answer.kind == "broken" else "players"] = failures[:1]
        return None

    def ask(self, case: Case) -> None:
        """Ask one case, unless the reader is sure to hang on it, and file a wrong answer."""
        hung_rules = {each.case.rule for each in self._hangs}
        if "ends-early" in self._failures and self._hangs:
            hung_rules |= {"end", "ends-early"}
        hung_before = case.rule in hung_rules
        if self._is_hopeless or hung_before or len(self._hangs) >= _MOST_HANGS:
            self.failed += 1
            return
        answer = self._answer(case)
        broken_rules = list(answer.flaws) if case.expected else []
        if not _is_right(case, answer):
            broken_rules.append(self._rule_to_blame(case, answer))
        self.failed += bool(broken_rules)
        for rule in broken_rules:
            self._failures.setdefault(rule, []).append(_Failure(case, answer))

    def _answer(self, case: Case) -> Answer:
        answer = self._reader.ask(case.question)
        if answer.kind == "hung":
            self._hangs.append(_Failure(case, answer))
        if answer.printed and not self._printed:
            self._printed = _Failure(case, answer)
        return answer

    def _rule_to_blame(self, case: Case, answer: Answer) -> str:
        """Blame the most basic rule that has failed and can explain this, or the case's own."""
        for rule in ("players", *RULES[case.rule].builds_on):
            if rule in self._failures:
                return rule
        if answer.kind in ("crashed", "hung"):
            for rule, (first, *_) in self._failures.items():
                if _is_same_crash(first.answer, answer):
                    return rule
        if answer.kind == "hung" and case.expected is None:
            return "ends-early"
        is_leak = answer.kind == "crashed" and answer.exception and case.expected is None
        return "only-our-error" if is_leak else case.rule

    def findings(self) -> tuple[Finding, ...]:
        """Give one finding for each rule that has failed, the most basic first."""
        groups = dict(self._failures)
        not_refused = [
            rule
            for rule, (first, *_) in groups.items()
            if first.case.expected is None and rule != "only-our-error"
        ]
        if len(not_refused) >= _MANY_RULES:
            groups["refusals"] = [each for rule in not_refused for each in groups.pop(rule)]
        findings = [self._finding(rule, groups[rule]) for rule in RULES if rule in groups]
        if self._printed:
            case, answer = self._printed
            got = f"it printed: {answer.printed}"
            findings.append(Finding("prints", case.question.text, "no output", got, None, 0))
        return tuple(findings)

    def _finding(self, rule: str, failures: list[_Failure]) -> Finding:
        # The cases are asked from small to large, so the first failure is the one to show.
        case, answer = failures[0]
        if answer.kind != "hung" and case.rule != "players":
            case, answer = self._smallest(rule, case, answer)
        hint = likely_mistake(rule, case, answer)
        got = what_came(rule, answer, self._reader.seconds)
        expected = what_was_expected(case, self._reader.is_python)
        return Finding(rule, case.question.text, expected, got, hint, len(failures))

    def _smallest(self, rule: str, case: Case, answer: Answer) -> _Failure:
        smallest = _Failure(case, answer)

        def still_fails(text: str) -> bool:
            nonlocal smallest
            if len(self._hangs) >= _MOST_HANGS:
                return False
            smaller = case._replace(question=case.question._replace(text=text))
            new = self._answer(smaller)
            is_wrong = rule in new.flaws if rule in answer.flaws else not _is_right(smaller, new)
            is_alike = (new.kind, new.place) == (answer.kind, answer.place)
            if is_wrong and is_alike:
                smallest = _Failure(smaller, new)
            return is_wrong and is_alike

        shrink(case.question.text, still_fails)
        return smallest


def _has_right_names(case: Case, answer: Answer) -> bool:
    got, expected = answer.position, case.expected
    return bool(got and expected and (got.white, got.black) == (expected.white, expected.black))


def _is_right(case: Case, answer: Answer) -> bool:
    if case.expected is None:
        return answer.kind == "refused" or (case.is_open and answer.kind == "loaded")
    if "board" in answer.flaws:
        return _has_right_names(case, answer)
    return answer.position == case.expected


def _is_same_crash(first: Answer, second: Answer) -> bool:
    if first.kind == second.kind == "hung":
        return True
    return bool(first.place) and (first.exception, first.place) == (second.exception, second.place)
