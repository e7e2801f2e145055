"""Failures that carry their own code and help, and the diagnostics that are made of failures."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Never, TypeAlias, TypeVar

from ..diagnostics import Diagnostic, Span, quoted
from ..diagnostics.model import CausedBy
from ._parsy import Parser, Result
from .basics import fail
from .built import Built, Recipe, failed
from .internals import Coded, Expected, Label, diagnostic_in, failure, step

T = TypeVar("T")

# parsy does not say how wide the field at fault is, so a plain failure shows this many characters.
_SHOWN = 8

Hint: TypeAlias = str | Callable[[str, int], str | None] | None
"""Fixed words, or a function that chooses them from the text and the offset of the fault."""


def coded_failure(
    text: str, at: int, code: str, message: str, help: Hint, label: Hint, width: int
) -> Result[Never]:
    """Make a coded failure for the `width` characters at `at`, which ``{found}`` stands for."""
    found = text[at : at + width]
    if not found and message.startswith("{found}"):
        # "nothing is not a square" would be a riddle.
        message = message.replace("{found}", "the end of the text", 1)
    message = message.replace("{found}", _found_in_words(found))
    if callable(help):
        help = help(text, at)
    if callable(label):
        label = label(text, at)
    return failure_of(Diagnostic(code, message, Span(at, at + len(found)), help=help, label=label))


def failure_of(diagnostic: Diagnostic) -> Result[Never]:
    """Make the coded failure that `diagnostic_of` turns back into this diagnostic."""
    at = diagnostic.span.start
    expected = Coded(diagnostic.message)
    expected.diagnostic = replace(diagnostic, span=diagnostic.span.shifted(-at))
    return failure(at, Expected([expected]))


def with_its_code(result: Result[T], text: str) -> Result[T]:
    """Let the labels of a failure in `text` explain it, unless it has a code already."""
    if diagnostic_in(result.expected):
        return result
    for label in sorted(result.expected):
        if isinstance(label, Label) and label.explain:
            # Labels that have nothing to say of this text must not be asked about another.
            plain = failure(result.furthest, frozenset(map(_without_label, result.expected)))
            return label.explain(result.expected, text, result.furthest) or plain
    return result


def coded(
    parser: Parser[T],
    code: str,
    message: str,
    help: Hint = None,
    *,
    label: Hint = None,
    width: int = 1,
    unless: Parser[Never] | None = None,
) -> Parser[T]:
    """Give a parser's failure a code, a message and help. The failure stays where it happened.

    ``{found}`` in the message stands for the `width` characters at fault. A failure that already
    has a code keeps it. `unless` is tried at the fault, and if it fails with a code of its own,
    that code is used instead.
    """
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[T]:
        result = attempt(text, index)
        if result.status or diagnostic_in(result.expected):
            return result
        if unless:
            closer_look = unless(text, result.furthest)
            if diagnostic_in(closer_look.expected):
                return failed(closer_look)
        return coded_failure(text, result.furthest, code, message, help, label, width)

    def again(parser: Parser[T], unless: Parser[Never] | None) -> Parser[T]:
        return coded(parser, code, message, help, label=label, width=width, unless=unless)

    return Built(parse, Recipe("coded", (parser, unless), again))


def fault(
    code: str, message: str, help: Hint = None, *, label: Hint = None, width: int = 1
) -> Parser[Never]:
    """Give a parser that always fails, as parsy's `fail` does, but with a code as in `coded`."""
    return coded(fail(message), code, message, help, label=label, width=width)


def diagnostic_of(
    result: Result[object], text: str, code: str, end: int | None = None
) -> Diagnostic:
    """Explain a failed parse of `text` up to `end`. A failure with no code gets `code`."""
    result = with_its_code(result, text)
    at = result.furthest
    own = diagnostic_in(result.expected)
    if own:
        return replace(own, span=own.span.shifted(at))
    found = text[at:end][:_SHOWN]
    message = f"expected {in_words(result.expected)}, but found {_found_in_words(found)}"
    for each in result.expected:
        if isinstance(each, CausedBy):
            message = CausedBy(message, each.cause)
    marked = 1 if found else 0
    return Diagnostic(code, message, Span(at, at + marked))


def in_words(expected: Iterable[str]) -> str:
    """List what was expected, with "or" between."""
    return " or ".join(sorted(set(map(_expected_in_words, expected))))


def _without_label(expected: str) -> str:
    return str(expected) if isinstance(expected, Label) else expected


def _found_in_words(found: str) -> str:
    return quoted(found) if found else "nothing"


def _expected_in_words(expected: str) -> str:
    """Put literal text such as ``,`` in quotes, and leave a description such as ``a name`` bare.

    parsy does not tell the two apart, so we take anything of several words for a description.
    """
    if expected == "EOF":
        return "nothing more"
    is_description = " " in expected.strip()
    return expected if is_description else quoted(expected)
