"""Failures that carry their own code and help, and the diagnostics made of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Never, TypeAlias, TypeVar

from ..diagnostics import Diagnostic, Span, quoted
from ._parsy import Parser, Result, fail
from .steps import failed, step

T = TypeVar("T")

_SHOWN = 8  # characters from a plain failure on: parsy does not say how wide the field at fault is

Hint: TypeAlias = str | Callable[[str, int], str | None] | None
"""Fixed words, or a function of the text and the fault's offset in it."""


class _Coded(str):
    """parsy knows a failure only as a string, so this one brings a diagnostic along. Its span starts at 0."""

    diagnostic: Diagnostic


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
    """Give a parser's failure a code and help, leaving it where it happened. The innermost code wins.

    ``{found}`` in the message stands for the `width` characters at fault. `unless` is tried at the fault,
    and if it fails with a code of its own, that is the better explanation.
    """
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[T]:
        result = attempt(text, index)
        return result if result.status else explain(text, result)

    def explain(text: str, result: Result[T]) -> Result[Never]:
        at = result.furthest
        if _diagnostic_in(result):
            return failed(result)
        if unless and _diagnostic_in(better := unless(text, at)):
            return better
        found = text[at : at + width]
        words = _Coded(message.replace("{found}", quoted(found) if found else "nothing"))
        help_text, label_text = (hint(text, at) if callable(hint) else hint for hint in (help, label))
        words.diagnostic = Diagnostic(code, str(words), Span(0, len(found)), help=help_text, label=label_text)
        return Result.failure(at, words)

    return Parser(parse)


def fault(code: str, message: str, help: Hint = None, *, label: Hint = None, width: int = 1) -> Parser[Never]:
    """parsy's `fail`, `coded`."""
    return coded(fail(message), code, message, help, label=label, width=width)


def _diagnostic_in(result: Result[object]) -> Diagnostic | None:
    candidates = [words for words in result.expected if isinstance(words, _Coded)]
    return min(candidates).diagnostic if candidates else None  # min, since a set's order differs between runs


def explain_failure(result: Result[object], text: str, code: str, end: int | None = None) -> Diagnostic:
    """The diagnostic for a failed parse of `text` up to `end`. A failure with no code of its own gets `code`."""
    at = result.furthest
    if own := _diagnostic_in(result):
        return replace(own, span=own.span.shifted(at))
    found = text[at:end][:_SHOWN]
    expected = " or ".join(sorted(map(_in_words, result.expected)))
    message = f"expected {expected}, but found {quoted(found) if found else 'nothing'}"
    return Diagnostic(code, message, Span(at, at + bool(found)))


def _in_words(expected: str) -> str:
    """parsy mixes descriptions, which have several words, with literal text."""
    if expected == "EOF":
        return "nothing more"
    return expected if " " in expected.strip() else quoted(expected)
