"""`ChunkType`: what a tag means, both ways."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from .combinators import Parser, digits, length_prefixed
from .diagnostics import Diagnostic, Span, UnwritableError
from .syntax import HEAD_LENGTH, MAX_DATA, TAG_LENGTH, Chunk

T = TypeVar("T")

SURROGATE = re.compile("[\ud800-\udfff]")  # a str can hold one, but no file can
_SIZE = digits(2)


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """A tag, the class of its values, the parser of its data, and the function that writes a value as data."""

    tag: str
    type: type[T]
    parser: Parser[T]
    write: Callable[[T], str]

    def __post_init__(self) -> None:
        if len(self.tag) != TAG_LENGTH or re.search("[\r\n]", self.tag) or SURROGATE.search(self.tag):
            raise ValueError(f"a tag is three characters with no line break, and {self.tag!r} is not")
        if self.tag == "END":
            raise ValueError("the tag 'END' ends a record, and cannot be a chunk's")
        if not isinstance(self.parser, Parser):
            raise TypeError(f"the parser of {self.tag} must be a parsy.Parser, not {self.parser!r}")

    def read(self, data: str) -> T | Diagnostic:
        """The value of a chunk's data, or its fault, at an offset from the start of the chunk."""
        body = length_prefixed(_SIZE, self.parser, recover="bad-chunk")
        return body(f"{self.tag}{len(data):02}{data}", TAG_LENGTH).value

    def chunk(self, value: T) -> Chunk[T]:
        """A chunk that holds `value`, or `UnwritableError` if the value would not come back from a file."""
        if not isinstance(value, self.type):
            raise TypeError(f"a {self.tag} chunk holds a {self.type.__name__}, not {value!r}")
        data = self.write(value)
        if not isinstance(data, str):
            raise TypeError(f"the data of a {self.tag} chunk is text, not {data!r}")
        if len(data) > MAX_DATA:
            raise UnwritableError(f"a chunk holds {MAX_DATA} characters, and this {self.tag} chunk needs {len(data)}")
        if SURROGATE.search(data):
            raise UnwritableError(f"{data!r} has a lone surrogate, which no file can hold")
        read_back = self.read(data)
        if isinstance(read_back, Diagnostic):
            raise UnwritableError(f"{self.tag} wrote {data!r}, which its own parser refuses: {read_back.message}")
        has_equality = type(value).__eq__ is not object.__eq__
        if has_equality and read_back != value:
            raise UnwritableError(f"{self.tag} wrote {value!r} as {data!r}, which reads back as {read_back!r}")
        return Chunk(self.tag, data, read_back, Span(0, HEAD_LENGTH + len(data)))
