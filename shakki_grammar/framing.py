"""Where a record's chunks lie, going by their sizes alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import grammar
from .combinators import digits, index, seq
from .syntax import HEAD_LENGTH, TAG_LENGTH

IGNORED_BEFORE_HEADER = "\ufeff \t\r\n"


class Head(NamedTuple):
    """A chunk's tag and size."""

    start: int
    tag: str
    size: int

    @property
    def size_start(self) -> int:
        return self.start + TAG_LENGTH

    @property
    def data_start(self) -> int:
        return self.start + HEAD_LENGTH

    @property
    def end(self) -> int:
        return self.start + HEAD_LENGTH + self.size


head = seq(index, grammar.tag, digits(2)).combine(Head)


def record_start(text: str) -> int:
    return len(text) - len(text.lstrip(IGNORED_BEFORE_HEADER))


def chain(text: str, at: int) -> Iterator[Head]:
    """The chunks from `at` on, as far as each one's size leads to another."""
    while (result := head(text, at)).status:
        yield result.value
        at = result.value.end


def chain_stop(text: str, at: int) -> int:
    """Where `chain` stops: at END00 in a sound record, and past the end of a text that is cut short."""
    for chunk in chain(text, at):
        at = chunk.end
    return at


def next_header_line(text: str, at: int, magic: str) -> int | None:
    """The line break before the next line that starts with a header: where reading resumes after a fault."""
    found = re.compile(f"\r?[\r\n][\ufeff \t]*{header_pattern(magic)}").search(text, at)
    return found.start() if found else None


def header_pattern(magic: str) -> str:
    return f"(?:{re.escape(magic)}|{grammar.FINNISH.magic}|{grammar.ENGLISH.magic})[0-9]"
