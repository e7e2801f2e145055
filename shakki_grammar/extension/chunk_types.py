"""`ChunkType`, which says what a tag means, and reading and writing the chunks of one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from .. import grammar
from ..combinators import Parser, located
from ..combinators.comparing import agree
from ..combinators.nodes import Remark, Rule, as_node
from ..combinators.results import diagnostic_of, parse_all
from ..combinators.writing import Refusal, Writer, read_back, writer_of
from ..diagnostics import Diagnostic, UnwritableError, require
from ..frames import (
    END_TAG,
    HEADER_WIDTH,
    SURROGATE,
    TAG_WIDTH,
    new_chunk,
    require_fit,
    require_text,
)
from ..messages import unwritable
from ..syntax import CONTINUED, ChessFile, Chunk, Unknown, span_in_run
from . import long_values

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """What a tag means: the class of its values, and how its data is parsed.

    Without `write`, a value is written by undoing the parser. `describe` gives a value's line in
    `shakki show` and `shakki inspect`. With `long`, a value may have any length, and takes as many
    chunks as it needs. A new game gets a chunk with the `default`. `computed` is given the tree
    without this chunk and returns its value, which each edit writes and each load checks.
    """

    tag: str
    type: type[T]
    parser: Parser[T]
    write: Callable[[T], str] | None = None
    describe: Callable[[T], str] | None = field(default=None, kw_only=True)
    long: bool = field(default=False, kw_only=True)
    default: T | None = field(default=None, kw_only=True)
    computed: Callable[[ChessFile], T] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        require(self.tag, str, "a tag of three characters")
        require_tag(self.tag)
        if not isinstance(self.parser, Parser):
            raise TypeError(f"the parser of {self.tag} must be a parsy.Parser, not {self.parser!r}")
        if not all(each is None or callable(each) for each in (self.write, self.describe)):
            raise TypeError(f"write and describe of {self.tag} must be functions of a value")
        if self.long and self.tag in grammar.SUB_GRAMMARS:
            raise ValueError(f"every reader knows {self.tag} as one chunk, so it cannot be long")
        if self.computed is not None and not callable(self.computed):
            raise TypeError(f"computed of {self.tag} must be a function of a ChessFile")
        if self.computed and self.default is not None:
            raise ValueError(f"{self.tag} is computed, so it cannot have a default")
        is_ours = self.tag in grammar.SUB_GRAMMARS or self.tag.startswith("+")
        if is_ours and (self.computed or self.default is not None):
            raise ValueError(f"{self.tag} is the library's, so it takes no default= or computed=")
        if self.write is None:
            try:
                writer_of(self.parser)
            except TypeError as error:
                raise TypeError(f"{self.tag} cannot be written: {error}, or pass write=") from None

    def with_parser(self, parser: Parser[T]) -> ChunkType[T]:
        """Return this type with another parser, which need not be one that can be undone."""
        if parser is self.parser:
            return self
        changed = copy(self)
        # The class is frozen, and this is how its own __init__ sets a field.
        object.__setattr__(changed, "parser", parser)
        return changed

    def holds(self, value: object) -> bool:
        """Tell whether a value is of this type's class."""
        try:
            # A parser that recovers gives its error as the value.
            return isinstance(value, (self.type, Diagnostic))
        except TypeError:
            # A type such as list[int] is only for mypy to check.
            return True

    def runs(self, chunks: Sequence[Chunk[object]]) -> Iterator[long_values.Place]:
        """Yield the place of each value of this type among some chunks."""
        return long_values.runs(chunks, self.tag, long=self.long)

    # Reading.

    def read(self, data: str) -> T | Diagnostic:
        """Parse a chunk's data. An error's offsets count from the start of the chunk."""
        value = self._parse(data)
        if isinstance(value, Diagnostic):
            return replace(value, span=value.span.shifted(HEADER_WIDTH))
        return value

    def read_run(self, run: Sequence[Chunk[object]]) -> T | Diagnostic:
        """Parse the chunks of one value. An error has its true offset in their record."""
        value = self._parse(long_values.data_of(run))
        if isinstance(value, Diagnostic):
            return replace(value, span=span_in_run(run, value.span))
        return value

    @cached_property
    def rule(self) -> Parser[T]:
        """The parser as a rule such as ``clk-data``, with a check of the class of each value."""
        name = f"{self.tag.lower().removeprefix('+')}-data"
        return Rule(as_node(located(self.parser, self._require_class)), name)

    @property
    def sub_grammar(self) -> Parser[object]:
        """The parser of one chunk's data. A part of a long value means nothing alone."""
        if not self.long:
            return self.rule
        part = as_node(grammar.data.result(CONTINUED))
        return Remark(part, "the joined data of a long value is read as {}", as_node(self.rule))

    def _parse(self, data: str) -> T | Diagnostic:
        result = parse_all(self.rule, data)
        if result.status:
            return result.value
        return diagnostic_of(result, data, "bad-chunk", self.rule)

    def _require_class(self, value: T, data: str, start: int, end: int) -> T:
        if end == len(data) and not self.holds(value):
            raise TypeError(f"the parser of {self.tag} gave {value!r}, not a {self._class_name}")
        return value

    # Writing.

    def chunk(self, value: T) -> Chunk[T]:
        """Make a chunk of `value`, or raise `UnwritableError` if it would not read back equal."""
        data = self._checked_data_of(value)
        require_fit(self.tag, data)
        return new_chunk(self.tag, data, self._read_back(data, value))

    def write_run(self, value: T) -> list[Chunk[object]]:
        """Make all the chunks of a value, which are several if it is long."""
        if not self.long:
            return [self.chunk(value)]
        data = self._checked_data_of(value)
        return long_values.split(self.tag, data, self._read_back(data, value))

    def data_of(self, value: T) -> str:
        """Write a value's data, and do not read it back."""
        if self.write:
            return self.write(value)
        try:
            return self._writer(value)
        except Refusal as refusal:
            raise UnwritableError(unwritable(self.tag, refusal)) from refusal.__cause__

    def _checked_data_of(self, value: T) -> str:
        if not self.holds(value):
            raise TypeError(f"a {self.tag} chunk holds a {self._class_name}, not {value!r}")
        data = self.data_of(value)
        require_text(self.tag, data)
        return data

    def _read_back(self, data: str, value: T) -> T:
        as_read = read_back(self.rule, data, value, self.tag)
        _require_true_chunks(value, as_read)
        return as_read

    @cached_property
    def _writer(self) -> Writer:
        try:
            return writer_of(self.parser)
        except TypeError as error:
            # An override need not have a way back, for those who only read.
            raise UnwritableError(f"this grammar cannot write {self.tag}: {error}") from None

    @property
    def _class_name(self) -> str:
        return getattr(self.type, "__name__", str(self.type))

    def __getstate__(self) -> dict[str, object]:
        # A copy or a pickle makes the cached properties again from the fields.
        return {each.name: getattr(self, each.name) for each in fields(self)}


# A grammar has chunk types of many different classes, and only Any can say that.
AnyChunkType: TypeAlias = ChunkType[Any]  # type: ignore[explicit-any]


def require_tag(tag: str) -> None:
    """Raise `ValueError` unless a chunk can have this tag."""
    if tag == END_TAG:
        raise ValueError(f"the tag {END_TAG!r} ends a record, and cannot be a chunk's")
    if len(tag) != TAG_WIDTH or not grammar.tag(tag, 0).status or SURROGATE.search(tag):
        raise ValueError(f"a tag is three characters with no line break, and {tag!r} is not")


def with_long_values(
    chunk_types: Mapping[str, AnyChunkType], chunks: Sequence[Chunk[object]]
) -> tuple[Chunk[object], ...]:
    """Parse each long value, and put it in the first chunk of its run."""
    filled = list(chunks)
    for chunk_type in chunk_types.values():
        if chunk_type.long:
            for place in chunk_type.runs(chunks):
                value = chunk_type.read_run(chunks[place])
                filled[place.start] = replace(chunks[place.start], value=value)
    return tuple(filled)


def _require_true_chunks(written: object, as_read: object) -> None:
    """Raise `UnwritableError` if a chunk in a value has a value that its data does not say.

    Chunks are equal whatever their values, so comparing the two whole values would not tell.
    """
    for ours, theirs in zip(_chunks_in(written), _chunks_in(as_read), strict=False):
        were_both_read = not any(isinstance(each.value, Unknown) for each in (ours, theirs))
        if were_both_read and not agree(theirs.value, ours.value):
            raise UnwritableError(
                f"a chunk is written from its data, and {ours.data!r} is not {ours.value!r}; "
                "make a new one with ChunkType.chunk(value)"
            )


def _chunks_in(value: object) -> Iterator[Chunk[object]]:
    parts: Iterable[object] = ()
    if isinstance(value, Chunk):
        yield value
        parts = [value.value]
    elif isinstance(value, tuple | list):
        parts = value
    elif is_dataclass(value):
        parts = [getattr(value, each.name) for each in fields(value) if each.compare]
    for part in parts:
        yield from _chunks_in(part)
