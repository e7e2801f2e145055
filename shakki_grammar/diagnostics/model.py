"""Diagnostics, their rendering, and the exceptions that carry them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .escaping import columns, paint, printable

MAX_DIAGNOSTICS = 100
"""The maximum number of diagnostics for one record or terrain."""

_TOO_MANY = f"this record has more than {MAX_DIAGNOSTICS} problems, and the rest are not shown"

_SEVERITY_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;32"}
_MESSAGE_STYLE = "1"
_MARGIN_STYLE = "1;34"


@dataclass(frozen=True, slots=True)
class Span:
    """The characters from `start` up to, but not including, `end`. Both count from 0."""

    start: int
    end: int

    def shifted(self, distance: int) -> "Span":
        """Return the span moved forward by `distance` characters."""
        return Span(self.start + distance, self.end + distance)


class Location(NamedTuple):
    """Where a span starts, with the text around it. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def underlined(self, mark: str, encoding: str) -> tuple[str, str]:
        """Return the excerpt, and a line that has `mark` under each column of the marked text."""
        before = printable(self.before, encoding)
        marked = printable(self.marked, encoding)
        after = printable(self.after, encoding)
        indent = " " * columns(before)
        marks = mark * max(columns(marked), 1)
        return before + marked + after, indent + marks


@dataclass(frozen=True, slots=True)
class Related:
    """A second place that helps to explain a diagnostic."""

    span: Span
    label: str
    location: Location | None = field(default=None, compare=False, repr=False)


class CausedBy(str):
    """A message that stores the exception that caused it.

    The exception is stored here instead of in the diagnostic, and is dropped when the message is
    pickled. So a diagnostic can always be pickled, even if the exception cannot.
    """

    cause: Exception

    def __new__(cls, message: str, cause: Exception) -> "CausedBy":
        self = super().__new__(cls, message)
        self.cause = cause
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One error, warning or note. ``str()`` returns the rendered message.

    `code` identifies the kind of problem, and `span` marks the text that has it. `label` is shown
    beside the marked text, and `help` under it. The library fills in `location`.
    """

    code: str
    message: str
    span: Span
    severity: Literal["error", "warning", "note"] = "error"
    help: str | None = None
    label: str | None = None
    related: tuple[Related, ...] = ()
    location: Location | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.severity not in _SEVERITY_STYLES:
            raise TypeError(f'a severity is "error", "warning" or "note", not {self.severity!r}')

    @property
    def cause(self) -> Exception | None:
        """The exception that caused this diagnostic, if a function in a parser raised one."""
        return self.message.cause if isinstance(self.message, CausedBy) else None

    def __str__(self) -> str:
        return self.render()

    def render(self, *, color: bool = False, encoding: str = "utf-8") -> str:
        """Format the diagnostic for a terminal, using only characters that `encoding` has."""
        formatter = _Formatter(color, encoding)
        style = _SEVERITY_STYLES[self.severity]
        title = formatter.write(f"{self.severity}[{self.code}]", style)
        lines = [f"{title}: {formatter.write(self.message, _MESSAGE_STYLE)}"]
        if self.location:
            lines += formatter.excerpt(self.location, "^", self.label, style)
        last_shown = self.location
        for related in self.related:
            if related.location:
                excerpt = formatter.excerpt(related.location, "-", related.label, _MARGIN_STYLE)
                # Several labels at the same location share one excerpt.
                lines += excerpt[-1:] if related.location == last_shown else excerpt
                last_shown = related.location
        if self.help:
            lines.append(
                f"  {formatter.write('=', _MARGIN_STYLE)} help: {printable(self.help, encoding)}"
            )
        return "\n".join(lines)


class _Formatter(NamedTuple):
    """Formats the parts of a diagnostic for one terminal."""

    color: bool
    encoding: str

    def write(self, text: str, style: str) -> str:
        return paint(printable(text, self.encoding), style, self.color)

    def excerpt(self, location: Location, mark: str, label: str | None, style: str) -> list[str]:
        """Return three lines: the file and line, the excerpt, and the marks under it."""
        arrow = self.write("-->", _MARGIN_STYLE)
        bar = self.write("|", _MARGIN_STYLE)
        line, marks = location.underlined(mark, self.encoding)
        pointer = f"{marks} {label}" if label else marks
        return [
            f" {arrow} {printable(str(location), self.encoding)}",
            f"  {bar} {line}" if line else f"  {bar}",
            f"  {bar} {self.write(pointer, style)}",
        ]


def select_errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Return only the errors, without the warnings and notes."""
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]


def with_warnings_as_errors(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Turn each warning into an error, for ``strict=True``."""
    return tuple(
        replace(diagnostic, severity="error") if diagnostic.severity == "warning" else diagnostic
        for diagnostic in diagnostics
    )


def limit_diagnostics(diagnostics: list[Diagnostic], message: str = _TOO_MANY) -> list[Diagnostic]:
    """Keep the first `MAX_DIAGNOSTICS` diagnostics. If there were more, add one that says so."""
    if len(diagnostics) <= MAX_DIAGNOSTICS:
        return diagnostics
    in_order = sorted(diagnostics, key=lambda diagnostic: diagnostic.span.start)
    kept, dropped = in_order[:MAX_DIAGNOSTICS], in_order[MAX_DIAGNOSTICS:]
    at = dropped[0].span.start
    if select_errors(dropped):
        return [*kept, Diagnostic("too-many-faults", message, Span(at, at))]
    return [*kept, Diagnostic("too-many-faults", message, Span(at, at), "warning")]


def too_large(what: str, limit: int, start: int = 0, help: str | None = None) -> Diagnostic:
    """Return the error for a line or a record that starts at `start` and exceeds its limit."""
    message = f"this {what} is longer than the limit of {limit:,} characters"
    return Diagnostic("too-large", message, Span(start + limit, start + limit), help=help)


class FormatError(ValueError):
    """The input is invalid. `diagnostics` lists the problems.

    `diagnostics` is empty only if the exception was created from a plain string.
    """

    text: str = ""
    """The text of the corrupt record. It is empty unless a collection was being read."""

    def __init__(self, message: str | Iterable[Diagnostic] = "") -> None:
        self.diagnostics = () if isinstance(message, str) else tuple(message)
        super().__init__(self.diagnostics or message)
        causes = [each.cause for each in self.diagnostics if getattr(each, "cause", None)]
        if causes:
            self.__cause__ = causes[0]

    def __str__(self) -> str:
        if not self.diagnostics:
            return super().__str__()
        return "\n\n".join(map(str, self.diagnostics))


class CorruptedChessFileError(FormatError):
    """A SHAKKI record is corrupt, or could not be read."""


class UnwritableError(ValueError):
    """The format cannot store the value or the game that was to be written.

    The library raises this instead of truncating a value that is too long.
    """


def require(value: object, kind: type | tuple[type, ...], what_to_pass: str) -> None:
    """Raise a `TypeError` that says what to pass, unless `value` is an instance of `kind`."""
    if not isinstance(value, kind):
        shown = repr(value) if isinstance(value, str | type) else type(value).__name__
        raise TypeError(f"expected {what_to_pass}, not {shown}")
