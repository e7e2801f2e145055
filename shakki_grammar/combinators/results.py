"""Builds parsy's `Result` objects, and turns a failure into a diagnostic.

This library uses the fields of `Result`, which parsy does not document. That is why it requires
parsy 2.2 and accepts no later version. Check this module before you allow a new version.

In parsy, a failure is an offset and a set of strings that say what was expected there. This module
adds three subclasses of `str` for that set:

- A `_Coded` string carries a diagnostic. A failure that has one is called a *coded* failure.
- A `Label` can build a diagnostic later. This saves work, because a parser backtracks from most
  failures.
- A `Mismatch` says which span of the text is wrong.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from typing import NamedTuple, Never, TypeAlias, TypeVar

from ..diagnostics import CausedBy, Diagnostic, FormatError, Source, Span, quoted, shortened
from ._parsy import ParseError, Parser, Result

T = TypeVar("T")

Hint: TypeAlias = str | Callable[[str, int], str | None] | None
"""A fixed string, or a function that builds one from the text and the offset of the error."""

Explain: TypeAlias = "Callable[[Parser[object], Result[object], str], Result[Never] | None]"
"""A function that takes a parser, its failure and the text, and returns a coded failure or None."""

# A conversion such as .map(int), or a nested parse, raises one of these when the data is invalid.
# Any other exception is a bug in the grammar, so we let it propagate to the grammar's author.
BAD_DATA = (ValueError, LookupError, ArithmeticError, ParseError, RecursionError)

# parsy does not say how wide the wrong field is, so a plain failure shows this many characters.
_SHOWN_CHARACTERS = 8

# A wrong span may be long, and a message quotes at most this much of it.
_MAX_QUOTED = 40

MAX_NESTING = 100
"""The maximum recursion depth of a forward declaration. Python's stack cannot hold much more."""

TOO_DEEP = f"this is nested too deeply; the limit is {MAX_NESTING} levels"

_NOTHING: frozenset[str] = frozenset()
_new = object.__new__


# Results.


def matched(index: int, value: T, after: Result[object] | None = None) -> Result[T]:
    """Return a success. It keeps the furthest failure of the result `after`, if there is one."""
    # Every step of every parse calls this function, and this is faster than calling the
    # constructor.
    result: Result[T] = _new(Result)
    result.status = True
    result.index = index
    result.value = value
    result.furthest = -1 if after is None else after.furthest
    result.expected = _NOTHING if after is None else after.expected
    return result


def failure(index: int, expected: frozenset[str]) -> Result[Never]:
    """Return a failure at `index` that lists everything that was `expected` there."""
    # A failure has no value, so it fits a parser of any type. A cast would cost a call.
    return Result(False, -1, None, index, expected)  # type: ignore[arg-type]


def failed(result: Result[object]) -> Result[Never]:
    """Return a failure unchanged, typed so that a parser of any value type can return it."""
    return result  # type: ignore[return-value]  # The reason is the same as in `failure`.


def merged(result: Result[T], earlier: Result[object] | None) -> Result[T]:
    """Update `result` to have the furthest failure of the two results, and return it."""
    if earlier is None or not earlier.expected or earlier.furthest < result.furthest:
        return result
    is_a_tie = earlier.furthest == result.furthest
    result.expected = result.expected | earlier.expected if is_a_tie else earlier.expected
    result.furthest = earlier.furthest
    return result


# Failures that carry extra information.


class _Annotated(str):
    """A string with extra attributes, which are dropped when it is pickled."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # A pickled exception needs only the text of the string.
        return str, (str(self),)


class Mismatch(_Annotated):
    """A description of what was expected instead of a whole span of text.

    The span is relative to the offset of the failure.
    """

    span: Span
    found: str  # a description of what was found, or "" to quote the text of the span
    cause: Exception | None


def mismatch(
    expected: str, span: Span, *, found: str = "", cause: Exception | None = None
) -> Result[Never]:
    """Return a failure that marks a span as wrong.

    The offset of the failure is the start of the span. Pass `found` to say how much was found when
    the text ended too early. The offset is then the end of the span.
    """
    at = span.end if found else span.start
    description = Mismatch(expected)
    description.span = span.shifted(-at)
    description.found = found
    description.cause = cause
    return failure(at, frozenset([description]))


def span_to_mark(text: str, start: int, end: int) -> Span:
    """Return a parser's span, or the next character's if it consumed no text, as `peek` does."""
    return Span(start, max(end, min(start + 1, len(text))))


def find_mismatch(result: Result[object]) -> Mismatch | None:
    """Return the longest mismatch of a failure, or `None` if it has none.

    A parser that reports a mismatch has read the text, so it knows the cause better than the others
    do.
    """
    found = sorted(each for each in result.expected if isinstance(each, Mismatch))
    return max(found, key=lambda each: each.span.end - each.span.start, default=None)


def limit_to_data(result: Result[T], data: str) -> Result[T]:
    """Adjust a failure in sized data, so that its message quotes no text after that data."""
    left = Span(result.furthest, len(data))
    if is_coded(result) or find_mismatch(result) or left.end - left.start >= _SHOWN_CHARACTERS:
        return result
    found = "the end of the sized data" if left.start == left.end else ""
    return mismatch(describe_expected(result.expected), left, found=found)


class ErrorNote(_Annotated):
    """A note on an exception from a user's function. It records the matching failure in `text`.

    The exception still ends the parse, as it does in parsy. `parse_all` catches it and returns the
    failure.
    """

    text: str
    failure: Result[Never]


def locate_error(
    error: Exception, text: str, start: int, end: int, value: object = None
) -> ErrorNote:
    """Add a note to an exception, saying that a function rejected the `value` from this span."""
    if isinstance(value, str) and text.count(value, start, end) == 1:
        # The span may include dropped text around the value, so we narrow it to the value itself.
        start = text.index(value, start, end)
        end = start + len(value)
    note = ErrorNote(f"while parsing {_describe_found(text[start:end])} at offset {start}")
    note.text = text
    span = span_to_mark(text, start, end)
    note.failure = mismatch(f"valid data ({_describe_exception(error)})", span, cause=error)
    error.add_note(note)
    return note


def ensure_error_note(error: Exception, text: str, index: int) -> ErrorNote:
    """Return the exception's note for this text. If there is none, add one that marks `index`."""
    for note in reversed(getattr(error, "__notes__", [])):
        if isinstance(note, ErrorNote) and note.text is text:
            return note
    return locate_error(error, text, index, min(index + _SHOWN_CHARACTERS, len(text)))


class Label(_Annotated):
    """The name of `parser` in a failure. `explain` can turn that failure into a coded one."""

    parser: Parser[object]
    explain: Explain


class _Coded(str):
    """A message that carries its diagnostic. The span is relative to the failure's offset."""

    diagnostic: Diagnostic


class _Expected(frozenset[str]):
    """A set whose union keeps a coded string rather than a plain string that equals it."""

    def __or__(self, other: Set[str]) -> _Expected:  # type: ignore[override]  # all are str
        together = [*self, *other]
        # A set keeps the first of equal strings.
        return _Expected([*_select_coded(together), *together])

    def __ror__(self, other: Set[str]) -> _Expected:  # type: ignore[override]  # as above
        return self | other


class Message(NamedTuple):
    """The template for one kind of error.

    ``{found}`` in `text` is replaced with the `width` characters at the error.
    """

    code: str
    text: str
    help: Hint = None
    width: int = 1
    label: Hint = None  # what is written beside the marked characters

    def fail(
        self, text: str, at: int, span: Span | None = None, cause: Exception | None = None
    ) -> Result[Never]:
        """Return the coded failure at an offset of `text`. If `span` is passed, it is marked."""
        start, end = (span.start, span.end) if span else (at, at + self.width)
        found = text[start:end]
        message = self.text
        if not found and message.startswith("{found}"):
            # This avoids a confusing message such as "nothing is not a square".
            message = message.replace("{found}", "the end of the text", 1)
        message = message.replace("{found}", _describe_found(found))
        help = self.help(text, at) if callable(self.help) else self.help
        label = self.label(text, at) if callable(self.label) else self.label
        if cause:
            message = CausedBy(message, cause)
            label = label or _describe_exception(cause)
        span = Span(start, start + len(found))
        return build_coded_failure(Diagnostic(self.code, message, span, help=help, label=label), at)


def build_coded_failure(diagnostic: Diagnostic, at: int) -> Result[Never]:
    """Return a coded failure at an offset. `build_diagnostic` turns it back into `diagnostic`."""
    expected = _Coded(diagnostic.message)
    expected.diagnostic = replace(diagnostic, span=diagnostic.span.shifted(-at))
    return failure(at, _Expected([expected]))


def is_coded(result: Result[object]) -> bool:
    """Return whether a failure has a code."""
    return any(isinstance(each, _Coded) for each in result.expected)


def select_labels(expected: Iterable[str]) -> list[Label]:
    """Return the labels among what was expected, in alphabetical order."""
    return sorted(each for each in expected if isinstance(each, Label))


def explain_failure(
    result: Result[T], text: str, parser: Parser[object] | None = None
) -> Result[T]:
    """Return the failure with the code that its labels provide, if they provide one.

    `parser` is the parser that was run on `text`.
    """
    labels = select_labels(result.expected)
    if is_coded(result) or not labels or find_mismatch(result):
        return result
    coded = labels[0].explain(parser or labels[0].parser, result, text)
    # If the labels cannot explain the failure in this text, they become plain strings. Otherwise
    # they would be tried again later on a different text.
    plain = [str(each) if isinstance(each, Label) else each for each in result.expected]
    return coded or failure(result.furthest, frozenset(plain))


def build_diagnostic(
    result: Result[object], text: str, code: str, parser: Parser[object] | None = None
) -> Diagnostic:
    """Return the diagnostic of a failure in `text`. A failure with no code gets `code`."""
    result = explain_failure(result, text, parser)
    at = result.furthest
    for coded in _select_coded(result.expected):
        return replace(coded.diagnostic, span=coded.diagnostic.span.shifted(at))
    if longest := find_mismatch(result):
        span = longest.span.shifted(at)
        found = longest.found or _describe_found(text[span.start : span.end])
        message = f"expected {longest}, but found {found}"
        cause = longest.cause
        return Diagnostic(code, CausedBy(message, cause) if cause else message, span)
    found = text[at : at + _SHOWN_CHARACTERS]
    message = f"expected {describe_expected(result.expected)}, but found {_describe_found(found)}"
    marked = 1 if found else 0
    return Diagnostic(code, message, Span(at, at + marked))


def describe_expected(expected: Iterable[str]) -> str:
    """Return the descriptions of what was expected, joined with "or"."""
    return " or ".join(sorted(set(map(_describe_one_expected, expected))))


def _select_coded(expected: Iterable[str]) -> list[_Coded]:
    # The order of a set differs between runs, so we sort to always get the same string first.
    coded = [each for each in expected if isinstance(each, _Coded)]
    return sorted(coded, key=lambda each: (each, each.diagnostic.code))


def _describe_found(found: str) -> str:
    if len(found) > _MAX_QUOTED:
        return f"'{shortened(found, _MAX_QUOTED)}'"
    return quoted(found) if found else "nothing"


def _describe_one_expected(expected: str) -> str:
    """Quote literal text such as ``,``, but not a description such as ``a name``.

    parsy does not distinguish the two, so we treat any string of several words as a description.
    """
    if expected == "EOF":
        return "nothing more"
    is_description = " " in expected.strip()
    return expected if is_description else quoted(expected)


# Parsing a whole text.


def run(parser: Parser[T], text: str, *, name: str = "<text>") -> T:
    """Parse all of `text` and return the value, or raise `FormatError` with a diagnostic.

    `name` is shown in the message as the name of the text. A failure with no code gets
    ``bad-syntax``.

    If a function in the parser raises `ValueError`, `LookupError`, `ArithmeticError`, `ParseError`
    or `RecursionError`, the data is taken to be invalid. The error marks the text that the function
    received, and has the code of any `coded` around it. The exception becomes the error's
    ``__cause__``. In contrast, ``parser.parse`` raises the exception itself, as in parsy.
    """
    require_parser_and_text("run", parser, text)
    result = parse_all(parser, text)
    if not result.status:
        error = build_diagnostic(result, text, "bad-syntax", parser)
        raise FormatError(Source(text, name).locate([error]))
    return result.value


def require_parser_and_text(function: str, parser: object, text: object) -> None:
    """Raise `TypeError` unless the arguments of `function` are a parser and a string."""
    if not isinstance(parser, Parser) or not isinstance(text, str):
        kinds = f"{type(parser).__name__} and {type(text).__name__}"
        raise TypeError(f"{function} takes a parser and then text, not {kinds}")


def parse_all(parser: Callable[[str, int], Result[T]], data: str) -> Result[T]:
    """Run a parser that must consume all of `data`.

    Leftover text and the exceptions in `BAD_DATA` are returned as failures too.
    """
    try:
        result = parser(data, 0)
    except BAD_DATA as error:
        return ensure_error_note(error, data, 0).failure
    if result.status and result.index != len(data):
        return merged(Result.failure(result.index, "EOF"), result)
    return result


def _describe_exception(error: Exception) -> str:
    if isinstance(error, RecursionError) and str(error) != TOO_DEEP:
        # We cannot detect left recursion in parsy's own declarations, or in a function that returns
        # its own parser.
        return "this is nested too deeply for Python's stack, or the grammar has left recursion"
    if isinstance(error, FormatError) and error.diagnostics:
        return error.diagnostics[0].message
    if isinstance(error, KeyError):
        # Its own text is only the key.
        return f"unknown key {error}"
    return str(error)
