"""Diagnostics, and the errors that carry them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from .escaping import paint, printable
from .excerpt import Location

_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;32"}
_MARGIN_STYLE = "1;34"


@dataclass(frozen=True, slots=True)
class Span:
    """The characters from `start` up to `end`, counted from 0."""

    start: int
    end: int

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)


@dataclass(frozen=True, slots=True)
class Related:
    """A second place that explains a diagnostic."""

    span: Span
    label: str
    location: Location | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One fault. The library fills in `location`; ``str()`` is the rendered message."""

    code: str
    message: str
    span: Span
    severity: Literal["error", "warning", "note"] = "error"
    help: str | None = None
    label: str | None = None
    related: tuple[Related, ...] = ()
    location: Location | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return self.render()

    def render(self, *, color: bool = False, encoding: str = "utf-8") -> str:
        """The message for a terminal, using only characters that `encoding` has."""
        style = _STYLES[self.severity]

        def margin(sign: str) -> str:
            return paint(sign, _MARGIN_STYLE, color)

        def excerpt(location: Location | None, mark: str, label: str | None, style: str) -> Iterator[str]:
            if location:
                line, underline = location.underlined(mark, encoding)
                yield f" {margin('-->')} {printable(str(location), encoding)}"
                yield f"  {margin('|')} {line}" if line else f"  {margin('|')}"
                pointer = f"{underline} {printable(label, encoding)}" if label else underline
                yield f"  {margin('|')} {paint(pointer, style, color)}"

        title = paint(printable(f"{self.severity}[{self.code}]", encoding), style, color)
        lines = [f"{title}: {paint(printable(self.message, encoding), '1', color)}"]
        lines += excerpt(self.location, "^", self.label, style)
        for related in self.related:
            lines += excerpt(related.location, "-", related.label, _MARGIN_STYLE)
        if self.help:
            lines.append(f"  {margin('=')} help: {printable(self.help, encoding)}")
        return "\n".join(lines)


class FormatError(ValueError):
    """Your input is bad. `diagnostics` says how, and is empty only in an error made from a bare message."""

    def __init__(self, message: str | Iterable[Diagnostic] = "") -> None:
        self.diagnostics = () if isinstance(message, str) else tuple(message)
        super().__init__(self.diagnostics or message)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics)) or super().__str__()


class CorruptedChessFileError(FormatError):
    """A SHAKKI record is corrupt, or could not be read."""


class UnwritableError(ValueError):
    """You asked to write something that the format cannot hold."""
