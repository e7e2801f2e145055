"""`ChunkType`, which defines how the chunks with one tag are read and written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from .. import grammar
from ..combinators import Parser, located
from ..combinators.comparing import values_equal
from ..combinators.nodes import Remark, Rule, as_node
from ..combinators.results import build_diagnostic, parse_all
from ..combinators.writing import RejectedValue, Writer, build_writer, read_back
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
from ..messages import explain_unwritable
from ..syntax import CONTINUED, ChessFile, Chunk, Unknown, span_in_run
from . import long_values

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """The definition of one kind of chunk. Add it to a grammar with `Grammar.with_chunk`.

    `tag` is the chunk's three-character tag, `type` is the class of its values, and `parser` parses
    its data into a value. The other arguments are optional:

    - `write` converts a value to its data. By default, the writer is derived from the parser.
    - `describe` returns the line that `shakki show` and `shakki inspect` print for a value.
    - `long` allows a value of any length, which is split over as many chunks as it needs.
    - `default` is the value that every new game gets.
    - `computed` calculates the value from the record's tree, which it receives without this chunk.
      Every edit updates the value, and every load checks it.

    Loading a record never adds a default or computed chunk. The exception is a readable file, which
    gets the computed chunks that it lacks. `Game.without` removes a computed chunk only until the
    next edit.

    The `computed` function is called only for a record that follows the built-in rules. Its tree
    includes the other computed chunks. If it raises an exception that means invalid data, such as
    `ValueError`, a load reports ``stale-chunk`` and an edit raises `UnwritableError`.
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
            raise TypeError(
                f"write= and describe= of {self.tag} must be functions that take a value"
            )
        if self.long and self.tag in grammar.SUB_GRAMMARS:
            raise ValueError(
                f"{self.tag} cannot be long, since other readers expect a single chunk"
            )
        if self.computed is not None and not callable(self.computed):
            raise TypeError(f"computed= of {self.tag} must be a function that takes a ChessFile")
        if self.computed and self.default is not None:
            raise ValueError(f"{self.tag} is computed, so it cannot have a default")
        is_built_in = self.tag in grammar.SUB_GRAMMARS or self.tag.startswith("+")
        if is_built_in and (self.computed or self.default is not None):
            raise ValueError(f"{self.tag} is built in, so it cannot have default= or computed=")
        if self.write is None:
            try:
                build_writer(self.parser)
            except TypeError as error:
                raise TypeError(f"{self.tag} cannot be written: {error}, or pass write=") from None

    def with_parser(self, parser: Parser[T]) -> ChunkType[T]:
        """Return a copy of this type with another parser, which does not have to be writable."""
        if parser is self.parser:
            return self
        changed = copy(self)
        # The dataclass is frozen, so we set the field the same way that its __init__ does.
        object.__setattr__(changed, "parser", parser)
        return changed

    def is_instance(self, value: object) -> bool:
        """Return whether `value` is an instance of this type's class."""
        try:
            # A parser that recovers from an error returns the diagnostic as its value.
            return isinstance(value, (self.type, Diagnostic))
        except TypeError:
            # `isinstance` cannot check a type such as list[int], so we accept the value.
            return True

    def runs(self, chunks: Sequence[Chunk[object]]) -> Iterator[long_values.RunSlice]:
        """Yield a slice of `chunks` for each value of this type."""
        return long_values.runs(chunks, self.tag, long=self.long)

    # Reading.

    def read(self, data: str) -> T | Diagnostic:
        """Parse a chunk's data, and return its value, or a `Diagnostic` if the data is invalid.

        The diagnostic's offsets count from the start of the chunk, including its tag and size.
        """
        value = self._parse(data)
        if isinstance(value, Diagnostic):
            return replace(value, span=value.span.shifted(HEADER_WIDTH))
        return value

    def read_run(self, run: Sequence[Chunk[object]]) -> T | Diagnostic:
        """Parse the chunks of one value. A `Diagnostic` has its offsets in the record."""
        value = self._parse(long_values.join_data(run))
        if isinstance(value, Diagnostic):
            return replace(value, span=span_in_run(run, value.span))
        return value

    @cached_property
    def rule(self) -> Parser[T]:
        """The parser as a named rule, such as ``clk-data``. It checks the class of each value."""
        name = f"{self.tag.lower().removeprefix('+')}-data"
        return Rule(as_node(located(self.parser, self._require_class)), name)

    @property
    def sub_grammar(self) -> Parser[object]:
        """The parser for one chunk's data. A long value is parsed later, as a whole."""
        if not self.long:
            return self.rule
        part = as_node(grammar.data.result(CONTINUED))
        return Remark(part, "the joined data of a long value is read as {}", as_node(self.rule))

    def _parse(self, data: str) -> T | Diagnostic:
        result = parse_all(self.rule, data)
        if result.status:
            return result.value
        return build_diagnostic(result, data, "bad-chunk", self.rule)

    def _require_class(self, value: T, data: str, start: int, end: int) -> T:
        if end == len(data) and not self.is_instance(value):
            raise TypeError(
                f"the parser of {self.tag} returned {value!r}, not a {self._class_name}"
            )
        return value

    # Writing.

    def chunk(self, value: T) -> Chunk[T]:
        """Build a chunk from `value`.

        This raises `UnwritableError` if the data does not fit in one chunk, or if parsing the data
        does not return an equal value.
        """
        data = self._write_checked_data(value)
        require_fit(self.tag, data)
        return new_chunk(self.tag, data, self._read_back(data, value))

    def write_run(self, value: T) -> list[Chunk[object]]:
        """Build all the chunks of a value. Only a long value can have more than one."""
        if not self.long:
            return [self.chunk(value)]
        data = self._write_checked_data(value)
        return long_values.split(self.tag, data, self._read_back(data, value))

    def write_data(self, value: T) -> str:
        """Return the data for a value, without checking that it parses."""
        if self.write:
            return self.write(value)
        try:
            return self._writer(value)
        except RejectedValue as refusal:
            raise UnwritableError(explain_unwritable(self.tag, refusal)) from refusal.__cause__

    def _write_checked_data(self, value: T) -> str:
        if not self.is_instance(value):
            raise TypeError(f"a {self.tag} chunk holds a {self._class_name}, not {value!r}")
        data = self.write_data(value)
        require_text(self.tag, data)
        return data

    def _read_back(self, data: str, value: T) -> T:
        as_read = read_back(self.rule, data, value, self.tag)
        _require_consistent_chunks(value, as_read)
        return as_read

    @cached_property
    def _writer(self) -> Writer:
        try:
            return build_writer(self.parser)
        except TypeError as error:
            # An override does not have to be writable, because some users only read records.
            raise UnwritableError(f"this grammar cannot write {self.tag}: {error}") from None

    @property
    def _class_name(self) -> str:
        return getattr(self.type, "__name__", str(self.type))

    def __getstate__(self) -> dict[str, object]:
        # Store only the fields. The cached properties are computed again when they are needed.
        return {each.name: getattr(self, each.name) for each in fields(self)}


# A grammar has chunk types of many different classes, and only Any can express that.
AnyChunkType: TypeAlias = ChunkType[Any]  # type: ignore[explicit-any]


def require_tag(tag: str) -> None:
    """Raise `ValueError` unless a chunk can have this tag."""
    if tag == END_TAG:
        raise ValueError(f"the tag {END_TAG!r} ends a record, so a chunk cannot have it")
    if len(tag) != TAG_WIDTH or not grammar.tag(tag, 0).status or SURROGATE.search(tag):
        raise ValueError(f"a tag is three characters with no line break, and {tag!r} is not")


def with_long_values(
    chunk_types: Mapping[str, AnyChunkType], chunks: Sequence[Chunk[object]]
) -> tuple[Chunk[object], ...]:
    """Parse each long value, and store it in the first of its chunks."""
    filled = list(chunks)
    for chunk_type in chunk_types.values():
        if chunk_type.long:
            for place in chunk_type.runs(chunks):
                value = chunk_type.read_run(chunks[place])
                filled[place.start] = replace(chunks[place.start], value=value)
    return tuple(filled)


def _require_consistent_chunks(written: object, as_read: object) -> None:
    """Raise `UnwritableError` if a nested chunk has a value that does not match its data.

    Chunk equality ignores the value, so comparing `written` with `as_read` would not detect this.
    """
    for original, reparsed in zip(
        _iter_nested_chunks(written), _iter_nested_chunks(as_read), strict=False
    ):
        were_both_read = not any(isinstance(each.value, Unknown) for each in (original, reparsed))
        if were_both_read and not values_equal(reparsed.value, original.value):
            raise UnwritableError(
                f"a chunk is written from its data, and {original.data!r} "
                f"does not match the value {original.value!r}; "
                "make a new chunk with ChunkType.chunk(value)"
            )


def _iter_nested_chunks(value: object) -> Iterator[Chunk[object]]:
    parts: Iterable[object] = ()
    if isinstance(value, Chunk):
        yield value
        parts = [value.value]
    elif isinstance(value, tuple | list):
        parts = value
    elif is_dataclass(value):
        parts = [getattr(value, each.name) for each in fields(value) if each.compare]
    for part in parts:
        yield from _iter_nested_chunks(part)
