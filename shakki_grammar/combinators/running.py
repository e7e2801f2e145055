"""Runs a parser on a whole text, so that every way in which the text can be bad is a failure."""

from __future__ import annotations

from typing import TypeVar

from ..diagnostics import FormatError, Source
from ..diagnostics.model import CausedBy
from ._parsy import ParseError, Parser, Result
from .failures import diagnostic_of
from .internals import Step, merged

T = TypeVar("T")

# These are how a conversion such as .map(int), or a nested parse, says that the data is at fault.
# Any other exception is a bug in the grammar, and is left to reach its author.
_BAD_DATA = (ValueError, LookupError, ArithmeticError, ParseError, RecursionError)


def run(parser: Parser[T], text: str, *, name: str = "<text>") -> T:
    """Parse all of `text` and give the value, or raise `FormatError` with a rendered diagnostic.

    `name` is what the message calls the text. A failure with no code gets ``bad-syntax``.
    """
    require_parser_and_text("run", parser, text)
    result = parse_all(parser, text)
    if not result.status:
        raise FormatError(Source(text, name).locate([diagnostic_of(result, text, "bad-syntax")]))
    return result.value


def require_parser_and_text(function: str, parser: object, text: object) -> None:
    """Raise `TypeError` if a function was not given a parser and then text."""
    if not isinstance(parser, Parser) or not isinstance(text, str):
        kinds = f"{type(parser).__name__} and {type(text).__name__}"
        raise TypeError(f"{function} takes a parser and then text, not {kinds}")


def parse_all(parser: Step[T], data: str) -> Result[T]:
    """Run a parser that must use all of `data`, and give its result."""
    try:
        result = parser(data, 0)
    except _BAD_DATA as error:
        return Result.failure(0, CausedBy(f"valid data ({_reason(error)})", error))
    if result.status and result.index != len(data):
        return merged(Result.failure(result.index, "EOF"), result)
    return result


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "this is nested too deeply"
    if isinstance(error, FormatError) and error.diagnostics:
        return error.diagnostics[0].message
    return str(error)
