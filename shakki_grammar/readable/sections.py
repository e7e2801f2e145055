"""Interprets each section of a parsed document, and reports every error that it finds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from ..diagnostics import Diagnostic, Related, Span, counted, quoted
from ..extension import long_values
from ..extension.chunk_types import require_tag
from ..frames import MAX_DATA, TAG_WIDTH, new_chunk
from ..game import VERSION
from ..pieces import SQUARES, Color, Kind, Square
from ..plus_chunks import KEPT_TEXT, PLUS_TYPES, KeptText, Place
from ..syntax import UNKNOWN, Chunk, Dialect
from .grammar import Document, Entry, Line, Section, Text
from .words import Language, guess_word, look_up, normalize, read_labels, unquote_text, write_label

Severity: TypeAlias = Literal["error", "warning", "note"]

MAX_SHOWN = 40
"""How many characters of the user's text a message quotes."""

# This also matches a mistyped square, because that piece would be lost too.
_LIKE_A_SQUARE = re.compile(r"(?:[a-i] ?[0-9]|[0-9] ?[a-h])\b")
_LETTER_AND_SQUARE = re.compile(r"[KQRBNPDTLS] ?:? ?[a-h][1-8]")


class Unit(NamedTuple):
    """The chunks that are made from one line or one section, and the span of that text.

    A unit is a comment, a line of kept text, a player with its full name, or the value of another
    tag. `label` is the word that refers to it in the Order line.
    """

    label: str
    chunks: list[Chunk[object]]
    span: Span


@dataclass
class Contents:
    """All the data that is read from a document, with the span of each item."""

    language: Language
    use_course_rules: bool
    version: int = VERSION
    diagnostics: list[Diagnostic] = field(default_factory=list)
    titles: dict[str, Span] = field(default_factory=dict)
    metadata: dict[str, Entry] = field(default_factory=dict)
    pieces: dict[Color, list[tuple[Kind, Square, Span]]] = field(default_factory=dict)
    comments: list[Unit] = field(default_factory=list)
    kept: list[tuple[Place, Text]] = field(default_factory=list)
    others: list[Unit] = field(default_factory=list)
    long_tags: set[str] = field(default_factory=set)
    exact_names: dict[Color, Text] = field(default_factory=dict)
    order: tuple[list[str], Span] | None = None

    def kept_units(self) -> list[Unit]:
        """Return a unit for each line of kept text, in the order in which we would write them."""
        units = []
        for place, line in sorted(self.kept, key=lambda pair: pair[0]):
            data = KEPT_TEXT.write_data(KeptText(place, line.text))
            chunks = long_values.split(KEPT_TEXT.tag, data, UNKNOWN)
            units.append(Unit(self.language.text, chunks, line.span))
        return units

    def report(
        self,
        code: str,
        message: str,
        span: Span,
        help: str | None = None,
        severity: Severity = "error",
    ) -> None:
        """Add a diagnostic."""
        self.diagnostics.append(Diagnostic(code, message, span, severity, help))

    def report_duplicate(
        self, code: str, what: str, span: Span, first: Span, help: str | None = None
    ) -> None:
        """Report a duplicate of a key or a title that may appear only once."""
        message = f"this game has a second {what}"
        related = (Related(first, "here is the first"),)
        self.diagnostics.append(Diagnostic(code, message, span, help=help, related=related))

    @contextmanager
    def reporting_errors_at(self, span: Span) -> Iterator[None]:
        """Report a `ValueError` from the `with` block as an `unwritable` error at `span`."""
        try:
            yield
        except ValueError as error:
            self.report("unwritable", str(error), span)


def is_always_long(tag: str) -> bool:
    """Return whether this is the tag of a built-in long value."""
    return tag in PLUS_TYPES and PLUS_TYPES[tag].long


def is_never_long(tag: str) -> bool:
    """Return whether this is a built-in tag whose value is always one chunk."""
    return tag in ("CMT", "PLR", *PLUS_TYPES) and not is_always_long(tag)


def read_contents(
    document: Document, dialect: Dialect, *, use_course_rules: bool = False
) -> Contents:
    """Read a whole document, for a record of this dialect."""
    language = document.first_line.language
    contents = Contents(language, use_course_rules)
    _read_version(document.first_line.version, dialect, contents)
    if document.stray:
        span = document.stray[0].whole.span
        message = "this line is not in any section, so it is kept as text"
        contents.report("bad-line", message, span, severity="note")
        _keep_lines(Place.TOP, document.stray, "before the first section", span, None, contents)

    required = [language.metadata, *language.colors.values()]
    titles = {title: title for title in (*required, language.comments, language.others)}
    found = [(look_up(section.title.text, titles), section) for section in document.sections]
    missing = [title for title in required if title not in dict(found)]
    # The Long line affects how the other lines are read, so it is read first, wherever it is.
    for title, section in found:
        if title == language.others:
            _read_long_tags(section.lines, contents)

    # This is the title of the section that a remark here would interrupt.
    above = None
    for title, section in found:
        title = title or _correct_title(section, missing, contents)
        if title is None:
            _keep_section(section, above, contents)
        else:
            if title in contents.titles:
                _report_duplicate_title(title, section, above, contents)
            contents.titles.setdefault(title, section.title.span)
            _read_section(title, section.lines, contents)
        # A remark of several lines parses as several empty unknown sections, so those do not count.
        if title or section.lines:
            above = title

    end_of_first_line = document.first_line.version.span
    for title in missing:
        message = f"this game has no section #{title}"
        contents.report("missing-section", message, end_of_first_line, f"add a line #{title}")
    return contents


def _read_version(version: Text, dialect: Dialect, contents: Contents) -> None:
    """Read the version, so that 1.2 becomes 12.

    The course allows any text as the version, so any other form is kept as text.
    """
    found = re.fullmatch(r"([0-9]{1,9})\.([0-9])", version.text)
    number = int(found[1] + found[2]) if found else None
    if number is not None and number < 10**dialect.version_digits:
        contents.version = number
    elif version.text:
        contents.kept.append((Place.VERSION, version))


def _correct_title(section: Section, missing: list[str], contents: Contents) -> str | None:
    """Return the intended title, if this is a misspelling of a required section that is missing."""
    meant = guess_word(section.title.text, missing, contents.language)
    if meant:
        missing.remove(meant)
        name = quoted(f"#{section.title.text[:MAX_SHOWN]}")
        message = f"{name} is not a section, and #{meant} is missing"
        contents.report("missing-section", message, section.title.span, f"did you mean #{meant}?")
    return meant


def _read_section(title: str, lines: list[Line], contents: Contents) -> None:
    language = contents.language
    color = look_up(title, language.colors)
    for line in lines:
        if title == language.comments:
            with contents.reporting_errors_at(line.whole.span):
                chunks = long_values.split_comment(line.whole.text)
                contents.comments.append(Unit(language.comments, chunks, line.whole.span))
            if _looks_like_a_piece(line, language):
                message = "this is a comment, and not a piece on the board"
                contents.report("bad-line", message, line.whole.span, severity="note")
        elif line.entry is None:
            example = f"{language.kinds[Kind.KING]} : g8" if color else "key : value"
            message = "this line has no colon"
            contents.report("bad-line", message, line.whole.span, f"write a line such as {example}")
        elif color:
            _read_piece(color, line.entry, line.whole.span, contents)
        elif title == language.metadata:
            _read_metadata(line, line.entry, contents)
        else:
            with contents.reporting_errors_at(line.whole.span):
                _read_other(line.entry, line.whole.span, contents)


def _read_piece(color: Color, entry: Entry, span: Span, contents: Contents) -> None:
    kinds = contents.language.kinds
    kind = look_up(entry.key.text, kinds)
    if kind is None:
        meant = guess_word(entry.key.text, list(kinds.values()), contents.language)
        help = f"did you mean {meant}?" if meant else f"use {', '.join(kinds.values())}"
        message = f"{quoted(entry.key.text[:MAX_SHOWN])} is not a piece"
        contents.report("bad-piece", message, entry.key.span, help)
    square = entry.value.text.lower()
    if square not in SQUARES:
        found = quoted(entry.value.text[:MAX_SHOWN]) if square else "nothing"
        message = f"expected a square, but found {found}"
        help = "a square is a letter from a to h and a digit from 1 to 8"
        contents.report("bad-square", message, entry.value.span, help)
    elif kind:
        contents.pieces.setdefault(color, []).append((kind, square, span))


def _read_metadata(line: Line, entry: Entry, contents: Contents) -> None:
    language = contents.language
    keys = [language.date, *language.colors.values()]
    key = look_up(entry.key.text, {key: key for key in keys})
    if key is None:
        key = guess_word(entry.key.text, keys, language)
        message = f"{quoted(entry.key.text[:MAX_SHOWN])} is not a key"
        if key is None:
            help = f"the keys are {', '.join(keys)}, and this line is kept as text"
            contents.report("bad-key", message, entry.key.span, help, "note")
            where = f"under #{language.metadata}"
            _keep_lines(Place.METADATA, [line], where, line.whole.span, None, contents)
            return
        contents.report("bad-key", message, entry.key.span, f"did you mean {key}?")
    elif key in contents.metadata:
        contents.report_duplicate("bad-key", key, entry.key.span, contents.metadata[key].key.span)
    contents.metadata.setdefault(key, entry)


def _read_long_tags(lines: list[Line], contents: Contents) -> None:
    for line in lines:
        if line.entry and normalize(line.entry.key.text) == normalize(contents.language.long):
            with contents.reporting_errors_at(line.whole.span):
                for tag in read_labels(line.entry.value.text):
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
            first = contents.exact_names[color].span
            contents.report_duplicate("bad-key", language.colors[color], span, first)
        contents.exact_names[color] = Text(unquote_text(value), span)
    elif normalize(entry.key.text) == normalize(language.order):
        if contents.order:
            _, first = contents.order
            contents.report_duplicate("bad-key", language.order, span, first)
        contents.order = (read_labels(value), span)
    elif normalize(entry.key.text) != normalize(language.long):
        tag = unquote_text(entry.key.text)
        require_tag(tag)
        contents.others.append(Unit(tag, _make_chunks(tag, value, contents), span))


def _make_chunks(tag: str, value: str, contents: Contents) -> list[Chunk[object]]:
    """Make the chunks for one line under #Other chunks.

    A line is normally one chunk. It can have any length if its tag is CMT or is on the Long line,
    or if it is a built-in long value without quotes.
    """
    data = unquote_text(value)
    if tag == "CMT":
        return long_values.split_comment(data)
    is_bare = not value.startswith('"')
    if tag in contents.long_tags or (is_bare and is_always_long(tag)):
        return long_values.split(tag, data, UNKNOWN)
    if len(data) > MAX_DATA and not is_never_long(tag):
        raise ValueError(
            f"a chunk holds {MAX_DATA} characters, but this line has {len(data)}; if this tag has "
            f"long values, add the line {contents.language.long} : {write_label(tag)}"
        )
    return [new_chunk(tag, data, UNKNOWN)]


# The format has no syntax for remarks. A line such as `# officers` is a section title, so the lines
# below it no longer belong to the section above, even if they look like part of the game. The
# course allows this, but we report it. In these functions, `above` is the title of the section that
# such a remark would interrupt.


def _keep_section(section: Section, above: str | None, contents: Contents) -> None:
    language = contents.language
    name = quoted(section.heading.text[:MAX_SHOWN])
    span = section.title.span
    meant = guess_word(section.title.text, [language.comments, language.others], language)
    message = f"{name} is an unknown section, and is kept as text"
    has_pieces = any(_looks_like_a_piece(line, language) for line in section.lines)
    may_be_a_remark = above in (language.comments, *language.colors.values())
    if meant:
        contents.report("missing-section", message, span, f"did you mean #{meant}?", "note")
    elif may_be_a_remark and section.lines and not has_pieces:
        # A remark separates the lines below it from their section. Pieces get their own message.
        contents.report("bad-line", message, span, _remark_help(language), "note")
    contents.kept.append((Place.SECTION, section.heading))
    where = f"in the unknown section {name}"
    _keep_lines(Place.SECTION, section.lines, where, span, above, contents)


def _keep_lines(
    place: Place, lines: list[Line], where: str, span: Span, above: str | None, contents: Contents
) -> None:
    """Keep lines as text, and report those that were probably meant to be part of the game."""
    contents.kept += [(place, line.whole) for line in lines]
    if not contents.use_course_rules:
        _report_misplaced_pieces(lines, where, span, above, contents)
        _report_misplaced_entries(lines, where, above, contents)


def _report_duplicate_title(
    title: str, section: Section, above: str | None, contents: Contents
) -> None:
    """Report a repeated title. A remark such as `# white` would move pieces to another section."""
    players = contents.language.colors.values()
    span, help = section.title.span, _remark_help(contents.language)
    if title not in players:
        message = f"this game has a second #{title}, which continues the first"
        contents.report("bad-line", message, span, help, "note")
    if contents.use_course_rules:
        return
    if title in players:
        contents.report_duplicate("bad-line", f"#{title}", span, contents.titles[title], help)
    elif above in players:
        _report_misplaced_pieces(
            section.lines, f"under this second #{title}", span, above, contents
        )


def _report_misplaced_pieces(
    lines: list[Line], where: str, span: Span, above: str | None, contents: Contents
) -> None:
    """Report kept lines that look like pieces. `where` describes their location for the message."""
    language = contents.language
    count = sum(_looks_like_a_piece(line, language) for line in lines)
    if count == 0:
        return
    if above in language.colors.values():
        message = f"{counted(count, 'piece')} {where} would not be on the board"
        contents.report("bad-line", message, span, _remark_help(language))
    else:
        # Elsewhere they may be meant as text, such as the solution of a puzzle.
        message = f"text {where} looks like {counted(count, 'piece')}, but is not on the board"
        titles = " or ".join(f"#{title}" for title in language.colors.values())
        contents.report("bad-line", message, span, f"a piece goes under {titles}", "warning")


def _report_misplaced_entries(
    lines: list[Line], where: str, above: str | None, contents: Contents
) -> None:
    """Report kept lines that look like chunks, or like the date if the game has none."""
    language = contents.language
    expects_date = above == language.metadata and language.date not in contents.metadata
    for key in (line.entry.key for line in lines if line.entry):
        if key.text in PLUS_TYPES or (
            above == language.others and _is_other_chunks_key(key.text, language)
        ):
            section = language.others
        elif expects_date and normalize(key.text) == normalize(language.date):
            section = language.metadata
        else:
            continue
        message = f"{quoted(key.text[:MAX_SHOWN])} {where} would have no effect"
        help = _remark_help(language) if above == section else f"move it under #{section}"
        contents.report("bad-line", message, key.span, help)


def _remark_help(language: Language) -> str:
    """Return the help for a title that was probably meant as a remark."""
    return f"a line that starts with # is a title; a remark goes under #{language.comments}"


def _is_other_chunks_key(key: str, language: Language) -> bool:
    """Return whether a key would have a meaning under #Other chunks."""
    is_a_tag = len(key) == TAG_WIDTH or key.startswith('"')
    return is_a_tag or normalize(key) in (normalize(language.order), normalize(language.long))


def _looks_like_a_piece(line: Line, language: Language) -> bool:
    """Return whether a short line mentions a piece and a square, in any spelling."""
    *before, last = re.findall(r"[^\s:,;.()=-]+", line.whole.text.lower()) or [""]
    key = line.entry.key.text.split() if line.entry else before
    value = line.entry.value.text.lower() if line.entry else last
    names = list(language.kinds.values())
    has_piece_name = any(guess_word(word, names, language) for word in key)
    # "The queen goes to h5" is a sentence, but "Knight on f3" is not.
    if has_piece_name and len(key) <= 2:
        return bool(_LIKE_A_SQUARE.match(value))
    return bool(_LETTER_AND_SQUARE.fullmatch(line.whole.text))
