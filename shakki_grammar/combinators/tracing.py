"""Shows what a parser did with a text, in three passes.

1. Record: run a copy of the parser that has a watcher around each node, and note every *attempt*.
   The parser itself is not touched, so a parse that nobody traces pays nothing.
2. Prune: drop the attempts that the parser backtracked from, unless they are at the error.
3. Summarize: make a *step* of each attempt that is worth a row, which is mostly each rule.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from math import inf
from typing import TypeVar, assert_never, cast

from ..diagnostics import Diagnostic, Source, Span
from . import nodes
from ._parsy import Parser, Result
from .expressions import text_of
from .nodes import Node, as_node, narrow
from .notation import Walk
from .results import diagnostic_of, matched, parse_all, require_parser_and_text
from .rules import children, layers_of, name_of
from .steps import CUT_SHORT, Trace

T = TypeVar("T")

MAX_TRACED = 20_000
"""A trace has the steps that start within this many characters."""

MAX_ATTEMPTS = 1_000_000
"""A parser that backtracks very often would fill the memory well before `MAX_TRACED`."""

_LIMITS = f"a trace stops after {MAX_TRACED:,} characters or {MAX_ATTEMPTS:,} attempts"

# Watchers use up Python's stack, so a node that lies deeper than this is one step.
_MAX_DEPTH = 120

_NOTHING_MORE = nodes.Eof()

# These go on with something else when a child of theirs fails.
_BACKTRACKING = (nodes.Alt, nodes.Optional, nodes.Repetition, nodes.Until)


def trace(parser: Parser[object], text: str) -> Trace:
    """Parse all of `text`, and return the tree of what each rule did. Bad text raises nothing.

    >>> from shakki_grammar.grammar import date
    >>> print(trace(date, "05132001"))
    rule     start  end  text  value
    date         0    2  05    failed: expected a month from 01 to 12, but found '13'
      day        0    2  05    5
      month      2    2        failed
    """
    require_parser_and_text("trace", parser, text)
    root = trace_at(0, parser, text)
    if root.fault is None:
        return root
    (with_its_excerpt,) = Source(text, "<text>").locate([root.fault])
    return replace(root, fault=with_its_excerpt)


def trace_at(
    offset: int,
    parser: Parser[object],
    text: str,
    *,
    ending: Parser[object] = _NOTHING_MORE,
    code: str = "bad-syntax",
) -> Trace:
    """Trace a text that starts at `offset` of a longer one.

    `ending` says what may follow, and `code` is for a failure that has none of its own.
    """
    node = as_node(parser)
    outside = Attempt(node, start=offset, origin=offset, takes_all=False)
    recorder = _Recorder([outside], last_start=offset + MAX_TRACED)
    result = parse_all(recorder.watched_to_the_end(node, as_node(ending)), text)
    # The recorder and its watchers hold each other, and would keep all the attempts in memory.
    recorder.under_way.clear()

    (whole,) = outside.children
    top = whole.children[0] if whole.has_matched else whole
    _prune(top, error_at=inf)
    root = _Summarizer(node, text, offset).step(top, is_quiet=False)
    if not result.status:
        error = diagnostic_of(result, text, code, parser)
        error = replace(error, span=error.span.shifted(offset))
        root = replace(root, fault=error, _unread=text[len(root.text) :])
    if recorder.cut_at is not None:
        notice = Trace(CUT_SHORT, Span(recorder.cut_at, recorder.cut_at), _LIMITS)
        root = replace(root, children=(*root.children, notice))
    return root


# Recording.


@dataclass(slots=True)
class Attempt:
    """One run of one node. The offsets count from the start of the whole text."""

    node: Node[object]
    start: int
    # A parser inside `length_prefixed` sees only a slice of the text, which starts here.
    origin: int
    # Such a slice, like the whole text, must be used up. The last child checks that it is.
    takes_all: bool
    children: list[Attempt] = field(default_factory=list)
    # These are the children that pruning has kept.
    kept: tuple[Attempt, ...] = ()
    # This stays `None` if a function in the parser raises.
    result: Result[object] | None = None

    @property
    def has_matched(self) -> bool:
        """Whether the node succeeded."""
        return self.result is not None and self.result.status

    @property
    def has_refused(self) -> bool:
        """Whether the function of this very node, as in ``.map(int)``, refused the data."""
        if isinstance(self.node, nodes.Validated) and self.result and not self.has_matched:
            return all(child.has_matched for child in self.children)
        return self.result is None and all(child.result for child in self.children)

    @property
    def end(self) -> int:
        """Where the text of a success ends."""
        assert self.result is not None
        return self.origin + self.result.index

    @property
    def furthest(self) -> int:
        """The offset of the furthest failure in the attempt, or -1 if there was none."""
        if self.result is None:
            return self.start
        return self.origin + self.result.furthest if self.result.furthest >= 0 else -1


@nodes.node_class
class _Watcher(nodes.Opaque[object]):
    """Stands in for a node. An error message that looks for rules finds them in that node."""

    node: Node[object]

    def map_children(self, change: nodes.Change) -> Node[object]:
        return change(self.node)


@dataclass
class _Recorder:
    """The notes of one parse, while it runs."""

    under_way: list[Attempt]
    last_start: int
    attempts: int = 0
    cut_at: int | None = None
    watchers: dict[Node[object], Node[object]] = field(default_factory=dict)

    def watched(self, node: Node[T]) -> Node[T]:
        """Return a node that does what this one does, and notes it."""
        if node not in self.watchers:
            # The children are watched only at the first use, since a node may be inside itself.
            opened = cache(lambda: self._with_watched_children(node))
            self.watchers[node] = self._watcher(node, opened, takes_all=False)
        return cast("Node[T]", self.watchers[node])  # A watcher has the value of its node.

    def watched_to_the_end(self, node: Node[object], ending: Node[object]) -> Node[object]:
        """Watch a node that must use up its text, so that text left over shows as a step."""
        both = nodes.Skip(self.watched(node), self.watched(ending))
        return self._watcher(node, lambda: both, takes_all=True)

    def _with_watched_children(self, parser: Node[object]) -> Node[object]:
        """Return a node with a watcher around each child that a trace should show."""
        node = narrow(parser)
        match node:
            case (
                nodes.Literal() | nodes.Pattern() | nodes.CharFrom() | nodes.Digits()
                | nodes.OneOf() | nodes.Rest() | nodes.Eof() | nodes.Success() | nodes.Fail()
                | nodes.Opaque()
            ):  # fmt: skip
                return node
            case nodes.Rule(inner) | nodes.Tabled(inner) if not name_of(inner):
                # These add nothing to what their inner node does.
                return self._with_watched_children(inner)
            case nodes.Described(inner) if not _is_one_field(node):
                # A label knows its parser, and a message needs the real one and not its watcher.
                (label,) = node.expected
                return nodes.Described(self.watched(inner), label)
            case nodes.forward_declaration(target=Node() as target) if not _is_one_field(node):
                return nodes.Opaque(partial(node.match, stand_in=self.watched(target)))
            case nodes.Wrapper() | nodes.forward_declaration():
                return node if _is_one_field(node) else node.map_children(self.watched)
            case nodes.LengthPrefixed(size, body):
                whole_body = self.watched_to_the_end(body, _NOTHING_MORE)
                return replace(node, size=self.watched(size), body=whole_body)
            case nodes.Bind(first, choose):
                return nodes.Bind(
                    self.watched(first), lambda value: self.watched(as_node(choose(value)))
                )
            case (
                nodes.Seq() | nodes.Then() | nodes.Skip() | nodes.Alt() | nodes.Optional()
                | nodes.Repetition() | nodes.Until() | nodes.Peek() | nodes.ShouldFail()
                | nodes.Switch() | nodes.Counted() | nodes.Remark()
            ):  # fmt: skip
                return node.map_children(self.watched)
            case _:
                assert_never(node)

    def _watcher(
        self, node: Node[object], opened: Callable[[], Node[object]], takes_all: bool
    ) -> Node[object]:
        def parse(text: str, index: int) -> Result[object]:
            attempt = self._begin(node, index, takes_all)
            if attempt is None:
                return node.match(text, index)
            is_too_deep = len(self.under_way) > _MAX_DEPTH and not takes_all
            self.under_way.append(attempt)
            try:
                result = (node if is_too_deep else opened()).match(text, index)
            finally:
                self.under_way.pop()
            attempt.result = _as_it_is_now(result)
            return result

        return _Watcher(parse, node)

    def _begin(self, node: Node[object], index: int, takes_all: bool) -> Attempt | None:
        """Note that a node starts, unless the trace is full."""
        if self.cut_at is not None:
            return None
        parent = self.under_way[-1]
        # Sized data starts where its size ended.
        origin = parent.children[-1].end if takes_all and parent.children else parent.origin
        start = origin + index
        self.attempts += 1
        is_full = start > self.last_start or self.attempts > MAX_ATTEMPTS
        # The check that nothing is left over is no reason to say that steps are missing.
        if is_full and not parent.takes_all:
            self.cut_at = start
            return None
        parent.children.append(Attempt(node, start, origin, takes_all))
        return parent.children[-1]


def _is_one_field(node: Node[object]) -> bool:
    """Tell whether there is nothing to see inside a node, as in ``regex("[0-9]+").map(int)``."""
    return not children(layers_of(node)[-1])


def _as_it_is_now(result: Result[object]) -> Result[object]:
    """Copy a list or a dict, since a later function may change it, as with ``items.pop(0)``."""
    if type(result.value) not in (list, dict):
        return result
    return matched(result.index, copy(result.value), after=result)


# Pruning.


def _prune(attempt: Attempt, error_at: float) -> None:
    """Choose the children to keep, at every depth. `error_at` is infinite if none is in sight."""
    if not attempt.has_matched:
        # A `desc` moves a failure back to its own start, so we ask the children where it was.
        error_at = max([child.furthest for child in attempt.children], default=inf)
    elif attempt.furthest < error_at:
        error_at = inf
    attempt.kept = _children_on_the_path(attempt, error_at)
    for child in attempt.kept:
        _prune(child, error_at)


def _children_on_the_path(attempt: Attempt, error_at: float) -> tuple[Attempt, ...]:
    """Drop the children that were only a look ahead, or that failed short of the error."""
    kept = []
    failures = set()
    # We go backwards, since a later child that takes the same text shows which was a look ahead.
    limit = attempt.end if attempt.has_matched else inf
    for child in reversed(attempt.children):
        if child.has_matched:
            if child.end <= limit:
                kept.append(child)
                limit = child.start
            continue
        failed_its_parent = child is attempt.children[-1] and not attempt.has_matched
        is_at_an_error = failed_its_parent or child.takes_all or child.furthest >= error_at
        if is_at_an_error and (child.node, child.start) not in failures:
            kept.append(child)
            failures.add((child.node, child.start))
            # What led up to this failure was backtracked from too, but it is on the path.
            limit = max(limit, child.start)
    return tuple(reversed(kept))


# Summarizing.


class _Summarizer:
    """Makes the steps of a parser's attempts on a text that starts at `offset`."""

    def __init__(self, parser: Node[object], text: str, offset: int) -> None:
        self.text = text
        self.offset = offset
        # One walk over the whole parser gives each rule the name that it has in the ABNF.
        self.walk = Walk()
        self.walk.rules_of(parser)
        self.labels: dict[Node[object], str] = {_NOTHING_MORE: "nothing more"}

    def step(self, attempt: Attempt, is_quiet: bool) -> Trace:
        """Make the step of an attempt. With `is_quiet`, a field inside it needs a name to show."""
        return self._step_around(attempt, self._steps_inside(attempt, is_quiet))

    def _steps_inside(self, attempt: Attempt, is_quiet: bool) -> list[Trace]:
        node = attempt.node
        if name_of(node):
            is_quiet = isinstance(node, nodes.Rule) and node.is_documented and attempt.has_matched
        return [step for child in attempt.kept for step in self._steps(child, attempt, is_quiet)]

    def _steps(self, attempt: Attempt, parent: Attempt, is_quiet: bool) -> list[Trace]:
        """Return an attempt as one step, or if it is not worth one, the steps inside it."""
        if attempt.takes_all and not attempt.has_matched:
            # Sized data that failed is always a step, since it carries the error.
            return [replace(self.step(attempt, is_quiet), fault=_recovered_error(parent))]
        if attempt.takes_all and attempt.children:
            # Nothing was left over, so only the parser itself is of interest.
            return self._steps(attempt.children[0], parent, is_quiet)

        inside = self._steps_inside(attempt, is_quiet)
        is_a_rule = name_of(attempt.node) or attempt.node in self.walk.finished
        looks_ahead = isinstance(attempt.node, nodes.Peek | nodes.ShouldFail)
        is_a_field = looks_ahead or not attempt.children
        if is_a_rule or attempt.has_refused:
            is_worth_a_step = True
        elif attempt.has_matched:
            is_worth_a_step = is_a_field and not is_quiet
        else:
            # An option that came some way is one step, so that it stands apart from the next.
            is_an_option = isinstance(_body_of(parent.node), _BACKTRACKING)
            is_worth_a_step = is_a_field or (is_an_option and len(inside) > 1)
        return [self._step_around(attempt, inside)] if is_worth_a_step else inside

    def _step_around(self, attempt: Attempt, inside: list[Trace]) -> Trace:
        rule = self._label(attempt.node)
        if _starts_with_itself(rule, attempt, inside):
            inside = [*inside[0].children, *inside[1:]]
        if attempt.result and attempt.result.status:
            value = attempt.result.value
            end = attempt.end
        else:
            value = None
            end = max([attempt.start, attempt.furthest, *(each.span.end for each in inside)])
        text = self.text[attempt.start - self.offset : end - self.offset]
        span = Span(attempt.start, end)
        return Trace(rule, span, value, tuple(inside), text, attempt.has_matched)

    def _label(self, node: Node[object]) -> str:
        """Return a user's own words for a node, or else what stands for it in the ABNF."""
        if node not in self.labels:
            own_words = name_of(node) if isinstance(node, nodes.Described) else ""
            self.labels[node] = own_words or text_of(self.walk.expression(node))
        return self.labels[node]


def _body_of(node: Node[object]) -> Node[object]:
    """Return the node whose children were watched in the place of this one's."""
    return _body_of(node.inner) if isinstance(node, nodes.Rule | nodes.Tabled) else node


def _starts_with_itself(rule: str, attempt: Attempt, inside: list[Trace]) -> bool:
    """Tell whether the first step inside a rule is only another layer of that rule."""
    if not inside or (inside[0].rule, inside[0].span.start) != (rule, attempt.start):
        return False
    if inside[0].children or not inside[0].matched:
        return True
    # Without the step of a field, what it read would be lost, unless the outer layer says the same.
    return attempt.has_matched and len(inside) == 1


def _recovered_error(prefixed: Attempt) -> Diagnostic | None:
    """Return the error that a `length_prefixed` has recovered from, if it has."""
    error = prefixed.result and prefixed.result.value
    if isinstance(error, Diagnostic):
        return replace(error, span=error.span.shifted(prefixed.origin))
    return None
