"""Makes parsy's results, and turns a failure into a diagnostic.

parsy does not document the fields of `Result`, so check this module for each new version of parsy.

To parsy, a failure is an offset and a set of strings that say what was expected there. A *coded*
failure has a string that brings a diagnostic along. A `Label` is a string that can make a
diagnostic later, which saves the work for the many failures that a parser backtracks from. A
`Mismatch` is a string that says which span of the text is wrong.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from typing import NamedTuple, Never, TypeAlias, TypeVar

from ..diagnostics import CausedBy, Diagnostic, FormatError, Source, Span, quoted, shortened
from ._parsy import ParseError, Parser, Result

T = TypeVar("T")

Hint: TypeAlias = str | Callable[[str, int], str | None] | None
"""Fixed words, or a function that chooses them from the text and the offset of the error."""

Explain: TypeAlias = "Callable[[Parser[object], Result[object], str], Result[Never] | None]"
"""A function from a parser, its failure and the text to a coded failure, if it has one."""

# These are how a conversion such as .map(int), or a nested parse, says that the data is wrong.
# Any other exception is a bug in the grammar, and is left to reach its author.
BAD_DATA = (ValueError, LookupError, ArithmeticError, ParseError, RecursionError)

# parsy does not say how wide the wrong field is, so a plain failure shows this many characters.
_SHOWN = 8

# A wrong span may be long, and a message quotes at most this much of it.
_MOST_QUOTED = 40

MAX_NESTING = 100
"""A forward declaration may be inside itself this deep. Python's stack holds little more."""

TOO_DEEP = f"this is nested too deeply; the limit is {MAX_NESTING} levels"

_NOTHING: frozenset[str] = frozenset()
_new = object.__new__


# Results.


def matched(index: int, value: T, after: Result[object] | None = None) -> Result[T]:
    """Return a success. It remembers the furthest failure that was met in the result `after`."""
    # Every step of every parse comes here, and this is quicker than calling the class.
    result: Result[T] = _new(Result)
    result.status = True
    result.index = index
    result.value = value
    result.furthest = -1 if after is None else after.furthest
    result.expected = _NOTHING if after is None else after.expected
    return result


def failure(index: int, expected: frozenset[str]) -> Result[Never]:
    """Return a failure at which all of these were expected."""
    # A failure has no value, so it fits a parser of any type. A cast would cost a call.
    return Result(False, -1, None, index, expected)  # type: ignore[arg-type]


def failed(result: Result[object]) -> Result[Never]:
    """Pass a failure on as that of a parser of another type."""
    return result  # type: ignore[return-value]  # The reason is the same as in `failure`.


def merged(result: Result[T], earlier: Result[object] | None) -> Result[T]:
    """Give `result` the furthest failure that either has met, and return it."""
    if earlier is None or not earlier.expected or earlier.furthest < result.furthest:
        return result
    is_a_tie = earlier.furthest == result.furthest
    result.expected = result.expected | earlier.expected if is_a_tie else earlier.expected
    result.furthest = earlier.furthest
    return result


# Failures that know more than what was expected.


class _Annotated(str):
    """A string with attributes of ours."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # A pickled exception needs only the words.
        return str, (str(self),)


class Mismatch(_Annotated):
    """What was expected in the place of a whole span, which counts from the failure's offset."""

    span: Span
    found: str  # words for what is there, if quoting it would not do
    cause: Exception | None


def mismatch(
    expected: str, span: Span, *, found: str = "", cause: Exception | None = None
) -> Result[Never]:
    """Return a failure that blames a span. One that says how little it `found` is at its end."""
    at = span.end if found else span.start
    words = Mismatch(expected)
    words.span = span.shifted(-at)
    words.found = found
    words.cause = cause
    return failure(at, frozenset([words]))


def span_to_mark(text: str, start: int, end: int) -> Span:
    """Return a parser's span. If it took no text, as `peek` does, return the next character."""
    return Span(start, max(end, min(start + 1, len(text))))


def mismatch_in(result: Result[object]) -> Mismatch | None:
    """Return the longest mismatch of a failure. Its parser read the text, so it knows the cause."""
    found = sorted(each for each in result.expected if isinstance(each, Mismatch))
    return max(found, key=lambda each: each.span.end - each.span.start, default=None)


def kept_within(result: Result[T], data: str) -> Result[T]:
    """Return a failure in sized data whose message will not quote the text after that data."""
    left = Span(result.furthest, len(data))
    if is_coded(result) or mismatch_in(result) or left.end - left.start >= _SHOWN:
        return result
    found = "the end of the sized data" if left.start == left.end else ""
    return mismatch(in_words(result.expected), left, found=found)


class Blame(_Annotated):
    """A note on an exception from a user's function, with the failure in `text` that it means.

    The exception still ends the parse, as it does in parsy, and `parse_all` reports the failure.
    """

    text: str
    failure: Result[Never]


def blame(error: Exception, text: str, start: int, end: int, value: object = None) -> Blame:
    """Note on an exception that a function refused the `value` that was read from this span."""
    if isinstance(value, str) and text.count(value, start, end) == 1:
        # The span also has the text that was dropped around the value.
        start = text.index(value, start, end)
        end = start + len(value)
    note = Blame(f"while parsing {_found_in_words(text[start:end])} at offset {start}")
    note.text = text
    span = span_to_mark(text, start, end)
    note.failure = mismatch(f"valid data ({_reason(error)})", span, cause=error)
    error.add_note(note)
    return note


def blame_on(error: Exception, text: str, index: int) -> Blame:
    """Return the note on an exception. If it has none for this text, blame the text at `index`."""
    for note in reversed(getattr(error, "__notes__", [])):
        if isinstance(note, Blame) and note.text is text:
            return note
    return blame(error, text, index, min(index + _SHOWN, len(text)))


class Label(_Annotated):
    """What a `parser` is called when it fails. `explain` can turn that failure into a coded one."""

    parser: Parser[object]
    explain: Explain


class _Coded(str):
    """A message that brings its diagnostic along. The span counts from the failure's offset."""

    diagnostic: Diagnostic


class _Expected(frozenset[str]):
    """A set whose union prefers a coded string to a plain one with the same words."""

    def __or__(self, other: Set[str]) -> _Expected:  # type: ignore[override]  # all are str
        together = [*self, *other]
        # A set keeps the first of equal strings.
        return _Expected([*_coded_in(together), *together])

    def __ror__(self, other: Set[str]) -> _Expected:  # type: ignore[override]  # as above
        return self | other


class Message(NamedTuple):
    """What to say of one kind of error. ``{found}`` in `text` stands for `width` characters."""

    code: str
    text: str
    help: Hint = None
    width: int = 1
    label: Hint = None  # what is written beside the marked characters

    def fail(
        self, text: str, at: int, span: Span | None = None, cause: Exception | None = None
    ) -> Result[Never]:
        """Return the coded failure at an offset of `text`. With `span`, that is what is marked."""
        start, end = (span.start, span.end) if span else (at, at + self.width)
        found = text[start:end]
        message = self.text
        if not found and message.startswith("{found}"):
            # "nothing is not a square" would be a riddle.
            message = message.replace("{found}", "the end of the text", 1)
        message = message.replace("{found}", _found_in_words(found))
        help = self.help(text, at) if callable(self.help) else self.help
        label = self.label(text, at) if callable(self.label) else self.label
        if cause:
            message = CausedBy(message, cause)
            label = label or _reason(cause)
        span = Span(start, start + len(found))
        return failure_of(Diagnostic(self.code, message, span, help=help, label=label), at)


def failure_of(diagnostic: Diagnostic, at: int) -> Result[Never]:
    """Return the coded failure at an offset that `diagnostic_of` turns into this diagnostic."""
    expected = _Coded(diagnostic.message)
    expected.diagnostic = replace(diagnostic, span=diagnostic.span.shifted(-at))
    return failure(at, _Expected([expected]))


def is_coded(result: Result[object]) -> bool:
    """Tell whether a failure has a code."""
    return any(isinstance(each, _Coded) for each in result.expected)


def labels_in(expected: Iterable[str]) -> list[Label]:
    """Return the labels among what was expected, in alphabetical order."""
    return sorted(each for each in expected if isinstance(each, Label))


def explained(result: Result[T], text: str, parser: Parser[object] | None = None) -> Result[T]:
    """Let the labels of a failure give it a code. `parser` is the one that was run on `text`."""
    labels = labels_in(result.expected)
    if is_coded(result) or not labels or mismatch_in(result):
        return result
    coded = labels[0].explain(parser or labels[0].parser, result, text)
    # Labels that have nothing to say of this text must not be asked later about another.
    plain = [str(each) if isinstance(each, Label) else each for each in result.expected]
    return coded or failure(result.furthest, frozenset(plain))


def diagnostic_of(
    result: Result[object], text: str, code: str, parser: Parser[object] | None = None
) -> Diagnostic:
    """Return the diagnostic of a failure in `text`. A failure with no code gets `code`."""
    result = explained(result, text, parser)
    at = result.furthest
    for coded in _coded_in(result.expected):
        return replace(coded.diagnostic, span=coded.diagnostic.span.shifted(at))
    if wrong := mismatch_in(result):
        span = wrong.span.shifted(at)
        found = wrong.found or _found_in_words(text[span.start : span.end])
        message = f"expected {wrong}, but found {found}"
        return Diagnostic(code, CausedBy(message, wrong.cause) if wrong.cause else message, span)
    found = text[at : at + _SHOWN]
    message = f"expected {in_words(result.expected)}, but found {_found_in_words(found)}"
    marked = 1 if found else 0
    return Diagnostic(code, message, Span(at, at + marked))


def in_words(expected: Iterable[str]) -> str:
    """List what was expected, with "or" between."""
    return " or ".join(sorted(set(map(_expected_in_words, expected))))


def _coded_in(expected: Iterable[str]) -> list[_Coded]:
    # The order of a set differs between runs, and sorting gives the same one first each time.
    coded = [each for each in expected if isinstance(each, _Coded)]
    return sorted(coded, key=lambda each: (each, each.diagnostic.code))


def _found_in_words(found: str) -> str:
    if len(found) > _MOST_QUOTED:
        return f"'{shortened(found, _MOST_QUOTED)}'"
    return quoted(found) if found else "nothing"


def _expected_in_words(expected: str) -> str:
    """Put literal text such as ``,`` in quotes, and leave a description such as ``a name`` bare.

    parsy does not tell the two apart, so we take anything of several words for a description.
    """
    if expected == "EOF":
        return "nothing more"
    is_description = " " in expected.strip()
    return expected if is_description else quoted(expected)


# Parsing a whole text.


def run(parser: Parser[T], text: str, *, name: str = "<text>") -> T:
    """Parse all of `text` and return the value, or raise `FormatError` with a diagnostic.

    `name` is what the message calls the text. A failure with no code gets ``bad-syntax``.
    """
    require_parser_and_text("run", parser, text)
    result = parse_all(parser, text)
    if not result.status:
        error = diagnostic_of(result, text, "bad-syntax", parser)
        raise FormatError(Source(text, name).locate([error]))
    return result.value


def require_parser_and_text(function: str, parser: object, text: object) -> None:
    """Raise `TypeError` if a function was not given a parser and then text."""
    if not isinstance(parser, Parser) or not isinstance(text, str):
        kinds = f"{type(parser).__name__} and {type(text).__name__}"
        raise TypeError(f"{function} takes a parser and then text, not {kinds}")


def parse_all(parser: Callable[[str, int], Result[T]], data: str) -> Result[T]:
    """Run a parser that must use all of `data`. Every way in which that is wrong is a failure."""
    try:
        result = parser(data, 0)
    except BAD_DATA as error:
        return blame_on(error, data, 0).failure
    if result.status and result.index != len(data):
        return merged(Result.failure(result.index, "EOF"), result)
    return result


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError) and str(error) != TOO_DEEP:
        # We cannot watch parsy's own declarations, or a function that returns its own parser.
        return "this is nested too deeply for Python's stack, or the grammar has left recursion"
    if isinstance(error, FormatError) and error.diagnostics:
        return error.diagnostics[0].message
    return str(error)
