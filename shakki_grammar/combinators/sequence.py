"""parsy's `seq`, with a type for each parser in the row, so that mypy catches swapped fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar, overload

from ._parsy import Parser
from .built import Built, Recipe, Seq
from .internals import step

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
F = TypeVar("F")
G = TypeVar("G")
H = TypeVar("H")


@overload
def seq(a: Parser[A], /) -> Seq[A]: ...
@overload
def seq(a: Parser[A], b: Parser[B], /) -> Seq[A, B]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], /) -> Seq[A, B, C]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], /) -> Seq[A, B, C, D]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], /
) -> Seq[A, B, C, D, E]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], f: Parser[F], /
) -> Seq[A, B, C, D, E, F]: ...
@overload
def seq(
    a: Parser[A],
    b: Parser[B],
    c: Parser[C],
    d: Parser[D],
    e: Parser[E],
    f: Parser[F],
    g: Parser[G],
    /,
) -> Seq[A, B, C, D, E, F, G]: ...
@overload
def seq(
    a: Parser[A],
    b: Parser[B],
    c: Parser[C],
    d: Parser[D],
    e: Parser[E],
    f: Parser[F],
    g: Parser[G],
    h: Parser[H],
    /,
) -> Seq[A, B, C, D, E, F, G, H]: ...
@overload
def seq(*parsers: Parser[object]) -> Parser[list[object]]: ...
@overload
def seq(**named: Parser[object]) -> Parser[dict[str, object]]: ...
def seq(*parsers: Parser[object], **named: Parser[object]) -> Parser[object]:
    """Run parsers one after another, giving a list or what ``.combine(function)`` makes of it.

    Parsers that are given by name give a dict, as in parsy.
    """
    if not named:
        return Seq(parsers)
    if parsers:
        raise ValueError("give seq its parsers either in order or by name, not both")
    return _by_name(named)


def _by_name(named: Mapping[str, Parser[object]]) -> Parser[dict[str, object]]:
    row: Parser[list[object]] = Seq(list(named.values()))
    as_a_dict = row.map(lambda values: dict(zip(named, values, strict=True)))
    return Built(step(as_a_dict), Recipe("seq by name", (named,), _by_name))
