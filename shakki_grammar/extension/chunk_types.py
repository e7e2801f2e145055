"""`ChunkType`, which says what a tag means, and reading and writing the chunks of one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Never, TypeAlias, TypeVar

from ..combinators import Parser, Result
from ..combinators.built import Built, Recipe
from ..combinators.failures import diagnostic_of
from ..combinators.naming import called
from ..combinators.running import parse_all
from ..combinators.writers import Refusal, Writer
from ..combinators.writing import read_back, writer_of
from ..diagnostics import Diagnostic, UnwritableError
from ..diagnostics.misuse import require
from ..frames import END_TAG, TAG_WIDTH, write_chunk
from ..messages.table import unwritable
from ..syntax import Chunk, span_in_run
from ..writer import SURROGATE, new_chunk, require_fit
from . import long_values
from .nesting import inside_a_chunk, require_true_chunks

T = TypeVar("T")


def _from_the_parser(value: object) -> Never:  # pragma: no cover
    """Stand for a `write` that is not given, until the chunk type has made its own."""
    raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """What a tag means: the class of its values, and how its data is parsed.

    Without `write`, a value is written by undoing the parser. `describe` gives a value's line in
    `shakki show` and `shakki inspect`. With `long`, a value may have any length, and takes as many
    chunks as it needs.
    """

    tag: str
    type: type[T]
    parser: Parser[T]
    write: Callable[[T], str] = _from_the_parser
    describe: Callable[[T], str] | None = field(default=None, kw_only=True)
    long: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        require(self.tag, str, "a tag of three characters")
        require_tag(self.tag)
        if not isinstance(self.parser, Parser):
            raise TypeError(f"the parser of {self.tag} must be a parsy.Parser, not {self.parser!r}")
        if not callable(self.write) or not callable(self.describe or str):
            raise TypeError(f"write and describe of {self.tag} must be functions of a value")
        if self.long and self.tag in ("CMT", "PLR"):
            raise ValueError(f"every reader knows {self.tag} as one chunk, so it cannot be long")
        if self.write is _from_the_parser:
            _require_a_way_back(self.tag, self.parser)
            # The class is frozen, and this is how its own __init__ sets a field.
            object.__setattr__(self, "write", Undoing(self.tag, self.parser))

    def read(self, data: str) -> T | Diagnostic:
        """Parse a chunk's data. A fault's offsets count from the start of the chunk."""
        head = write_chunk(self.tag, "")
        value = _read_data(self, data)
        if isinstance(value, Diagnostic):
            return replace(value, span=value.span.shifted(len(head)))
        return value

    def chunk(self, value: T) -> Chunk[T]:
        """Make a chunk of `value`, or raise `UnwritableError` if it would not read back equal."""
        data, as_read = _write_and_read_back(self, value)
        return new_chunk(self.tag, data, as_read)

    @cached_property
    def _reader(self) -> Parser[T]:
        return _checked(self.parser, self)


# A grammar has chunk types of many different classes, and only Any can say that.
AnyChunkType: TypeAlias = ChunkType[Any]  # type: ignore[explicit-any]


@dataclass(frozen=True, eq=False)
class Undoing:
    """The `write` that follows from a parser. It is made when it is first used."""

    tag: str
    parser: Parser[object]

    def __call__(self, value: object) -> str:
        try:
            return self._writer(value)
        except Refusal as refusal:
            raise UnwritableError(unwritable(self.tag, refusal)) from refusal.__cause__

    @cached_property
    def _writer(self) -> Writer:
        try:
            return writer_of(self.parser)
        except TypeError as error:
            # A replaced rule need not have a way back, for those who only read.
            raise UnwritableError(f"this grammar cannot write {self.tag}: {error}") from None


def _require_a_way_back(tag: str, parser: Parser[object]) -> None:
    try:
        writer_of(parser)
    except TypeError as error:
        raise TypeError(f"{tag} cannot be written: {error}, or pass write=") from None


def with_parser(chunk_type: ChunkType[T], parser: Parser[T]) -> ChunkType[T]:
    """Give a chunk type another parser. A `write` that followed from the old one follows this."""
    write = chunk_type.write
    if isinstance(write, Undoing) and write.parser is chunk_type.parser:
        write = Undoing(chunk_type.tag, parser)
    return replace(chunk_type, parser=parser, write=write)


def reader_of(chunk_type: ChunkType[T]) -> Parser[T]:
    """Give the parser of a chunk type's data, with a check of the class of each value."""
    return chunk_type._reader


def _checked(parser: Parser[T], chunk_type: ChunkType[T]) -> Parser[T]:
    tag = chunk_type.tag

    def parse(data: str, index: int) -> Result[T]:
        result = inside_a_chunk(parser, data, index)
        is_whole = result.status and result.index == len(data)
        if is_whole and not is_of_its_class(result.value, chunk_type):
            kind = _class_name(chunk_type)
            raise TypeError(f"the parser of {tag} gave {result.value!r}, not a {kind}")
        return result

    rule = f"{tag.lower().removeprefix('+')}-data"
    return called(rule, Built(parse, Recipe("rule", (parser, chunk_type), _checked)))


def is_of_its_class(value: object, chunk_type: ChunkType[T]) -> bool:
    """Tell whether a value is of a chunk type's class."""
    try:
        # A parser that recovers gives its fault as the value.
        return isinstance(value, (chunk_type.type, Diagnostic))
    except TypeError:
        # A type such as list[int] is only for mypy to check.
        return True


def _class_name(chunk_type: ChunkType[T]) -> str:
    return getattr(chunk_type.type, "__name__", str(chunk_type.type))


def _read_data(chunk_type: ChunkType[T], data: str) -> T | Diagnostic:
    result = parse_all(reader_of(chunk_type), data)
    return result.value if result.status else diagnostic_of(result, data, "bad-chunk")


def read_run(chunk_type: ChunkType[T], run: Sequence[Chunk[object]]) -> T | Diagnostic:
    """Parse the chunks of one value. A fault has its true offset in their record."""
    value = _read_data(chunk_type, long_values.data_of(run))
    if isinstance(value, Diagnostic):
        return replace(value, span=span_in_run(run, value.span))
    return value


def write_run(chunk_type: ChunkType[T], value: T) -> list[Chunk[object]]:
    """Make the chunks of one value, or raise `UnwritableError` if it would not read back equal."""
    if not chunk_type.long:
        return [chunk_type.chunk(value)]
    data, as_read = _write_and_read_back(chunk_type, value)
    return long_values.split(chunk_type.tag, data, as_read)


def _write_and_read_back(chunk_type: ChunkType[T], value: T) -> tuple[str, T]:
    tag = chunk_type.tag
    if not is_of_its_class(value, chunk_type):
        raise TypeError(f"a {tag} chunk holds a {_class_name(chunk_type)}, not {value!r}")
    data = chunk_type.write(value)
    if not (chunk_type.long and isinstance(data, str)):
        require_fit(tag, data)
    as_read = read_back(reader_of(chunk_type), data, value, tag)
    require_true_chunks(value, as_read)
    return data, as_read


def require_tag(tag: str) -> None:
    """Raise `ValueError` unless a chunk can have this tag."""
    has_line_break = "\r" in tag or "\n" in tag
    if len(tag) != TAG_WIDTH or has_line_break or SURROGATE.search(tag):
        raise ValueError(f"a tag is three characters with no line break, and {tag!r} is not")
    if tag == END_TAG:
        raise ValueError(f"the tag {END_TAG!r} ends a record, and cannot be a chunk's")
