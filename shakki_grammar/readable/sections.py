"""Reads what each section of a document says, and notes every fault on the way."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from ..combinators import write
from ..diagnostics import Diagnostic, Related, Span, quoted
from ..diagnostics.escaping import counted
from ..extension import long_comments
from ..extension.chunk_types import require_tag
from ..pieces import SQUARES, Color, Kind, Square
from ..plus_chunks import FULL_NAME, PLUS_TYPES, side
from ..syntax import UNKNOWN
from ..writer import new_chunk
from .grammar import Document, Entry, Line, Section, Text
from .layout import Unit, labels_in, other_chunks, unquoted
from .words import Language, likely_meant, look_up, plain


@dataclass
class Contents:
    """All that a document says, with the place where it says each thing."""

    language: Language
    faults: list[Diagnostic] = field(default_factory=list)
    titles: dict[str, Span] = field(default_factory=dict)
    metadata: dict[str, Entry] = field(default_factory=dict)
    pieces: dict[Color, list[tuple[Kind, Square, Span]]] = field(default_factory=dict)
    comments: list[tuple[Unit, Span]] = field(default_factory=list)
    others: list[tuple[Unit, Span]] = field(default_factory=list)
    exact_names: dict[Color, tuple[str, Span]] = field(default_factory=dict)
    order: tuple[list[str], Span] | None = None

    def full_name_lines(self, color: Color) -> list[tuple[Unit, Span]]:
        """List the +NM lines of one side."""
        start = write(side, color)
        return [
            (unit, span)
            for unit, span in self.others
            if unit.label == FULL_NAME.tag and unit.chunks[0].data.startswith(start)
        ]

    def report(
        self,
        code: str,
        message: str,
        span: Span,
        help: str | None = None,
        severity: Literal["error", "warning", "note"] = "error",
    ) -> None:
        """Note a fault."""
        self.faults.append(Diagnostic(code, message, span, severity, help))

    @contextmanager
    def blaming(self, span: Span) -> Iterator[None]:
        """Note a `ValueError` in the block as something that a record cannot hold."""
        try:
            yield
        except ValueError as error:
            self.report("unwritable", str(error), span)


def contents_of(document: Document, on_loss: Callable[[str], object]) -> Contents:
    """Read every section. `on_loss` is told of the unknown ones."""
    language = document.first_line.language
    contents = Contents(language)
    for line in document.stray[:1]:
        message = "this is in no section, and is left out"
        contents.report("bad-line", message, line.whole.span, severity="warning")

    required = [language.metadata, *language.colors.values()]
    titles = {title: title for title in (*required, language.comments, language.others)}
    found = [(look_up(section.title.text, titles), section) for section in document.sections]
    missing = [title for title in required if title not in dict(found)]
    for title, section in found:
        title = title or _unknown_section(section, missing, contents, on_loss)
        if title in contents.titles:
            message = f"this is a second #{title}, and the lines after it go there"
            contents.report("bad-line", message, section.title.span, _no_remarks(language), "note")
        if title:
            contents.titles.setdefault(title, section.title.span)
            _read_section(title, section.lines, contents)

    end_of_first_line = document.first_line.version.span
    for title in missing:
        message = f"this game has no section #{title}"
        contents.report("missing-section", message, end_of_first_line, f"add a line #{title}")
    return contents


def _unknown_section(
    section: Section, missing: list[str], contents: Contents, on_loss: Callable[[str], object]
) -> str | None:
    """Give the title that was meant, if this is a required section that is misspelled."""
    language = contents.language
    name = quoted(f"#{section.title.text[:40]}")
    meant = likely_meant(section.title.text, missing, language)
    if meant:
        missing.remove(meant)
        message = f"{name} is not a section, and #{meant} is missing"
        contents.report("missing-section", message, section.title.span, f"did you mean #{meant}?")
        return meant
    _report_lost_lines(section, name, contents)
    optional = likely_meant(section.title.text, [language.comments, language.others], language)
    guess = f" (did you mean #{optional}?)" if optional else ""
    on_loss(f"the unknown section {name} is left out{guess}")
    return None


def _report_lost_lines(section: Section, name: str, contents: Contents) -> None:
    """Point out an unknown section that was probably meant as a remark, by the lines under it."""
    language = contents.language
    start = f"{name} starts an unknown section, which is left out with"
    span, help = section.title.span, _no_remarks(language)
    pieces = [line for line in section.lines if _is_a_piece(line, language)]
    keys = [line.entry.key.text for line in section.lines if line.entry]
    our_keys = [key for key in keys if key in PLUS_TYPES or plain(key) == plain(language.date)]
    if pieces:
        message = f"{start} {counted(len(pieces), 'piece')}"
        contents.report("bad-line", message, span, help, "warning")
    elif our_keys:
        contents.report("bad-line", f"{start} its {quoted(our_keys[0])}", span, help, "note")


def _no_remarks(language: Language) -> str:
    return f"a line that starts with # is a title; a remark goes under #{language.comments}"


def _is_a_piece(line: Line, language: Language) -> bool:
    """Tell whether a line starts with a piece's name and a square, however they are written."""
    words = re.findall(r"[^\s:,;.()=-]+", line.whole.text.lower())
    if len(words) < 2 or words[1] not in SQUARES:
        return False
    return likely_meant(words[0], list(language.kinds.values()), language) is not None


def _read_section(title: str, lines: list[Line], contents: Contents) -> None:
    language = contents.language
    color = look_up(title, language.colors)
    for line in lines:
        if title == language.comments:
            with contents.blaming(line.whole.span):
                unit = Unit(language.comments, long_comments.split(line.whole.text))
                contents.comments.append((unit, line.whole.span))
        elif line.entry is None:
            example = f"{language.kinds[Kind.KING]} : g8" if color else "key : value"
            message = "this line has no colon"
            contents.report("bad-line", message, line.whole.span, f"a line here is like {example}")
        elif color:
            _read_piece(color, line.entry, line.whole.span, contents)
        elif title == language.metadata:
            _read_metadata(line.entry, contents)
        else:
            with contents.blaming(line.whole.span):
                _read_other(line.entry, line.whole.span, contents)


def _read_piece(color: Color, entry: Entry, span: Span, contents: Contents) -> None:
    kinds = contents.language.kinds
    kind = look_up(entry.key.text, kinds)
    if kind is None:
        help = _did_you_mean(entry.key, kinds, contents) or f"use {', '.join(kinds.values())}"
        message = f"{quoted(entry.key.text[:40])} is not a piece"
        contents.report("bad-piece", message, entry.key.span, help)
    square = entry.value.text.lower()
    if square not in SQUARES:
        found = quoted(entry.value.text[:40]) if square else "nothing"
        message = f"expected a square, but found {found}"
        help = "a square is a letter from a to h and a digit from 1 to 8"
        contents.report("bad-square", message, entry.value.span, help)
    elif kind:
        contents.pieces.setdefault(color, []).append((kind, square, span))


def _did_you_mean(word: Text, table: Mapping[Kind, str], contents: Contents) -> str | None:
    meant = likely_meant(word.text, list(table.values()), contents.language)
    return f"did you mean {meant}?" if meant else None


def _read_metadata(entry: Entry, contents: Contents) -> None:
    language = contents.language
    keys = [language.date, *language.colors.values()]
    key = look_up(entry.key.text, {key: key for key in keys})
    if key is None:
        key = likely_meant(entry.key.text, keys, language)
        message = f"{quoted(entry.key.text[:40])} is not a key"
        if key is None:
            help = f"the keys are {', '.join(keys)}, and this line is left out"
            contents.report("bad-key", message, entry.key.span, help, "warning")
            return
        contents.report("bad-key", message, entry.key.span, f"did you mean {key}?")
    elif key in contents.metadata:
        first = Related(contents.metadata[key].key.span, "here is the first")
        message = f"this game has a second {key}"
        contents.faults.append(Diagnostic("bad-key", message, entry.key.span, related=(first,)))
    contents.metadata.setdefault(key, entry)


def _read_other(entry: Entry, span: Span, contents: Contents) -> None:
    language = contents.language
    color = look_up(entry.key.text, language.colors)
    value = entry.value.text
    if color:
        contents.exact_names[color] = (unquoted(value), span)
    elif plain(entry.key.text) == plain(language.order):
        contents.order = (labels_in(value), span)
    else:
        tag = unquoted(entry.key.text)
        require_tag(tag)
        if value.startswith('"'):
            unit = Unit(tag, [new_chunk(tag, unquoted(value), UNKNOWN)])
        else:
            unit = Unit(tag, other_chunks(tag, value))
        contents.others.append((unit, span))
