"""Reads what each section of a document says, and notes every error on the way."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from ..diagnostics import Diagnostic, Related, Span, quoted
from ..extension import long_comments, long_values
from ..extension.chunk_types import require_tag
from ..frames import MAX_DATA
from ..game import VERSION
from ..pieces import SQUARES, Color, Kind, Square
from ..plus_chunks import KEPT_TEXT, KeptText, Place, is_full_name_of
from ..syntax import UNKNOWN, Chunk, Dialect
from ..writer import new_chunk
from .grammar import Document, Entry, Line, Section, Text
from .layout import Unit, as_a_word, is_always_long, is_never_long, labels_in, unquoted
from .remarks import cut_off_entries, cut_off_pieces, is_a_piece, no_remarks
from .words import Language, likely_meant, look_up, plain


@dataclass
class Contents:
    """All that a document says, with the place where it says each thing."""

    language: Language
    as_in_the_course: bool
    version: int = VERSION
    faults: list[Diagnostic] = field(default_factory=list)
    titles: dict[str, Span] = field(default_factory=dict)
    metadata: dict[str, Entry] = field(default_factory=dict)
    pieces: dict[Color, list[tuple[Kind, Square, Span]]] = field(default_factory=dict)
    comments: list[tuple[Unit, Span]] = field(default_factory=list)
    kept: list[tuple[KeptText, Span]] = field(default_factory=list)
    others: list[tuple[Unit, Span]] = field(default_factory=list)
    long_tags: set[str] = field(default_factory=set)
    exact_names: dict[Color, tuple[str, Span]] = field(default_factory=dict)
    order: tuple[list[str], Span] | None = None

    def full_name_lines(self, color: Color) -> list[tuple[Unit, Span]]:
        """List the +NM lines of one side."""
        return [
            (unit, span) for unit, span in self.others if is_full_name_of(color, unit.chunks[0])
        ]

    def kept_units(self) -> list[tuple[Unit, Span]]:
        """Return a unit for each line of kept text, in the order in which we would write them."""
        units = []
        for kept, span in sorted(self.kept, key=lambda pair: pair[0].place):
            chunks = long_values.split(KEPT_TEXT.tag, KEPT_TEXT.write(kept), UNKNOWN)
            units.append((Unit(self.language.text, chunks), span))
        return units

    def keep(self, place: Place, text: Text) -> None:
        """Keep text that is no part of the game."""
        self.kept.append((KeptText(place, text.text), text.span))

    def report_remarks(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Note what is wrong with a title that may be a remark. The course allows all of it."""
        if not self.as_in_the_course:
            self.faults += diagnostics

    def report(
        self,
        code: str,
        message: str,
        span: Span,
        help: str | None = None,
        severity: Literal["error", "warning", "note"] = "error",
    ) -> None:
        """Note a diagnostic."""
        self.faults.append(Diagnostic(code, message, span, severity, help))

    @contextmanager
    def blaming(self, span: Span) -> Iterator[None]:
        """Note a `ValueError` in the block as something that a record cannot hold."""
        try:
            yield
        except ValueError as error:
            self.report("unwritable", str(error), span)


def contents_of(
    document: Document, dialect: Dialect, *, as_in_the_course: bool = False
) -> Contents:
    """Read a whole document, for a record of this dialect."""
    language = document.first_line.language
    contents = Contents(language, as_in_the_course)
    _read_version(document.first_line.version, dialect, contents)
    if document.stray:
        _keep_stray_lines(document.stray, contents)

    required = [language.metadata, *language.colors.values()]
    titles = {title: title for title in (*required, language.comments, language.others)}
    found = [(look_up(section.title.text, titles), section) for section in document.sections]
    missing = [title for title in required if title not in dict(found)]
    # The line of long tags says how the other lines are read, wherever it stands.
    for title, section in found:
        if title == language.others:
            _read_long_tags(section.lines, contents)

    # This is the title of the section that a remark here would interrupt.
    above = None
    for title, section in found:
        title = title or _misspelled_title(section, missing, contents)
        if title is None:
            _keep_section(section, above, contents)
        else:
            if title in contents.titles:
                _report_second_title(title, section, above, contents)
            contents.titles.setdefault(title, section.title.span)
            _read_section(title, section.lines, contents)
        # A remark of many lines is a row of unknown sections that have nothing in them.
        if title or section.lines:
            above = title

    end_of_first_line = document.first_line.version.span
    for title in missing:
        message = f"this game has no section #{title}"
        contents.report("missing-section", message, end_of_first_line, f"add a line #{title}")
    return contents


def _read_version(version: Text, dialect: Dialect, contents: Contents) -> None:
    """The version 1.2 is a record's 12. The course allows any text, so any other is kept."""
    found = re.fullmatch(r"([0-9]{1,9})\.([0-9])", version.text)
    number = int(found[1] + found[2]) if found else None
    if number is not None and number < 10**dialect.version_digits:
        contents.version = number
    elif version.text:
        contents.keep(Place.VERSION, version)


def _keep_stray_lines(lines: list[Line], contents: Contents) -> None:
    span = lines[0].whole.span
    contents.report("bad-line", "this is in no section, and is kept as text", span, severity="note")
    _keep_lines(Place.TOP, lines, "before the first section", span, None, contents)


def _keep_section(section: Section, above: str | None, contents: Contents) -> None:
    language = contents.language
    name = quoted(section.heading.text[:40])
    span = section.title.span
    meant = likely_meant(section.title.text, [language.comments, language.others], language)
    message = f"{name} is an unknown section, and is kept as text"
    has_pieces = any(is_a_piece(line, language) for line in section.lines)
    may_be_a_remark = above in (language.comments, *language.colors.values())
    if meant:
        contents.report("missing-section", message, span, f"did you mean #{meant}?", "note")
    elif may_be_a_remark and section.lines and not has_pieces:
        # A remark takes the lines below it from their section. Pieces have their own message.
        contents.report("bad-line", message, span, no_remarks(language), "note")
    contents.keep(Place.SECTION, section.heading)
    where = f"in the unknown section {name}"
    _keep_lines(Place.SECTION, section.lines, where, span, above, contents)


def _keep_lines(
    place: Place, lines: list[Line], where: str, span: Span, above: str | None, contents: Contents
) -> None:
    """Keep lines as text, and report those that were probably meant as a part of the game."""
    language = contents.language
    for line in lines:
        contents.keep(place, line.whole)
    pieces = cut_off_pieces(lines, where, span, above, language)
    entries = cut_off_entries(lines, where, above, language, contents.metadata)
    contents.report_remarks([*pieces, *entries])


def _misspelled_title(section: Section, missing: list[str], contents: Contents) -> str | None:
    """Return the title that was meant, if this is a required section that is misspelled."""
    meant = likely_meant(section.title.text, missing, contents.language)
    if meant:
        missing.remove(meant)
        name = quoted(f"#{section.title.text[:40]}")
        message = f"{name} is not a section, and #{meant} is missing"
        contents.report("missing-section", message, section.title.span, f"did you mean #{meant}?")
    return meant


def _report_second_title(
    title: str, section: Section, above: str | None, contents: Contents
) -> None:
    """A remark such as `# white` would move the pieces below it to another section."""
    language = contents.language
    span, help = section.title.span, no_remarks(language)
    message = f"this game has a second #{title}"
    if title in language.colors.values():
        first = Related(contents.titles[title], "here is the first")
        contents.report_remarks(
            [Diagnostic("bad-line", message, span, help=help, related=(first,))]
        )
        return
    contents.report("bad-line", f"{message}, which continues the first", span, help, "note")
    if above in language.colors.values():
        where = f"under this second #{title}"
        contents.report_remarks(cut_off_pieces(section.lines, where, span, above, language))


def _read_section(title: str, lines: list[Line], contents: Contents) -> None:
    language = contents.language
    color = look_up(title, language.colors)
    for line in lines:
        if title == language.comments:
            with contents.blaming(line.whole.span):
                unit = Unit(language.comments, long_comments.split(line.whole.text))
                contents.comments.append((unit, line.whole.span))
            if is_a_piece(line, language):
                message = "this is a comment, and not a piece on the board"
                contents.report("bad-line", message, line.whole.span, severity="note")
        elif line.entry is None:
            example = f"{language.kinds[Kind.KING]} : g8" if color else "key : value"
            message = "this line has no colon"
            contents.report("bad-line", message, line.whole.span, f"a line here is like {example}")
        elif color:
            _read_piece(color, line.entry, line.whole.span, contents)
        elif title == language.metadata:
            _read_metadata(line, line.entry, contents)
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


def _read_metadata(line: Line, entry: Entry, contents: Contents) -> None:
    language = contents.language
    keys = [language.date, *language.colors.values()]
    key = look_up(entry.key.text, {key: key for key in keys})
    if key is None:
        key = likely_meant(entry.key.text, keys, language)
        message = f"{quoted(entry.key.text[:40])} is not a key"
        if key is None:
            help = f"the keys are {', '.join(keys)}, and this line is kept as text"
            contents.report("bad-key", message, entry.key.span, help, "note")
            where = f"under #{language.metadata}"
            _keep_lines(Place.METADATA, [line], where, line.whole.span, None, contents)
            return
        contents.report("bad-key", message, entry.key.span, f"did you mean {key}?")
    elif key in contents.metadata:
        _report_second_key(key, entry.key.span, contents.metadata[key].key.span, contents)
    contents.metadata.setdefault(key, entry)


def _report_second_key(key: str, span: Span, first: Span, contents: Contents) -> None:
    related = (Related(first, "here is the first"),)
    message = f"this game has a second {key}"
    contents.faults.append(Diagnostic("bad-key", message, span, related=related))


def _read_long_tags(lines: list[Line], contents: Contents) -> None:
    for line in lines:
        if line.entry and plain(line.entry.key.text) == plain(contents.language.long):
            with contents.blaming(line.whole.span):
                for tag in labels_in(line.entry.value.text):
                    require_tag(tag)
                    if is_never_long(tag):
                        raise ValueError(f"a value of {tag} is one chunk, so it cannot be long")
                    contents.long_tags.add(tag)


def _read_other(entry: Entry, span: Span, contents: Contents) -> None:
    language = contents.language
    color = look_up(entry.key.text, language.colors)
    value = entry.value.text
    if color:
        if color in contents.exact_names:
            _, first = contents.exact_names[color]
            _report_second_key(language.colors[color], span, first, contents)
        contents.exact_names[color] = (unquoted(value), span)
    elif plain(entry.key.text) == plain(language.order):
        if contents.order:
            _, first = contents.order
            _report_second_key(language.order, span, first, contents)
        contents.order = (labels_in(value), span)
    elif plain(entry.key.text) != plain(language.long):
        tag = unquoted(entry.key.text)
        require_tag(tag)
        contents.others.append((Unit(tag, _chunks_of(tag, value, contents)), span))


def _chunks_of(tag: str, value: str, contents: Contents) -> list[Chunk[object]]:
    """Make the chunks of a line in our own section."""
    data = unquoted(value)
    if tag == "CMT":
        return long_comments.split(data)
    is_bare = not value.startswith('"')
    if tag in contents.long_tags or (is_bare and is_always_long(tag)):
        return long_values.split(tag, data, UNKNOWN)
    if len(data) > MAX_DATA and not is_never_long(tag):
        raise ValueError(
            f"a chunk holds {MAX_DATA} characters, and this line has {len(data)}; if its values "
            f"may be long, add the line {contents.language.long} : {as_a_word(tag)}"
        )
    return [new_chunk(tag, data, UNKNOWN)]
