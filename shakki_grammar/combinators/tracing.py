"""Builds a trace, which shows what a parser did with a text. There are three passes.

1. Record: run a copy of the parser that has a watcher around each node. Every run of a node is
   stored as an *attempt*. The original parser is not changed, so tracing does not slow down normal
   parsing.
2. Prune: drop the attempts that the parser backtracked from, unless they reached the error.
3. Summarize: turn the attempts that deserve a row in the table into *steps*. Most of these are the
   attempts of named rules.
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
from .expressions import format_expression
from .nodes import Node, as_node, narrow
from .notation import Walk
from .results import build_diagnostic, matched, parse_all, require_parser_and_text
from .rules import children, get_name, list_layers
from .steps import TRUNCATED_STEP, Trace

T = TypeVar("T")

MAX_TRACED = 20_000
"""A trace includes only the steps that start within this many characters."""

MAX_ATTEMPTS = 1_000_000
"""Without this limit, heavy backtracking could use up the memory long before `MAX_TRACED`."""

_LIMITS = f"a trace stops after {MAX_TRACED:,} characters or {MAX_ATTEMPTS:,} attempts"

# Watchers use up Python's stack, so a node that is nested deeper than this is shown as one step.
_MAX_DEPTH = 120

_NOTHING_MORE = nodes.Eof()

# These nodes continue parsing when one of their children fails.
_BACKTRACKING = (nodes.Alt, nodes.Optional, nodes.Repetition, nodes.Until)


def trace(parser: Parser[object], text: str) -> Trace:
    """Parse all of `text`, and return a tree of what each rule did.

    Invalid text does not raise an exception. The error is in the `fault` of the first step.

    All offsets count from the start of `text`, even inside a chunk. One of parsy's own parsers is a
    single step, and its `desc` is not visible. To name such a parser, write
    ``alt(parser).desc(name)`` with this library's `alt`.

    After 20,000 characters or 1,000,000 attempts, one last step stands for all the later ones. The
    parse itself continues, so the result of the first step is still right.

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
    (located_error,) = Source(text, "<text>").locate([root.fault])
    return replace(root, fault=located_error)


def trace_at(
    offset: int,
    parser: Parser[object],
    text: str,
    *,
    ending: Parser[object] = _NOTHING_MORE,
    code: str = "bad-syntax",
) -> Trace:
    """Trace a text that starts at `offset` in a longer text.

    `ending` must match after `parser`. `code` is used for a failure that has no code.
    """
    node = as_node(parser)
    outside = Attempt(node, start=offset, origin=offset, must_consume_all=False)
    recorder = _Recorder([outside], last_start=offset + MAX_TRACED)
    result = parse_all(recorder.watched_to_the_end(node, as_node(ending)), text)
    # The recorder and its watchers form a reference cycle, which would keep every attempt in
    # memory.
    recorder.stack.clear()

    (whole,) = outside.children
    top = whole.children[0] if whole.has_matched else whole
    _prune(top, error_at=inf)
    root = _Summarizer(node, text, offset).step(top, hide_unnamed=False)
    if not result.status:
        error = build_diagnostic(result, text, code, parser)
        error = replace(error, span=error.span.shifted(offset))
        root = replace(root, fault=error, _unread=text[len(root.text) :])
    if recorder.truncated_at is not None:
        notice = Trace(TRUNCATED_STEP, Span(recorder.truncated_at, recorder.truncated_at), _LIMITS)
        root = replace(root, children=(*root.children, notice))
    return root


# Recording.


@dataclass(slots=True)
class Attempt:
    """One run of one node. The offsets are relative to the start of the whole text."""

    node: Node[object]
    start: int
    # A parser inside `length_prefixed` sees only a slice of the text, which starts here.
    origin: int
    # This is true if the node must consume all of such a slice, or all of the whole text. The last
    # child checks that it did.
    must_consume_all: bool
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
    def has_rejected(self) -> bool:
        """Whether this node's own function, such as `int` in ``.map(int)``, rejected the data."""
        if isinstance(self.node, nodes.Validated) and self.result and not self.has_matched:
            return all(child.has_matched for child in self.children)
        return self.result is None and all(child.result for child in self.children)

    @property
    def end(self) -> int:
        """The offset at which a successful attempt ends."""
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
    """Replaces `node` during a trace. Code that looks for rules in it finds those of `node`."""

    node: Node[object]

    def map_children(self, change: nodes.Change) -> Node[object]:
        return change(self.node)


@dataclass
class _Recorder:
    """Records the attempts of one parse while it runs."""

    stack: list[Attempt]
    last_start: int
    attempts: int = 0
    truncated_at: int | None = None
    watchers: dict[Node[object], Node[object]] = field(default_factory=dict)

    def watched(self, node: Node[T]) -> Node[T]:
        """Return a node that parses as `node` does, and records each attempt."""
        if node not in self.watchers:
            # A node may be recursive, so its children get their watchers only when it first runs.
            get_watched = cache(lambda: self._with_watched_children(node))
            self.watchers[node] = self._watcher(node, get_watched, must_consume_all=False)
        return cast("Node[T]", self.watchers[node])  # A watcher has the value of its node.

    def watched_to_the_end(self, node: Node[object], ending: Node[object]) -> Node[object]:
        """Watch a node that must consume all its text, so that leftover text shows as a step."""
        both = nodes.Skip(self.watched(node), self.watched(ending))
        return self._watcher(node, lambda: both, must_consume_all=True)

    def _with_watched_children(self, parser: Node[object]) -> Node[object]:
        """Return a node with a watcher around each child that a trace should show.

        This is the tracing walk. A case returns the node with a watcher around each child, or the
        node itself if a trace shows it as one step.
        """
        node = narrow(parser)
        match node:
            case (
                nodes.Literal() | nodes.Pattern() | nodes.CharFrom() | nodes.Digits()
                | nodes.OneOf() | nodes.Rest() | nodes.Eof() | nodes.Success() | nodes.Fail()
                | nodes.Opaque()
            ):  # fmt: skip
                return node
            case nodes.Rule(inner) | nodes.Tabled(inner) if not get_name(inner):
                # These nodes parse exactly as their inner node does.
                return self._with_watched_children(inner)
            case nodes.Described(inner) if not _is_one_field(node):
                # We reuse the label, because a message needs the original parser that the label
                # refers to, and not a watcher.
                (label,) = node.expected
                return nodes.Described(self.watched(inner), label)
            case nodes.forward_declaration(target=Node() as target) if not _is_one_field(node):
                return nodes.Opaque(partial(node.match, substitute=self.watched(target)))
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
        self, node: Node[object], get_watched: Callable[[], Node[object]], must_consume_all: bool
    ) -> Node[object]:
        def parse(text: str, index: int) -> Result[object]:
            attempt = self._begin(node, index, must_consume_all)
            if attempt is None:
                return node.match(text, index)
            is_too_deep = len(self.stack) > _MAX_DEPTH and not must_consume_all
            self.stack.append(attempt)
            try:
                result = (node if is_too_deep else get_watched()).match(text, index)
            finally:
                self.stack.pop()
            attempt.result = _snapshot(result)
            return result

        return _Watcher(parse, node)

    def _begin(self, node: Node[object], index: int, must_consume_all: bool) -> Attempt | None:
        """Record and return a new attempt, or return `None` if the trace is full."""
        if self.truncated_at is not None:
            return None
        parent = self.stack[-1]
        # Sized data starts where its size ended.
        origin = parent.children[-1].end if must_consume_all and parent.children else parent.origin
        start = origin + index
        self.attempts += 1
        is_full = start > self.last_start or self.attempts > MAX_ATTEMPTS
        # The final check for leftover text is always recorded. It should not make the trace count
        # as truncated.
        if is_full and not parent.must_consume_all:
            self.truncated_at = start
            return None
        parent.children.append(Attempt(node, start, origin, must_consume_all))
        return parent.children[-1]


def _is_one_field(node: Node[object]) -> bool:
    """Return whether a node has no parts to show, as in ``regex("[0-9]+").map(int)``."""
    return not children(list_layers(node)[-1])


def _snapshot(result: Result[object]) -> Result[object]:
    """Copy a list or dict value, since a later function may modify it, as ``pop(0)`` does."""
    if type(result.value) not in (list, dict):
        return result
    return matched(result.index, copy(result.value), after=result)


# Pruning.


def _prune(attempt: Attempt, error_at: float) -> None:
    """Choose the children to keep, at every depth.

    `error_at` is the offset of the error, or infinity if this attempt did not reach an error.
    """
    if not attempt.has_matched:
        # A `desc` moves a failure back to its own start, so we take the offset from the children.
        error_at = max([child.furthest for child in attempt.children], default=inf)
    elif attempt.furthest < error_at:
        error_at = inf
    attempt.kept = _children_on_the_path(attempt, error_at)
    for child in attempt.kept:
        _prune(child, error_at)


def _children_on_the_path(attempt: Attempt, error_at: float) -> tuple[Attempt, ...]:
    """Return the children, without lookaheads and without failures before the error."""
    kept = []
    failures = set()
    # We iterate backwards, because a child was a lookahead if a later child consumes the same text.
    limit = attempt.end if attempt.has_matched else inf
    for child in reversed(attempt.children):
        if child.has_matched:
            if child.end <= limit:
                kept.append(child)
                limit = child.start
            continue
        failed_its_parent = child is attempt.children[-1] and not attempt.has_matched
        is_at_an_error = failed_its_parent or child.must_consume_all or child.furthest >= error_at
        if is_at_an_error and (child.node, child.start) not in failures:
            kept.append(child)
            failures.add((child.node, child.start))
            # The parser also backtracked from the children that matched just before this failure.
            # We keep them, because they show how it got there.
            limit = max(limit, child.start)
    return tuple(reversed(kept))


# Summarizing.


class _Summarizer:
    """Turns a parser's attempts into steps, for a text that starts at `offset`."""

    def __init__(self, parser: Node[object], text: str, offset: int) -> None:
        self.text = text
        self.offset = offset
        # One walk over the whole parser gives each rule the name that it has in the ABNF.
        self.walk = Walk()
        self.walk.list_rules(parser)
        self.labels: dict[Node[object], str] = {_NOTHING_MORE: "nothing more"}

    def step(self, attempt: Attempt, hide_unnamed: bool) -> Trace:
        """Build the step of an attempt. `hide_unnamed` hides the unnamed fields inside it."""
        return self._build_step(attempt, self._steps_inside(attempt, hide_unnamed))

    def _steps_inside(self, attempt: Attempt, hide_unnamed: bool) -> list[Trace]:
        node = attempt.node
        if get_name(node):
            hide_unnamed = (
                isinstance(node, nodes.Rule) and node.is_documented and attempt.has_matched
            )
        return [
            step for child in attempt.kept for step in self._steps(child, attempt, hide_unnamed)
        ]

    def _steps(self, attempt: Attempt, parent: Attempt, hide_unnamed: bool) -> list[Trace]:
        """Return an attempt as one step, or the steps inside it if it needs no step of its own."""
        if attempt.must_consume_all and not attempt.has_matched:
            # Sized data that failed is always a step, since it carries the error.
            return [replace(self.step(attempt, hide_unnamed), fault=_recovered_error(parent))]
        if attempt.must_consume_all and attempt.children:
            # Nothing was left over, so only the parser itself is of interest.
            return self._steps(attempt.children[0], parent, hide_unnamed)

        inside = self._steps_inside(attempt, hide_unnamed)
        is_a_rule = get_name(attempt.node) or attempt.node in self.walk.finished
        looks_ahead = isinstance(attempt.node, nodes.Peek | nodes.ShouldFail)
        is_a_field = looks_ahead or not attempt.children
        if is_a_rule or attempt.has_rejected:
            is_worth_a_step = True
        elif attempt.has_matched:
            is_worth_a_step = is_a_field and not hide_unnamed
        else:
            # An alternative that partly matched gets its own step, to separate it from the next
            # one.
            is_an_option = isinstance(_unwrap_rule(parent.node), _BACKTRACKING)
            is_worth_a_step = is_a_field or (is_an_option and len(inside) > 1)
        return [self._build_step(attempt, inside)] if is_worth_a_step else inside

    def _build_step(self, attempt: Attempt, inside: list[Trace]) -> Trace:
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
        """Return the text of a node's `desc`, or its ABNF name or expression if it has none."""
        if node not in self.labels:
            own_words = get_name(node) if isinstance(node, nodes.Described) else ""
            self.labels[node] = own_words or format_expression(self.walk.expression(node))
        return self.labels[node]


def _unwrap_rule(node: Node[object]) -> Node[object]:
    """Return the node inside any `Rule` and `Tabled` wrappers, whose children were watched."""
    return _unwrap_rule(node.inner) if isinstance(node, nodes.Rule | nodes.Tabled) else node


def _starts_with_itself(rule: str, attempt: Attempt, inside: list[Trace]) -> bool:
    """Return whether the first step inside a rule is only another layer of the same rule."""
    if not inside or (inside[0].rule, inside[0].span.start) != (rule, attempt.start):
        return False
    if inside[0].children or not inside[0].matched:
        return True
    # Dropping the step of a field would lose what it read, unless the outer layer shows the same.
    return attempt.has_matched and len(inside) == 1


def _recovered_error(prefixed: Attempt) -> Diagnostic | None:
    """Return the error that a `length_prefixed` recovered from, or `None` if there is none."""
    error = prefixed.result and prefixed.result.value
    if isinstance(error, Diagnostic):
        return replace(error, span=error.span.shifted(prefixed.origin))
    return None
