"""parsy's `seq`, with a type for each parser in the row, so that mypy catches swapped fields."""

from __future__ import annotations

from typing import TypeVar, overload

from ._parsy import Parser
from .quick import Seq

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
def seq(*parsers: Parser[object]) -> Parser[object]:
    """Run parsers one after another, giving a list or what ``.combine(function)`` makes of it."""
    return Seq(parsers)
