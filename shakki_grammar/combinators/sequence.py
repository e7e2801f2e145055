"""parsy's `seq`, with a type for each field."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar, TypeVarTuple, cast, overload

from ._parsy import Parser, Result
from .steps import NOTHING, failed, step

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
F = TypeVar("F")
G = TypeVar("G")
H = TypeVar("H")
Fields = TypeVarTuple("Fields")

if TYPE_CHECKING:
    _ListParser = Parser[Sequence[object]]
else:
    _ListParser = Parser


class Seq(_ListParser, Generic[*Fields]):
    """Parsers in a row. It behaves as parsy's, but `combine` is one step, where parsy makes a parser for each call."""

    def __init__(self, parsers: Sequence[Parser[object]]) -> None:
        self._steps = [step(parser) for parser in parsers]
        super().__init__(step(self.combine(lambda *values: list(values))))

    def combine(self, combine_fn: Callable[[*Fields], A]) -> Parser[A]:
        steps = self._steps

        def parse(text: str, index: int) -> Result[A]:
            values = []
            furthest = None  # the furthest failure that a field backed out of, which may be the one to report
            for field in steps:
                result = field(text, index)
                if not result.status:
                    return failed(result.aggregate(furthest))
                if result.expected:
                    furthest = result.aggregate(furthest)
                values.append(result.value)
                index = result.index
            value = combine_fn(*cast("tuple[*Fields]", values))  # the overloads of seq tie each value to its field
            if furthest:
                return Result(True, index, value, furthest.furthest, furthest.expected)
            return Result(True, index, value, -1, NOTHING)

        return Parser(parse)


@overload
def seq(a: Parser[A], /) -> Seq[A]: ...
@overload
def seq(a: Parser[A], b: Parser[B], /) -> Seq[A, B]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], /) -> Seq[A, B, C]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], /) -> Seq[A, B, C, D]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], /) -> Seq[A, B, C, D, E]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], f: Parser[F], /
) -> Seq[A, B, C, D, E, F]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], f: Parser[F], g: Parser[G], /
) -> Seq[A, B, C, D, E, F, G]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], f: Parser[F], g: Parser[G], h: Parser[H], /
) -> Seq[A, B, C, D, E, F, G, H]: ...
def seq(*parsers: Parser[object]) -> Parser[object]:
    """Run parsers one after another. The result is a list, or what ``.combine(function)`` makes of it."""
    return Seq(parsers)
