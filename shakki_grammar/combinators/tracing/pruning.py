"""Keeps, of all the attempts of a parse, the steps that a person needs.

Those are the rules that matched, and of the attempts that failed, the ones at the fault. A part
with no name is left out if the steps inside it say all that there is to say.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf

from ...diagnostics import Diagnostic, Span
from .._parsy import Parser
from ..built import recipe_of
from ..naming import description_of, rule_name
from ..notation.rules import Walk
from ..notation.text import text_of
from .recording import Attempt
from .steps import Trace

# These go on with something else when a part of theirs fails.
_BACK_OUT = {"alt", "optional", "many", "times", "sep_by", "until"}
_LOOK_AHEAD = {"peek", "should_fail"}

_NO_FAULT = inf


def step_of(whole: Attempt, text: str) -> Trace:
    """Give the step of a parser that was run on all of a text."""
    # One walk over the whole parser gives each rule the name that it has in the ABNF.
    walk = Walk()
    walk.rules_of(whole.parser)
    pruner = _Pruner(text, whole.start, walk)
    shown = whole.children[0] if _has_matched(whole) else whole
    return pruner.step(shown, pruner.steps_inside(shown, _NO_FAULT, is_quiet=False))


@dataclass
class _Pruner:
    """Makes the steps of one text, which starts at `offset`."""

    text: str
    offset: int
    walk: Walk
    labels: dict[Parser[object], str] = field(default_factory=dict)

    def steps(
        self, attempt: Attempt, parent: Attempt, fault_at: float, is_quiet: bool
    ) -> list[Trace]:
        """Give an attempt as one step, or if it is not worth one, the steps inside it."""
        if attempt.takes_all and _has_matched(attempt) and attempt.children:
            # Nothing was left over, so only the parser itself is of interest.
            return self.steps(attempt.children[0], parent, fault_at, is_quiet)
        inside = self.steps_inside(attempt, fault_at, is_quiet)
        if attempt.takes_all and not _has_matched(attempt):
            # The data of a chunk that failed is always a step, since it carries the fault.
            return [replace(self.step(attempt, inside), fault=_fault_kept_by(parent))]
        is_a_rule = rule_name(attempt.parser).text or attempt.parser in self.walk.finished
        if is_a_rule or _has_raised_by_itself(attempt):
            return [self.step(attempt, inside)]

        is_a_field = not attempt.children or recipe_of(attempt.parser).name in _LOOK_AHEAD
        if _has_matched(attempt):
            is_worth_a_step = is_a_field and not is_quiet
        else:
            was_backed_out_of = recipe_of(parent.parser).name in _BACK_OUT
            is_worth_a_step = is_a_field or (was_backed_out_of and len(inside) > 1)
        return [self.step(attempt, inside)] if is_worth_a_step else inside

    def steps_inside(self, attempt: Attempt, fault_at: float, is_quiet: bool) -> list[Trace]:
        """Give the steps inside an attempt. With `is_quiet`, a field needs a name to be one."""
        name = rule_name(attempt.parser)
        if name.text:
            is_quiet = name.is_documented and _has_matched(attempt)
        if not _has_matched(attempt):
            # A `desc` moves a failure back to its own start, so we ask the parts where it was.
            fault_at = max(map(_furthest, attempt.children), default=_NO_FAULT)
        elif _furthest(attempt) < fault_at:
            fault_at = _NO_FAULT
        inside = []
        for child in _children_to_show(attempt, fault_at):
            inside += self.steps(child, attempt, fault_at, is_quiet)
        return inside

    def step(self, attempt: Attempt, inside: list[Trace]) -> Trace:
        """Make the step of an attempt."""
        rule = self.label(attempt.parser)
        if _starts_with_itself(rule, attempt, inside):
            inside = [*inside[0].children, *inside[1:]]
        if attempt.result and attempt.result.status:
            value = attempt.result.value
            end = _end(attempt)
        else:
            value = None
            end = max([attempt.start, _furthest(attempt), *(each.span.end for each in inside)])
        text = self.text[attempt.start - self.offset : end - self.offset]
        return Trace(
            rule, Span(attempt.start, end), value, tuple(inside), text, _has_matched(attempt)
        )

    def label(self, parser: Parser[object]) -> str:
        """Give a user's own words for a parser, or else what stands for it in the ABNF."""
        if parser not in self.labels:
            own_words = description_of(parser)
            self.labels[parser] = own_words or text_of(self.walk.expression(parser))
        return self.labels[parser]


def _children_to_show(attempt: Attempt, fault_at: float) -> list[Attempt]:
    """Leave out the children that were only a look ahead, or that failed short of the fault."""
    shown = []
    failures = set()
    # We go backwards, since a later child that takes the same text shows which was a look ahead.
    limit = _end(attempt) if _has_matched(attempt) else inf
    for child in reversed(attempt.children):
        if _has_matched(child):
            if _end(child) <= limit:
                shown.append(child)
                limit = child.start
            continue
        failed_its_parent = child is attempt.children[-1] and not _has_matched(attempt)
        is_at_a_fault = failed_its_parent or child.takes_all or _furthest(child) >= fault_at
        if is_at_a_fault and (child.parser, child.start) not in failures:
            shown.append(child)
            failures.add((child.parser, child.start))
            # What led up to this failure was backed out of too, but it is on the path to the fault.
            limit = max(limit, child.start)
    return shown[::-1]


def _starts_with_itself(rule: str, attempt: Attempt, inside: list[Trace]) -> bool:
    """Tell whether the first step inside a rule is only another layer of that rule."""
    if not inside or (inside[0].rule, inside[0].span.start) != (rule, attempt.start):
        return False
    if inside[0].children or not inside[0].matched:
        return True
    # Without the step of a field, what it read would be lost, unless the outer layer says the same.
    return _has_matched(attempt) and len(inside) == 1


def _fault_kept_by(prefixed: Attempt) -> Diagnostic | None:
    """Give the fault that a `length_prefixed` has recovered from, if it has."""
    fault = prefixed.result and prefixed.result.value
    if isinstance(fault, Diagnostic):
        return replace(fault, span=fault.span.shifted(prefixed.origin))
    return None


def _has_matched(attempt: Attempt) -> bool:
    return attempt.result is not None and attempt.result.status


def _has_raised_by_itself(attempt: Attempt) -> bool:
    """Tell whether the function of this very parser, as in ``.map(int)``, refused the data."""
    return attempt.result is None and all(child.result for child in attempt.children)


def _end(attempt: Attempt) -> int:
    assert attempt.result is not None
    return attempt.origin + attempt.result.index


def _furthest(attempt: Attempt) -> int:
    """Give the offset of the furthest failure in an attempt, or -1 if there was none."""
    if attempt.result is None:
        return attempt.start
    return attempt.origin + attempt.result.furthest if attempt.result.furthest >= 0 else -1
