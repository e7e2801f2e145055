"""Shows what a parser did with a text.

`recording.py` runs the parser and notes every attempt, `pruning.py` keeps what a person needs of
those as a `Trace`, and `table.py` and `picture.py` show it.
"""

from __future__ import annotations

from dataclasses import replace

from ...diagnostics import Source, Span
from .._parsy import Parser
from ..failures import diagnostic_of
from ..running import require_parser_and_text
from .pruning import step_of
from .recording import MAX_ATTEMPTS, MAX_TRACED, NOTHING_MORE, recorded
from .steps import CUT_SHORT, Trace

__all__ = ["Trace", "trace"]

_LIMITS = f"a trace stops after {MAX_TRACED:,} characters or {MAX_ATTEMPTS:,} attempts"


def trace(parser: Parser[object], text: str) -> Trace:
    """Parse all of `text`, and give the tree of what each rule did. Bad text raises nothing.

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
    ending: Parser[object] = NOTHING_MORE,
    code: str = "bad-syntax",
) -> Trace:
    """Trace a text that starts at `offset` of a longer one.

    `ending` says what may follow, and `code` is for a failure that has none of its own.
    """
    result, attempt, cut_at = recorded(parser, text, offset, ending)
    root = step_of(attempt, text)
    if not result.status:
        fault = diagnostic_of(result, text, code)
        fault = replace(fault, span=fault.span.shifted(offset))
        root = replace(root, fault=fault, _unread=text[len(root.text) :])
    if cut_at is not None:
        notice = Trace(CUT_SHORT, Span(cut_at, cut_at), _LIMITS)
        root = replace(root, children=(*root.children, notice))
    return root
