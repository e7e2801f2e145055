"""The readable format's parsers, from small to large. They use only the public combinators.

As in SHAKKI's grammar, each rule has its ABNF above it. After a valid first line, any text parses.
A line that is not an entry stays in the tree, so that `sections.py` can report every error in one
pass.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..combinators import Parser, coded, eof, located, peek, regex, seq, string
from ..diagnostics import Span
from .words import IN_ENGLISH, IN_FINNISH, Language


@dataclass(frozen=True)
class Text:
    """A part of a line, without the white space around it."""

    text: str
    span: Span


@dataclass(frozen=True)
class Entry:
    """A line of the form ``key : value``."""

    key: Text
    value: Text


@dataclass(frozen=True)
class Line:
    """A line. `whole` is all its text, and `entry` is its key and value if it has a colon."""

    whole: Text
    entry: Entry | None


@dataclass(frozen=True)
class Section:
    """A title and the lines under it. `heading` is the whole line of the title, with its #."""

    heading: Text
    title: Text
    lines: list[Line]


@dataclass(frozen=True)
class FirstLine:
    """The line that says which language the file is in."""

    language: Language
    version: Text


@dataclass(frozen=True)
class Document:
    """One game. `stray` has the lines that come before its first section."""

    first_line: FirstLine
    stray: list[Line]
    sections: list[Section]


def _trimmed(found: str, _: str, start: int, end: int) -> Text:
    text = found.rstrip()
    return Text(text, Span(start, start + len(text)))


def _text(pattern: str) -> Parser[Text]:
    return located(regex(pattern), _trimmed)


# spaces = *WSP
spaces = regex(r"[^\S\r\n]*")

# breaks = *(WSP / CR / LF)
breaks = regex(r"[\s\ufeff\x1a]*")

# text = *not-break
text = _text(r"[^\r\n\x1a]*")

# key = quoted / *not-colon
key = _text(r'"(?:[^"\\\r\n]|\\.)*"|[^:\r\n\x1a]*')

# entry = key spaces ":" spaces text
entry = seq(key << spaces << string(":") << spaces, text).combine(Entry)

# line = (entry / text) breaks
line = regex(r"(?=[^#])") >> seq(peek(text), entry | text.result(None)).combine(Line) << breaks

# section = "#" spaces text breaks *line
section = seq(peek(text), string("#") >> spaces >> text << breaks, line.many()).combine(Section)


def _make_first_line_parser(language: Language) -> Parser[FirstLine]:
    ending = language.ending.replace(" ", r"[^\S\r\n]++") + r"[^\S\r\n]*+(?![^\r\n])"
    magic = regex(re.escape(language.dialect.magic), re.IGNORECASE)
    version = _text(rf"(?i)[^\r\n]*?(?={ending})")
    whole = magic >> spaces >> version << regex(ending, re.IGNORECASE)
    return whole.map(lambda version: FirstLine(language, version))


# first-line = "SHAKKI" text "Tallennustiedosto" / "CHESS" text "Save file"
first_line = coded(
    (_make_first_line_parser(IN_FINNISH) | _make_first_line_parser(IN_ENGLISH)).desc(
        "a first line"
    ),
    "bad-magic",
    "this is not the first line of a readable file",
    f"write {IN_FINNISH.first_line('1.2')}, or {IN_ENGLISH.first_line('1.2')}",
)

# document = breaks first-line breaks *line *section
document = seq(breaks >> first_line << breaks, line.many(), section.many() << eof).combine(Document)
